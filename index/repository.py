"""One repository's entries in memory, and the search for candidates among them."""

from array import array
from collections import Counter
from collections.abc import Mapping, Sequence

import faiss
import msgspec
import numpy as np
from numpy.typing import NDArray

from corpus.documents import Ref
from index.entries import Entries
from index.entry import HASH_BITS, Field, IndexedDocument, Terms, term, unpack
from index.models.compiled import Vector
from index.postings import Postings
from index.snapshot import Arrays
from index.vector_stats import VectorStats

Slots = NDArray[np.int64]

BUCKETS = 1 << 21
CANDIDATES = 36
RECENT = 45 * 86_400
# A young tracker cannot tell which words are rare, so it counts as having this many more issues.
PRIOR_ISSUES = 20
# This many reports of one error in one place are a burst.
BURST = 10

_BY_SLOT = ("order", "discussed", "created", "lengths", "reply_lengths")
_STATS = ("counts", "sums", "squares")
_Report = tuple[int, tuple[int, ...]]
_decode_small = msgspec.msgpack.Decoder(tuple[list[Ref], list[tuple[_Report, int]], int]).decode


class RepositoryIndex:
    """Vectors, postings and term counts. The caller holds a lock around every use.

    A document takes the next slot each time it changes, and its old slot is marked dead: nothing
    is moved, so a change costs the same in an index of any size.
    """

    def __init__(self, usual: Sequence[float]) -> None:
        self.refs: list[Ref] = []
        self.entries = Entries()
        self._size = 0
        self.stats = VectorStats(np.array(usual, np.float32))
        self.marked_duplicates = 0
        self._slots: dict[Ref, tuple[int, ...]] = {}
        self._order = array("q")
        self._discussed = array("B")
        self._created = array("d")
        self._lengths = array("f")
        self._reply_lengths = array("f")
        self._vectors = faiss.IndexScalarQuantizer(
            len(usual), faiss.ScalarQuantizer.QT_fp16, faiss.METRIC_INNER_PRODUCT
        )
        self._reports = Counter[_Report]()
        self._postings = Postings()
        self._counts = np.zeros(BUCKETS, np.int32)

    def __len__(self) -> int:
        return self._size

    def arrays(self) -> Arrays:
        """Return all that it holds, for a snapshot."""
        self.entries.pack()
        small = self.refs, list(self._reports.items()), self.marked_duplicates
        codes = self._vectors.codes
        return {
            "small": np.frombuffer(msgspec.msgpack.encode(small), np.uint8),
            "entries": self.entries.packed,
            "starts": self.entries.starts,
            "vectors": faiss.rev_swig_ptr(codes.data(), codes.size()),
            "term counts": self._counts,
            **{name: np.asarray(getattr(self, f"_{name}")) for name in _BY_SLOT},
            **{name: getattr(self.stats, name) for name in _STATS},
            **{f"postings {at}": run for at, run in enumerate(self._postings.runs)},
        }

    def restore(self, arrays: Arrays) -> None:
        """Fill an empty index from the snapshot of one that had no dead slot."""
        self.refs, reports, self.marked_duplicates = _decode_small(arrays["small"].data)
        self._size, self._reports = len(self.refs), Counter(dict(reports))
        for slot, ref in enumerate(self.refs):
            self._slots[ref] = (*self._slots.get(ref, ()), slot)
        self.entries.packed, self.entries.starts = arrays["entries"], arrays["starts"]
        self._vectors.add_sa_codes(arrays["vectors"].reshape(self._size, -1))
        self._counts = arrays["term counts"].copy()
        for name in _BY_SLOT:
            getattr(self, f"_{name}").frombytes(arrays[name].tobytes())
        for name in _STATS:
            setattr(self.stats, name, arrays[name].copy())
        self._postings = Postings([run for name, run in arrays.items() if "postings" in name])

    def put(self, entries: Mapping[Ref, Sequence[IndexedDocument]]) -> None:
        """Replace all the documents of each ref. An empty list removes them."""
        for ref in entries:
            self._remove(ref)
        refs = [ref for ref, parts in entries.items() for _ in parts]
        if not (added := [entry for parts in entries.values() for entry in parts]):
            return
        slots = np.arange(len(added)) + len(self.refs)
        terms, weights, owners = unpack(added)
        searched = _searched(terms)
        owners, weights = owners[searched], weights[searched]
        self._postings.add(terms[searched], slots[owners], weights)
        in_replies = terms[searched] >> HASH_BITS == Field.DISCUSSION
        for lengths, part in (self._lengths, ~in_replies), (self._reply_lengths, in_replies):
            squares = np.bincount(owners[part], weights[part].astype(np.float32) ** 2, len(added))
            lengths.extend(np.sqrt(squares + 1))
        self._created.extend(entry.created for entry in added)
        vectors = np.frombuffer(b"".join(entry.vector for entry in added), np.float16)
        matrix = vectors.reshape(len(added), -1).astype(np.float32)
        self._vectors.add(matrix)
        self._tally(added, terms, matrix, 1)
        self._discussed.extend(entry.discussed for entry in added)
        self._order.extend(entry.order for entry in added)
        for slot, ref, entry in zip(slots.tolist(), refs, added, strict=True):
            entry.vector = entry.text_hash = b""
            self.entries.append(entry)
            self._slots[ref] = (*self._slots.get(ref, ()), slot)
        self.refs += refs

    def vectors(self, slots: Slots) -> Vector:
        found: Vector = self._vectors.reconstruct_batch(slots)
        return found

    def rarity(self, terms: Terms, query: IndexedDocument | None = None) -> NDArray[np.float32]:
        """Return inverse document frequencies, from near 0 to 1 (at most two documents).

        A burst of the `query`'s own error counts as one report, or its terms would seem common.
        """
        total, counts = np.float32(len(self) + PRIOR_ISSUES), self._counts[_bucket(terms)]
        if (
            query
            and query.error
            and (repeats := self._reports[query.error, query.frames[:3]]) >= BURST
        ):
            counts = np.where(counts >= repeats, counts - repeats + 1, counts)
        counts = counts.clip(2, len(self) + 2).astype(np.float32)
        rarity: NDArray[np.float32] = np.log(total / counts) / np.log(total / 2)
        return rarity

    def candidates(
        self, query: IndexedDocument, vector: Vector, own: Ref, earlier_only: bool
    ) -> Slots:
        """Return the nearest slots by vector, by words and frames, by signature and by replies."""
        created, order = np.array(self._created), np.array(self._order)
        allowed = created < np.inf
        allowed[list(self._slots.get(own, ()))] = False
        if earlier_only:
            wins_tie = (created == query.created) & (order < query.order)
            allowed &= (created < query.created) | wins_tie
        # Duplicates come in bursts, so the last few weeks get a search of their own.
        recent = allowed & (created > query.created - RECENT)
        direction = self.stats.centred(vector[None], [query.chinese])
        terms, weights, _ = unpack([query])
        fields = terms >> HASH_BITS
        by_words, by_signature = (
            self._scores(terms[only], weights[only], self._lengths)
            for only in (fields < Field.SIGNATURES, fields == Field.SIGNATURES)
        )
        as_replies = terms[fields == Field.TEXT] | np.uint32(Field.DISCUSSION << HASH_BITS)
        by_replies = self._scores(as_replies, weights[fields == Field.TEXT], self._reply_lengths)
        # Among hundreds of reports of one error, the answer is in an early or a discussed one.
        discussed = allowed & np.array(self._discussed, bool) & (by_signature > 0)
        found = [
            _best(by_signature, discussed, CANDIDATES // 3),
            _best(1 / (created.clip(min=0) + 1), discussed, CANDIDATES // 6),
            self._nearest(direction, allowed, CANDIDATES),
            self._nearest(direction, recent, CANDIDATES // 2),
            _best(by_words, allowed, CANDIDATES),
            _best(by_words, recent, CANDIDATES // 2),
            _best(by_signature, allowed, CANDIDATES // 3),
            _best(by_replies, allowed, CANDIDATES // 3),
        ]
        return np.unique(np.concatenate(found))

    def holding(self, asked: Sequence[str], count: int) -> Slots:
        """Return the slots that hold most of some words, in the post or in its replies."""
        held, weight = np.zeros((2, len(self.refs)))
        for word in asked:
            terms = np.array([term(Field.TEXT, word), term(Field.DISCUSSION, word)], np.uint32)
            ones, uncounted = np.array([1, 0.5], np.float32), np.zeros(2, np.int32)
            scores = self._postings.scores(terms, ones, uncounted, len(self.refs))
            held += scores > 0
            weight += scores
        alive = np.frombuffer(self._created) < np.inf
        # Of equals, the newest come first.
        newness = np.arange(len(held)) / (len(held) + 1)
        return _best((held > 0) * (held * 10_000 + weight + newness), alive, count)

    def _remove(self, ref: Ref) -> None:
        for slot in self._slots.pop(ref, ()):
            gone = [self.entries[slot]]
            self._tally(gone, unpack(gone)[0], self.vectors(np.array([slot])), -1)
            self._created[slot] = np.inf

    def _tally(
        self, entries: list[IndexedDocument], terms: Terms, vectors: Vector, sign: int
    ) -> None:
        self._size += sign * len(entries)
        np.add.at(self._counts, _bucket(terms), np.int32(sign))
        for entry in entries:
            self._reports[entry.error, entry.frames[:3]] += sign
        self.stats.add(vectors, [entry.chinese for entry in entries], sign)
        self.marked_duplicates += sign * sum(entry.marked_duplicate for entry in entries)

    def _scores(
        self, terms: Terms, weights: NDArray[np.uint8], lengths: "array[float]"
    ) -> NDArray[np.float64]:
        weighted, counts = weights * self.rarity(terms) ** 2, self._counts[_bucket(terms)]
        scores = self._postings.scores(terms, weighted, counts, len(self.refs))
        return scores / np.frombuffer(lengths, np.float32)

    def _nearest(self, direction: Vector, allowed: NDArray[np.bool_], count: int) -> Slots:
        if not allowed.any():
            return np.zeros(0, np.int64)
        bitmap = np.packbits(allowed, bitorder="little")
        only = faiss.SearchParameters(sel=faiss.IDSelectorBitmap(bitmap))  # type: ignore
        # A single query gains nothing from more threads, and OpenMP's idle threads would spin.
        faiss.omp_set_num_threads(1)
        _, slots = self._vectors.search(direction, count, params=only)
        found: Slots = slots[slots >= 0]
        return found


def _best(scores: NDArray[np.float64], allowed: NDArray[np.bool_], count: int) -> Slots:
    hits = np.flatnonzero(allowed & (scores > 0))
    return hits[np.argpartition(-scores[hits], count)[:count]] if len(hits) > count else hits


def _searched(terms: Terms) -> NDArray[np.bool_]:
    fields = terms >> HASH_BITS
    return np.asarray((fields <= Field.SIGNATURES) | (fields == Field.DISCUSSION))


def _bucket(terms: Terms) -> Terms:
    """Count terms in a fixed table. A collision only makes a rare term look a little less rare."""
    return np.asarray((terms ^ terms >> HASH_BITS << 17) & (BUCKETS - 1), np.uint32)
