"""Turn matches into threads to show: one for each group of duplicates, led by its answer."""

from collections.abc import Callable, Sequence
from datetime import datetime
from functools import cache

from msgspec import Struct

from corpus.reading import Answer, Reading, cited_numbers, read_thread
from corpus.thread import Change, Thread
from index.match import Match

LONGEST_CHAIN = 8
# Matches this close count as equal, and then a solved one comes first.
SOLVED_BONUS = 1.05


class Suggestion(Struct, frozen=True, kw_only=True):
    """A thread to show. `match` is the best of its group, and may be one that leads to it."""

    thread: Thread
    reading: Reading
    match: Match
    group: frozenset[int]

    @property
    def rank_score(self) -> float:
        return self.match.confidence * (SOLVED_BONUS if self.reading.outcome == "solved" else 1)

    @property
    def answers(self) -> tuple[Answer | None, Answer | None]:
        """Return the cause and the fix. A cause that the fix repeats is left out."""
        answers = _answers(self.reading)
        cause = next((answer for answer in answers if answer.kind == "cause"), None)
        fix = next((answer for answer in answers if answer.kind == "fix"), None)
        return None if cause and fix and cause.text in fix.text else cause, fix

    @property
    def change(self) -> Change | None:
        """Return the merged change that fixed it."""
        return self.thread.closing_change if self.reading.outcome == "solved" else None

    @property
    def fixed_at(self) -> datetime | None:
        return (self.change.merged_at or self.thread.closed_at) if self.change else None


def suggest(
    matches: Sequence[Match],
    find: Callable[[int], Thread | None],
    repository_name: str | None = None,
) -> list[Suggestion]:
    """Group the matches, best first. `find` returns a thread only if it may be named."""
    threads = {match.thread.number: match.thread for match in matches}

    @cache
    def reading(number: int) -> Reading | None:
        if thread := threads.get(number) or find(number):
            threads[number] = thread
            return read_thread(thread, repository_name=repository_name)
        return None

    groups: list[tuple[Match, dict[int, Reading]]] = []
    for match in matches:
        chain = _chain(match.thread.number, reading)
        if joined := [group for group in groups if group[1].keys() & chain.keys()]:
            for _, members in joined[1:]:
                chain |= members
            joined[0][1].update(chain)
            groups = [group for group in groups if group not in joined[1:]]
        else:
            groups.append((match, chain))

    suggestions = [_led(match, members, threads) for match, members in groups]
    return sorted(suggestions, key=lambda suggestion: -suggestion.rank_score)


def _chain(start: int, reading: Callable[[int], Reading | None]) -> dict[int, Reading]:
    """Return a thread and those it leads to. Each is visited once, so cycles end."""
    chain: dict[int, Reading] = {}
    waiting = [start]
    while waiting and len(chain) < LONGEST_CHAIN:
        number = waiting.pop(0)
        if number in chain or not (read := reading(number)):
            continue
        chain[number] = read
        waiting += read.duplicate_of[:LONGEST_CHAIN]
        # "See that one" is weaker than a duplicate mark: it is followed only to get an answer.
        if not any(answer.kind == "fix" for answer in _own_answers(read)):
            referred = ((other, reading(other)) for other in read.refers_to[:2])
            waiting += [other for other, its in referred if its and _leads_on(its)]
    return chain


def _leads_on(reading: Reading) -> bool:
    return bool(_answers(reading) or reading.duplicate_of) or reading.outcome == "solved"


def _led(match: Match, members: dict[int, Reading], threads: dict[int, Thread]) -> Suggestion:
    def worth(number: int) -> tuple[bool, ...]:
        reading = members[number]
        answers = _own_answers(reading)
        return (
            any(answer.confirmed for answer in answers),
            bool(answers or threads[number].closing_change),
            reading.outcome == "solved",
            reading.outcome != "duplicate",
            not reading.duplicate_of,
        )

    leader = max(members, key=worth)
    return Suggestion(
        thread=threads[leader], reading=members[leader], match=match, group=frozenset(members)
    )


def _answers(reading: Reading) -> Sequence[Answer]:
    """Return the answers fit to repeat: a guess in an unsolved thread is not."""
    never_closed = reading.outcome == "open" and reading.waiting_on == "nobody"
    return [
        answer
        for answer in reading.answers
        if reading.outcome == "solved"
        or answer.confirmed
        or (never_closed and answer.role == "maintainer")
    ]


def _own_answers(reading: Reading) -> Sequence[Answer]:
    """Return the answers that do not send the reader on to another thread."""
    elsewhere = {*reading.refers_to, *reading.duplicate_of}
    return [a for a in _answers(reading) if not elsewhere & cited_numbers(a.text)]
