"""Compute a thread's traces, prose and reading once per revision, and cache them in the store."""

import hashlib
from collections.abc import Callable, Iterable, Sequence
from functools import cache, partial
from pathlib import Path
from typing import TypeVar

import msgspec
import sqlalchemy as sa

from corpus.database import json_text
from corpus.inference import pool
from corpus.reading import Reading, read_thread
from corpus.store import Store, pages
from corpus.tables import derived, threads
from corpus.text.forms import without_empty_form
from corpus.text.prose import prose
from corpus.thread import Repository, Thread
from corpus.traces import Trace, thread_traces
from corpus.trust import stored_trust

T = TypeVar("T")

# The source files behind each result. Changing any of them invalidates the cached results.
CONTENT_CODE = ("corpus/thread.py", "corpus/text/*.py", "corpus/traces/**/*.py")
READING_CODE = ("corpus/thread.py", "corpus/text/*.py", "corpus/reading/**/*.*")


class Content(msgspec.Struct, frozen=True):
    """What a reporter pasted, root cause first, and what they wrote themselves."""

    traces: list[Trace]
    prose: str


def contents(
    store: Store, repository_id: int, given: Iterable[Thread], boilerplate: frozenset[str]
) -> dict[int, Content]:
    def extract(thread: Thread) -> Content:
        return Content(thread_traces(thread), prose(without_empty_form(thread.body), boilerplate))

    recipe = _hash(json_text([code_hash(*CONTENT_CODE), sorted(boilerplate)]))
    return kept(store, repository_id, given, Content, partial(map, extract), lambda _: recipe)


def readings(store: Store, repository: Repository, given: Iterable[Thread]) -> dict[int, Reading]:
    """Return readings by issue number, holding only the answers that may be quoted."""
    trust = stored_trust(store, repository.id)

    def read(thread: Thread) -> Reading:
        return read_thread(trust.with_roles(thread), repository_name=repository.name)

    def recipe(thread: Thread) -> str:
        people = trust.maintainers & {thread.author, *(one.author for one in thread.comments)}
        return json_text([code_hash(*READING_CODE), repository.name, sorted(people)])

    def read_all(lacking: Sequence[Thread]) -> Iterable[Reading]:
        return pool().map(read, lacking) if len(lacking) > 1 else map(read, lacking)

    given, load = list(given), partial(store.thread, repository.id)
    found = kept(store, repository.id, given, Reading, read_all, recipe)
    return {
        one.number: trust.vetted(found[one.number], one, repository.name, load) for one in given
    }


@cache
def code_hash(*patterns: str) -> str:
    """Hash source files. A pattern that matches none raises, so that a moved file is noticed."""
    digest = hashlib.sha256()
    for pattern in patterns:
        if not (paths := sorted(Path(__file__).parents[1].glob(pattern))):
            raise FileNotFoundError(f"No source file matches {pattern}.")
        digest.update(b"".join(path.read_bytes() for path in paths if path.suffix != ".pyc"))
    return digest.hexdigest()[:16]


def kept(
    store: Store,
    repository_id: int,
    given: Iterable[Thread],
    kind: type[T],
    work: Callable[[Sequence[Thread]], Iterable[T]],
    recipe: Callable[[Thread], str],
) -> dict[int, T]:
    """Return results by issue number. One is reused if its thread and `recipe` are unchanged."""
    key = {"repository_id": repository_id, "name": kind.__name__.lower()}
    results = {}
    for page in pages(list(given)):
        texts = {thread.number: json_text(thread) for thread in page}
        hashes = {t.number: _hash(recipe(t) + texts[t.number]) for t in page}
        query = sa.select(derived).filter_by(**key).where(derived.c.number.in_(texts))
        with store.reading() as connection:
            for row in connection.execute(query):
                if row.input_hash == hashes[row.number]:
                    results[row.number] = msgspec.json.decode(row.value, type=kind)
        lacking = [thread for thread in page if thread.number not in results]
        fresh = {thread.number: one for thread, one in zip(lacking, work(lacking), strict=True)}
        results |= fresh
        if fresh.keys() - {0}:
            # Cache only if the stored thread is still the same, or erased text could come back.
            query = sa.select(threads).filter_by(repository_id=repository_id)
            query = query.where(threads.c.number.in_(fresh)).with_for_update(read=True)
            with store.writing() as connection:
                stored = connection.execute(query)
                rows = [
                    key | {"number": n, "input_hash": hashes[n], "value": json_text(fresh[n])}
                    for n in (row.number for row in stored if row.document == texts[row.number])
                ]
                store.upsert(connection, derived, rows)
    return results


def _hash(text: str) -> str:
    return hashlib.sha256(text.encode()).hexdigest()
