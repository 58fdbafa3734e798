"""Run the parsers over a text, merge repeated copies, and put the root cause first."""

from collections import Counter
from collections.abc import Iterable, Iterator
from importlib import import_module
from itertools import islice
from typing import TYPE_CHECKING

from msgspec.structs import replace

from corpus.text.mail import without_mail_tail
from corpus.thread import Attachment, Thread
from corpus.traces.excerpt import ends, excerpt
from corpus.traces.parsers import PARSERS
from corpus.traces.trace import Trace

if TYPE_CHECKING:
    from corpus.traces.stacks import Finding

MOST_FINDINGS = 30
MOST_TRACES = 10
PART_OF_A_MESSAGE = 20
LONGEST_FIRST_LINE = 1500


def find_traces(text: str) -> list[Trace]:
    """Return the errors in a text, root cause first."""
    return _in_post(text)


def thread_traces(thread: Thread) -> list[Trace]:
    """Return the errors in the body, title and reporter's comments, root cause first."""
    later = map(without_mail_tail, thread.reporters_texts[1:])
    opening = _in_post(thread.body, thread.title)
    attached = [
        replace(trace, source=one.kind)
        for one in thread.attachments
        for trace in attachment_traces(one)
    ]
    # Errors from comments rank after the opening's: they are often new, met after it was fixed.
    written = _merged([*opening, *_in_post("\n\n".join(map(_closed, later)))])
    traces = _merged([*written, *attached])
    return sorted(traces, key=lambda trace: (trace.generic, trace.doubtful))[:MOST_TRACES]


def attachment_traces(attachment: Attachment) -> list[Trace]:
    """Read an attachment as program output. A guess at its error is not worth having."""
    traces = find_traces(f"```\n{attachment.text}\n```") if attachment.text else []
    return [trace for trace in traces if not trace.doubtful]


def is_telling(traces: Iterable[Trace]) -> bool:
    return any(trace.telling for trace in traces)


def _closed(comment: str) -> str:
    """End a comment with a fence, so that no message or code block runs on into the next."""
    return comment + ("\n```" if comment.count("```") % 2 else "\n```\n```")


def _in_post(text: str, title: str = "") -> list[Trace]:
    traces = _ranked([*_in_text(text), *_in_text(title)])
    if is_telling(traces) or not text:
        return traces
    from corpus.traces.failure_line import failure_line

    # Alone, a first line may be an error that the lines after it only make harder to read.
    first, _, rest = text.lstrip().partition("\n")
    if rest and is_telling(alone := _in_post(first[:LONGEST_FIRST_LINE])):
        return _ranked([*alone, *traces])
    picked = failure_line(ends(text))
    return _ranked([picked, *traces]) if picked else traces


def _in_text(text: str) -> Iterator[Trace]:
    if not (text := excerpt(text)):
        return
    from corpus.traces.damage import repair
    from corpus.traces.reports import reported

    yield from reported(text.replace("\r\n", "\n"))
    lines = repair(text)
    repaired = "\n" + "\n".join(lines)
    findings: list[Finding] = []
    taken: set[int] = set()
    for name, signs in PARSERS.items():
        if any(sign in repaired for sign in signs):
            parsed = import_module(f"corpus.traces.parsers.{name}").parse(lines)
            unclaimed = (found for found in parsed if found.start not in taken)
            new = list(islice(unclaimed, MOST_FINDINGS))
            taken.update(index for found in new for index in range(found.start, found.end))
            findings += new
    for finding in sorted(findings, key=lambda finding: finding.start):
        yield from finding.traces


def _ranked(traces: Iterable[Trace]) -> list[Trace]:
    """Return each failure once, the most informative first."""
    merged = _merged([trace for trace in traces if trace.error or trace.frames])
    if len(merged) < 2:
        return merged
    from corpus.traces.order import in_order

    return in_order(merged)[:MOST_TRACES]


def _merged(traces: list[Trace]) -> list[Trace]:
    """Keep one of each failure's copies: the commonest that has frames, then the fullest."""
    copies = Counter(traces)
    kept: list[Trace] = []
    for trace in copies:
        twin = next((old for old in kept if _same_failure(old, trace)), None)
        if twin:
            kept[kept.index(twin)] = max(
                twin, trace, key=lambda t: (bool(t.frames), copies[t], len(t.frames), len(t.error))
            )
        elif len(kept) < 3 * MOST_TRACES:
            kept.append(trace)
    return kept


def _same_failure(one: Trace, other: Trace) -> bool:
    if not (one.error and other.error):
        return one.error == other.error and one.frames[:1] == other.frames[:1]
    if one.frames and other.frames and one.frames[0] != other.frames[0]:
        return False
    short, long = sorted((one.error_key, other.error_key), key=len)
    # A truncated line or a title holds only a part of the message.
    if len(short) > PART_OF_A_MESSAGE:
        return short in long
    return short == long or (f" {short} " in f" {long} " and not (one.frames and other.frames))
