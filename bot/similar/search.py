"""Answer `/similar` with a result that any surface can show."""

from collections.abc import Callable, Sequence
from datetime import datetime

from msgspec import Struct
from msgspec.structs import replace

from bot.advice.advise import MOST_LIKELY, MOST_RELATED, Advice, advise, reply_language
from bot.advice.suggestions import Suggestion
from bot.diagnoses import Diagnosis
from bot.render.wording import say
from bot.settings.schema import Settings
from bot.similar.grammar import Query, State, parse_query
from corpus.reading import read_thread
from corpus.text.prose import Language, language, prose
from corpus.thread import Repository, Thread, new_thread
from index.search import SearchIndex

MOST_REPOSITORIES = 10
LONGEST_TITLE = 200


class Scope(Struct, frozen=True):
    """A repository that the asker may see, and whether all of it is indexed."""

    repository: Repository
    settings: Settings = Settings()
    complete: bool = True


class Found(Struct, frozen=True):
    repository: Repository
    suggestion: Suggestion


class Result(Struct, frozen=True, kw_only=True):
    """`notice` is a line of plain text: help, or why there is little to show.

    `advice` holds one item for each repository that was searched, and `sources` the numbers of
    the threads that the result rests on, by repository id.
    """

    language: Language
    notice: str | None = None
    diagnosis: Diagnosis | None = None
    likely: tuple[Found, ...] = ()
    related: tuple[Found, ...] = ()
    advice: tuple[Advice, ...] = ()
    sources: dict[int, set[int]] = {}


class _Unanswerable(Exception):
    def __init__(self, phrase: str, looked_in: Scope | None = None) -> None:
        self.phrase = phrase
        self.sources: dict[int, set[int]] = {looked_in.repository.id: set()} if looked_in else {}


def similar(
    index: SearchIndex,
    arguments: str,
    visible: Sequence[Scope],
    *,
    now: datetime,
    issue: Thread | None = None,
    default_language: Language | None = None,
) -> Result:
    """Answer the text that follows `/similar`.

    Nothing outside `visible` is looked up, so a hidden repository reads as an unknown one.
    `issue` is where the command was written, in the first visible repository. An asker whose
    words show no language gets `default_language`, or else that of the issue asked about.
    """
    spoken = _own_language(arguments) or default_language
    if issue and not spoken:
        spoken = language(issue.title, issue.body, index.boilerplate(visible[0].repository.id))
    try:
        if not (query := parse_query(arguments)):
            raise _Unanswerable("usage")
        thread, home = _subject(index, query, visible, issue, now)
        scopes = _scopes(query, visible, home)
    except _Unanswerable as reason:
        spoken = reply_language(visible[0].settings if issue else Settings(), spoken or "en")
        return Result(language=spoken, notice=say(spoken, reason.phrase), sources=reason.sources)

    advice, likely, related = [], [], []
    sources = {home.repository.id: {thread.number}} if home else {}
    for scope in scopes:
        given = advise(
            index,
            scope.repository,
            thread if home in (None, scope) else replace(thread, number=0),
            scope.settings,
            complete=scope.complete,
            asked=True,
            keep=_filter(query.state),
        )
        advice.append(given)
        groups = (one.group for one in (*given.likely, *given.related))
        sources.setdefault(scope.repository.id, set()).update(*groups)
        likely += [Found(scope.repository, one) for one in given.likely]
        related += [Found(scope.repository, one) for one in given.related]

    spoken = reply_language(scopes[0].settings, spoken or advice[0].language)
    complete = all(scope.complete for scope in scopes)
    notice = "incomplete" if not complete else None if likely or related else "none"
    return Result(
        language=spoken,
        notice=notice and say(spoken, notice),
        diagnosis=advice[0].diagnosis,
        likely=_best(likely, MOST_LIKELY),
        related=_best(related, MOST_RELATED),
        advice=tuple(advice),
        sources=sources,
    )


def _own_language(arguments: str) -> Language | None:
    if language("", arguments) == "zh":
        return "zh"
    query = parse_query(arguments)
    return "en" if query and prose(query.text) else None


def _subject(
    index: SearchIndex, query: Query, visible: Sequence[Scope], issue: Thread | None, now: datetime
) -> tuple[Thread, Scope | None]:
    """Return what is asked about, and the repository that it is an issue of."""
    if query.text:
        first, _, rest = query.text.partition("\n")
        title = first if len(first) <= LONGEST_TITLE and (not rest or prose(first)) else ""
        return new_thread(title=title, body=query.text, created_at=now), None
    if query.number is None:
        if not issue:
            raise _Unanswerable("usage")
        return issue, visible[0]
    home = _only(_named(query.home or query.repository, visible))
    if thread := index.store.thread(home.repository.id, query.number):
        return thread, home
    raise _Unanswerable("no-issue" if home.complete else "incomplete", home)


def _scopes(query: Query, visible: Sequence[Scope], home: Scope | None) -> Sequence[Scope]:
    scopes = [home] if home and not query.repository else _named(query.repository, visible)
    if len(scopes) > MOST_REPOSITORIES:
        raise _Unanswerable("which-repository")
    return scopes


def _named(name: str | None, visible: Sequence[Scope]) -> Sequence[Scope]:
    """Return the repositories of this name, with or without the owner; with no name, all."""
    if name is None:
        found = visible
    else:
        found = [s for s in visible if f"/{s.repository.name}".lower().endswith(f"/{name.lower()}")]
    if not found:
        raise _Unanswerable("no-repository" if name else "no-repositories")
    return found


def _only(scopes: Sequence[Scope]) -> Scope:
    if len(scopes) > 1:
        raise _Unanswerable("which-repository")
    return scopes[0]


def _filter(state: State | None) -> Callable[[Thread], bool] | None:
    if state == "solved":
        return lambda thread: read_thread(thread).outcome == "solved"
    return (lambda thread: thread.state == "open") if state else None


def _best(found: list[Found], most: int) -> tuple[Found, ...]:
    return tuple(sorted(found, key=lambda one: -one.suggestion.rank_score)[:most])
