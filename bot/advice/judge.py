"""Step two: tell which candidates are the same problem, and which of their replies to quote."""

from collections.abc import Sequence
from typing import Protocol

from msgspec import Struct

from bot.advice.applies import applies
from bot.advice.suggestions import Suggestion, cause_and_fix
from corpus.documents import Document
from corpus.reading import Answer
from index.match import CERTAIN, Threshold, Tier, tier

# In characters. A longer answer is folded away, so that the comment needs no scrolling.
LONGEST_OPEN_QUOTE = 800


class Verdict(Struct, frozen=True):
    """`confidence` is the chance that it is the same problem.

    `cause` and `fix` are the thread's own, and `answer` is one of its replies that answers the
    new issue too.
    """

    suggestion: Suggestion
    tier: Tier
    confidence: float
    cause: Answer | None = None
    fix: Answer | None = None
    answer: Answer | None = None


class Judge(Protocol):
    def __call__(
        self,
        issue: Document,
        candidates: Sequence[Suggestion],
        *,
        threshold: Threshold,
        asked: bool,
    ) -> list[Verdict]:
        """Return the candidates to show, best first. Those that reach `threshold` are likely."""


def ranker_judge(
    issue: Document, candidates: Sequence[Suggestion], *, threshold: Threshold, asked: bool
) -> list[Verdict]:
    """The built-in judge, which goes by the ranker's chances and each thread's own answers."""
    verdicts = []
    for one in candidates:
        if not (shown_as := tier(one.match, threshold, asked=asked)):
            continue
        # Someone who searches may well type the very option or version that they are after.
        usable = [answer for answer in one.reliable_answers if asked or applies(answer, issue)]
        cause, fix = cause_and_fix(usable)
        confidence, answer = one.match.confidence, fix or cause
        if confidence < CERTAIN or (answer and len(answer.text) > LONGEST_OPEN_QUOTE):
            answer = None
        verdicts.append(Verdict(one, shown_as, confidence, cause, fix, answer))
    return verdicts
