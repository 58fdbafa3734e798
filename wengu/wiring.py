"""Build the store and the index from the environment."""

import ctypes
import os
import sys
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import TYPE_CHECKING

import platformdirs

from corpus.errors import WenguError
from wengu.terminal import progress

# Every command imports this module, and some need neither the database nor the index.
if TYPE_CHECKING:
    from bot.llm.model import LanguageModel
    from corpus.github import Tracker
    from corpus.store import Store
    from corpus.sync import Synced
    from corpus.thread import Repository
    from index.encoder import Encoder
    from index.search import SearchIndex


def _home() -> Path:
    return Path(os.environ.get("WENGU_HOME") or platformdirs.user_data_dir("wengu")).expanduser()


def home() -> Path:
    _home().mkdir(mode=0o700, parents=True, exist_ok=True)
    return _home()


def saved_app_path() -> Path:
    return _home() / "app.env"


def lower_priority(niceness: int = 19) -> None:
    """Let a server on this machine acknowledge deliveries first. Call it before threads start."""
    if hasattr(os, "nice"):
        os.nice(niceness)
        # Linux shares the CPU among sessions first, so a session that is ours alone is lowered too.
        if os.getsid(0) == os.getpid():
            with suppress(OSError):
                Path("/proc/self/autogroup").write_text(str(niceness))


def share_one_heap() -> None:
    """Stop glibc from keeping freed memory for each thread. Call it before threads start."""
    if sys.platform == "linux":
        m_arena_max = -8
        ctypes.CDLL(None).mallopt(m_arena_max, 1)


def open_store() -> "Store":
    from corpus.store import Store

    return Store(os.environ.get("DATABASE_URL") or f"sqlite:///{home() / 'wengu.db'}")


def encoders() -> tuple["Encoder", "Encoder"]:
    """Return the index's model and the reranking one."""
    from index.encoder import DEFAULT_MODEL, DEFAULT_RERANK_MODEL, RERANK_TOKENS, Encoder

    cache = Path(os.environ.get("WENGU_CACHE") or platformdirs.user_cache_dir("wengu"))
    return (
        Encoder(os.environ.get("WENGU_MODEL") or DEFAULT_MODEL, cache),
        Encoder(os.environ.get("WENGU_RERANK_MODEL") or DEFAULT_RERANK_MODEL, cache, RERANK_TOKENS),
    )


def open_index(store: "Store") -> "SearchIndex":
    from index.ranker import WEIGHTS, load_ranker
    from index.search import SearchIndex

    ranker = load_ranker(Path(os.environ.get("WENGU_WEIGHTS") or WEIGHTS))
    return SearchIndex(store, *encoders(), ranker)


def open_llm(index: "SearchIndex") -> "LanguageModel | None":
    """Return the operator's language model, if any, for a command that posts."""
    from bot.llm.calls import Caller
    from bot.llm.endpoint import read_endpoint
    from bot.llm.model import LanguageModel

    endpoint = read_endpoint(os.environ)
    return LanguageModel(Caller(endpoint, index.store), index) if endpoint else None


@contextmanager
def scratch_index() -> Iterator["SearchIndex"]:
    """Yield an index over an empty store that is thrown away afterwards."""
    from corpus.store import Store

    with tempfile.TemporaryDirectory(prefix="wengu-") as folder:
        store = Store(f"sqlite:///{folder}/scratch.db")
        try:
            yield open_index(store)
        finally:
            store.engine.dispose()


def stored_repository(store: "Store", name: str | None) -> "Repository":
    """Return the repository named, or the only one there is."""
    if name:
        if found := store.repository_named(name):
            return found
        raise WenguError(f"{name} is not in the store; run `wengu sync {name}` first.")
    stored = store.repositories()
    if not stored:
        raise WenguError("The store is empty; run `wengu sync OWNER/REPO` or `wengu import` first.")
    if len(stored) > 1:
        names = ", ".join(repository.name for repository in stored)
        raise WenguError(f"Several repositories are stored; choose one with --repo ({names}).")
    return stored[0]


def mirror(store: "Store", tracker: "Tracker", *, afresh: bool = False) -> "Synced":
    """Sync with a progress bar. `afresh` reads every issue again and drops those that are gone."""
    from corpus.sync import reconcile, start_over, sync

    if afresh and store.repository(repository_id := tracker.repository().id):
        start_over(store, repository_id)
    with progress("Reading issues") as report:
        synced = sync(store, tracker, progress=report)
    if afresh:
        reconcile(store, tracker)
    return synced


def mirror_and_index(store: "Store", tracker: "Tracker") -> "Synced":
    synced = mirror(store, tracker)
    with progress("Indexing") as report:
        open_index(store).catch_up(synced.repository.id, report)
    return synced
