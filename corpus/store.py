"""Repositories, their threads and their notes, in the database."""

import hashlib
import shutil
from collections.abc import Callable, Container, Iterable, Iterator, Mapping, Sequence
from datetime import UTC, datetime, timedelta
from pathlib import Path
from typing import Any, TypeVar

import msgspec
import sqlalchemy as sa

from corpus.database import Database, json_text
from corpus.errors import WenguError
from corpus.tables import derived, documents, llm_results, notes, repositories, threads
from corpus.thread import Attachment, Repository, Thread, with_attachments

T = TypeVar("T")
PAGE = 500
# How far the clocks of the hosts that share a store may differ.
SKEW = timedelta(minutes=1)

_decode_thread = msgspec.json.Decoder(Thread).decode
_REPOSITORIES = sa.select(*(repositories.c[name] for name in Repository.__struct_fields__))


class Store(Database):
    """The mirror of any number of trackers, keyed by repository id."""

    # Applied to each thread before it is stored.
    prepare: Callable[[Thread], Thread] = staticmethod(lambda thread: thread)

    def repositories(self) -> list[Repository]:
        return self._repositories(_REPOSITORIES.order_by(repositories.c.name))

    def repository(self, repository_id: int) -> Repository | None:
        found = self._repositories(_REPOSITORIES.where(repositories.c.id == repository_id))
        return found[0] if found else None

    def repository_named(self, name: str) -> Repository | None:
        """Find a repository by name. If renames left two with it, the one saved last wins."""
        query = _REPOSITORIES.where(_named(name)).order_by(repositories.c.saved_at.desc())
        found = self._repositories(query)
        return found[0] if found else None

    def save_repository(self, repository: Repository) -> None:
        """Add or update a repository. An imported one of the same name takes on its GitHub id."""
        with self.writing() as connection:
            if not connection.scalar(_REPOSITORIES.where(repositories.c.id == repository.id)):
                imported = (repositories.c.id < 0) & _named(repository.name)
                for placeholder in connection.scalars(sa.select(repositories.c.id).where(imported)):
                    self.erase_snapshots(placeholder)
                connection.execute(sa.update(repositories).where(imported).values(id=repository.id))
            row = msgspec.structs.asdict(repository) | {"saved_at": datetime.now(UTC)}
            self.upsert(connection, repositories, [row])

    def repository_for_import(self, name: str) -> Repository:
        """Return the repository of this name, adding it under a placeholder id if it is new."""
        if known := self.repository_named(name):
            return known
        digest = hashlib.blake2b(name.lower().encode(), digest_size=6).digest()
        repository = Repository(id=-int.from_bytes(digest) - 1, name=name)
        self.save_repository(repository)
        return repository

    def delete_repository(self, repository_id: int) -> None:
        """Remove a repository with its threads, vectors, notes and actions."""
        with self.writing() as connection:
            connection.execute(sa.delete(repositories).where(repositories.c.id == repository_id))
        self.erase_snapshots(repository_id)
        self.empty_log()

    def snapshots(self, repository_id: int) -> Path | None:
        """Return the folder for saved copies of a repository's index. Only SQLite has one."""
        file = self._sqlite and self.engine.url.database
        return Path(f"{file}.index", str(repository_id)) if file else None

    def erase_snapshots(self, repository_id: int) -> None:
        if folder := self.snapshots(repository_id):
            shutil.rmtree(folder, ignore_errors=True)

    def thread(self, repository_id: int, number: int) -> Thread | None:
        return self.threads_numbered(repository_id, [number]).get(number)

    def threads_numbered(self, repository_id: int, numbers: Sequence[int]) -> dict[int, Thread]:
        """Return those of the threads that exist, by number."""
        found: dict[int, Thread] = {}
        with self.reading() as connection:
            for page in pages([number for number in numbers if 0 < number < 2**63]):
                query = _live(repository_id, threads.c.document).where(threads.c.number.in_(page))
                found |= {t.number: t for t in map(_decode_thread, connection.scalars(query))}
        return found

    def changed_numbers(self, repository_id: int, *, after: int, until: int) -> list[int]:
        """Return the numbers of the threads written or deleted between two revisions."""
        query = sa.select(threads.c.number).filter_by(repository_id=repository_id)
        with self.reading() as connection:
            return sorted(
                connection.scalars(query.where(threads.c.revision.between(after + 1, until)))
            )

    def least_recently_read(
        self, repository_id: int, among: Container[int], most: int
    ) -> list[int]:
        query = _live(repository_id, threads.c.number).order_by(threads.c.read_at)
        with self.reading() as connection:
            return [number for number in connection.scalars(query) if number in among][:most]

    def numbers(self, repository_id: int, *, holding: Sequence[str] = ()) -> list[int]:
        """Return all issue numbers, or those of the threads whose JSON holds one of some texts."""
        query = _live(repository_id, threads.c.number)
        if holding:
            query = query.where(sa.or_(*(threads.c.document.contains(text) for text in holding)))
        with self.reading() as connection:
            return sorted(connection.scalars(query))

    def threads(self, repository_id: int, only: Sequence[int] | None = None) -> Iterator[Thread]:
        """Yield all threads by number, or `only` these, holding a page of them at a time."""
        for page in pages(self.numbers(repository_id) if only is None else only):
            found = self.threads_numbered(repository_id, page)
            yield from (found[number] for number in page if number in found)

    def threads_with(
        self, repository_id: int, text: str, among: Sequence[int] | None = None
    ) -> Iterator[Thread]:
        """Yield the threads whose JSON holds a text, newest first, ignoring the case of ASCII."""
        column, written = threads.c.document, json_text(text)[1:-1]
        # SQLite's LIKE ignores case by itself, and is several times faster without `lower`.
        holds = (column.contains if self._sqlite else column.icontains)(written, autoescape=True)
        query = _live(repository_id, column).where(holds).order_by(threads.c.number.desc())
        query = query if among is None else query.where(threads.c.number.in_(among))
        before = 2**63 - 1
        while before:
            with self.reading() as connection:
                page = list(connection.scalars(query.where(threads.c.number < before).limit(10)))
            found = list(map(_decode_thread, page))
            yield from found
            before = found[-1].number if len(found) == 10 else 0

    def save_threads(
        self, repository_id: int, saved: Iterable[Thread], *, read_at: datetime | None = None
    ) -> int:
        """Store threads, all or none, and return how many changed.

        `read_at` is when the read from GitHub began. A copy read earlier than the stored one is
        dropped, so slow writers cannot undo an edit or bring a deleted issue back.
        """
        return self._write(repository_id, {t.number: t for t in saved}, read_at)

    def add_attachments(self, repository_id: int, number: int, read: Sequence[Attachment]) -> None:
        """Add to a thread as it is stored now, which may be newer than the one that was read."""
        key = {"repository_id": repository_id, "number": number}
        with self.writing() as connection:
            revision = self.next_revision(connection, repository_id)
            if document := connection.scalar(sa.select(threads.c.document).filter_by(**key)):
                thread = _decode_thread(document)
                thread = with_attachments(thread, [*thread.attachments, *read])
                changes = {"revision": revision, "document": json_text(thread)}
                connection.execute(sa.update(threads).filter_by(**key).values(changes))

    def delete_threads(
        self, repository_id: int, numbers: Iterable[int], *, read_at: datetime | None = None
    ) -> int:
        """Erase the text and vectors of threads that were found missing at `read_at`."""
        if erased := self._write(repository_id, dict.fromkeys(numbers), read_at):
            self.erase_snapshots(repository_id)
            self.empty_log()
        return erased

    def revision(self, repository_id: int) -> int:
        query = sa.select(repositories.c.revision).where(repositories.c.id == repository_id)
        with self.reading() as connection:
            return connection.scalar(query) or 0

    def next_revision(self, connection: sa.Connection, repository_id: int) -> int:
        """Allocate a revision. The row lock makes revisions commit in increasing order."""
        revision: int | None = connection.scalar(
            sa.update(repositories)
            .where(repositories.c.id == repository_id)
            .values(revision=repositories.c.revision + 1)
            .returning(repositories.c.revision)
        )
        if revision is None:
            raise WenguError(f"Repository {repository_id} is not in the store; sync it first.")
        return revision

    def note(self, repository_id: int, name: str, kind: type[T]) -> T | None:
        query = sa.select(notes.c.value).filter_by(repository_id=repository_id, name=name)
        with self.reading() as connection:
            value = connection.scalar(query)
        return None if value is None else msgspec.json.decode(value, type=kind)

    def set_note(self, repository_id: int, name: str, value: object) -> None:
        with self.writing() as connection:
            self.write_note(connection, repository_id, name, value)

    def write_note(
        self, connection: sa.Connection, repository_id: int, name: str, value: object
    ) -> None:
        row = {"repository_id": repository_id, "name": name, "value": json_text(value)}
        self.upsert(connection, notes, [row])

    def _repositories(self, query: sa.Select[Any]) -> list[Repository]:
        with self.reading() as connection:
            return [Repository(**row._asdict()) for row in connection.execute(query)]

    def _write(
        self, repository_id: int, given: Mapping[int, Thread | None], read_at: datetime | None
    ) -> int:
        if not given:
            return 0
        read_at = read_at or datetime.now(UTC)
        # A read dated after this was dated by a wrong clock, and must not shut out later ones.
        latest = max(datetime.now(UTC), read_at) + SKEW
        columns = sa.select(threads).filter_by(repository_id=repository_id)
        changed = 0
        with self.writing() as connection:
            revision = self.next_revision(connection, repository_id)
            for page in pages(list(given)):
                query = columns.where(threads.c.number.in_(page))
                stored = {row.number: row for row in connection.execute(query)}
                rows = []
                for number in page:
                    old, thread = stored.get(number), given[number]
                    if old and thread and read_at < old.read_at <= latest:
                        continue
                    if thread and old and '"attachments":' in (old.document or ""):
                        # GitHub does not know what was read from them.
                        read = _decode_thread(old.document).attachments
                        thread = with_attachments(thread, [*read, *thread.attachments])
                    document = thread and json_text(self.prepare(thread))
                    kept = old.revision if old and old.document == document else None
                    changed += kept is None
                    rows.append(
                        {
                            "repository_id": repository_id,
                            "number": number,
                            "revision": kept or revision,
                            "read_at": read_at,
                            "state": thread.state if thread else "deleted",
                            "document": document,
                        }
                    )
                self.upsert(connection, threads, rows)
                # What was derived from an earlier revision may hold text that was edited out.
                stale = [row["number"] for row in rows if row["revision"] == revision]
                erase = sa.delete(derived).filter_by(repository_id=repository_id)
                connection.execute(erase.where(derived.c.number.in_(stale)))
                gone = [number for number in page if not given[number] and number in stale]
                connection.execute(sa.delete(documents).where(of_issues(repository_id, gone)))
                if gone:
                    about = llm_results.c.number.in_(gone) | llm_results.c.quoted.in_(gone)
                    erase = sa.delete(llm_results).filter_by(repository_id=repository_id)
                    connection.execute(erase.where(about))
        return changed


def pages(items: Sequence[T], size: int = PAGE) -> Iterator[Sequence[T]]:
    return (items[start : start + size] for start in range(0, len(items), size))


def of_issues(repository_id: int, numbers: Iterable[int]) -> sa.ColumnElement[bool]:
    """Return a filter for the index documents that were made from these issues."""
    ours = (documents.c.repository_id == repository_id) & (documents.c.kind == "issue")
    return ours & documents.c.key.in_(list(map(str, numbers)))


def _named(name: str) -> sa.ColumnElement[bool]:
    return sa.func.lower(repositories.c.name) == name.lower()


def _live(repository_id: int, column: sa.Column[Any]) -> sa.Select[Any]:
    live = threads.c.state != "deleted"
    return sa.select(column).where(threads.c.repository_id == repository_id, live)
