"""Search any number of repositories, each on its own shelf, kept current from the store."""

import threading
from collections import OrderedDict
from collections.abc import Callable, Iterator
from dataclasses import dataclass, field
from itertools import islice

from threadpoolctl import threadpool_limits

from corpus.store import Store, pages
from corpus.thread import Thread
from index.encoder import Encoder
from index.entry import IndexedDocument, digest
from index.evidence import evidence, telling_words
from index.indexer import Indexer, Progress
from index.match import Match
from index.ranker import Ranker, load_ranker
from index.repository import RepositoryIndex
from index.signals import Signals, measure
from index.words import fold, words

# Beyond this many threads, the shelves used longest ago are dropped, to be read again on need.
MOST_THREADS_HELD = 150_000
# What an empty shelf weighs, in threads.
EMPTY_WEIGHT = 4000

# The matrices here are small; BLAS threads would only spin on the cores that the encoder needs.
threadpool_limits(1, "blas")


@dataclass(frozen=True)
class Candidates:
    """The candidates for one query, measured but not yet ranked."""

    numbers: list[int]
    entries: list[IndexedDocument]
    signals: Signals
    words: dict[int, str]


@dataclass
class _LoadedIndex:
    index: RepositoryIndex
    revision: int = 0
    boilerplate: frozenset[str] = frozenset()
    lock: threading.Lock = field(default_factory=threading.Lock)


class SearchIndex:
    """The index. Saving a thread in the store, from any process, makes it searchable here."""

    def __init__(self, store: Store, encoder: Encoder, ranker: Ranker | None = None) -> None:
        self.store = store
        self.encoder = encoder
        self.ranker = ranker or load_ranker()
        self.indexer = Indexer(store, encoder)
        self._held: OrderedDict[int, _LoadedIndex] = OrderedDict()
        self._lock = threading.Lock()

    def warm_up(self) -> None:
        """Compile and load whatever the first search would wait for."""
        words(fold("温故"))
        self.encoder.encode("Wengu")

    def boilerplate(self, repository_id: int) -> frozenset[str]:
        return self.indexer.boilerplate(repository_id).lines

    def catch_up(self, repository_id: int, progress: Progress | None = None) -> None:
        """Index and store whatever has changed, without loading the rest."""
        if self.indexer.outgrown(repository_id, len(self.store.numbers(repository_id))):
            self.indexer.relearn(repository_id)
        for _ in self.indexer.entries(repository_id, self.indexer.backlog(repository_id), progress):
            pass

    def follow(self, repository_id: int) -> None:
        """Load whatever has changed, as the next search otherwise would."""
        loaded = self._loaded(repository_id)
        with loaded.lock:
            self._follow(repository_id, loaded)

    def rebuild(self, repository_id: int, progress: Progress | None = None) -> None:
        """Build a new shelf beside the one that serves, then swap."""
        self.indexer.relearn(repository_id)
        fresh = self._empty()
        self._follow(repository_id, fresh, progress)
        with self._lock:
            self._held[repository_id] = fresh

    def search(
        self,
        repository_id: int,
        thread: Thread,
        *,
        earlier_only: bool = True,
        keep: Callable[[Thread], bool] | None = None,
        limit: int = 10,
    ) -> list[Match]:
        """Return the threads that resemble this one, best first."""
        candidates = self.candidates(repository_id, thread, earlier_only=earlier_only)
        matches = self._ranked(repository_id, candidates, limit) if candidates else iter(())
        return list(islice((m for m in matches if keep is None or keep(m.thread)), limit))

    def candidates(
        self, repository_id: int, thread: Thread, *, earlier_only: bool = True
    ) -> Candidates | None:
        loaded = self._loaded(repository_id)
        with loaded.lock:
            self._follow(repository_id, loaded)
            query, embedding_text = digest(thread, loaded.boilerplate)
            if not query.substance:
                return None
            index, vector = loaded.index, self.encoder.encode(embedding_text)
            slots = index.candidates(query, vector, thread.number, earlier_only)
            if not len(slots):
                return None
            return Candidates(
                numbers=[index.numbers[slot] for slot in slots],
                entries=[index.entries[slot] for slot in slots],
                signals=measure(index, query, vector, slots),
                words=telling_words(index, thread),
            )

    def _ranked(self, repository_id: int, candidates: Candidates, batch: int) -> Iterator[Match]:
        """Yield matches with their threads as the store has them now, so state is never stale."""
        for page in pages(self.ranker.judge(candidates.signals), batch):
            numbers = [candidates.numbers[at] for at, _, _ in page]
            threads = self.store.threads_numbered(repository_id, numbers)
            for number, (at, confidence, relevance) in zip(numbers, page, strict=True):
                if number in threads:
                    yield Match(
                        thread=threads[number],
                        confidence=confidence,
                        relevance=relevance,
                        evidence=evidence(
                            candidates.signals, at, candidates.entries[at], candidates.words
                        ),
                    )

    def _empty(self) -> _LoadedIndex:
        return _LoadedIndex(RepositoryIndex(self.encoder.manifest.centre))

    def _loaded(self, repository_id: int) -> _LoadedIndex:
        with self._lock:
            loaded = self._held.pop(repository_id, None)
            # Each edit leaves a dead slot. Once they outnumber the rest, the shelf is read afresh.
            if not loaded or len(loaded.index.numbers) > 2 * len(loaded.index) + EMPTY_WEIGHT:
                loaded = self._empty()
            self._held[repository_id] = loaded
            while len(self._held) > 1 and self._weight() > MOST_THREADS_HELD:
                self._held.popitem(last=False)
        return loaded

    def _weight(self) -> int:
        return sum(len(held.index.numbers) + EMPTY_WEIGHT for held in self._held.values())

    def _follow(
        self, repository_id: int, loaded: _LoadedIndex, progress: Progress | None = None
    ) -> None:
        """Bring a shelf up to the store's revision."""
        revision = self.store.revision(repository_id)
        if revision == loaded.revision:
            return
        changed = self.indexer.changes(repository_id, after=loaded.revision, until=revision)
        if self.indexer.outgrown(repository_id, len(loaded.index) + len(changed)):
            self.indexer.relearn(repository_id)
            revision = self.store.revision(repository_id)
            changed = self.indexer.changes(repository_id, after=loaded.revision, until=revision)
        for page in self.indexer.entries(repository_id, changed, progress):
            loaded.index.put(page)
        loaded.revision, loaded.boilerplate = revision, self.boilerplate(repository_id)
