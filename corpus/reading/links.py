"""Find the issues that commenters name as a thread's original or as its answer."""

from collections.abc import Callable, Iterator, Sequence

from corpus.reading.cues import Cue
from corpus.reading.references import cited_numbers
from corpus.reading.remarks import Remark
from corpus.reading.verdicts import result_of

# A function from an issue's number to the issues that it was marked a duplicate of.
Originals = Callable[[int], tuple[int, ...]]


def duplicate_claims(remarks: Sequence[Remark]) -> list[Remark]:
    """Return the remarks that call the thread a duplicate and were not contradicted."""
    claims: list[Remark] = []
    for remark in remarks:
        match remark.last_of("duplicate", "distinct"):
            case "distinct":
                claims.clear()
            case "duplicate" if not remark.says("me_too"):
                claims.append(remark)
    return claims


def originals(remarks: Sequence[Remark], repository_name: str | None) -> Iterator[int]:
    """Yield the issues that commenters call the thread a duplicate of."""
    for remark in duplicate_claims(remarks):
        yield from _cited_with("duplicate", remark, repository_name)


def referrals(remarks: Sequence[Remark], repository_name: str | None) -> list[int]:
    """Return the issues offered as the answer, unless the reporter then found them no help."""
    numbers: list[int] = []
    for remark in remarks:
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
