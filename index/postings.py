"""Keyword search: from terms to the slots of the documents that hold them."""

from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray

from index.entry import Terms

# A query stops reading once its rarer terms have led to this many postings.
BUDGET = 150_000


class Postings:
    """Sorted runs of 64-bit postings: 32 bits of term, 24 of slot and 8 of weight.

    A run is merged only into one of similar size, so adding a document rarely touches the rest.
    """

    def __init__(self, runs: Sequence[NDArray[np.uint64]] = ()) -> None:
        self.runs = list(runs)

    def add(self, terms: Terms, slots: NDArray[np.int64], weights: NDArray[np.uint8]) -> None:
        added = terms.astype(np.uint64) << 32 | slots.astype(np.uint64) << 8 | weights
        merged = [np.asarray(added, np.uint64)]
        while self.runs and len(self.runs[-1]) <= 2 * sum(map(len, merged)):
            merged.append(self.runs.pop())
        run = np.concatenate(merged)
        run.sort()
        self.runs.append(run)

    def scores(
        self, terms: Terms, weights: NDArray[np.float32], counts: NDArray[np.int32], size: int
    ) -> NDArray[np.float64]:
        """Return each slot's dot product with a query. `counts` are its document frequencies."""
        rarest = np.argsort(counts, kind="stable")
        rarest = rarest[np.cumsum(counts[rarest]) <= BUDGET]
        lowest, weights = terms[rarest].astype(np.uint64) << 32, weights[rarest]
        scores = np.zeros(size)
        for run in self.runs:
            starts = run.searchsorted(lowest)
            lengths = run.searchsorted(lowest | 0xFFFFFFFF, side="right") - starts
            offsets = np.repeat(starts - np.cumsum(lengths) + lengths, lengths)
            found = run[offsets + np.arange(len(offsets))]
            slots = (found >> 8 & 0xFFFFFF).astype(np.intp)
            scores += np.bincount(slots, (found & 0xFF) * np.repeat(weights, lengths), size)
        return scores
