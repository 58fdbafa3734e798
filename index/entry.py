"""What the index keeps of one document: a vector, and weighted terms by field."""

import math
import zlib
from collections import Counter
from collections.abc import Container, Mapping, Sequence
from enum import IntEnum

import msgspec
import numpy as np
from msgspec import Struct
from numpy.typing import NDArray

from corpus.documents import Document
from corpus.text.prose import IMAGE, chinese_share, line_key
from corpus.traces import Trace
from corpus.traces.keys import loose_key, loose_name
from corpus.traces.message import points_elsewhere
from index.words import fold, words

Terms = NDArray[np.uint32]

HASH_BITS = 28
HASH_MASK = (1 << HASH_BITS) - 1
WEIGHT_UNIT = 32
LONGEST_TEXT = 8000
LONGEST_PROSE = 700
LONGEST_DISCUSSION = 30_000
# With fewer words than this, as in “训练报错”, two alike reports may still be unrelated.
ENOUGH_WORDS = 4
# This share of Chinese counts as all Chinese, as such a text still holds many English names.
WHOLLY_CHINESE = 0.6


class Field(IntEnum):
    """Where a term was found. It takes a term's top bits, so sorted terms are grouped by field."""

    TEXT = 0
    FRAMES = 1
    SIGNATURES = 2
    TITLE = 3
    ERROR = 4
    DISCUSSION = 5


class Embedded(Struct, kw_only=True, gc=False):
    """The part of an entry that every version can read, so that an upgrade can reuse vectors.

    `vector` is float16, and `text_hash` covers the model and the text that gave it.
    """

    # `source` is its key in the entries that are stored.
    text_hash: bytes = msgspec.field(default=b"", name="source")
    vector: bytes = b""


class IndexedDocument(Embedded, kw_only=True, gc=False):
    """`terms` are sorted uint32 and `weights` uint8. Names are kept as hashes.

    `chinese` runs from 0 to 1, as a Chinese report can consist mostly of an English error.
    `substance` is below 1 for a report that says too little to be told from others.
    `message` is the root error as printed and `error` its key; both are 0 for a generic one.
    `loose_error` is compared instead when either was `pictured`, and so read by OCR.
    """

    part: str
    created: float
    order: int
    closed: float | None
    marked_duplicate: bool
    discussed: bool
    chinese: float
    substance: float
    author: int
    message: int
    error: int
    loose_error: int
    pictured: bool
    frames: tuple[int, ...]
    terms: bytes
    weights: bytes


decode_entry = msgspec.msgpack.Decoder(IndexedDocument).decode


def term(field: Field, word: str) -> int:
    return field << HASH_BITS | _hash(word) & HASH_MASK


def unpack(
    entries: Sequence[IndexedDocument],
) -> tuple[Terms, NDArray[np.uint8], NDArray[np.int64]]:
    """Return the entries' terms and weights end to end, and which entry each is from."""
    return (
        np.frombuffer(b"".join(entry.terms for entry in entries), np.uint32),
        np.frombuffer(b"".join(entry.weights for entry in entries), np.uint8),
        np.repeat(np.arange(len(entries)), [len(entry.weights) for entry in entries]),
    )


