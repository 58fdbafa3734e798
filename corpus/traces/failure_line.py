"""Pick the line that states a failure, in the output of a tool that no parser knows.

Each line that holds a word of failure is scored by a linear model of its words and its place.
`training/failures` fits the weights.
"""

import json
import re
from collections.abc import Iterator
from functools import cache
from itertools import islice
from pathlib import Path
from typing import NamedTuple

from msgspec.structs import replace

from corpus.text.chinese import HAN
from corpus.text.fences import segments
from corpus.text.prose import HTML_COMMENT, IMAGE
from corpus.traces.message import is_wrapper
from corpus.traces.prefixes import strip_prefixes
from corpus.traces.sentences import is_code
from corpus.traces.signals import reported_signal
from corpus.traces.stacks import make_trace
from corpus.traces.trace import Trace

WEIGHTS = Path(__file__).with_name("failure_line.json")
# In log-odds: from which a line is taken for the error, and from which it may be shown as that.
THRESHOLD, SURE = 1.0, 2.5
MOST_LINES = 60
LONGEST_LINE = 600

# In a lower-case line.
_FAILURE = re.compile(
    r"error|(?<![a-z])err|fail|fatal|exception|panic|abort|invalid|illegal|unable|unknown|unexpected|unrecogni"
    r"|unsupported|undefined|unauthori|unavailable|unreachable|unhealthy|unresolved|missing|denied"
    r"|refused|reject|forbidden|timed? ?out|exceed|expired|corrupt|conflict|mismatch|already|\bbad "
    r"|\btoo \w|out of |cannot|n't |\bnot |\bno \w|\bmust |required|broken|reset by|^e: "
    r"|emerg|crit|insufficient|blocked|locked|incompatible|incorrect|damaged|crash|problem"
    r"|失败|错误|异常|无法|找不到|不存在|拒绝|超时|无效|不是|不支持|未能|未找到|缺少|丢失|不足"
    r"|过期|不能|没有|不匹配|未知"
)
_PLAIN_FAILURE = re.compile(
    r"(?<!\d )\bfailed\b|\b(?:cannot|can't|could ?n[o']t|unable to)\b"
    r"|\b(?:not found|no such|denied|refused)\b"
    r"|\b(?:timed out|does ?n[o']t exist|not (?:allowed|permitted|recognized|supported))\b"
    r"|失败|无法|找不到|不存在|拒绝|未能"
)
_COMPLAINT = re.compile(
    r"(?i)\b(?:fails|stops|dies|exits|refuses|(?:i|we) (?:get|got))"
    r"|following error|\berror(?: message)?:?$"
    r"|报错|提示|弹[出框窗]",
    re.MULTILINE,
)
# A message inside a sentence, in a JSON field, or after the words that introduce it.
_QUOTED = re.compile(r"`+([^`]+)`+|[\"“「]([^\"“”「」]+)[\"”」]")
_FIELD = re.compile(
    r"""(?i)\b(?:message|msg|err(?:or)?(?:_?(?:msg|message|description))?|detail|reason)"""
    r"""["']?(?::\s*|=)(?:"((?:\\.|[^"\\]){4,})"|'([^']{4,})')"""
)
_INTRODUCED = re.compile(r"(?:报错|提示|显示|弹出?|如下|信息|错误)[是为]?[:：]\s*(\S.{7,})")
_OWN_WORDS = re.compile(
    r"(?i)\b(?:i|i'm|i've|my|me|we|our|would|should|seems?|think|maybe|get|gets|getting|says)\b"
    r"|我|请问|怎么|为什么|吗|呢|报错|提示"
)
_ROW = re.compile(r"^(?:Warning|Normal) +\w+ +\d.{0,40}?  +[\w./-]+  +")
_LEVEL = re.compile(
    r"(?i)(?<![a-z])(?:err|error|fatal|crit(?:ical)?|emerg|panic)(?![a-z])|\bE[/\d: ]"
)
_WORD = re.compile(rf"[a-z][a-z']+|[{HAN}]{{2}}")
_MARKUP = re.compile(rf"{HTML_COMMENT}|{IMAGE.pattern}|\x1b\[[\d;]*m|\*\*")


class Candidate(NamedTuple):
    """A `message` that the `line`, as pasted, may be stating."""

    line: str
    message: str
    features: frozenset[str]


def failure_line(text: str) -> Trace | None:
    """Return the message that most likely states a failure, if any does."""
    scored = ((sum(map(_weight, one.features)), one.message) for one in candidates(text))
    odds, message = max(scored, key=lambda pair: pair[0], default=(0.0, ""))
    if odds < THRESHOLD:
        return None
    return replace(make_trace("other", message), doubtful=odds < SURE)


def candidates(text: str) -> Iterator[Candidate]:
    return islice(_candidates(text), MOST_LINES)


