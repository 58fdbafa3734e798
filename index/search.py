"""Search any number of repositories, each in an index of its own that follows the store."""

import threading
from collections import OrderedDict
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field

import numpy as np
from threadpoolctl import threadpool_limits

from corpus.derived import code_hash
from corpus.documents import Document, Ref
from corpus.pages.mirror import versions
from corpus.store import Store
from corpus.thread import Thread
from corpus.trust import stored_trust
from index import snapshot
from index.encoder import Encoder
from index.entry import IndexedDocument, digest
from index.evidence import evidence, telling_words
from index.indexer import Indexer, Progress
from index.match import Match
from index.pages import PageIndex
from index.ranker import CROWD, Ranker, load_ranker
from index.repository import RepositoryIndex
from index.rerank import measure_closely
from index.signals import Signals, measure
from index.snapshot import Arrays, Snapshot
from index.words import fold, words

# Beyond this many documents in memory, the least recently used repositories are dropped.
MOST_DOCUMENTS_HELD = 150_000
MOST_DOCS_HELD = 10
# The memory that an empty index takes, in documents.
EMPTY_WEIGHT = 4000
# A snapshot is saved from this many issues on, and renewed when as many have changed since.
SNAPSHOT_FROM = 2000
SNAPSHOT_CODE = tuple(
    f"index/{name}.py" for name in ("entries", "postings", "repository", "vector_stats")
)

# The matrices here are small; BLAS threads would only spin on the cores that the encoder needs.
threadpool_limits(1, "blas")


@dataclass(frozen=True)
class Candidates:
    """The candidates for one query, measured but not yet ranked."""

    refs: list[Ref]
    entries: list[IndexedDocument]
    signals: Signals
    words: dict[int, str]


@dataclass
class _LoadedIndex:
    index: RepositoryIndex
    revision: int = 0
    boilerplate: frozenset[str] = frozenset()
    mapped: Arrays = field(default_factory=dict)
    lock: threading.Lock = field(default_factory=threading.Lock)


