"""Run the parsers over a text, merge repeated copies, and put the root cause first."""

from collections import Counter
from collections.abc import Iterable, Iterator
from importlib import import_module
from itertools import islice
from typing import TYPE_CHECKING

from corpus.text.mail import without_mail_tail
from corpus.thread import Thread
from corpus.traces.excerpt import excerpt
from corpus.traces.parsers import PARSERS
from corpus.traces.trace import Trace

if TYPE_CHECKING:
    from corpus.traces.stacks import Finding

MOST_FINDINGS = 30
MOST_TRACES = 10
PART_OF_A_MESSAGE = 20


def find_traces(text: str) -> list[Trace]:
    """Return the errors in a text, root cause first."""
    return _ranked(_in_text(text))


def thread_traces(thread: Thread) -> list[Trace]:
    """Return the errors in the body, title and reporter's comments, root cause first."""
    later = [
        without_mail_tail(comment.body)
        for comment in thread.comments
        if comment.author == thread.author and not comment.automatic
    ]
    opening = _ranked([*_in_text(thread.body), *_in_text(thread.title)])
    # Errors from comments rank last: they are often new ones, met after the first was fixed.
    traces = _merged([*opening, *_ranked(_in_text("\n```\n".join(later)))])
    return sorted(traces, key=lambda trace: trace.generic)[:MOST_TRACES]


def _in_text(text: str) -> Iterator[Trace]:
    if not (text := excerpt(text)):
        return
    from corpus.traces.damage import repair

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
    merged = _merged(list(traces))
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
    if one.frames and other.frames and one.frames[0] != other.frames[0]:
        return False
    short, long = sorted((one.error_key, other.error_key), key=len)
    # A truncated line or a title holds only a part of the message.
    if len(short) > PART_OF_A_MESSAGE:
        return short in long
    return short == long or (f" {short} " in f" {long} " and not (one.frames and other.frames))
