"""Turn embedding texts into unit vectors, with a model that is prepared once and cached."""

import hashlib
import shutil
import sys
import threading
from concurrent.futures import Future, ThreadPoolExecutor
from functools import cache, cached_property
from pathlib import Path

from corpus.errors import WenguError
from corpus.inference import pool
from index.models.compiled import (
    COMPILER_VERSION,
    MANIFEST,
    Manifest,
    Model,
    Vector,
    read_manifest,
    sound_manifest,
)
from index.models.plan import Plan, shipped_plans

DEFAULT_MODEL = "ibm-granite/granite-embedding-107m-multilingual"
MOST_TOKENS = 128
DEFAULT_RERANK_MODEL = "ibm-granite/granite-embedding-97m-multilingual-r2"
RERANK_TOKENS = 384


class Encoder:
    """A sentence-transformers model, by name or folder. Nothing loads until it is needed."""

    def __init__(self, name: str, cache_folder: Path, most_tokens: int = MOST_TOKENS) -> None:
        self.name = name
        self.most_tokens = most_tokens
        self.folder = cache_folder / "models" / self._cache_key()
        self._loading = threading.Lock()

    @property
    def compiled(self) -> bool:
        return sound_manifest(self.folder) is not None

    @property
    def needs_torch(self) -> bool:
        return not (self.compiled or self._plan())

    @cached_property
    def manifest(self) -> Manifest:
        if manifest := sound_manifest(self.folder):
            return manifest
        self._prepare()
        return read_manifest(self.folder)

    def encode(self, text: str) -> Vector:
        return self._model().encode(text)

    def start(self, text: str) -> Future[Vector]:
        """Encode on a background thread. The model releases the GIL, so texts run in parallel."""
        return pool().submit(self._model().encode, text)

    def preload(self) -> None:
        """Start loading a model that is ready, which mostly leaves the interpreter free."""
        if (self.folder / MANIFEST).exists():
            ThreadPoolExecutor(1).submit(self._model)

    def _model(self) -> Model:
        with self._loading:
            return _load(self.folder, self.manifest.identity)

    def _plan(self) -> Plan | None:
        fitting = (one for one in shipped_plans() if one.most_tokens == self.most_tokens)
        return next((one for one in fitting if one.is_of(self.name)), None)

    def _prepare(self) -> None:
        from filelock import FileLock

        from index.models.assemble import assemble
        from index.models.compiler import run_compiler

        if (self.folder / MANIFEST).exists():
            notice = f"The compiled copy of {self.name} is damaged; preparing it again."
            failure = f"The compiled model in {self.folder} is damaged and cannot be made again"
        else:
            notice = f"Preparing {self.name}; this happens once."
            failure = f"Cannot prepare the model {self.name}"
        # The old copy stays until the new one is whole, so a second try finds the same cause.
        draft = self.folder.with_suffix(".new")
        try:
            self.folder.parent.mkdir(parents=True, exist_ok=True)
            with FileLock(self.folder.with_suffix(".lock")):
                if self.compiled:
                    return
                print(notice, file=sys.stderr)  # noqa: T201
                shutil.rmtree(draft, ignore_errors=True)
                draft.mkdir()
                if plan := self._plan():
                    assemble(plan, self.name, self.folder.with_suffix(".download"), draft)
                else:
                    run_compiler(self.name, draft, self.most_tokens)
                shutil.rmtree(self.folder, ignore_errors=True)
                draft.rename(self.folder)
                _load.cache_clear()
        except WenguError as error:
            raise WenguError(f"{failure}: {error}") from error
        except OSError as error:
            raise WenguError(
                f"{failure} ({error.strerror}); "
                "set WENGU_CACHE to a folder that can be written and has 500 MB free."
            ) from error

    def _cache_key(self) -> str:
        """Name the compiled copy. Another revision, or a changed folder, gets a new one."""
        files = sorted(Path(self.name).rglob("*")) if Path(self.name).is_dir() else []
        stamps = [(str(path), path.stat().st_size, path.stat().st_mtime) for path in files]
        pinned = [plan.revision for plan in shipped_plans() if plan.name == self.name]
        key = repr((COMPILER_VERSION, self.most_tokens, self.name, [*stamps, *pinned]))
        return hashlib.sha256(key.encode()).hexdigest()[:16]


@cache
def _load(folder: Path, _identity: str) -> Model:
    return Model(folder)
