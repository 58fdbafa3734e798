"""Measure the best few candidates again, with a stronger model that reads more of each thread."""

import math
from collections.abc import Sequence

import numpy as np
from msgspec import Struct

from corpus.database import json_text
from corpus.derived import CONTENT_CODE, code_hash, contents, kept
from corpus.documents import Document, opening_post
from corpus.reading import cited_numbers, human_comments
from corpus.store import Store
from corpus.text.prose import prose
from corpus.thread import Thread
from index.encoder import Encoder
from index.passages import deep_passage, discussion_passage, post_passage
from index.signals import Signals
from index.words import fold, words

NAMES = ("cosine", "post_size", "linked", "copied")
LONGEST_COMPARED = 8000
# In characters. Less than this may be one message that two people saw.
LEAST_COPIED = 200
PASSAGE_CODE = (*CONTENT_CODE, "corpus/reading/people.py", "index/passages.py")


class Passages(Struct, frozen=True):
    """A thread's float16 vectors. One without replies has its post's for the `discussion` too."""

    post: bytes
    discussion: bytes
    post_size: int


def measure_closely(
    store: Store,
    encoder: Encoder,
    query: Document,
    threads: Sequence[Thread],
    boilerplate: frozenset[str],
) -> Signals:
    """Return more signals for each of the threads, which are of the query's repository."""
    text = post_passage(query, boilerplate)
    asked = set(words(fold(text)))
    encoding = encoder.start(text)
    deep = {t.number: encoder.start(said) for t in threads if (said := deep_passage(t, asked))}
    passages = _passages(store, encoder, query.ref.source, threads, boilerplate)
    vector = encoding.result()
    linked = _linked(threads)

    def row(thread: Thread) -> tuple[float, ...]:
        own = passages[thread.number]
        stored = own.post, own.discussion
        vectors = [np.frombuffer(one, np.float16).astype(np.float32) for one in stored]
        vectors += [deep[thread.number].result()] if thread.number in deep else []
        cosine = max(float(one @ vector) for one in vectors)
        return cosine, math.log1p(own.post_size), thread.number in linked, _copied(query, thread)

    table = np.array(list(map(row, threads)), float).reshape(-1, len(NAMES))
    return dict(zip(NAMES, table.T, strict=True))


def _passages(
    store: Store,
    encoder: Encoder,
    repository_id: int,
    threads: Sequence[Thread],
    boilerplate: frozenset[str],
) -> dict[int, Passages]:
    def encode(lacking: Sequence[Thread]) -> list[Passages]:
        found = contents(store, repository_id, lacking, boilerplate)
        posts = [opening_post(repository_id, one, found[one.number]) for one in lacking]
        texts = [post_passage(post, boilerplate) for post in posts]
        pairs = [
            (text, discussion_passage(t) or text) for text, t in zip(texts, lacking, strict=True)
        ]
        started = {text: encoder.start(text) for text in {one for pair in pairs for one in pair}}
        vectors = {text: one.result().astype(np.float16).tobytes() for text, one in started.items()}
        return [Passages(vectors[post], vectors[said], len(post.encode())) for post, said in pairs]

    recipe = json_text([encoder.manifest.identity, code_hash(*PASSAGE_CODE), sorted(boilerplate)])
    return kept(store, repository_id, threads, Passages, encode, lambda _: recipe)


def _copied(query: Document, thread: Thread) -> float:
    """Return the share of the query's sentences that someone else's post has word for word."""
    if thread.author == query.author:
        return 0
    ours = set(query.prose[:LONGEST_COMPARED].splitlines())
    shared = sum(map(len, ours.intersection(prose(thread.body[:LONGEST_COMPARED]).splitlines())))
    return shared / sum(map(len, ours)) if shared >= LEAST_COPIED else 0


def _linked(threads: Sequence[Thread]) -> set[int]:
    """Return those that the tracker's own people have tied to another, as with "see #12"."""
    numbers = {thread.number for thread in threads}
    linked: set[int] = set()
    for thread in threads:
        cited = set(thread.duplicate_of).union(
            *(cited_numbers(comment.body[:3000]) for comment in human_comments(thread))
        )
        if others := cited & numbers - {thread.number}:
            linked |= {thread.number, *others}
    return linked
