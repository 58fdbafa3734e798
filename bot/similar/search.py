"""Answer `/similar` with a reply that GitHub, chat or the terminal can show."""

from collections.abc import Callable, Sequence
from datetime import datetime
from functools import cache, partial
from itertools import zip_longest

from msgspec import Struct
from msgspec.structs import replace

from bot.advice.advise import conclude, inquire
from bot.advice.compose import MOST_ASKED
from bot.advice.judge import Judge, ranker_judge
from bot.advice.siblings import merged
from bot.advice.suggestions import Keep, ReadThread
from bot.render.wording import say
from bot.reply import Card, Reply
from bot.settings.schema import Settings
from bot.similar.grammar import Query, parse_query
from bot.similar.literal import Search, holding
from bot.similar.passage import passage
from corpus.text.prose import Language, language, prose
from corpus.thread import Repository, Thread, new_thread
from corpus.traces import find_traces, is_telling
from corpus.trust import stored_trust
from index.search import SearchIndex

MOST_REPOSITORIES = 10
LONGEST_TITLE = 200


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
    search, keep = Search(query.text), _filter(query)
    held = {
        scope.repository.id: holding(
            index, scope.repository, search, keep, spoken or "en", MOST_ASKED + 1
        )
        for scope in (scopes if search.fits else ())
    }
    # Words that some thread holds need no ranking by meaning, which takes ten times as long.
    by_meaning = not (search.is_exact and any(held.values())) or is_telling(find_traces(query.text))
    replies: list[Reply] = []
    for scope in scopes:
        inquiry = inquire(
            index,
            scope.repository,
            thread if home in (None, scope) else replace(thread, number=0),
            scope.settings,
            complete=scope.complete,
            asked=True,
            keep=keep,
            spoken=replies[0].language if replies else spoken,
            threads=by_meaning,
            judge=judge,
        )
        replies.append(conclude(inquiry, judge if by_meaning else ranker_judge))
    reply = merged(replies[0], replies[1:], MOST_ASKED)
    asked_from = (visible[0].repository.id, issue.number) if issue else None
    reply = _listed(index, reply, list(held.values()), search, asked_from)
    notice = None if reply.likely or reply.related or reply.pages else "none"
    notice = notice if all(scope.complete for scope in scopes) else "incomplete"
    return replace(
        reply,
        repository=(home or scopes[0]).repository,
        thread=thread,
        notice=notice and say(reply.language, notice),
    )


def _filter(query: Query) -> Keep | None:
    def keep(one: ReadThread) -> bool:
        states = {"solved": one.reading.outcome == "solved", "open": one.thread.state == "open"}
        return (
            (not query.state or states[query.state])
            and query.labels <= {label.lower() for label in one.thread.labels}
            and (not query.authors or one.thread.author.lower() in query.authors)
        )

    return keep if query.state or query.labels or query.authors else None


def _listed(
    index: SearchIndex,
    reply: Reply,
    held: list[list[Card]],
    search: Search,
    asked_from: tuple[int, int] | None,
) -> Reply:
    """Put the threads that hold the words first, taking turns among the repositories."""

    def key(card: Card) -> tuple[int, int]:
        return card.repository.id, card.thread.number

    trust_in = cache(partial(stored_trust, index.store))

    def shown(card: Card) -> Card:
        trust = trust_in(card.repository.id)
        return replace(card, passage=passage(card.thread, search, trust, card.repository))

    exact = [card for turn in zip_longest(*held) for card in turn if card]
    holders, matched = (
        set(map(key, exact)),
        {key(one): one for one in (*reply.likely, *reply.related)},
    )
    # A likely thread that holds the words, or leads a group that does, is the best of all.
    both = [c for c in reply.likely if any((c.repository.id, n) in holders for n in c.group)]
    grouped = {(c.repository.id, number) for c in both for number in c.group}
    exact = [matched.get(key(one), one) for one in exact if key(one) not in grouped]
    likely = {key(one): one for one in (*both, *exact, *reply.likely)}
    cards = [one for name, one in (likely | matched).items() if name != asked_from][:MOST_ASKED]
    cards = list(map(shown, cards)) if search.phrase else cards
    return replace(
        reply,
        likely=tuple(one for one in cards if key(one) in likely),
        related=tuple(one for one in cards if key(one) not in likely),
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
