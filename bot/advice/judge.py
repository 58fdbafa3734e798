"""Step two: tell which candidates are the same problem, and which of their replies to quote."""

from collections.abc import Sequence
from typing import Protocol

from msgspec import Struct

from bot.advice.suggestions import Suggestion
from corpus.documents import Document
from corpus.reading import Answer
from index.match import Tier, tier


class Verdict(Struct, frozen=True):
    """`confidence` is the chance that it is the same problem."""

    suggestion: Suggestion
    tier: Tier
    confidence: float
    cause: Answer | None = None
    fix: Answer | None = None


class Judge(Protocol):
    def __call__(
        self, issue: Document, candidates: Sequence[Suggestion], *, threshold: float, asked: bool
    ) -> list[Verdict]:
        """Return the candidates to show, best first. Those that reach `threshold` are likely."""


def ranker_judge(
    issue: Document, candidates: Sequence[Suggestion], *, threshold: float, asked: bool
) -> list[Verdict]:
    """The built-in judge, which goes by the ranker's confidence and each thread's own answer."""
    return [
        Verdict(one, shown_as, one.match.confidence, *one.answers)
        for one in candidates
        if (shown_as := tier(one.match, threshold, asked=asked))
    ]
