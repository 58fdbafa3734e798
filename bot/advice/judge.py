"""Step two: tell which candidates are the same problem, and which of their replies to quote."""

from collections.abc import Sequence
from typing import Protocol

from msgspec import Struct

from bot.advice.applies import applies
from bot.advice.retrieve import Retrieved
from bot.advice.suggestions import Suggestion, cause_and_fix
from bot.diagnoses import Diagnosis
from bot.settings.schema import Settings
from corpus.reading import Answer
from corpus.text.prose import Language
from index.match import CERTAIN, Match, Threshold, Tier, tier
from index.pages import PageMatch

# In characters. A longer answer is folded away, so that the comment needs no scrolling.
LONGEST_OPEN_QUOTE = 800


class Inquiry(Struct, frozen=True, kw_only=True):
    """All that judging and composing need, so that neither reads the index.

    `language` is the reply's, and `diagnosis` the stock one for the issue's error.
    """

    found: Retrieved
    diagnosis: Diagnosis | None
    settings: Settings
    threshold: Threshold
    language: Language
    complete: bool
    asked: bool


class Verdict(Struct, frozen=True):
    """`confidence` is the chance that it is the same problem.

    `cause` and `fix` are the thread's own, and `answer` is one of its replies that answers the
    new issue too. `translation` is that answer in the reply's language, if it is in the other.
    """

    suggestion: Suggestion
    tier: Tier
    confidence: float
    cause: Answer | None = None
    fix: Answer | None = None
    answer: Answer | None = None
    translation: str = ""


class Judgement(Struct, frozen=True):
    """The threads to show, all matches and sections, best first, and the diagnosis if it holds."""

    verdicts: list[Verdict]
    matches: list[Match]
    diagnosis: Diagnosis | None
    pages: Sequence[PageMatch] = ()


class Judge(Protocol):
    def __call__(self, inquiry: Inquiry) -> Judgement: ...


def ranker_judge(inquiry: Inquiry) -> Judgement:
    """The built-in judge, which goes by the ranker's chances and each thread's own answers."""
    verdicts = []
    for one in inquiry.found.candidates:
        if not (shown_as := tier(one.match, inquiry.threshold, asked=inquiry.asked)):
            continue
        cause, fix = own_answers(one, inquiry)
        confidence, answer = one.match.confidence, fix or cause
        if confidence < CERTAIN or (answer and len(answer.text) > LONGEST_OPEN_QUOTE):
            answer = None
        verdicts.append(Verdict(one, shown_as, confidence, cause, fix, answer))
    return Judgement(verdicts, inquiry.found.matches, inquiry.diagnosis, inquiry.found.pages)


def own_answers(suggestion: Suggestion, inquiry: Inquiry) -> tuple[Answer | None, Answer | None]:
    """Return a thread's cause and fix, unless the issue shows that they are of no use to it."""
    answers, issue = suggestion.reliable_answers, inquiry.found.document
    # Someone who searches may well type the very option or version that they are after.
    return cause_and_fix([one for one in answers if inquiry.asked or applies(one, issue)])
