"""Keep a copy of a repository's pages, from its default branch or from a folder."""

import logging
import re
from collections.abc import Iterable, Sequence
from datetime import timedelta
from fnmatch import fnmatchcase
from pathlib import Path

import sqlalchemy as sa

from corpus.errors import WenguError
from corpus.files import decode
from corpus.github import Gone, Refused, Tracker
from corpus.store import Store
from corpus.tables import pages

SUFFIXES = (".md", ".markdown", ".mdx", ".rst")
DEFAULT_PATHS = ("readme*", "*faq*", "troubleshooting*", "doc/*", "docs/*")
EVERY = timedelta(hours=12)
MOST_PAGES = 500
LARGEST_PAGE = 2**20
# Each page costs a request, and the Action has 1,000 an hour for everything.
MOST_FETCHED = 200

# By default these are left out: they tell of other versions, or are someone else's.
_UNWANTED = re.compile(
    r"(?i)change_?log|release.?notes|(?:^|/)(?:node_modules|vendor|third.?party|\.\w+)/"
)

log = logging.getLogger(__name__)


def chosen(paths: Iterable[str], patterns: Sequence[str] | None) -> list[str]:
    """Return the pages that match a pattern or lie in a folder named by one, shallowest first."""
    globs = [
        one.lower().removeprefix("./").strip("/").replace("**/", "*")
        for one in patterns or DEFAULT_PATHS
    ]
    found = [
        path
        for path in paths
        if path.lower().endswith(SUFFIXES)
        and (patterns or not _UNWANTED.search(path))
        and any(
            fnmatchcase(path.lower(), one) or path.lower().startswith(f"{one}/") for one in globs
        )
    ]
    return sorted(found, key=lambda path: (path.count("/"), path))[:MOST_PAGES]


def versions(store: Store, repository_id: int) -> dict[str, str]:
    query = sa.select(pages.c.path, pages.c.version).filter_by(repository_id=repository_id)
    with store.reading() as connection:
        return {row.path: row.version for row in connection.execute(query)}


def sync_pages(store: Store, tracker: Tracker, patterns: Sequence[str] | None) -> None:
    """Fetch the pages that changed, and drop those that are gone."""
    try:
        files = {one.path: one.sha for one in tracker.files() if one.size <= LARGEST_PAGE}
    except (Refused, Gone) as error:
        log.info("Going on without the docs: %s", error)
        files = {}
    wanted, stored = chosen(files, patterns), versions(store, tracker.repository_id)
    drop_pages(store, tracker.repository_id, but=wanted)
    for path in [path for path in wanted if stored.get(path) != files[path]][:MOST_FETCHED]:
        tracker.keep_reserve()
        _save(store, tracker.repository_id, path, files[path], tracker.blob(files[path]))


def drop_pages(store: Store, repository_id: int, but: Sequence[str] = ()) -> None:
    gone = sa.delete(pages).filter_by(repository_id=repository_id).where(pages.c.path.not_in(but))
    with store.writing() as connection:
        connection.execute(gone)


def import_pages(
    store: Store, repository_id: int, folder: Path, patterns: Sequence[str] | None
) -> int:
    """Store the pages of a checkout, and return how many there are."""
    regular = (one for one in folder.rglob("*") if one.is_file() and not one.is_symlink())
    files = {one.relative_to(folder).as_posix(): one for one in regular}
    found = [path for path in chosen(files, patterns) if files[path].stat().st_size <= LARGEST_PAGE]
    for path in found:
        _save(store, repository_id, path, "file", files[path].read_bytes())
    return len(found)


def _save(store: Store, repository_id: int, path: str, version: str, data: bytes) -> None:
    try:
        text = decode(data, path, errors="replace").replace("\0", "")
    except WenguError as error:
        log.warning("%s", error)
        text = ""
    row = {"repository_id": repository_id, "path": path, "version": version, "text": text}
    with store.writing() as connection:
        store.upsert(connection, pages, [row])
