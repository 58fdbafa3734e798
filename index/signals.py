"""Measure what a query shares with each candidate. These signals are the ranker's input."""

from collections.abc import Sequence
from functools import partial
from typing import Any

import numpy as np
from numpy.typing import NDArray

from index.entry import HASH_BITS, HASH_MASK, WEIGHT_UNIT, Field, IndexedDocument, unpack
from index.models.compiled import Vector
from index.repository import RepositoryIndex, Slots
from index.vector_stats import unit

Values = NDArray[np.floating[Any]]
Signals = dict[str, Values]

DAY = 86_400
# The typical cosine similarity of a report and its translation, once both are centred.
TRANSLATION = 0.7
# Each field counts as holding one more rare word, so that two short ones cannot match fully.
UNSEEN_MASS = 1.0
# The `long_closed` signal has half its weight in a tracker with this many marked duplicates.
MARKS_FOR_HALF = 30


def measure(
    index: RepositoryIndex, query: IndexedDocument, vector: Vector, slots: Slots
) -> Signals:
    """Return each signal's value for each of the slots."""
    others = [index.entries[slot] for slot in slots.tolist()]
    return (
        _meaning(index, query, vector, others, slots)
        | _wording(_Bag(index, [query], query), _Bag(index, others, query))
        | _facts(query, others, index.marked_duplicates)
    )


def _meaning(
    index: RepositoryIndex,
    query: IndexedDocument,
    vector: Vector,
    others: Sequence[IndexedDocument],
    slots: Slots,
) -> Signals:
    chinese = [entry.chinese for entry in (query, *others)]
    centred = index.stats.centred(np.vstack([vector, index.vectors(slots)]), chinese)
    foreign = np.abs(np.array(chinese[1:]) - query.chinese)
    # Even an exact translation is below cosine 1, so similarity across languages is scaled up.
    reachable = 1 - foreign * (1 - TRANSLATION)

    def similarity(vectors: Vector) -> Values:
        scaled = unit(vectors)
        return np.asarray(np.minimum(scaled[1:] @ scaled[0] / reachable, 1))

    return {
        "meaning": similarity(centred),
        "detail": similarity(centred @ index.stats.whitening()),
        "other_language": foreign,
    }


class _Bag:
    """The terms of some entries, weighted by rarity and split by field."""

    def __init__(
        self, index: RepositoryIndex, entries: Sequence[IndexedDocument], query: IndexedDocument
    ) -> None:
        terms, weights, owners = unpack(entries)
        values = weights * index.rarity(terms, query) / WEIGHT_UNIT
        self.size = len(entries)
        self.fields = [
            (terms[inside] & HASH_MASK, values[inside], owners[inside])
            for inside in (terms >> HASH_BITS == field for field in Field)
        ]


class _Overlap:
    """One field of the query, looked for in one field of each candidate."""

    def __init__(self, query: _Bag, others: _Bag, field: Field, their_field: Field) -> None:
        asked, own, _ = query.fields[field]
        terms, values, owners = others.fields[their_field]
        places = asked.searchsorted(terms).clip(max=len(asked) - 1)
        hit = asked[places] == terms if len(asked) else np.zeros(len(terms), bool)
        ours, theirs, sharers = own[places[hit]], values[hit], owners[hit]
        our_mass = own @ own + UNSEEN_MASS
        their_mass = np.bincount(owners, values**2, others.size) + UNSEEN_MASS
        self.dot = np.bincount(sharers, ours * theirs, others.size).astype(float)
        self.cosine = self.dot / np.sqrt(our_mass * their_mass)
        self.share_of_ours = np.bincount(sharers, ours**2, others.size) / our_mass
        self.share_of_theirs = np.bincount(sharers, theirs**2, others.size) / their_mass


def _wording(query: _Bag, others: _Bag) -> Signals:
    overlap = partial(_Overlap, query, others)
    text = overlap(Field.TEXT, Field.TEXT)
    return {
        "text": text.cosine,
        "rare_words": np.log1p(text.dot),
        "title": overlap(Field.TITLE, Field.TITLE).cosine,
        "title_found": overlap(Field.TITLE, Field.TEXT).share_of_ours,
        "their_title_found": overlap(Field.TEXT, Field.TITLE).share_of_theirs,
        "discussion": overlap(Field.TEXT, Field.DISCUSSION).cosine,
        "error": overlap(Field.ERROR, Field.ERROR).cosine,
        "error_found": overlap(Field.ERROR, Field.TEXT).share_of_ours,
        "frames": overlap(Field.FRAMES, Field.FRAMES).cosine,
        "signatures": overlap(Field.SIGNATURES, Field.SIGNATURES).cosine,
    }


def _facts(query: IndexedDocument, others: Sequence[IndexedDocument], marks: int) -> Signals:
    marking = marks / (marks + MARKS_FOR_HALF)

    def days(seconds: float) -> float:
        return float(np.log1p(max(seconds, 0) / DAY))

    rows = [
        {
            "both_errors": bool(query.error and other.error),
            "same_error": _same_error(query, other),
            "same_message": bool(query.message) and query.message == other.message,
            "same_frames": _equal_frames(query, other),
            "same_author": query.author == other.author,
            "substance": query.substance,
            "their_substance": other.substance,
            "age": days(abs(query.created - other.created)),
            # Trackers that mark duplicates mostly hold bugs, and one fixed long ago rarely returns.
            "long_closed": marking * days(query.created - (other.closed or np.inf)),
        }
        for other in others
    ]
    return {name: np.array([row[name] for row in rows], float) for name in rows[0]}


def _same_error(one: IndexedDocument, other: IndexedDocument) -> bool:
    misread = (one.pictured or other.pictured) and one.loose_error == other.loose_error
    return bool(one.error) and (one.error == other.error or misread)


def _equal_frames(one: IndexedDocument, other: IndexedDocument) -> int:
    pairs = list(zip(one.frames, other.frames, strict=False))
    return next((depth for depth, (a, b) in enumerate(pairs) if a != b), len(pairs))
