"""Turn the stored threads into documents, and keep their index entries current."""

import hashlib
from collections.abc import Callable, Iterator, Sequence
from functools import cached_property
from itertools import chain, pairwise
from typing import Any

import msgspec
import numpy as np
import sqlalchemy as sa

from corpus.derived import CONTENT_CODE, code_hash, contents
from corpus.documents import Document, Ref, issue_ref, opening_post
from corpus.store import Store, of_issues, pages
from corpus.tables import documents, threads
from corpus.thread import Thread
from index.boilerplate import SAMPLE_SIZE, learn_boilerplate, lines_of
from index.encoder import Encoder
from index.entry import Embedded, IndexedDocument, decode_entry, digest

Progress = Callable[[int, int], None]
_Row = sa.Row[*tuple[Any, ...]]
# The entries of each issue, by number.
_Entries = dict[int, list[IndexedDocument]]
# Waits for the vectors, and returns the entries.
_Pending = Callable[[], _Entries]

# The boilerplate is learned again once the tracker has grown by this factor.
GROWTH = 1.25
# The code that shapes entries. After a change to any of it, everything is indexed again.
EXTRACTORS = (*CONTENT_CODE, "corpus/documents.py", "index/entry.py", "index/words.py")

_encode = msgspec.msgpack.encode
_JOINED = threads.outerjoin(
    documents,
    (documents.c.repository_id == threads.c.repository_id)
    & (documents.c.kind == "issue")
    & (documents.c.key == sa.cast(threads.c.number, sa.Text)),
)


class Boilerplate(msgspec.Struct, frozen=True):
    lines: frozenset[str] = frozenset()
    learned_from: int = 0


