"""Turn a model's reply into verdicts. It names threads and passages; the words are the store's."""

import re
from collections.abc import Sequence
from typing import Literal

from msgspec import Struct, field
from msgspec.structs import replace

from bot.advice.judge import Inquiry, Judgement, Verdict, own_answers
from bot.advice.suggestions import Suggestion
from bot.llm.endpoint import Unanswered, digest
from bot.llm.parsing import last_object
from bot.llm.prompt import Place, quotable, shown_pages
from bot.llm.replies import whole_reply
from corpus.reading import Answer, Kind
from index.match import CERTAIN, tier
from index.pages import PageMatch

Grade = Literal["same", "close", "loose", "no"]

# Each grade's chance of being the same problem, and of being a useful link.
CHANCES: dict[Grade, tuple[float, float]] = {
    "same": (0.9, 0.98),
    "close": (0.3, 0.9),
    "loose": (0.05, 0.5),
    "no": (0.0, 0.0),
}


class _Said(Struct):
    threads: dict[str, Grade]
    quote: list[int] | int | None = None
    quote_is: str | None = None
    translation: str | None = None
    diagnosis: bool | None = None


class Choice(Struct, frozen=True, kw_only=True):
    """A run of passages in one reply. `text` is a digest, so that an edit of them is noticed."""

    number: int
    comment_id: int
    start: int
    end: int
    text: str
    kind: Kind
    translation: str


class Ruling(Struct, frozen=True):
    """What a model decided. `grades` has every thread that it was shown, best first."""

    grades: list[tuple[int, Grade]]
    choice: Choice | None
    diagnosis: bool
    # By a digest of each section.
    pages: dict[str, Grade] = field(default_factory=dict)


def parse_ruling(text: str, inquiry: Inquiry, places: Sequence[Place]) -> Ruling:
    """Read a reply, leaving out whatever names a thread or a passage that was not offered."""
    said = last_object(text, _Said)
    shown = {str(one.thread.number): one.thread.number for one in inquiry.found.nearest}
    named = {
        re.sub(r"(?i)thread|section|[#\s]", "", key): grade for key, grade in said.threads.items()
    }
    grades = {shown[key]: grade for key, grade in named.items() if key in shown}
    pages = {_key(one): named[name] for name, one in shown_pages(inquiry).items() if name in named}
    if named and not (grades or pages):
        raise Unanswered("unparsed", "its reply named none of the threads")
    grades |= {number: "no" for number in shown.values() if number not in grades}
    choice = _choice(said, inquiry, places)
    return Ruling(
        sorted(grades.items(), key=lambda pair: list(CHANCES).index(pair[1])),
        choice if choice and grades[choice.number] in ("same", "close") else None,
        bool(said.diagnosis),
        pages,
    )


def _choice(said: _Said, inquiry: Inquiry, places: Sequence[Place]) -> Choice | None:
    run = [said.quote] if isinstance(said.quote, int) else said.quote
    if not run or not 1 <= min(run) <= max(run) <= len(places):
        return None
    first, last = places[min(run) - 1], places[max(run) - 1]
    if first.excerpt != last.excerpt:
        return None
    if not (answer := quotable(inquiry, first.excerpt, first.at, last.at + 1)):
        return None
    return Choice(
        number=first.number,
        comment_id=answer.comment_id,
        start=first.at,
        end=last.at + 1,
        text=digest(answer.text),
        kind="cause" if said.quote_is == "cause" else "fix",
        translation=said.translation or "",
    )


def chosen_answer(choice: Choice, inquiry: Inquiry) -> Answer | None:
    """Return the chosen words as their thread has them now, unless they have changed."""
    for one in inquiry.found.nearest:
        if one.thread.number == choice.number:
            reply = whole_reply(inquiry.found.trust.with_roles(one.thread), choice.comment_id)
            answer = quotable(inquiry, reply, choice.start, choice.end) if reply else None
            if answer and digest(answer.text) == choice.text:
                return replace(answer, kind=choice.kind)
    return None


def judgement(ruling: Ruling, inquiry: Inquiry) -> Judgement:
    nearest = {one.thread.number: one for one in inquiry.found.nearest}
    graded = [_graded(nearest[n], grade) for n, grade in ruling.grades if n in nearest]
    verdicts = [verdict for one in graded if (verdict := _verdict(one, ruling.choice, inquiry))]
    if not inquiry.asked and any(one.confidence >= CERTAIN for one in verdicts):
        # Next to the very same problem, a near one is only more to read.
        verdicts = [
            one if one.answer or one.confidence >= CERTAIN else replace(one, tier="related")
            for one in verdicts
        ]
    # The thread that holds the answer is the first that the reader sees.
    verdicts.sort(key=lambda verdict: not verdict.answer)
    matches = [
        replace(one.match, ref=replace(one.match.ref, key=str(one.thread.number))) for one in graded
    ]
    pages = [
        replace(one, relevance=CHANCES[grade][1], near=grade != "no")
        for one in inquiry.found.pages
        for grade in [ruling.pages.get(_key(one), "no")]
    ]
    pages.sort(key=lambda one: -one.relevance)
    return Judgement(verdicts, matches, inquiry.diagnosis if ruling.diagnosis else None, pages)


def _key(page: PageMatch) -> str:
    return digest(page.section.path, page.section.heading, page.section.text)


def _graded(suggestion: Suggestion, grade: Grade) -> Suggestion:
    confidence, relevance = CHANCES[grade]
    match = replace(suggestion.match, confidence=confidence, relevance=relevance)
    # The model judged this very thread, and not the others of its group.
    return replace(suggestion, match=match, group=frozenset([suggestion.thread.number]))


def _verdict(suggestion: Suggestion, choice: Choice | None, inquiry: Inquiry) -> Verdict | None:
    if not (shown_as := tier(suggestion.match, inquiry.threshold)):
        return None
    confidence = suggestion.match.confidence
    ours = choice and choice.number == suggestion.thread.number
    if choice and ours and (answer := chosen_answer(choice, inquiry)):
        cause, fix = (answer, None) if answer.kind == "cause" else (None, answer)
        return Verdict(suggestion, shown_as, confidence, cause, fix, answer, choice.translation)
    return Verdict(suggestion, shown_as, confidence, *own_answers(suggestion, inquiry))
