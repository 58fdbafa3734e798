"""Find the issues that commenters name as a thread's original or as its answer."""

import re
from collections.abc import Callable, Iterator, Sequence
from datetime import timedelta

from corpus.reading.model import Act, Model
from corpus.reading.references import cited_numbers
from corpus.reading.remarks import Remark, said
from corpus.reading.verdicts import failed, worked
from corpus.thread import Thread

# A function from an issue's number to the issues that it was marked a duplicate of.
Originals = Callable[[int], tuple[int, ...]]

# The labels hold too few denials for the tagger to tell "not a duplicate" from "a duplicate".
_DENIAL = re.compile(r"(?:not|n't) (?:\w+ ){0,2}(?:dup\w*|same as)\b|不是?(?:重复|同一个)")


def duplicate_claims(thread: Thread, remarks: Sequence[Remark]) -> list[Remark]:
    """Return the remarks that call the thread a duplicate and were not contradicted."""
    claims: list[Remark] = []
    for remark in remarks:
        if _denies(remark):
            claims.clear()
        elif _calls_duplicate(remark) and _may_mark(remark, thread):
            claims.append(remark)
    return claims


def _calls_duplicate(remark: Remark) -> bool:
    marked = any(sentence.said.startswith("duplicate of") for sentence in remark.sentences)
    return marked or (remark.says("duplicate") and not remark.says("me_too"))


def _denies(remark: Remark) -> bool:
    disputes = remark.role != "other" and remark.says("failed") and not remark.says("duplicate")
    return disputes or any(_DENIAL.search(sentence.said) for sentence in remark.sentences)


def _may_mark(remark: Remark, thread: Thread) -> bool:
    """Anyone can write "Duplicate of", so it counts only from those who could close the issue."""
    if remark.comment.hidden or remark.role != "other":
        return not remark.comment.hidden
    # An export may show neither roles nor who closed. Then a close that follows at once shows it.
    if thread.events or not thread.closed_at:
        return False
    return abs(thread.closed_at - remark.comment.created_at) < timedelta(minutes=5)


def originals(
    thread: Thread, remarks: Sequence[Remark], model: Model, repository_name: str | None
) -> Iterator[int]:
    """Yield the issues that commenters call the thread a duplicate of."""
    for remark in duplicate_claims(thread, remarks):
        yield from _cited_with("duplicate", remark, model, repository_name)


def referrals(remarks: Sequence[Remark], model: Model, repository_name: str | None) -> list[int]:
    """Return the issues offered as the answer, unless the reporter then found them no help."""
    numbers: list[int] = []
    for remark in remarks:
        if remark.comment.hidden:
            continue
        if remark.role == "reporter" and not worked(remark):
            if failed(remark) or _denies(remark):
                numbers.clear()
        elif said(remark.sentences).rstrip(" .") == "ISSUE" or (
            remark.may_say("pointer") and not remark.says("me_too", "duplicate")
        ):
            numbers += _cited_with("pointer", remark, model, repository_name)
    return numbers


def _cited_with(act: Act, remark: Remark, model: Model, repository_name: str | None) -> list[int]:
    """Return the numbers in the sentence that is likeliest to do this, of those that cite any."""
    citing = [one for one in remark.sentences if "ISSUE" in one.said]
    if not citing:
        return []
    best = max(citing, key=lambda sentence: remark.only(sentence, model).chance(act))
    return sorted(cited_numbers(best.text, repository_name))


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
