"""Step three: decide what the reply holds, or why there is none. No I/O."""

from collections.abc import Sequence

from msgspec.structs import replace

from bot.advice.cards import card
from bot.advice.judge import Inquiry, Judgement, Verdict
from bot.advice.missing_info import missing
from bot.advice.pages import is_cited, page_card
from bot.reply import PageCard, Reply, Silence
from bot.settings import safe_regex
from bot.settings.schema import Settings, in_language
from corpus.reading import Request, cited_numbers, human_comments
from corpus.text.prose import Language
from corpus.thread import Thread
from index.match import CERTAIN, RELATED, USEFUL
from index.pages import PageMatch

MOST_LIKELY = 3
MOST_RELATED = 3
MOST_PAGES = 2
MOST_ASKED = 10


def compose(inquiry: Inquiry, judgement: Judgement) -> Reply:
    found, settings, language = inquiry.found, inquiry.settings, inquiry.language
    complete, asked = inquiry.complete, inquiry.asked
    thread, traces = found.thread, found.document.traces
    verdicts, diagnosis = _set_answers_first(judgement.verdicts), judgement.diagnosis
    known_answer = _known_answer(thread, settings, language)

    cited = cited_numbers(f"{thread.title}\n{thread.body}", found.repository.name)
    news = [one for one in verdicts if asked or not _is_known(one, thread, cited)]
    likely = [one for one in news if one.tier == "likely"][: MOST_ASKED if asked else MOST_LIKELY]
    related = [one for one in news if complete and one not in likely]
    related = related[: MOST_ASKED - len(likely) if asked else MOST_RELATED]
    cards = tuple(card(one, language) for one in likely)
    answered = [c for c in cards if c.answer or (c.change and c.confidence >= CERTAIN)]
    if not asked and any(map(_explains_error, likely)):
        diagnosis = None

    pages = _pages(inquiry, judgement.pages)
    speaks = bool(likely or diagnosis or known_answer) or any(p.tier == "likely" for p in pages)
    asks = {"never": False, "with-advice": speaks, "always": True}[settings.ask_for_missing]
    requests: tuple[Request, ...] = ()
    if asks and complete and not asked and not known_answer:
        alike = [one.suggestion.reading for one in verdicts]
        requests = missing(thread, traces, alike, found.boilerplate)

    silences = {
        Silence.SWITCHED_OFF: not settings.comments,
        None: speaks or requests,
        Silence.INCOMPLETE: not complete,
        Silence.ALREADY_KNOWN: len(news) < len(verdicts),
    }
    return Reply(
        language=language,
        thread=thread,
        repository=found.repository,
        matches=tuple(judgement.matches),
        trace=diagnosis.trace if diagnosis else next((t for t in traces if t.telling), None),
        known_answer=known_answer,
        diagnosis=diagnosis,
        likely=cards,
        related=tuple(card(one, language) for one in related),
        quoted=answered[0] if answered else None,
        sections=tuple(one.section for one in judgement.pages),
        pages=pages,
        missing=requests,
        silence=next((why for why, holds in silences.items() if holds), Silence.NOTHING_LIKELY),
    )


def _set_answers_first(verdicts: Sequence[Verdict]) -> list[Verdict]:
    """An answer that a maintainer has set leads wherever its thread is likely, with any judge."""
    leading, others = [], []
    for one in verdicts:
        answer = next((a for a in one.suggestion.reading.answers if a.official), None)
        if answer and one.tier == "likely":
            leading.append(replace(one, cause=None, fix=answer, answer=answer, translation=""))
        else:
            others.append(one)
    return [*leading, *others]


def _pages(inquiry: Inquiry, matches: Sequence[PageMatch]) -> tuple[PageCard, ...]:
    """A section needs the relevance that a thread does. Someone who asks sees any that is near."""
    found, threshold, cards = inquiry.found, inquiry.threshold, []
    for one in matches:
        likely = one.relevance >= max(threshold.relevance or USEFUL, threshold.confidence)
        news = one.relevance >= RELATED and not is_cited(one.section, found.thread.body)
        if (docs := inquiry.settings.pages) and (news or (inquiry.asked and one.near)):
            cards.append(page_card(one, "likely" if likely else "related", found.repository, docs))
    return tuple(cards[: MOST_PAGES + inquiry.asked])


def _is_known(verdict: Verdict, thread: Thread, cited: set[int]) -> bool:
    """Tell whether the reporter cites a thread, or took part in one that holds no answer."""
    suggestion = verdict.suggestion
    other = suggestion.thread
    authors = {other.author, *(comment.author for comment in human_comments(other))}
    answers = [one for one in (verdict.cause, verdict.fix) if one and one.author != thread.author]
    # Deleted accounts all share one login.
    took_part = thread.author in authors - {"ghost"}
    return bool(suggestion.group & cited) or (took_part and not (answers or suggestion.change))


def _explains_error(verdict: Verdict) -> bool:
    """The project's own word on the same error outranks a stock diagnosis."""
    suggestion = verdict.suggestion
    answered = verdict.cause or verdict.fix or suggestion.change
    return suggestion.match.evidence.error == "same" and bool(answered)


def _known_answer(thread: Thread, settings: Settings, language: Language) -> str | None:
    if not (answers := settings.known_answers):
        return None
    text = safe_regex.text_of(thread)
    position = safe_regex.first_found([answer.pattern for answer in answers], text)
    if position is None:
        return None
    # The maintainers' answer in the other language is better than none.
    reply = answers[position].reply
    other: Language = "en" if language == "zh" else "zh"
    return (in_language(reply, language) or in_language(reply, other) or "").strip()