class Indexer:
    """Makes entries. One is stale once its thread or the recipe (model and code) has changed."""

    def __init__(self, store: Store, encoder: Encoder) -> None:
        self.store = store
        self.encoder = encoder

    @cached_property
    def recipe(self) -> str:
        return f"{self.encoder.manifest.identity}/{code_hash(*EXTRACTORS)}"

    def boilerplate(self, repository_id: int) -> Boilerplate:
        return self.store.note(repository_id, "boilerplate", Boilerplate) or Boilerplate()

    def outgrown(self, repository_id: int, size: int) -> bool:
        return size > self.boilerplate(repository_id).learned_from * GROWTH

    def backlog(self, repository_id: int) -> list[int]:
        """Return the numbers of the threads that have no current entry."""
        query = _live_threads(repository_id, threads.c.number).where(
            documents.c.revision.is_distinct_from(threads.c.revision)
            | (documents.c.recipe != self.recipe)
        )
        with self.store.reading() as connection:
            return sorted(set(connection.scalars(query)))

    def opening_posts(
        self, repository_id: int, given: Sequence[Thread], boilerplate: frozenset[str]
    ) -> list[Document]:
        found = contents(self.store, repository_id, given, boilerplate)
        return [opening_post(repository_id, thread, found[thread.number]) for thread in given]

    def entries(
        self, repository_id: int, numbers: Sequence[int], progress: Progress | None = None
    ) -> Iterator[dict[Ref, list[IndexedDocument]]]:
        """Yield pages of current entries, making any that are missing. Deleted issues have none."""
        started = (self._start_page(repository_id, page) for page in pages(numbers))
        done = 0
        # The next page is started first, so that the encoder has work while this one is saved.
        for finish, _ in pairwise(chain(started, [_nothing])):
            current = finish()
            done += len(current)
            if progress:
                progress(done, len(numbers))
            yield {issue_ref(repository_id, number): parts for number, parts in current.items()}

    def relearn(self, repository_id: int) -> None:
        """Learn the boilerplate again, and save it with the entries it changes in one commit."""
        numbers = self.store.numbers(repository_id)
        sample = numbers[:: len(numbers) // SAMPLE_SIZE + 1]
        lines = learn_boilerplate(self.store.threads_numbered(repository_id, sample).values())
        rows: list[_Row] = []
        if changed := lines ^ self.boilerplate(repository_id).lines:
            waiting = set(self.backlog(repository_id))
            for page in pages([number for number in numbers if number not in waiting]):
                found = self.store.threads_numbered(repository_id, page).values()
                touched = [t.number for t in found if not changed.isdisjoint(lines_of(t))]
                rows += self._rows(repository_id, touched)
        made = self._start(repository_id, rows, lines)()
        with self.store.writing() as connection:
            revision = self.store.next_revision(connection, repository_id)
            saved = self._save(connection, repository_id, made, rows)
            # A new revision is what tells other processes to fetch these entries.
            for page in pages(saved):
                touch = sa.update(threads).filter_by(repository_id=repository_id)
                connection.execute(touch.where(threads.c.number.in_(page)), {"revision": revision})
                touch = sa.update(documents).where(of_issues(repository_id, page))
                connection.execute(touch, {"revision": revision})
            boilerplate = Boilerplate(lines, len(numbers))
            self.store.write_note(connection, repository_id, "boilerplate", boilerplate)

    def lend_vectors(self, source: Store, source_id: int, repository_id: int) -> None:
        """Copy another store's entries as out of date, so that only their vectors are reused."""
        stale = {"repository_id": repository_id, "revision": 0}
        query = sa.select(documents).filter_by(repository_id=source_id)
        with source.reading() as lender, self.store.writing() as connection:
            for rows in lender.execute(query).partitions(500):
                self.store.upsert(connection, documents, [row._asdict() | stale for row in rows])

    def _rows(self, repository_id: int, numbers: Sequence[int]) -> Sequence[_Row]:
        entry = documents.c.revision.label("entry_revision"), documents.c.recipe, documents.c.entry
        query = _live_threads(repository_id, threads.c.number, threads.c.revision, *entry)
        with self.store.reading() as connection:
            return connection.execute(query.where(threads.c.number.in_(numbers))).all()

    def _start_page(self, repository_id: int, numbers: Sequence[int]) -> _Pending:
        """Read the current entries, and start on the missing ones, which are saved at the end."""
        current: _Entries = {number: [] for number in numbers}
        stale = []
        for row in self._rows(repository_id, numbers):
            if row.entry_revision == row.revision and row.recipe == self.recipe:
                current[row.number].append(decode_entry(row.entry))
            else:
                stale.append(row)
        if not stale:
            return lambda: current
        pending = self._start(repository_id, stale, self.boilerplate(repository_id).lines)

        def finish() -> _Entries:
            made = pending()
            with self.store.writing() as connection:
                self._save(connection, repository_id, made, stale)
            return current | made

        return finish

    def _start(self, repository_id: int, rows: Sequence[_Row], lines: frozenset[str]) -> _Pending:
        """Digest documents while the other cores encode the texts that have no vector yet."""
        earlier = (msgspec.msgpack.decode(row.entry, type=Embedded) for row in rows if row.entry)
        vectors = {one.text_hash: one.vector for one in earlier}
        stored = self.store.threads_numbered(repository_id, [row.number for row in rows])
        made: _Entries = {}
        encoding = []
        for page in pages(list(stored.values()), 100):
            for document in self.opening_posts(repository_id, page, lines):
                entry, embedding_text = digest(document, lines)
                hashed = f"{self.encoder.manifest.identity}\n{embedding_text}".encode()
                entry.text_hash = hashlib.blake2b(hashed, digest_size=12).digest()
                entry.vector = vectors.get(entry.text_hash, b"")
                if not entry.vector:
                    encoding.append((entry, self.encoder.start(embedding_text)))
                made.setdefault(int(document.ref.key), []).append(entry)

        def finish() -> _Entries:
            for entry, future in encoding:
                entry.vector = future.result().astype(np.float16).tobytes()
            return made

        return finish

    def _save(
        self, connection: sa.Connection, repository_id: int, made: _Entries, rows: Sequence[_Row]
    ) -> list[int]:
        """Store the entries of threads that have not changed meanwhile; return their numbers."""
        read = {row.number: row.revision for row in rows}
        query = sa.select(threads.c.number, threads.c.revision)
        query = query.filter_by(repository_id=repository_id).with_for_update(read=True)
        shared = {"repository_id": repository_id, "kind": "issue", "recipe": self.recipe}
        saved = []
        for page in pages(list(made)):
            found = connection.execute(query.where(threads.c.number.in_(page)))
            same = [number for number, revision in found if revision == read[number]]
            connection.execute(sa.delete(documents).where(of_issues(repository_id, same)))
            new = [
                shared
                | {"key": str(n), "part": one.part, "revision": read[n], "entry": _encode(one)}
                for n in same
                for one in made[n]
            ]
            self.store.upsert(connection, documents, new)
            saved += same
        return saved


def _nothing() -> _Entries:
    return {}


def _live_threads(repository_id: int, *columns: sa.ColumnElement[Any]) -> sa.Select[Any]:
    """Select from a repository's undeleted threads, each joined to its documents if it has any."""
    query = sa.select(*columns).select_from(_JOINED)
    return query.where(threads.c.repository_id == repository_id, threads.c.state != "deleted")