class SearchIndex:
    """The index. Saving a thread in the store, from any process, makes it searchable here."""

    def __init__(
        self, store: Store, encoder: Encoder, rerank_encoder: Encoder, ranker: Ranker | None = None
    ) -> None:
        self.store = store
        self.encoder = encoder
        self.rerank_encoder = rerank_encoder
        self.ranker = ranker or load_ranker()
        self.indexer = Indexer(store, encoder)
        self._held: OrderedDict[int, _LoadedIndex] = OrderedDict()
        self._pages: OrderedDict[int, PageIndex] = OrderedDict()
        self._lock = threading.Lock()

    def warm_up(self) -> None:
        """Compile and load whatever the first search would wait for."""
        words(fold("温故"))
        self.encoder.encode("Wengu")
        self.rerank_encoder.encode("Wengu")

    def boilerplate(self, repository_id: int) -> frozenset[str]:
        return self.indexer.boilerplate(repository_id).lines

    def catch_up(self, repository_id: int, progress: Progress | None = None) -> None:
        """Index and store whatever has changed. The rest is loaded only to renew its snapshot."""
        stored_trust(self.store, repository_id)
        size = len(self.store.numbers(repository_id))
        if self.indexer.outgrown(repository_id, size):
            self.indexer.relearn(repository_id)
        for _ in self.indexer.entries(repository_id, self.indexer.backlog(repository_id), progress):
            pass
        # A process that holds the index already would then hold it twice.
        may_save = self.store.snapshots(repository_id) and repository_id not in self._held
        if size >= SNAPSHOT_FROM and may_save and not self._snapshot(repository_id):
            self._follow(repository_id, self._empty())

    def pages(self, repository_id: int) -> PageIndex | None:
        """Return the index of a repository's docs, made again if they have changed."""
        if not (stored := versions(self.store, repository_id)):
            return None
        held = self._pages.get(repository_id)
        if not held or held.versions != stored:
            held = PageIndex(self.store, self.rerank_encoder, repository_id)
        with self._lock:
            self._pages[repository_id] = held
            self._pages.move_to_end(repository_id)
            if len(self._pages) > MOST_DOCS_HELD:
                self._pages.popitem(last=False)
        return held

    def query(self, repository_id: int, thread: Thread) -> Document:
        """Load whatever has changed, and return a thread as the document to search with."""
        with self._current(repository_id) as loaded:
            boilerplate = loaded.boilerplate
        return self.indexer.opening_posts(repository_id, [thread], boilerplate)[0]

    def rebuild(self, repository_id: int, progress: Progress | None = None) -> None:
        """Build a new index while the old one keeps answering, then swap them."""
        self.indexer.relearn(repository_id)
        self.store.erase_snapshots(repository_id)
        fresh = self._empty()
        self._follow(repository_id, fresh, progress)
        with self._lock:
            self._held[repository_id] = fresh

    def search(
        self,
        repository_id: int,
        query: Document,
        *,
        earlier_only: bool = True,
        limit: int | None = 10,
    ) -> list[Match]:
        """Return the documents that resemble this one, best first."""
        if not (found := self.candidates(repository_id, query, earlier_only=earlier_only)):
            return []
        signals = self.reranked(query, found)
        return [
            Match(
                ref=found.refs[at],
                part=found.entries[at].part,
                confidence=confidence,
                relevance=relevance,
                evidence=evidence(found.signals, at, found.entries[at], found.words),
            )
            for at, confidence, relevance in self.ranker.rank(signals)[:limit]
        ]

    def promise(self, repository_id: int, thread: Thread) -> float:
        """Return how far a stored thread's best match by another author stands out, unreranked."""
        found = self.candidates(
            repository_id, self.query(repository_id, thread), earlier_only=False
        )
        if not found:
            return -np.inf
        scores = np.sort(self.ranker.scores(found.signals)[found.signals["same_author"] == 0])
        return float(scores[-1] - scores[-CROWD:][0] / 2) if len(scores) else -np.inf

    def holding_words(self, repository_id: int, text: str, count: int) -> list[int]:
        """Return the numbers of the issues that hold most of a text's words, newest first."""
        with self._current(repository_id) as loaded:
            slots = loaded.index.holding(list(words(fold(text))), count)
            return sorted((int(loaded.index.refs[slot].key) for slot in slots), reverse=True)

    def candidates(
        self, repository_id: int, query: Document, *, earlier_only: bool = True
    ) -> Candidates | None:
        with self._current(repository_id) as loaded:
            entry, embedding_text = digest(query, loaded.boilerplate)
            if not entry.substance:
                return None
            index, vector = loaded.index, self.encoder.encode(embedding_text)
            slots = index.candidates(entry, vector, query.ref, earlier_only)
            if not len(slots):
                return None
            return Candidates(
                refs=[index.refs[slot] for slot in slots],
                entries=[index.entries[slot] for slot in slots],
                signals=measure(index, entry, vector, slots),
                words=telling_words(index, query.title),
            )

    def reranked(self, query: Document, found: Candidates) -> Signals:
        """Add the shortlist's close measures. The other candidates get the least of each."""
        source, numbers = query.ref.source, [int(ref.key) for ref in found.refs]
        places = self.ranker.shortlist(found.signals)
        stored = self.store.threads_numbered(source, [numbers[at] for at in places])
        places = [at for at in places if numbers[at] in stored]
        threads = [stored[numbers[at]] for at in places]
        close = measure_closely(
            self.store, self.rerank_encoder, query, threads, self.boilerplate(source)
        )
        signals = {
            name: np.full(len(numbers), min(one, default=0.0)) for name, one in close.items()
        }
        for name, values in close.items():
            signals[name][places] = values
        return found.signals | signals

    @contextmanager
    def _current(self, repository_id: int) -> Iterator[_LoadedIndex]:
        """Hold a repository's index, brought up to date."""
        loaded = self._loaded(repository_id)
        with loaded.lock:
            self._follow(repository_id, loaded)
            yield loaded
            snapshot.release(loaded.mapped)

    def _empty(self) -> _LoadedIndex:
        return _LoadedIndex(RepositoryIndex(self.encoder.manifest.centre))

    def _loaded(self, repository_id: int) -> _LoadedIndex:
        with self._lock:
            loaded = self._held.pop(repository_id, None)
            # Each edit leaves a dead slot. Once they outnumber the rest, the index is loaded again.
            if not loaded or len(loaded.index.refs) > 2 * len(loaded.index) + EMPTY_WEIGHT:
                loaded = self._empty()
            self._held[repository_id] = loaded
            while len(self._held) > 1 and self._weight() > MOST_DOCUMENTS_HELD:
                self._held.popitem(last=False)
        return loaded

    def _weight(self) -> int:
        return sum(len(held.index.refs) + EMPTY_WEIGHT for held in self._held.values())

    def _follow(
        self, repository_id: int, loaded: _LoadedIndex, progress: Progress | None = None
    ) -> None:
        """Bring an index up to the store's revision."""
        revision = self.store.revision(repository_id)
        if revision == loaded.revision:
            return
        if not loaded.revision and (saved := self._snapshot(repository_id)):
            self._restore(repository_id, loaded, saved)
        afresh = not loaded.revision
        changed = self.store.changed_numbers(repository_id, after=loaded.revision, until=revision)
        if self.indexer.outgrown(repository_id, len(loaded.index) + len(changed)):
            self.indexer.relearn(repository_id)
            revision = self.store.revision(repository_id)
            changed = self.store.changed_numbers(
                repository_id, after=loaded.revision, until=revision
            )
        for page in self.indexer.entries(repository_id, changed, progress):
            loaded.index.put(page)
        loaded.revision, loaded.boilerplate = revision, self.boilerplate(repository_id)
        if afresh and len(loaded.index) >= SNAPSHOT_FROM and self.store.snapshots(repository_id):
            recipe = self._snapshot_recipe(repository_id)
            snapshot.save(self.store, repository_id, loaded.index.arrays(), recipe, revision)

    def _snapshot(self, repository_id: int) -> Snapshot | None:
        """Return the saved index, unless building a new one is due."""
        store = self.store
        if not (
            saved := snapshot.current(store, repository_id, self._snapshot_recipe(repository_id))
        ):
            return None
        until = store.revision(repository_id)
        changed = store.changed_numbers(repository_id, after=saved.revision, until=until)
        return saved if len(changed) < SNAPSHOT_FROM else None

    def _restore(self, repository_id: int, loaded: _LoadedIndex, saved: Snapshot) -> None:
        if arrays := snapshot.load(self.store, repository_id, saved):
            loaded.index.restore(arrays)
            loaded.revision, loaded.mapped = saved.revision, arrays

    def _snapshot_recipe(self, repository_id: int) -> str:
        return f"{repository_id}/{self.indexer.recipe}/{code_hash(*SNAPSHOT_CODE)}"
