"""Add what other repositories know to a reply."""

from collections.abc import Iterable, Sequence

from msgspec.structs import replace

from bot.advice.compose import MOST_LIKELY, MOST_PAGES
from bot.reply import Card, Reply, Silence
from bot.settings.schema import Settings
from corpus.store import Store
from corpus.thread import Repository


def siblings(store: Store, repository: Repository, settings: Settings) -> list[Repository]:
    """Return the repositories of `also-search` that are public and in the same installation."""
    owner = repository.name.partition("/")[0]
    names = (name if "/" in name else f"{owner}/{name}" for name in settings.also_search)
    return [
        other
        for other in dict.fromkeys(map(store.repository_named, names))
        if other
        and other.id != repository.id
        and not other.private
        and other.installation_id == repository.installation_id
    ]


def sibling_settings(settings: Settings) -> Settings:
    """Search a sibling for threads alone, without the language model, which it may not allow."""
    return Settings(
        min_confidence=settings.min_confidence, language=settings.language, llm=False, docs=False
    )


def merged(own: Reply, others: Sequence[Reply], most: int = MOST_LIKELY) -> Reply:
    """Show the best threads of all the replies. Of two that are as good, the own one is first."""
    if not others:
        return own
    replies = own, *others
    quoted = next((one.quoted for one in replies if one.quoted), None)
    likely = _best((card for one in replies for card in one.likely), most, quoted)
    now_speaks = likely and own.silence != Silence.SWITCHED_OFF
    pages = sorted((page for one in replies for page in one.pages), key=lambda p: -p.relevance)
    return replace(
        own,
        known_answer=next((one.known_answer for one in replies if one.known_answer), None),
        likely=likely,
        related=_best((card for one in replies for card in one.related), most),
        quoted=quoted,
        pages=tuple(pages[: MOST_PAGES + 1]),
        silence=None if now_speaks else own.silence,
    )


def _best(cards: Iterable[Card], most: int, first: Card | None = None) -> tuple[Card, ...]:
    return tuple(sorted(cards, key=lambda card: (card != first, -card.rank_score))[:most])
