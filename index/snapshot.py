"""Keep a large index in a file beside the SQLite store, so that no process need build it.

The file is only a cache. The store's note names it, so one of another or a restored store is never
used. Its arrays are mapped into memory, where only the parts that a search reads take room.
"""

import logging
import mmap
import secrets
from collections.abc import Mapping
from itertools import islice
from typing import Any, cast

import msgspec
import numpy as np
from numpy.typing import NDArray

from corpus.store import Store
from index.models.compiled import checksum

Arrays = Mapping[str, NDArray[Any]]

NOTE = "snapshot"
ALIGNMENT = 64

log = logging.getLogger(__name__)


class Snapshot(msgspec.Struct, frozen=True, kw_only=True):
    """`layout` has each array's type, shape and offset. `recipe` is what made them."""

    name: str
    recipe: str
    revision: int
    checksum: int
    layout: dict[str, tuple[str, tuple[int, ...], int]]


def save(store: Store, repository_id: int, arrays: Arrays, recipe: str, revision: int) -> None:
    if not (folder := store.snapshots(repository_id)):
        return
    path, layout = folder / secrets.token_hex(8), {}
    try:
        store.erase_snapshots(repository_id)
        folder.mkdir(mode=0o700, parents=True, exist_ok=True)
        with path.open("wb") as file:
            for name, array in arrays.items():
                file.write(bytes(-file.tell() % ALIGNMENT))
                layout[name] = array.dtype.str, array.shape, file.tell()
                file.write(array.data)
        written = Snapshot(
            name=path.name, recipe=recipe, revision=revision, checksum=checksum(path), layout=layout
        )
    except OSError as error:
        log.warning("The index is not saved, so the next start builds it again: %s", error)
        store.erase_snapshots(repository_id)
        return
    # An issue that was deleted meanwhile must not live on in the file.
    if store.revision(repository_id) == revision:
        store.set_note(repository_id, NOTE, written)
    else:
        store.erase_snapshots(repository_id)


def current(store: Store, repository_id: int, recipe: str) -> Snapshot | None:
    folder, noted = store.snapshots(repository_id), store.note(repository_id, NOTE, Snapshot)
    return (
        noted
        if folder and noted and noted.recipe == recipe and (folder / noted.name).exists()
        else None
    )


def load(store: Store, repository_id: int, snapshot: Snapshot) -> Arrays | None:
    """Return the arrays, unless the file is damaged or has just been replaced."""
    folder = store.snapshots(repository_id)
    try:
        if not folder or checksum(folder / snapshot.name) != snapshot.checksum:
            return None
        with (folder / snapshot.name).open("rb") as file:
            mapped = mmap.mmap(file.fileno(), 0, access=mmap.ACCESS_READ)
    except OSError:
        return None
    return {
        name: np.ndarray(shape, kind, mapped, at)
        for name, (kind, shape, at) in snapshot.layout.items()
    }


def release(arrays: Arrays) -> None:
    """Give back the memory of what was read. The system maps it again when it is next read."""
    for array in islice(arrays.values(), 1):
        cast(mmap.mmap, array.base).madvise(mmap.MADV_DONTNEED)
