"""What all parsers share: runs of frames, the heading above them, and the finding they make."""

import re
from collections.abc import Callable, Iterable, Iterator
from itertools import dropwhile, groupby, islice, takewhile

from msgspec import Struct

from corpus.traces.message import is_generic, tidy
from corpus.traces.repairs import FENCE
from corpus.traces.trace import Trace

MOST_FRAMES = 40
LONGEST_FRAME = 160
MOST_LINKS = 6

# Functions that only raise an error for their caller, and so are the same for unrelated ones.
_THROW_HELPER = re.compile(
    r"(?:^|[.:])_*(?:do_)?(?:[Rr]e)?[Tt]hrow(?:[A-Z_]\w*)?$|ThrowHelper|\.Preconditions\."
    r"|\.Objects\.(?:require|check)|\.Intrinsics\.|\.util\.Assert\.|\.Validate\.|\.raise_from$|\.reraise$"
)
_MID_SENTENCE = re.compile(r"(?:[a-z]+ ){4}")


class Finding(Struct, frozen=True):
    """A chain of errors, root first, and the lines from `start` up to `end` that hold it."""

    start: int
    end: int
    traces: tuple[Trace, ...]


class Stack(Struct, frozen=True):
    """Frames in printed order, on the lines from `start` up to `end`.

    `floor` is where the stack before it ended, so the search for a heading stops there.
    """

    floor: int
    start: int
    end: int
    frames: list[re.Match[str]]

    @property
    def names(self) -> list[str]:
        return [frame["name"] or "" for frame in self.frames]


def make_trace(runtime: str, error: str, frames: Iterable[str] = ()) -> Trace:
    """Return a trace with a tidy error. Nameless frames are dropped, and recursion counts once."""
    error = tidy(error)
    thrown_from = dropwhile(_THROW_HELPER.search, filter(None, frames))
    named = groupby(frame[:LONGEST_FRAME] for frame in thrown_from)
    kept = tuple(name for name, _ in islice(named, MOST_FRAMES))
    return Trace(runtime, error, kept, is_generic(error, has_frames=bool(kept)))


def find_stacks(
    lines: list[str],
    read_frame: Callable[[str], re.Match[str] | None],
    *,
    ends_at: Callable[[str], object],
    gap: int = 3,
) -> Iterator[Stack]:
    """Yield each run of frames. A line that `ends_at` accepts ends one, as does a longer gap."""
    floor = start = end = 0
    frames: list[re.Match[str]] = []
    for index, line in enumerate(lines):
        if frame := read_frame(line):
            start = start if frames else index
            end = index + 1
            frames.append(frame)
        elif frames and (index - end >= gap or ends_at(line)):
            yield Stack(floor, start, end, frames)
            floor, frames = end, []
    if frames:
        yield Stack(floor, start, end, frames)


def heading(
    lines: list[str], stack: Stack, pattern: re.Pattern[str], reach: int = 8
) -> tuple[int, str]:
    """Return the nearest line above a stack that matches, and its text from the match on."""
    for index in reversed(range(max(stack.floor, stack.start - reach), stack.start)):
        if found := pattern.search(lines[index]):
            return index, continued(lines[index][found.start() :], lines[index + 1 : stack.start])
    return stack.start, ""


def continued(error: str, following: list[str]) -> str:
    """Add what follows to a message that stops at a colon, or in the middle of a sentence."""
    rest = list(takewhile(lambda line: line != FENCE, following[:4]))
    if rest and _MID_SENTENCE.match(rest[0]):
        return " ".join([error, *rest])
    return " ".join([error, *rest[:1]]) if error.endswith(":") else error
