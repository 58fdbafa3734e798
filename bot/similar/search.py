"""Answer `/similar` with a reply that GitHub, chat or the terminal can show."""

from collections.abc import Callable, Sequence
from datetime import datetime

from msgspec import Struct
from msgspec.structs import replace

from bot.advice.advise import conclude, inquire
from bot.advice.judge import Judge, ranker_judge
from bot.advice.siblings import merged
from bot.advice.suggestions import Keep
from bot.render.wording import say
from bot.reply import Reply
from bot.settings.schema import Settings
from bot.similar.grammar import Query, State, parse_query
from corpus.text.prose import Language, language, prose
from corpus.thread import Repository, Thread, new_thread
from index.search import SearchIndex

MOST_REPOSITORIES = 10
LONGEST_TITLE = 200
FILTERS: dict[State | None, Keep] = {
    "solved": lambda one: one.reading.outcome == "solved",
    "open": lambda one: one.thread.state == "open",
}


class Scope(Struct, frozen=True):
    """A repository that the asker may see, and whether all of it is indexed."""

    repository: Repository
    settings: Settings = Settings()
    complete: bool = True


class _Unanswerable(Exception):
    """Its argument names the phrase that says why."""


def similar(
    index: SearchIndex,
    arguments: str,
    visible: Sequence[Scope],
    *,
    now: datetime,
    issue: Thread | None = None,
    default_language: Language | None = None,
    refresh: Callable[[Scope], Scope | None] = lambda scope: scope,
    judge: Judge = ranker_judge,
    most: int = MOST_REPOSITORIES,
    picture: Thread | None = None,
) -> Reply:
    """Answer the text that follows `/similar`. A reply with no `repository` is only a notice.

    Nothing outside `visible` is looked up, so a hidden repository reads as an unknown one.
    `refresh` updates a scope before its use, or hides it. `issue` is where the command was written,
    in the first scope. If the asker's words show no language, `default_language` is used.
    A `picture` takes the place of the text.
    """

    def named(name: str | None) -> list[Scope]:
        """Return the scopes of this name, with or without the owner; with no name, all."""
        ending = f"/{name.lower()}" if name else ""
        found = [s for s in visible if f"/{s.repository.name}".lower().endswith(ending)]
        if len(found) > most:
            raise _Unanswerable("which-repository")
        if not (found := list(filter(None, map(refresh, found)))):
            raise _Unanswerable("no-repository" if name else "no-repositories")
        return found

    spoken = _own_language(arguments) or default_language
    if issue and not spoken:
        spoken = language(issue.title, index.query(visible[0].repository.id, issue).prose)
    try:
        if not (query := parse_query(arguments)):
            raise _Unanswerable("usage")
        thread, home = (picture, None) if picture else _subject(index, query, named, issue, now)
        # A named issue's own repository is searched even when there are too many to search all.
        crowded = home and not query.repository and len(visible) > most
        scopes = [home] if home and crowded else named(query.repository)
        scopes.sort(key=lambda scope: scope != home)
    except _Unanswerable as reason:
        spoken = (visible[0].settings if issue else Settings()).reply_language(spoken or "en")
        nothing = new_thread(title="", body="", created_at=now)
        return Reply(language=spoken, thread=nothing, notice=say(spoken, str(reason)))

    spoken = spoken and scopes[0].settings.reply_language(spoken)
    replies: list[Reply] = []
    for scope in scopes:
        inquiry = inquire(
            index,
            scope.repository,
            thread if home in (None, scope) else replace(thread, number=0),
            scope.settings,
            complete=scope.complete,
            asked=True,
            keep=FILTERS.get(query.state),
            spoken=replies[0].language if replies else spoken,
            judge=judge,
        )
        replies.append(conclude(inquiry, judge))
    reply = merged(replies[0], replies[1:])
    notice = None if reply.likely or reply.related or reply.pages else "none"
    notice = notice if all(scope.complete for scope in scopes) else "incomplete"
    return replace(
        reply,
        repository=(home or scopes[0]).repository,
        thread=thread,
        notice=notice and say(reply.language, notice),
    )


def _own_language(arguments: str) -> Language | None:
    if language("", prose(arguments)) == "zh":
        return "zh"
    query = parse_query(arguments)
    return "en" if query and prose(query.text) else None


def _subject(
    index: SearchIndex,
    query: Query,
    named: Callable[[str | None], list[Scope]],
    issue: Thread | None,
    now: datetime,
) -> tuple[Thread, Scope | None]:
    """Return what is asked about, and the repository that it is an issue of."""
    if query.text:
        first, _, rest = query.text.partition("\n")
        title = first if len(first) <= LONGEST_TITLE and (not rest or prose(first)) else ""
        return new_thread(title=title, body=query.text, created_at=now), None
    if query.number is None:
        if not issue:
            raise _Unanswerable("usage")
        return issue, named(None)[0]
    home, *others = named(query.home or query.repository)
    # On GitHub, a bare number is of the repository that it is written in.
    if others and (query.home or query.repository or not issue):
        raise _Unanswerable("which-repository")
    if thread := index.store.thread(home.repository.id, query.number):
        return thread, home
    raise _Unanswerable("no-issue" if home.complete else "incomplete")
