"""Rank the candidate comments, and quote those that answer the thread.

A small logistic model, fitted by `training/reading.py`, gives each its odds of being an answer.
"""

import json
import math
from collections.abc import Iterator, Sequence
from functools import cache
from pathlib import Path

from corpus.reading.candidates import Candidate, find_candidates
from corpus.reading.purpose import is_wish
from corpus.reading.quotes import quotes
from corpus.reading.remarks import POINTS, Remark
from corpus.reading.result import Answer
from corpus.thread import Thread

WEIGHTS = Path(__file__).with_name("weights.json")
MOST_COMMENTS = 3

# Thresholds in log-odds. Quoting an answer needs more confidence than calling a thread answered.
QUOTING_THRESHOLD = 0.45
ANSWERED_THRESHOLD = -0.8
# Log-odds bonuses. The training threads have no votes or close reasons, so these are not fitted.
DOUBLED_VOTES = 0.5
ONLY_REPLY = 2.0
# A "long debate" value of eight remarks. Past it, only advice that helped someone is quoted.
LONGEST_DEBATE = 0.5

Ranking = list[tuple[float, Candidate]]


@cache
def weights() -> dict[str, float]:
    return dict(json.loads(WEIGHTS.read_bytes()))


def rank(thread: Thread, remarks: Sequence[Remark], *, settled: bool) -> Ranking:
    """Return the likely answers with their log-odds. A thread that a person closed is `settled`."""
    weight = weights()
    only_reply = settled and thread.state_reason == "completed" and len(remarks) == 1
    ranking = []
    for candidate in find_candidates(thread, remarks):
        remark = candidate.remark
        odds = sum(weight.get(name, 0) * value for name, value in candidate.features.items())
        odds += DOUBLED_VOTES * math.log2(1 + remark.comment.upvotes - remark.comment.downvotes)
        if only_reply and remark.role == "maintainer" and not _puts_off(remark):
            odds += ONLY_REPLY
        if odds >= _threshold(candidate) and (settled or _stands_alone(candidate, thread)):
            ranking.append((odds, candidate))
    return sorted(ranking, key=lambda pair: -pair[0])


def _puts_off(remark: Remark) -> bool:
    return remark.says("request", "closing", "stale", "handoff", "unreproduced")


def _threshold(candidate: Candidate) -> float:
    """Return the threshold for a candidate, which is stricter if the thread ended badly."""
    doubts = ("went stale", "reporter ends stuck", "reporter unsure")
    return QUOTING_THRESHOLD if any(map(candidate.features.get, doubts)) else ANSWERED_THRESHOLD


def _stands_alone(candidate: Candidate, thread: Thread) -> bool:
    """Tell whether a remark counts as an answer even though no person closed the thread."""
    remark = candidate.remark
    if candidate.confirmed or remark.says("fixed") or candidate.features["own fix"]:
        return True
    return remark.says(*POINTS) and not remark.says("proposal") and not is_wish(thread)


def quote_answers(ranking: Ranking) -> tuple[Answer, ...]:
    """Return the answers worth quoting: confirmed ones first, then by their odds."""
    chosen = [c for odds, c in ranking if odds >= QUOTING_THRESHOLD and not _is_talk(c)]
    answers = [answer for candidate in chosen[:MOST_COMMENTS] for answer in _answers(candidate)]
    if any(answer.confirmed and answer.kind == "fix" for answer in answers):
        # Once one fix is known to work, the other guesses are noise.
        answers = [answer for answer in answers if answer.confirmed or answer.kind == "cause"]
    distinct = {answer.text: answer for answer in reversed(answers)}
    answers = [answer for answer in answers if distinct[answer.text] is answer]
    return tuple(sorted(answers, key=lambda answer: not answer.confirmed))


def _is_talk(candidate: Candidate) -> bool:
    """Tell whether a remark is mere discussion: it makes no point, and helped nobody."""
    remark, has = candidate.remark, candidate.features.get
    if candidate.confirmed or has("own fix") or remark.comment.upvotes:
        return False
    if has("long debate", 0) > LONGEST_DEBATE:
        return not (has("thanked") and remark.says(*POINTS))
    tentative = remark.says("proposal", "guess", "promise")
    if remark.says(*POINTS) or has("bare change") or has("thanked"):
        # In a feature request, advice among competing ideas is design discussion, not an answer.
        unopposed = has("one helper") or has("thanked") or has("title asks") or has("bare change")
        return bool(has("a wish")) and (tentative or not unopposed)
    plain_reply = has("title asks") or (has("one helper") and not has("a wish"))
    return not plain_reply or tentative


def _answers(candidate: Candidate) -> Iterator[Answer]:
    remark = candidate.remark
    for kind, text in quotes(remark).items():
        yield Answer(
            comment_id=remark.comment.id,
            kind=kind,
            text=text,
            author=remark.comment.author,
            role=remark.role,
            confirmed=candidate.confirmed,
            endorsed=candidate.endorsed,
        )
