"""Keep the store's copy of a tracker current. Only reads from GitHub.

`mirror` reads what has changed, `cursor` decides what to ask for next, `singly` gets past issues
that GitHub cannot serve, `missing` erases those that have gone, and `imports` keeps files from
overruling GitHub. Progress is saved after each page, so any call can be cut short, as by its
`budget`, and the next one goes on from there.
"""

from corpus.sync.cursor import PAGE_SIZE, Cursor
from corpus.sync.imports import save_imported
from corpus.sync.mirror import sync
from corpus.sync.missing import erase_missing, reconcile, reread
from corpus.sync.state import (
    Synced,
    is_mirrored,
    start_over,
    synced_at,
    unreadable,
    upsert_repository,
)

__all__ = [
    "PAGE_SIZE", "Cursor", "Synced", "erase_missing", "is_mirrored", "reconcile", "reread",
    "save_imported", "start_over", "sync", "synced_at", "unreadable", "upsert_repository",
]  # fmt: skip
