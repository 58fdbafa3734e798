"""What Wengu has to say about an issue. Every surface gets it from `advise`."""

from collections.abc import Callable

from msgspec import Struct

from bot.advice.missing_info import missing
from bot.advice.suggestions import Suggestion, suggest
from bot.advice.threshold import current_threshold
from bot.diagnoses import Diagnosis, diagnose, reporter_knows
from bot.settings import safe_regex
from bot.settings.schema import Settings, in_language
from corpus.reading import Request, cited_numbers, human_comments
from corpus.text.prose import Language, language, prose
from corpus.thread import Repository, Thread
from corpus.traces import Trace, thread_traces
from index.match import Match
from index.search import SearchIndex
from index.tiers import tier

MOST_LIKELY = 3
MOST_RELATED = 3
# While the index is incomplete the best thread may be missing, and rare words look rarer.
STRONG = 0.8


class Advice(Struct, frozen=True, kw_only=True):
    """`matches` is all that the search found; `silence` is why there is nothing to post."""

    thread: Thread
    language: Language
    trace: Trace | None = None
    diagnosis: Diagnosis | None = None
    known_answer: str | None = None
    matches: tuple[Match, ...] = ()
    likely: tuple[Suggestion, ...] = ()
    related: tuple[Suggestion, ...] = ()
    missing: tuple[Request, ...] = ()
    silence: str | None = None


def advise(
    index: SearchIndex,
    repository: Repository,
    thread: Thread,
    settings: Settings,
    *,
    complete: bool = True,
    asked: bool = False,
    keep: Callable[[Thread], bool] | None = None,
) -> Advice:
    """Advise on an issue or on free text.

    `complete` is false while the index lacks part of the tracker. Someone who has `asked`
    outright is also shown later threads, and those that the issue cites. `keep` narrows the
    threads that may be shown.
    """
    boilerplate = index.boilerplate(repository.id)
    spoken = reply_language(settings, language(thread.title, thread.body, boilerplate))
    traces = thread_traces(thread)
    diagnosis = diagnose(traces, disabled=settings.disabled_diagnoses)
    if diagnosis and reporter_knows(
        diagnosis, f"{thread.title}\n{prose(thread.body, boilerplate)}"
    ):
        diagnosis = None
    known_answer = _known_answer(thread, settings, spoken)

    def nameable(number: int) -> Thread | None:
        other = index.store.thread(repository.id, number)
        if not other or number == thread.number or not (asked or _older(other, thread)):
            return None
        return other if keep is None or keep(other) else None

    matches = index.search(repository.id, thread, earlier_only=not asked, keep=keep)
    threshold = current_threshold(index.store, repository.id, settings)
    threshold = threshold if complete else max(threshold, STRONG)
    worth_showing = [match for match in matches if tier(match, threshold, asked=asked)]
    alike = suggest(worth_showing, nameable, repository.name)
    cited = cited_numbers(f"{thread.title}\n{thread.body}", repository.name)
    news = [one for one in alike if asked or not (one.group & cited or _is_own_draft(one, thread))]
    likely = [one for one in news if tier(one.match, threshold) == "likely"][:MOST_LIKELY]
    related = [one for one in news if complete and one not in likely][:MOST_RELATED]

    speaks = bool(likely or diagnosis or known_answer)
    asks = {"never": False, "with-advice": speaks, "always": True}[settings.ask_for_missing]
    requests: tuple[Request, ...] = ()
    if asks and complete and not asked and not known_answer:
        requests = missing(thread, traces, [one.reading for one in alike], boilerplate)

    return Advice(
        thread=thread,
        language=spoken,
        trace=diagnosis.trace if diagnosis else next((t for t in traces if not t.generic), None),
        diagnosis=diagnosis,
        known_answer=known_answer,
        matches=tuple(matches),
        likely=tuple(likely),
        related=tuple(related),
        missing=requests,
        silence=_silence(settings, speaks or bool(requests), complete, len(news) < len(alike)),
    )


def reply_language(settings: Settings, written: Language) -> Language:
    return written if settings.language == "auto" else settings.language


def _older(other: Thread, thread: Thread) -> bool:
    return (other.created_at, other.number) < (thread.created_at, thread.number)


def _is_own_draft(suggestion: Suggestion, thread: Thread) -> bool:
    """Tell whether the reporter wrote that one too, and it was closed with no word from others."""
    other = suggestion.thread
    authors = {other.author, *(comment.author for comment in human_comments(other))}
    unanswered = not suggestion.change and not any(suggestion.answers)
    return other.state == "closed" and authors == {thread.author} and unanswered


def _known_answer(thread: Thread, settings: Settings, spoken: Language) -> str | None:
    if not (answers := settings.known_answers):
        return None
    text = f"{thread.title}\n{thread.body}".replace("\r\n", "\n")
    position = safe_regex.first_found([answer.pattern for answer in answers], text)
    if position is None:
        return None
    # The maintainers' answer in the other language is better than none.
    reply = answers[position].reply
    return in_language(reply, spoken) or in_language(reply, "en" if spoken == "zh" else "zh")


def _silence(settings: Settings, speaks: bool, complete: bool, known: bool) -> str | None:
    if not settings.comments:
        return "comments are switched off in the settings"
    if speaks:
        return None
    if not complete:
        return "no diagnosis, and no strong match in an index that is still incomplete"
    if known:
        return "no diagnosis, and no likely match but what the reporter already knows of"
    return "no likely match and no diagnosis"
