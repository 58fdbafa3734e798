"""Rank a thread's remarks as answers, and quote the best."""

import math
from collections.abc import Iterator, Sequence
from datetime import timedelta

from msgspec import Struct

from corpus.reading.features import answer_features, setting
from corpus.reading.model import Features, Model
from corpus.reading.people import reopened_after
from corpus.reading.quotes import kind_of, passage
from corpus.reading.remarks import POINTS, POSSIBLE, Remark
from corpus.reading.result import Answer
from corpus.reading.verdicts import find_verdicts, is_endorsed, tells_own_fix
from corpus.thread import Thread

MOST_COMMENTS = 3
# In log-odds. It is above even, since a wrong quote costs more than none.
QUOTABLE = 0.5
# Bonuses in log-odds, not fitted. The labelled threads have no votes, and the tagger, which sees
# no replies, rates a guess low even when the reporter went on to confirm it.
DOUBLED_VOTES = 0.5
CONFIRMED_GUESS = 1.0
# A fix that follows sooner than this is part of the same conversation, and corrects nothing.
COMING_BACK = timedelta(hours=12)


class Candidate(Struct, frozen=True, kw_only=True):
    """A remark that might be an answer, with its features for the model."""

    remark: Remark
    confirmed: bool
    endorsed: bool
    features: Features


Ranking = list[tuple[float, Candidate]]


def find_candidates(thread: Thread, remarks: Sequence[Remark]) -> Iterator[Candidate]:
    """Yield the remarks that nothing rules out, in the order written."""
    verdicts, about = find_verdicts(remarks), setting(thread)
    for position, remark in enumerate(remarks):
        verdict = verdicts.get(position)
        confirmed = verdict in ("confirmed", "own fix")
        if verdict in ("disputed", "unclear", "confirmation") or is_ruled_out(remark, thread):
            continue
        if confirmed or _makes_point(remark):
            features = about | answer_features(thread, remarks, position)
            yield Candidate(
                remark=remark,
                confirmed=confirmed,
                endorsed=is_endorsed(remarks, position),
                features=features | {verdict or "no verdict": 1},
            )


def is_ruled_out(remark: Remark, thread: Thread) -> bool:
    comment = remark.comment
    if comment.hidden or comment.downvotes > comment.upvotes or remark.says("stale"):
        return True
    return remark.says("fixed") and reopened_after(comment, thread)


def _makes_point(remark: Remark) -> bool:
    """Tell whether a remark's own words could be an answer, whatever its place in the thread."""
    if remark.says("worked", "failed", "me_too") and not remark.says(*POINTS):
        return tells_own_fix(remark)
    needed = POSSIBLE if remark.may_say(*POINTS, "decline") else 1 - POSSIBLE
    return remark.chances["answer"] >= needed


def rank(thread: Thread, remarks: Sequence[Remark], model: Model) -> Ranking:
    """Return the candidates with their log-odds of being an answer, best first."""
    ranking = []
    for candidate in find_candidates(thread, remarks):
        comment = candidate.remark.comment
        odds = model.log_odds("answer", candidate.features)
        odds += DOUBLED_VOTES * math.log2(1 + comment.upvotes - comment.downvotes)
        odds += CONFIRMED_GUESS * (candidate.confirmed and candidate.remark.says("suggestion"))
        ranking.append((odds, candidate))
    return sorted(ranking, key=lambda pair: -pair[0])


def quote_answers(ranking: Ranking, model: Model) -> tuple[Answer, ...]:
    """Return the answers worth quoting: confirmed ones first, then by their odds."""
    chosen = [_answer(one, model) for odds, one in ranking[:MOST_COMMENTS] if odds >= QUOTABLE]
    answers = [answer for answer in chosen if answer.text]
    later = _later_fix(answers)
    if any(answer.confirmed and answer.kind == "fix" for answer in answers):
        # Once one fix is known to work, the other guesses are noise.
        answers = [answer for answer in answers if answer.confirmed or answer.kind == "cause"]
    distinct = {answer.text: answer for answer in reversed(answers)}
    answers = [answer for answer in answers if distinct[answer.text] is answer]
    answers.sort(key=lambda answer: not answer.confirmed)
    return tuple(dict.fromkeys([later, *answers] if later else answers))


def _later_fix(answers: Sequence[Answer]) -> Answer | None:
    """Return a fix that a maintainer came back to give, after the one that would lead."""
    fixes = sorted((one for one in answers if one.kind == "fix"), key=lambda one: not one.confirmed)
    later = [
        one
        for one in fixes
        if one.role == "maintainer" and one.written_at - fixes[0].written_at >= COMING_BACK
    ]
    return max(later, key=lambda one: one.written_at, default=None)


def _answer(candidate: Candidate, model: Model) -> Answer:
    remark = candidate.remark
    return Answer(
        comment_id=remark.comment.id,
        kind=kind_of(remark),
        text=passage(remark, model),
        author=remark.comment.author,
        role=remark.role,
        written_at=remark.comment.created_at,
        confirmed=candidate.confirmed,
        endorsed=candidate.endorsed,
    )
