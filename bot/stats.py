"""How a running bot's comments were received, and which suggestions the tracker bore out."""

from collections.abc import Callable
from functools import partial

from msgspec import Struct

from bot.action_log import AdviceRecord, advice_record
from corpus.reading import read_thread
from corpus.store import Store
from corpus.thread import Repository

# Gives the issues that one was marked a duplicate of.
Originals = Callable[[int], tuple[int, ...]]


class Stats(Struct, frozen=True, kw_only=True):
    """Counts of comments, of their votes, and of the threads that they suggested."""

    repository: str
    comments: int
    upvotes: int
    downvotes: int
    suggested: int
    confirmed: int


def stats(store: Store, repository: Repository) -> Stats:
    records = advice_record(store, repository.id)
    return Stats(
        repository=repository.name,
        comments=len(records),
        upvotes=sum(record.upvotes for record in records),
        downvotes=sum(record.downvotes for record in records),
        suggested=sum(len(record.suggested) for record in records),
        confirmed=sum(len(confirmed(store, repository, record)) for record in records),
    )


def confirmed(store: Store, repository: Repository, record: AdviceRecord) -> tuple[int, ...]:
    """Return those of a comment's threads that people have since marked as the same problem.

    Most repeats are never marked, so a thread that is left out is not thereby wrong.
    """
    originals = partial(_stored_originals, store, repository)
    own = lineage(record.number, originals)
    return tuple(other for other in record.suggested if own & lineage(other, originals))


def lineage(number: int, originals: Originals) -> set[int]:
    """Return an issue and all that its duplicate marks lead to.

    Two issues are marked as one problem when their lineages meet: either may be the duplicate of
    the other, or both of a third.
    """
    found, waiting = set(), [number]
    while waiting:
        if (number := waiting.pop()) not in found:
            found.add(number)
            waiting += originals(number)
    return found


def _stored_originals(store: Store, repository: Repository, number: int) -> tuple[int, ...]:
    thread = store.thread(repository.id, number)
    return read_thread(thread, repository_name=repository.name).duplicate_of if thread else ()
