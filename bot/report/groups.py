"""Group issues by error, so that each group is one problem and not just one shared message.

Most messages, such as "index out of range" or a linker's exit status, are printed for any number
of reasons. So a shared message is not enough: it must also name what is missing, or come from the
same place, or be long enough to be about one thing, or people must have marked the issues as
duplicates.
"""

import re
from collections import Counter, defaultdict
from collections.abc import Hashable, Iterable, Iterator
from itertools import dropwhile

from msgspec import Struct

from corpus.reading.links import Originals, lineage
from corpus.thread import Thread, as_of
from corpus.traces import Trace, thread_traces

# A message raised from this many places is generic, so the calling frame must match too.
MANY_PLACES = 3
# Reports with no stack join the others only if this share of those agree on the place.
AGREEMENT = 0.75
# A message with no stack stands for one problem only from this many words on.
FEWEST_WORDS = 7

_WORD = re.compile(r"[a-z]{2,}|[一-鿿]{2}")
_NAME = r"['\"`‘]?[\w.@/:$+-]{2}"
_NAMES_WHAT_IS_MISSING = re.compile(
    rf"(?:no module named|import name|(?<!nonetype' object has no )attribute|keyword argument"
    rf"|positional arguments?:|undefined (?:symbol:?|reference to)|unresolved external symbol"
    rf"|(?:not|n't) (?:find|load|resolve) (?:module|package|library|type|file or assembly)"
    rf"|(?:ClassNotFound|NoClassDefFound|NoSuchMethod|MissingMethod|DllNotFound)\w+:) {_NAME}"
    r"|\w' is not defined|: cannot open shared object|version `[\w.]+' not found",
    re.IGNORECASE,
)
_STANDARD_LIBRARY = re.compile(
    r"(?:System|javax?|jdk|sun|kotlin|scala|runtime|reflect)\.|(?:std|core|alloc)::"
)
_MISSING = re.compile(
    r"No such file or directory: \S*?([^\s/\\'\"]+)['\"]?$"
    r"|(?i:undefined (?:symbol:?|reference to)|unresolved external symbol) \W?([^'\"’]+)"
)
# However long they are, these say the same for any cause.
_VAGUE = re.compile(
    r"(?i)(?:undefined|duplicate) symbols|symbol\(s\) not found|NoneType|of undefined|of null"
)


class Occurrence(Struct, frozen=True):
    """An issue, and the root error that it was opened with."""

    thread: Thread
    trace: Trace

    @property
    def stack(self) -> tuple[str, ...]:
        """Return the frames without the leading standard-library ones, which all code shares."""
        frames = self.trace.frames
        return tuple(dropwhile(_STANDARD_LIBRARY.match, frames)) or frames


class Group(Struct, frozen=True):
    """Reports of one problem, oldest first. `frames` is the place, where that is what they share.

    `by_marks` means that only duplicate marks tie them, so the error does not name the problem.
    """

    occurrences: tuple[Occurrence, ...]
    frames: tuple[str, ...] = ()
    by_marks: bool = False

    @property
    def threads(self) -> list[Thread]:
        return [occurrence.thread for occurrence in self.occurrences]

    @property
    def people(self) -> int:
        return len({thread.author for thread in self.threads})

    @property
    def trace(self) -> Trace:
        """Return the commonest wording, with a stack if there is one."""
        traces = [occurrence.trace for occurrence in self.occurrences]
        wordings = Counter(trace.error for trace in traces)
        return max(traces, key=lambda trace: (bool(trace.frames), wordings[trace.error]))


def recurring(threads: Iterable[Thread], originals: Originals) -> list[Group]:
    """Return the problems that several people reported, largest first."""
    by_message: dict[Hashable, list[Occurrence]] = defaultdict(list)
    preceded_by: dict[Hashable, list[str]] = defaultdict(list)
    for thread in sorted(threads, key=lambda thread: thread.created_at):
        traces = thread_traces(as_of(thread, thread.created_at))
        if traces and traces[0].telling and not thread.automatic:
            by_message[_message(traces[0])].append(Occurrence(thread, traces[0]))
            for later in traces[1:]:
                preceded_by[later.error_key, later.frames[:1]].append(traces[0].error_key)
    groups = [group for alike in by_message.values() for group in _split(alike, originals)]
    real = [g for g in groups if not (_is_series(g) or _is_aftermath(g, preceded_by))]
    return sorted(real, key=lambda group: (-len(group.occurrences), -group.people))


def _is_series(group: Group) -> bool:
    """Tell whether the reports come from too few people to count as a recurring problem."""
    return group.people <= max(len(group.occurrences) / 2, 1)


def _is_aftermath(group: Group, preceded_by: dict[Hashable, list[str]]) -> bool:
    """Tell whether the error mostly comes after others, of more than one kind."""
    key, place = group.trace.error_key, group.trace.frames[:1]
    causes = [cause for at in {place, ()} for cause in preceded_by.get((key, at), [])]
    return len(causes) >= len(group.occurrences) and len(set(causes)) > 1


def _message(trace: Trace) -> Hashable:
    """Return the grouping key. `error_key` drops paths, so add the name of what is missing."""
    missing = _MISSING.search(trace.error)
    return trace.error_key, missing and (missing[1] or missing[2])


def _split(alike: list[Occurrence], originals: Originals) -> Iterator[Group]:
    """Divide the reports of one message into problems."""
    trace, stacked = alike[0].trace, [one for one in alike if one.stack]
    wordy = len(_WORD.findall(trace.error_key)) >= FEWEST_WORDS and not _VAGUE.search(trace.error)
    if _NAMES_WHAT_IS_MISSING.search(trace.error) or (wordy and not stacked):
        yield Group(tuple(alike))
        return
    depth = 2 if len({one.stack[0] for one in stacked}) >= MANY_PLACES else 1
    usual = _usual_place(stacked, len(alike)) if depth == 1 else ()
    family = {one.thread.number: min(lineage(one.thread.number, originals)) for one in alike}
    placed = {family[one.thread.number]: one.stack[:depth] for one in stacked}
    parts: dict[tuple[str, ...] | int, list[Occurrence]] = defaultdict(list)
    for one in alike:
        first = family[one.thread.number]
        parts[one.stack[:depth] or placed.get(first) or usual or first].append(one)
    for key, part in parts.items():
        yield Group(tuple(part), by_marks=True) if isinstance(key, int) else Group(tuple(part), key)


def _usual_place(stacked: list[Occurrence], reports: int) -> tuple[str, ...]:
    """Return the frame that raises a message, if enough reporters' stacks agree on it."""
    witnesses = {one.thread.author: one.stack[0] for one in stacked}
    for place, count in Counter(witnesses.values()).most_common(1):
        if count >= max(2, len(witnesses) * AGREEMENT, reports / 3):
            return (place,)
    return ()
