"""Keep the stored entries in step with the stored threads."""

import hashlib
from collections.abc import Callable, Iterator, Mapping, Sequence
from concurrent.futures import Future
from functools import cache, cached_property
from pathlib import Path
from typing import Any

import msgspec
import numpy as np
import sqlalchemy as sa

import corpus
from corpus.store import Store, pages
from corpus.tables import entries, threads
from index.boilerplate import SAMPLE_SIZE, learn_boilerplate, lines_of
from index.encoder import Encoder, Vector
from index.entry import Embedded, IndexedDocument, digest

Progress = Callable[[int, int], None]
_Row = sa.Row[*tuple[Any, ...]]

# The template is learned again once the tracker has grown by this factor.
GROWTH = 1.25
EXTRACTORS = (
    "corpus/text/prose.py",
    "corpus/traces/**/*.py",
    "corpus/text/chinese.py",
    "index/entry.py",
    "index/words.py",
)

_decode_entry = msgspec.msgpack.Decoder(IndexedDocument).decode
_JOINED = threads.outerjoin(
    entries,
    (entries.c.repository_id == threads.c.repository_id) & (entries.c.number == threads.c.number),
)


class Boilerplate(msgspec.Struct, frozen=True):
    lines: frozenset[str] = frozenset()
    learned_from: int = 0


class Indexer:
    """Makes entries. One is current when it has its thread's revision and this recipe."""

    def __init__(self, store: Store, encoder: Encoder) -> None:
        self.store = store
        self.encoder = encoder

    @cached_property
    def recipe(self) -> str:
        return f"{self.encoder.manifest.identity}/{_extractor_identity()}"

    def boilerplate(self, repository_id: int) -> Boilerplate:
        return self.store.note(repository_id, "template", Boilerplate) or Boilerplate()

    def outgrown(self, repository_id: int, size: int) -> bool:
        return size > self.boilerplate(repository_id).learned_from * GROWTH

    def backlog(self, repository_id: int) -> list[int]:
        """Return the numbers of the threads that have no current entry."""
        query = sa.select(threads.c.number).select_from(_JOINED)
        query = query.where(
            threads.c.repository_id == repository_id,
            threads.c.state != "deleted",
            entries.c.revision.is_distinct_from(threads.c.revision)
            | (entries.c.recipe != self.recipe),
        )
        with self.store.reading() as connection:
            return list(connection.scalars(query))

    def changes(self, repository_id: int, *, after: int, until: int) -> list[int]:
        """Return the numbers of the threads written or deleted between two revisions."""
        query = sa.select(threads.c.number).where(
            threads.c.repository_id == repository_id,
            threads.c.revision > after,
            threads.c.revision <= until,
        )
        with self.store.reading() as connection:
            return sorted(connection.scalars(query))

    def entries(
        self, repository_id: int, numbers: Sequence[int], progress: Progress | None = None
    ) -> Iterator[dict[int, IndexedDocument | None]]:
        """Yield pages of current entries, making those that lack; None for a deleted thread."""
        done = 0
        for page in pages(numbers):
            rows = self._rows(repository_id, page)
            current = {
                row.number: _decode_entry(row.entry)
                for row in rows
                if row.entry_revision == row.revision and row.recipe == self.recipe
            }
            if stale := [row for row in rows if row.number not in current]:
                made = self._make(repository_id, stale, self.boilerplate(repository_id).lines)
                with self.store.writing() as connection:
                    self._save(connection, repository_id, made, stale)
                current |= made
            done += len(page)
            if progress:
                progress(done, len(numbers))
            yield {number: current.get(number) for number in page}

    def relearn(self, repository_id: int) -> None:
        """Learn the template again, and swap it in with the entries it changes in one commit."""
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
        made = self._make(repository_id, rows, lines)
        with self.store.writing() as connection:
            revision = self.store.next_revision(connection, repository_id)
            saved = self._save(connection, repository_id, made, rows)
            # A new revision is what tells other processes to fetch these entries.
            for table in (threads, entries):
                update = sa.update(table).filter_by(repository_id=repository_id)
                for page in pages(saved):
                    touch = update.where(table.c.number.in_(page))
                    connection.execute(touch.values(revision=revision))
            boilerplate = Boilerplate(lines, len(numbers))
            self.store.write_note(connection, repository_id, "template", boilerplate)

    def source(self, embedding_text: str) -> bytes:
        key = f"{self.encoder.manifest.identity}\n{embedding_text}"
        return hashlib.blake2b(key.encode(), digest_size=12).digest()

    def _rows(self, repository_id: int, numbers: Sequence[int]) -> Sequence[_Row]:
        query = sa.select(
            threads.c.number,
            threads.c.revision,
            entries.c.revision.label("entry_revision"),
            entries.c.recipe,
            entries.c.entry,
        ).select_from(_JOINED)
        query = query.where(
            threads.c.repository_id == repository_id,
            threads.c.number.in_(numbers),
            threads.c.state != "deleted",
        )
        with self.store.reading() as connection:
            return connection.execute(query).all()

    def _make(
        self, repository_id: int, rows: Sequence[_Row], boilerplate: frozenset[str]
    ) -> dict[int, IndexedDocument]:
        """Digest threads while the other cores encode the passages that are new."""
        stored = self.store.threads_numbered(repository_id, [row.number for row in rows])
        made: dict[int, IndexedDocument] = {}
        encoding: dict[int, Future[Vector]] = {}
        for row in rows:
            if row.number not in stored:
                continue
            entry, embedding_text = digest(stored[row.number], boilerplate)
            entry.source = self.source(embedding_text)
            earlier = row.entry and msgspec.msgpack.decode(row.entry, type=Embedded)
            if earlier and earlier.source == entry.source:
                entry.vector = earlier.vector
            else:
                encoding[row.number] = self.encoder.start(embedding_text)
            made[row.number] = entry
        for number, future in encoding.items():
            made[number].vector = future.result().astype(np.float16).tobytes()
        return made

    def _save(
        self,
        connection: sa.Connection,
        repository_id: int,
        made: Mapping[int, IndexedDocument],
        rows: Sequence[_Row],
    ) -> list[int]:
        """Store the entries whose threads have not changed or gone meanwhile."""
        read = {row.number: row.revision for row in rows}
        query = sa.select(threads.c.number, threads.c.revision)
        query = query.filter_by(repository_id=repository_id).with_for_update(read=True)
        saved = [
            {
                "repository_id": repository_id,
                "number": number,
                "revision": revision,
                "recipe": self.recipe,
                "entry": msgspec.msgpack.encode(made[number]),
            }
            for page in pages(list(made))
            for number, revision in connection.execute(query.where(threads.c.number.in_(page)))
            if revision == read[number]
        ]
        self.store.upsert(connection, entries, saved)
        return [row["number"] for row in saved]


@cache
def _extractor_identity() -> str:
    """Hash the code that shapes entries, so that no change to it can go unnoticed."""
    root = Path(corpus.__file__).parents[1]
    if moved := [pattern for pattern in EXTRACTORS if not any(root.glob(pattern))]:
        raise FileNotFoundError(f"No source file matches {moved[0]}; correct EXTRACTORS.")
    paths = sorted(path for pattern in EXTRACTORS for path in root.glob(pattern))
    return hashlib.sha256(b"".join(map(Path.read_bytes, paths))).hexdigest()[:16]
