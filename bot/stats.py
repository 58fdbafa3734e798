"""Count the votes on Wengu's comments, and the suggestions later marked as duplicates."""

from msgspec import Struct

from bot.action_log import Action, posted_advice
from bot.llm.calls import Usage, usage
from corpus.derived import readings
from corpus.reading.links import lineage
from corpus.store import Store
from corpus.thread import Repository


class Stats(Struct, frozen=True, kw_only=True):
    """Counts of comments, of their votes, and of the threads that they suggested."""

    repository: str
    comments: int
    upvotes: int
    downvotes: int
    suggested: int
    confirmed: int
    llm: Usage


def stats(store: Store, repository: Repository) -> Stats:
    records = posted_advice(store, repository.id)
    return Stats(
        repository=repository.name,
        comments=len(records),
        upvotes=sum(record.detail.upvotes for record in records),
        downvotes=sum(record.detail.downvotes for record in records),
        suggested=sum(len(record.detail.suggested) for record in records),
        confirmed=sum(len(confirmed(store, repository, record)) for record in records),
        llm=usage(store, repository.id),
    )


def confirmed(store: Store, repository: Repository, record: Action) -> tuple[int, ...]:
    """Return those of a comment's threads that people have since marked as the same problem.

    Most duplicates are never marked, so a thread that is left out may still be right.
    """

    def originals(number: int) -> tuple[int, ...]:
        thread = store.thread(repository.id, number)
        return readings(store, repository, [thread])[number].duplicate_of if thread else ()

    own = lineage(record.number, originals)
    return tuple(other for other in record.detail.suggested if own & lineage(other, originals))
