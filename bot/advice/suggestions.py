"""Turn matches into threads to show: one for each group of duplicates, led by its answer."""

from collections.abc import Callable, Sequence
from typing import NamedTuple

from msgspec import Struct

from corpus.reading import Answer, Reading, cited_numbers
from corpus.thread import Change, Repository, Thread
from index.match import Match

LONGEST_CHAIN = 8
# This factor ranks a solved thread above an unsolved one of nearly equal confidence.
SOLVED_BONUS = 1.05


class ReadThread(NamedTuple):
    thread: Thread
    reading: Reading


# Given issue numbers, returns those of the threads that exist and may be shown.
Load = Callable[..., dict[int, ReadThread]]
Keep = Callable[[ReadThread], bool]


class Suggestion(Struct, frozen=True, kw_only=True):
    """The `thread` to show for a `group` of duplicates, of which `matched` was the best `match`."""

    repository: Repository
    thread: Thread
    reading: Reading
    match: Match
    matched: Thread
    group: frozenset[int]

    @property
    def rank_score(self) -> float:
        return self.match.confidence * (SOLVED_BONUS if self.reading.outcome == "solved" else 1)

    @property
    def reliable_answers(self) -> Sequence[Answer]:
        return reliable_answers(self.reading)

    @property
    def answers(self) -> tuple[Answer | None, Answer | None]:
        return cause_and_fix(self.reliable_answers)

    @property
    def change(self) -> Change | None:
        """Return the merged change that fixed it."""
        return self.thread.closing_change if self.reading.outcome == "solved" else None


def cause_and_fix(answers: Sequence[Answer]) -> tuple[Answer | None, Answer | None]:
    """Return the first of each kind. A cause that the fix repeats is left out."""
    cause = next((answer for answer in answers if answer.kind == "cause"), None)
    fix = next((answer for answer in answers if answer.kind == "fix"), None)
    return None if cause and fix and cause.text in fix.text else cause, fix


def suggest(
    repository: Repository, matches: Sequence[Match], load: Load, keep: Keep | None = None
) -> list[Suggestion]:
    """Group the matches, best first. Each group is led by its best thread that passes `keep`."""
    loaded = load(*(int(match.ref.key) for match in matches))

    def reading(number: int) -> Reading | None:
        loaded.update({} if number in loaded else load(number))
        return loaded[number].reading if number in loaded else None

    groups: list[tuple[Match, dict[int, Reading]]] = []
    for match in matches:
        chain = _chain(int(match.ref.key), reading)
        if joined := [group for group in groups if group[1].keys() & chain.keys()]:
            for _, members in joined[1:]:
                chain |= members
            joined[0][1].update(chain)
            groups = [group for group in groups if group not in joined[1:]]
        elif chain:
            groups.append((match, chain))

    suggestions = [
        Suggestion(
            repository=repository,
            **max(kept, key=_worth)._asdict(),
            match=match,
            matched=loaded[int(match.ref.key)].thread,
            group=frozenset(members),
        )
        for match, members in groups
        if (kept := list(filter(keep, map(loaded.__getitem__, members))))
    ]
    return sorted(suggestions, key=lambda suggestion: -suggestion.rank_score)


def _chain(start: int, reading: Callable[[int], Reading | None]) -> dict[int, Reading]:
    """Follow duplicate marks and references from a thread. Each is visited once, so cycles end."""
    chain: dict[int, Reading] = {}
    waiting = [start]
    while waiting and len(chain) < LONGEST_CHAIN:
        number = waiting.pop(0)
        if number in chain or not (read := reading(number)):
            continue
        chain[number] = read
        waiting += read.duplicate_of[:LONGEST_CHAIN]
        # "See #12" is weaker than a duplicate mark, so follow it only if this thread has no fix.
        if not any(answer.kind == "fix" for answer in _own_answers(read)):
            referred = ((other, reading(other)) for other in read.refers_to[:2])
            waiting += [other for other, its in referred if its and _leads_on(its)]
    return chain


def _leads_on(reading: Reading) -> bool:
    return bool(reliable_answers(reading) or reading.duplicate_of) or reading.outcome == "solved"


def _worth(member: ReadThread) -> tuple[bool, ...]:
    thread, reading = member
    answers = _own_answers(reading)
    return (
        any(answer.official for answer in answers),
        any(answer.confirmed for answer in answers),
        bool(answers or thread.closing_change),
        reading.outcome == "solved",
        reading.outcome != "duplicate",
        not reading.duplicate_of,
    )


def reliable_answers(reading: Reading) -> Sequence[Answer]:
    """Return the answers reliable enough to quote, leaving out guesses in unsolved threads."""
    never_closed = reading.outcome == "open" and reading.waiting_on == "nobody"
    return [
        answer
        for answer in reading.answers
        if reading.outcome == "solved"
        or answer.confirmed
        or answer.official
        or (never_closed and answer.role == "maintainer")
    ]


def _own_answers(reading: Reading) -> Sequence[Answer]:
    """Return the answers that do not send the reader on to another thread."""
    elsewhere = {*reading.refers_to, *reading.duplicate_of}
    return [
        a for a in reliable_answers(reading) if a.official or not elsewhere & cited_numbers(a.text)
    ]
