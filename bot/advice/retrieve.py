"""Step one: find the threads that resemble an issue, and read them."""

from msgspec import Struct

from bot.advice.suggestions import Keep, ReadThread, Suggestion, suggest
from corpus.derived import readings
from corpus.documents import Document
from corpus.thread import Repository, Thread
from index.match import Match
from index.search import SearchIndex

MOST_MATCHES = 10


class Retrieved(Struct, frozen=True):
    """An issue and what resembles it. `candidates` are the `matches` with duplicates grouped."""

    repository: Repository
    thread: Thread
    document: Document
    boilerplate: frozenset[str]
    matches: list[Match]
    candidates: list[Suggestion]


def retrieve(
    index: SearchIndex, repository: Repository, thread: Thread, *, asked: bool, keep: Keep | None
) -> Retrieved:
    def load(*numbers: int) -> dict[int, ReadThread]:
        stored = index.store.threads_numbered(repository.id, numbers).values()
        older = [t for t in stored if (t.created_at, t.number) < (thread.created_at, thread.number)]
        shown = [t for t in stored if t.number != thread.number] if asked else older
        read = readings(index.store, repository, shown)
        return {one.number: ReadThread(one, read[one.number]) for one in shown}

    document = index.query(repository.id, thread)
    # A filter may drop most of the matches, so it is given more to choose from.
    limit = MOST_MATCHES * (10 if keep else 1)
    matches = index.search(repository.id, document, earlier_only=not asked, limit=limit)
    candidates = suggest(repository, matches, load, keep)[:MOST_MATCHES]
    boilerplate = index.boilerplate(repository.id)
    return Retrieved(repository, thread, document, boilerplate, matches, candidates)
