"""Combine the outcome, answers, links and turn of a thread into a `Reading`."""

from collections.abc import Iterable

from corpus.reading.answers import quote_answers, rank
from corpus.reading.links import originals, referrals
from corpus.reading.model import BUILT_IN, Model
from corpus.reading.outcome import closed_outcome
from corpus.reading.people import closed_by_program, is_invalid
from corpus.reading.remarks import read_remarks
from corpus.reading.requests import find_requests
from corpus.reading.result import Outcome, Reading
from corpus.reading.turn import whose_turn
from corpus.thread import Thread


def read_thread(
    thread: Thread, *, repository_name: str | None = None, model: Model = BUILT_IN
) -> Reading:
    """Read a thread. With `repository_name`, links to other repositories' issues are ignored."""
    remarks = read_remarks(thread, model)
    # A close by a bot says nothing about the problem, so the thread is read as if still open.
    settled = thread.state == "closed" and not closed_by_program(thread)
    ranking = rank(thread, remarks, model)
    answers = quote_answers(ranking, model)
    turn, awaited = whose_turn(thread, remarks, model)
    duplicate_of = _others(
        thread, [*thread.duplicate_of, *originals(thread, remarks, model, repository_name)]
    )
    outcome: Outcome
    if thread.state == "open":
        outcome = "open"
    elif settled:
        outcome = closed_outcome(thread, remarks, ranking, model)
    elif duplicate_of:
        outcome = "duplicate"
    else:
        outcome = "solved" if answers and turn == "nobody" else "abandoned"
    if outcome not in ("open", "abandoned"):
        turn, awaited = "nobody", None
    return Reading(
        outcome=outcome,
        answers=() if is_invalid(thread) else answers,
        waiting_on=turn,
        duplicate_of=duplicate_of,
        refers_to=_others(thread, referrals(remarks, model, repository_name)),
        requests=find_requests(remarks, model),
        awaited=awaited,
    )


def _others(thread: Thread, numbers: Iterable[int]) -> tuple[int, ...]:
    return tuple(number for number in dict.fromkeys(numbers) if number != thread.number)
