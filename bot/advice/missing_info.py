"""What to ask the reporter for: only what is absent, and plainly needed or usually asked for."""

import re
from collections import Counter
from collections.abc import Container, Sequence

from corpus.reading import Reading, Request
from corpus.reading.purpose import is_task
from corpus.text.chinese import HAN, simplified_characters
from corpus.text.fences import has_code_block
from corpus.text.forms import without_empty_form
from corpus.text.prose import HTML_COMMENT, IMAGE, line_key, prose
from corpus.thread import Thread
from corpus.traces import Trace

MOST_REQUESTS = 2
BARE = 200
LONGEST_READ = 30_000
IN_ORDER: tuple[Request, ...] = ("text", "trace", "version", "reproduction")

_FAILURE = re.compile(
    r"\b(?:errors?|exceptions?|crash(?:e[sd]|ing)?|panic(?:s|ked)?|segfaults?|traceback)\b"
    r"|报错|出错|崩溃|闪退",
    re.I,
)
_NO_FAILURE = re.compile(
    r"\b(?:no|without(?: any| an)?) (?:error|exception|crash)\w*|error rate"
    r"|[没无不未]有?(?:任何)?报错",
    re.I,
)
_PASTE = re.compile(
    r"^(?: {4}|\t)\S|\.(?:log|txt|zip)\)|gist\.|pastebin"
    r"|(?:error|says|报错|错误|提示|如下|信息)[ 是为]?[:：,，]?\s*[:：\"“`]\s*\S{3}",
    re.I | re.M,
)
_ENGLISH = re.compile(r"(?<![!-~])(?:[!-~]{1,60} ){3}[!-~]")
_VERSION = re.compile(
    r"(?<![\d.])\d{1,4}\.\d{1,3}\.[\dx]|[a-z][ =:：_-]{0,3}v?\d{1,4}\.\d|\bv\d|\d\.\d+ ?版"
    r"|(?:version|版本号?)\W{0,5}(?:is |[是为])?\w{0,9}\d|\b(?:commit|nightly)\b"
    r"|(?<![a-z])(?:develop|master|main|dev) ?(?:branch|分支|版)",
    re.I,
)
_STEPS = re.compile(
    r"`[^`\n]+ [^`\n]+`|^\s{0,8}(?:1[.、)]|[$>] |import |from \S+ import )"
    r"|https?://|\s--?[a-z]"
    r"|\b(?:python\d?|sh|bash|npm|cargo|docker|pip\d?) \S|\.(?:sh|zip)\b"
    r"|repro|steps|复现|重现|步骤",
    re.I | re.M,
)


def missing(
    thread: Thread, traces: Sequence[Trace], alike: Sequence[Reading], boilerplate: Container[str]
) -> tuple[Request, ...]:
    """Return what to ask for, given the readings of similar threads."""
    if is_task(thread):
        return ()
    later = (comment.body for comment in thread.comments if comment.author == thread.author)
    whole = "\n".join((thread.title, without_empty_form(thread.body), *later))
    if len(whole) > LONGEST_READ:
        return ()
    whole = re.sub(HTML_COMMENT, "", whole)
    own = (line for line in whole.splitlines() if line_key(line) not in boilerplate)
    written, pictures = IMAGE.subn("", simplified_characters("\n".join(own)))
    fenced = has_code_block(whole)
    shows_output = fenced or _PASTE.search(written)

    said = simplified_characters(f"{thread.title}\n{prose(whole, boilerplate)}")
    failed = _FAILURE.search(_NO_FAILURE.sub("", said))
    # English inside a Chinese report is probably pasted program output.
    pasted = shows_output or (re.search(f"[{HAN}]", written) and _ENGLISH.search(written))
    unshown = bool(failed) and not traces and not pasted
    absent = {
        "text": unshown and pictures > 0,
        "trace": unshown and not pictures,
        # A picture may hold either of these, and Wengu cannot see it.
        "version": not pictures and not _VERSION.search(written),
        "reproduction": not (pictures or fenced or _STEPS.search(written)),
    }
    # A picture or a log that was read is the output, and there is nothing more to ask of it.
    if traces and not any(trace.frames or trace.source != "text" for trace in traces):
        absent["trace"] = not pictures and not shows_output
    # A long report may describe its error in words, so only a short one clearly needs a trace.
    needed = {"text", *_usual(alike), *(["trace"] if unshown and len(written) < BARE else [])}
    return tuple(kind for kind in IN_ORDER if absent[kind] and kind in needed)[:MOST_REQUESTS]


def _usual(alike: Sequence[Reading]) -> set[str]:
    """Return what was asked for in a third or more of the threads."""
    counts = Counter(request for reading in alike for request in reading.requests)
    return {request for request, count in counts.items() if count * 3 >= len(alike)}
