"""Draft a regular expression that finds a group's issues, and check it against the tracker."""

import re
from collections.abc import Iterable, Sequence

from msgspec import Struct

from bot.render.blocks import clean
from bot.report.groups import Group
from bot.settings import safe_regex
from corpus.thread import Thread

MOST_WORDS = 24
MOST_LEAPS = 2
LONGEST = 500

_STEP = r"\W+"
# Skips a path or a value that differs from one report to the next.
_LEAP = r".{0,200}?"
# Stops a module name such as `foo` from matching `foobar` or `foo.bar`.
_END = r"(?!\.?[a-z_])"
_WORD = re.compile(r"\w+")
_DIGITS = re.compile(r"\d+")


class Pattern(Struct, frozen=True):
    """`text` finds `own` issues of its group, and `others` in the rest of the tracker."""

    text: str
    own: int
    others: int


def draft_pattern(group: Group, tracker: Sequence[Thread]) -> Pattern | None:
    """Return a pattern that finds most of a group and little else, if there is one.

    Where the message alone finds too much, the pattern gives up the issues that have no stack.
    """
    texts = [safe_regex.text_of(thread) for thread in group.threads]
    stacked = tuple(occurrence for occurrence in group.occurrences if occurrence.trace.frames)
    for occurrences in dict.fromkeys((group.occurrences, stacked)):
        is_majority = len(occurrences) * 2 > len(texts)
        if is_majority and (pattern := _common(Group(occurrences, group.frames))):
            own = _count(pattern, texts)
            others = _count(pattern, map(safe_regex.text_of, tracker)) - own
            if 0 <= others <= own / 2:
                return Pattern(pattern, own, others)
    return None


def _common(group: Group) -> str:
    """Return a pattern for the message and the functions that all of a group's issues have."""
    texts = [safe_regex.text_of(thread) for thread in group.threads]
    pattern = _message(group, texts)
    functions = (name for frame in group.frames for name in _WORD.findall(clean(frame))[-1:])
    if pattern and (place := [name for name in dict.fromkeys(functions) if _in_all(name, texts)]):
        pattern = r"\A" + "".join(rf"(?=[\s\S]*?{part})" for part in (*place, pattern))
    return pattern if len(pattern) <= LONGEST else ""


def _message(group: Group, texts: list[str]) -> str:
    """Return the error's words that every issue has, in order, unless too few are left."""
    numbers = [set(_DIGITS.findall(occurrence.trace.error)) for occurrence in group.occurrences]
    fixed = set.intersection(*numbers)
    words = _WORD.findall(clean(group.trace.error))[:MOST_WORDS]
    pattern, kept = "", 0
    for word in words:
        word = _DIGITS.sub(lambda number: number[0] if number[0] in fixed else r"\d+", word)
        joints = [_STEP, _LEAP] if pattern.count(_LEAP) < MOST_LEAPS else [_STEP]
        longer = [pattern + joint + word for joint in joints] if pattern else [word]
        if found := next((one for one in longer if _in_all(one, texts)), None):
            pattern, kept = found, kept + 1
    if kept * 3 <= len(words) * 2:
        return ""
    return pattern + _END if _in_all(pattern + _END, texts) else pattern


def _in_all(pattern: str, texts: list[str]) -> bool:
    return _count(pattern, texts) == len(texts)


def _count(pattern: str, texts: Iterable[str]) -> int:
    """Count the texts that have the pattern. One that is too slow for the bot finds none."""
    compiled = safe_regex.compiled(pattern)
    try:
        return sum(bool(compiled.search(text, timeout=safe_regex.SECONDS_IN_ALL)) for text in texts)
    except TimeoutError:
        return 0