def digest(document: Document, boilerplate: Container[str]) -> tuple[IndexedDocument, str]:
    """Return a document's entry, still without a vector, and the text to embed."""
    traces = document.traces
    text = document.text
    if traces and points_elsewhere(traces[0].error):
        # Such a log is the same whatever went wrong, so only the reporter's own words count.
        traces, text = [], document.prose
    root = traces[0] if traces else Trace("", "", generic=True)
    title = fold(document.title[:300])
    embedding_text = _embedding_text(title, root, fold(document.prose[:LONGEST_PROSE]))
    # A bare log has no title, error or prose, so its start is embedded.
    embedding_text = embedding_text or fold(text[:LONGEST_PROSE])
    in_title, in_error = words(title), words(fold(root.error_key))
    everything = words(fold(_without_boilerplate(text, boilerplate)))
    for counted in (in_title, in_title, in_error):
        everything.update(counted)

    parts = [
        _counted(Field.TEXT, everything),
        _weighted(Field.FRAMES, _frames(traces)),
        _weighted(Field.SIGNATURES, _signatures(traces)),
        _counted(Field.TITLE, in_title),
        _counted(Field.ERROR, in_error),
        _counted(Field.DISCUSSION, words(fold(document.discussion[:LONGEST_DISCUSSION]))),
    ]
    terms, first = np.unique(np.concatenate([part[0] for part in parts]), return_index=True)
    weights = np.concatenate([part[1] for part in parts])[first] * WEIGHT_UNIT
    entry = IndexedDocument(
        part=document.part,
        created=document.created_at.timestamp(),
        order=document.order,
        closed=document.closed_at.timestamp() if document.closed_at else None,
        discussed=bool(document.discussion or document.closed_at),
        marked_duplicate=document.marked_duplicate,
        chinese=min(chinese_share(embedding_text) / WHOLLY_CHINESE, 1.0),
        substance=min(len(words(embedding_text[:100])) / ENOUGH_WORDS, 1.0),
        author=_hash(document.author),
        message=0 if root.generic else _hash(root.error + root.place),
        error=0 if root.generic else _hash(root.error_key + root.place),
        loose_error=0 if root.generic else _hash(_loose(root)),
        pictured=root.source == "picture",
        frames=tuple(map(_hash, map(loose_name, root.frames[:5]))),
        terms=terms.tobytes(),
        weights=weights.clip(1, 255).astype(np.uint8).tobytes(),
    )
    return entry, embedding_text


def _embedding_text(title: str, root: Trace, sentences: str) -> str:
    """Put the most informative parts first, as the model truncates its input."""
    error = "" if root.error in title else root.error[:200]
    place = root.frames[0][-40:] if root.frames else ""
    return "\n".join(filter(None, (title, error, place, sentences)))


def _loose(trace: Trace) -> str:
    return loose_key(trace.error) + loose_name(trace.place)


def _hash(text: str) -> int:
    return zlib.crc32(text.encode())


def _ends(body: str) -> str:
    """Drop the middle of a long body, which is the least informative part of a log."""
    half = LONGEST_TEXT // 2
    return body if len(body) <= LONGEST_TEXT else f"{body[:half]}\n{body[-half:]}"


def _without_boilerplate(body: str, boilerplate: Container[str]) -> str:
    lines = dict.fromkeys(IMAGE.sub("", _ends(body)).splitlines())
    return "\n".join(line for line in lines if line_key(line) not in boilerplate)


def _frames(traces: list[Trace]) -> dict[str, float]:
    """Weigh frames by depth: those nearest the failure identify it best."""
    weights: dict[str, float] = {}
    for rank, trace in enumerate(traces[:3]):
        for depth, frame in enumerate(trace.frames[:20]):
            weights.setdefault(loose_name(frame), 4 / math.sqrt(1 + depth) / (1 + rank))
    return weights


def _signatures(traces: list[Trace]) -> dict[str, float]:
    telling = [trace for trace in traces[:5] if not trace.generic]
    return dict.fromkeys(
        (key for t in telling for key in (t.signature, t.error_key + t.place, _loose(t))), 1.0
    )


def _weighted(field: Field, weights: Mapping[str, float]) -> tuple[Terms, NDArray[np.float32]]:
    hashes = np.fromiter(map(zlib.crc32, map(str.encode, weights)), np.uint32, len(weights))
    terms = hashes & np.uint32(HASH_MASK) | np.uint32(field << HASH_BITS)
    return terms, np.fromiter(weights.values(), np.float32, len(weights))


def _counted(field: Field, counts: Counter[str]) -> tuple[Terms, NDArray[np.float32]]:
    terms, times = _weighted(field, counts)
    return terms, 1 + np.log(times)