def _candidates(text: str) -> Iterator[Candidate]:
    before, complains = "", bool(_COMPLAINT.search(text))
    for written, fence, code in segments(_MARKUP.sub("", text.replace("’", "'"))):
        lines = [
            one[:LONGEST_LINE] for one in (code if fence else written).splitlines() if one.strip()
        ]
        seen = 0
        for at, line in enumerate(lines):
            if _FAILURE.search(line.lower()):
                place = {
                    "fenced": bool(fence),
                    "complains": complains,
                    "last": at == len(lines) - 1,
                    "alone": len(lines) == 1,
                    f"failures before {min(seen, 3)}": True,
                    **_context(line, before),
                }
                found = list(_messages(line, fenced=bool(fence)))
                seen += bool(found)
                yield from (
                    Candidate(line, said, _features(said, how, place)) for said, how in found
                )
            before = line.strip()


def _messages(line: str, *, fenced: bool) -> Iterator[tuple[str, str]]:
    """Yield each message that a line may hold, and how it stands in the line."""
    if fields := [one or other for one, other in _FIELD.findall(line)]:
        yield max(fields, key=lambda one: (bool(_FAILURE.search(one.lower())), len(one))), "field"
        return
    whole = _ROW.sub("", strip_prefixes(line)).strip("` ")
    spoken = not fenced and _OWN_WORDS.search(_QUOTED.sub("", whole))
    found = [] if spoken else [(whole, "whole")]
    if not fenced:
        quoted = (one for one in _QUOTED.finditer(line) if not is_code(line[: one.start() + 1]))
        found += [(one[1] or one[2], "quoted") for one in quoted if len(one[0]) > 12]
        found += [(said, "introduced") for said in _INTRODUCED.findall(line)]
    for said, how in found:
        says_little = is_wrapper(said) or reported_signal(said)
        if len(_WORD.findall(said.lower())) > 1 and not says_little:
            yield said, how


def _context(line: str, before: str) -> dict[str, bool]:
    bare = strip_prefixes(line)
    prefix = line[: line.find(bare)]
    return {
        "indented": line.startswith(("  ", "\t")),
        "block quote": line.lstrip().startswith(">"),
        "bullet or heading": bool(re.match(r"\s*(?:[-*#]+|\d+\.) ", line)),
        "log prefix": any(map(str.isalnum, prefix)),
        "error level": bool(_LEVEL.search(line[:80])),
        "error prefix": bool(_LEVEL.search(prefix)),
        "warning level": "warn" in line[:80].lower(),
        "info level": bool(re.search(r"INFO|DEBUG|\binfo\b", line[:80])),
        "command": bool(re.match(r"\s*[$%❯] ", line)),
        "after a command": bool(re.match(r"[$%❯>#] |\S+[$>#] ", before)),
        "after a colon": before.endswith((":", "：")),
        "after talk of failure": bool(_FAILURE.search(before.lower()) or "报错" in before),
    }


def _features(message: str, how: str, place: dict[str, bool]) -> frozenset[str]:
    lowered = message.lower()
    words = _WORD.findall(lowered)
    shape = {
        how: True,
        f"{how}, {'fenced' if place['fenced'] else 'loose'}": True,
        f"size {min(len(words), 32).bit_length()}": True,
        f"starts {words[0] if words else ''}": True,
        "no word of failure": not _FAILURE.search(lowered),
        "plain failure": bool(_PLAIN_FAILURE.search(lowered)),
        f"plain failure, {how}, {place['fenced']}": bool(_PLAIN_FAILURE.search(lowered)),
        "labelled": bool(re.match(r"\S{1,40}: \S", message)),
        "gives a reason": bool(re.search(r"\b(?:failed|unable) to [^:]{1,60}: \S", lowered)),
        "colons": message.count(": ") > 1,
        "code": is_code(message[:20])
        or bool(re.search(r"[;{},(]$|^\w+ ?:?= |^(?:if|return) ", message)),
        "number": bool(re.search(r"\d{3}|\(\D*\d+\)", message)),
        "path": bool(re.search(r"\w[/\\]\w|\.\w{2,4}\b", message)),
        "quotes": bool(re.search("['\"`]", message)),
        "own words": bool(_OWN_WORDS.search(message)),
        "question": message.endswith(("?", "？")),
        "introduces": message.endswith((":", "：")),
        "capital": message[:1].isupper(),
        "sentence": message.endswith((".", "。")),
        "chinese": not message.isascii(),
    }
    named = (name for name, holds in (place | shape).items() if holds)
    cues = (f"cue {cue.strip()}" for cue in _FAILURE.findall(lowered))
    return frozenset(("bias", *named, *cues, *(f"word {word}" for word in words[:40])))


def _weight(feature: str) -> float:
    return _weights().get(feature, 0.0)


@cache
def _weights() -> dict[str, float]:
    return dict(json.loads(WEIGHTS.read_bytes()))
