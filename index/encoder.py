"""Turn embedding texts into unit vectors, with a model that is compiled once and cached."""

import hashlib
import shutil
import subprocess
import sys
import threading
from concurrent.futures import Future, ThreadPoolExecutor
from functools import cache, cached_property, lru_cache
from pathlib import Path

import msgspec
import numpy as np
from numpy.typing import NDArray

from corpus.errors import WenguError
from index.tokens import load_tokenizer

Vector = NDArray[np.float32]

DEFAULT_MODEL = "ibm-granite/granite-embedding-107m-multilingual"
MOST_TOKENS = 128
# Raise this when the compiler's output changes, so that models are compiled and used afresh.
COMPILER_VERSION = 2


class Manifest(msgspec.Struct, frozen=True):
    """Describes a compiled model. It is written last, so a folder that has one is complete.

    `identity` is a hash of the original model, and `centre` is the mean vector of sample issues.
    """

    identity: str
    sizes: dict[str, int]
    centre: list[float]


class Model:
    """A compiled model in memory. Any number of threads may use it."""

    def __init__(self, folder: Path) -> None:
        import onnxruntime

        onnxruntime.disable_telemetry_events()
        options = onnxruntime.SessionOptions()
        options.intra_op_num_threads = 1
        self._session = onnxruntime.InferenceSession(
            folder / "model.onnx", options, providers=["CPUExecutionProvider"]
        )
        self._tokenize = load_tokenizer(folder)
        # A new issue is encoded for the index and, a moment later, as the query.
        self.encode = lru_cache(maxsize=64)(self._encode)

    def _encode(self, text: str) -> Vector:
        # One text per run: int8 scales are set per run, so in a batch a vector would depend
        # on its neighbours. With a run on each core it is no slower, as nothing is padded.
        ids = self._tokenize(text)[None]
        vector: Vector = self._session.run(None, {"ids": ids})[0][0]
        return vector / np.linalg.norm(vector)


class Encoder:
    """A sentence-transformers model, by name or folder. Nothing loads until it is needed."""

    def __init__(self, name: str, cache_folder: Path) -> None:
        self.name = name
        self.folder = cache_folder / "models" / _cache_key(name)

    @property
    def compiled(self) -> bool:
        manifest = self.folder / "manifest.json"
        if not manifest.exists():
            return False
        try:
            sizes = msgspec.json.decode(manifest.read_bytes(), type=Manifest).sizes
            return all((self.folder / name).stat().st_size == n for name, n in sizes.items())
        except (msgspec.DecodeError, FileNotFoundError):
            return False

    @cached_property
    def manifest(self) -> Manifest:
        if not self.compiled:
            self._compile()
        return msgspec.json.decode((self.folder / "manifest.json").read_bytes(), type=Manifest)

    def encode(self, text: str) -> Vector:
        return self._model().encode(text)

    def start(self, text: str) -> Future[Vector]:
        """Encode on a background thread. The model releases the GIL, so texts run in parallel."""
        return _pool().submit(self._model().encode, text)

    def _model(self) -> Model:
        identity = self.manifest.identity
        with _loading:
            return _load(self.folder, identity)

    def _compile(self) -> None:
        from filelock import FileLock

        self.folder.parent.mkdir(parents=True, exist_ok=True)
        with FileLock(self.folder.with_suffix(".lock")):
            if self.compiled:
                return
            print(f"Compiling {self.name}; this happens once.", file=sys.stderr)  # noqa: T201
            shutil.rmtree(self.folder, ignore_errors=True)
            self.folder.mkdir()
            command = [sys.executable, "-P", "-m", "index.compiler", self.name, str(self.folder)]
            done = subprocess.run(command, capture_output=True, text=True, errors="replace")
        if done.returncode:
            cause = done.stderr.strip().rpartition("\n")[2] or f"exit status {done.returncode}"
            raise WenguError(
                f"Cannot prepare the model {self.name} ({cause}); check that the model hub can be "
                "reached, or set HF_ENDPOINT to a mirror or WENGU_MODEL to a model folder."
            )


_loading = threading.Lock()


@cache
def _load(folder: Path, _identity: str) -> Model:
    return Model(folder)


@cache
def _pool() -> ThreadPoolExecutor:
    # Unlike the standard library, joblib also counts a container's CPU quota.
    from joblib import cpu_count

    return ThreadPoolExecutor(cpu_count(), thread_name_prefix="encoder")


def _cache_key(name: str) -> str:
    """Name the compiled copy. A model folder that is changed in place gets a new one."""
    files = sorted(Path(name).rglob("*")) if Path(name).is_dir() else []
    stamps = [(str(path), path.stat().st_size, path.stat().st_mtime) for path in files]
    key = repr((COMPILER_VERSION, MOST_TOKENS, name, stamps))
    return hashlib.sha256(key.encode()).hexdigest()[:16]
