"""Find the issues that commenters name as a thread's original or as its answer."""

from collections.abc import Callable, Iterator, Sequence
from datetime import timedelta

from corpus.reading.cues import Cue
from corpus.reading.references import cited_numbers
from corpus.reading.remarks import Remark
from corpus.reading.verdicts import result_of
from corpus.thread import Thread

# A function from an issue's number to the issues that it was marked a duplicate of.
Originals = Callable[[int], tuple[int, ...]]


def duplicate_claims(thread: Thread, remarks: Sequence[Remark]) -> list[Remark]:
    """Return the remarks that call the thread a duplicate and were not contradicted."""
    claims: list[Remark] = []
    for remark in remarks:
        match remark.last_of("duplicate", "distinct"):
            case "distinct":
                claims.clear()
            case "duplicate" if not remark.says("me_too") and _may_mark(remark, thread):
                claims.append(remark)
    return claims


def _may_mark(remark: Remark, thread: Thread) -> bool:
    """Anyone can write "Duplicate of", so it counts only from those who could close the issue."""
    if remark.comment.hidden or remark.role != "other":
        return not remark.comment.hidden
    # An export may show neither roles nor who closed. Then a close that follows at once shows it.
    if thread.events or not thread.closed_at:
        return False
    return abs(thread.closed_at - remark.comment.created_at) < timedelta(minutes=5)


def originals(
    thread: Thread, remarks: Sequence[Remark], repository_name: str | None
) -> Iterator[int]:
    """Yield the issues that commenters call the thread a duplicate of."""
    for remark in duplicate_claims(thread, remarks):
        yield from _cited_with("duplicate", remark, repository_name)


def referrals(remarks: Sequence[Remark], repository_name: str | None) -> list[int]:
    """Return the issues offered as the answer, unless the reporter then found them no help."""
    numbers: list[int] = []
    for remark in remarks:
        if remark.comment.hidden:
            continue
        if remark.role == "reporter" and result_of(remark) != "worked":
            if result_of(remark) == "failed" or remark.says("distinct"):
                numbers.clear()
        elif len(remark.sentences) == 1 and remark.sentences[0].said.rstrip(" .") == "ISSUE":
            numbers += cited_numbers(remark.sentences[0].text, repository_name)
        elif not remark.says("me_too"):
            numbers += _cited_with("pointer", remark, repository_name)
    return numbers


def _cited_with(cue: Cue, remark: Remark, repository_name: str | None) -> Iterator[int]:
    """Yield the numbers in the sentences that have a cue, or alone on the line below."""
    cued = False
    for sentence in remark.sentences:
        cued = cue in sentence.cues or (cued and sentence.said == "ISSUE")
        if cued:
            yield from sorted(cited_numbers(sentence.text, repository_name))


def lineage(number: int, originals: Originals) -> set[int]:
    """Return an issue and all that its duplicate marks lead to.

    Two issues are marked as one problem when their lineages overlap: either may be the duplicate
    of the other, or both of a third.
    """
    found, waiting = set(), [number]
    while waiting:
        if (number := waiting.pop()) not in found:
            found.add(number)
            waiting += originals(number)
    return found
