"""Turn embedding texts into unit vectors, with a model that is compiled once and cached."""

import hashlib
import shutil
import subprocess
import sys
import threading
import uuid
import zlib
from concurrent.futures import Future, ThreadPoolExecutor
from contextlib import suppress
from functools import cache, cached_property, lru_cache
from pathlib import Path

import msgspec
import numpy as np
from numpy.typing import NDArray

from corpus.errors import WenguError
from corpus.inference import open_session
from index.tokens import load_tokenizer

Vector = NDArray[np.float32]

DEFAULT_MODEL = "ibm-granite/granite-embedding-107m-multilingual"
MOST_TOKENS = 128
DEFAULT_RERANK_MODEL = "ibm-granite/granite-embedding-97m-multilingual-r2"
RERANK_TOKENS = 384
# Raise this when the compiler's output changes, so that models are compiled and used afresh.
COMPILER_VERSION = 2
MANIFEST = "manifest.json"

# Unrelated reports that check the compiled model. Their mean vector stands for a typical issue.
SAMPLES = [
    "The application crashes at start-up after the upgrade",
    "How do I change the default port?",
    "Feature request: export the results as CSV",
    "Build fails on Windows\nerror: linker command failed with exit code 1",
    "The documentation for the plug-in API is out of date",
    "TypeError: expected a string, got None\nIt happens whenever the list is empty.",
    "Memory use keeps growing until the server stops responding, and a restart clears it",
    "The save button does nothing in the settings dialog",
    "安装依赖时报错，请问怎么解决",
    "训练到一半程序卡住了，没有任何输出",
    "希望支持批量导入",
    "按照文档配置之后连接超时\nConnectionError: timed out",
    "请问有没有部署的教程？",
    "升级到新版本后页面显示不正常",
    "运行示例得到的结果和预期不一致",
    "编译失败，提示找不到头文件",
]
# How far that mean may move, as another kind of CPU rounds differently.
MOST_DRIFT = 0.03


class Manifest(msgspec.Struct, frozen=True):
    """Describes a compiled model. It is written last, so a folder that has one is complete.

    `identity` is a hash of the original model, and `centre` is the mean vector of sample issues.
    `checksum` covers the files and the other fields. Wengu 0.1.0 wrote none.
    """

    identity: str
    sizes: dict[str, int]
    centre: list[float]
    checksum: int | None = None

    def checksum_of(self, folder: Path) -> int:
        # This runs at every start and guards only against accidents, so a CRC is enough.
        checksum = zlib.crc32(msgspec.json.encode([self.identity, self.sizes, self.centre]))
        for name in self.sizes:
            with (folder / name).open("rb") as file:
                while block := file.read(2**18):
                    checksum = zlib.crc32(block, checksum)
        return checksum

    def save(self, folder: Path) -> None:
        """Write it with the checksum of the files as they are, in one step for other readers."""
        draft = folder / f"{uuid.uuid4().hex}.tmp"
        sealed = msgspec.structs.replace(self, checksum=self.checksum_of(folder))
        draft.write_bytes(msgspec.json.encode(sealed))
        draft.replace(folder / MANIFEST)


class Model:
    """A compiled model in memory. Any number of threads may use it."""

    def __init__(self, folder: Path) -> None:
        self._session = open_session(folder / "model.onnx")
        self._tokenize = load_tokenizer(folder)
        # A new issue is encoded for the index and, a moment later, as the query.
        self.encode = lru_cache(maxsize=64)(self._encode)

    def _encode(self, text: str) -> Vector:
        # One text per run: int8 scales are set per run, so in a batch a vector would depend
        # on its neighbours. With a run on each core it is no slower, as nothing is padded.
        ids = self._tokenize(text)[None]
        vector: Vector = self._session.run(None, {"ids": ids})[0][0]
        length = np.linalg.norm(vector)
        # NaN fails this too. Once stored, such a vector would hide its issue from every search.
        if not 1e-12 < length < np.inf:
            raise WenguError(
                "The model gave an unusable vector, so it is probably damaged; "
                "start Wengu again to have it checked."
            )
        return vector / length


class Encoder:
    """A sentence-transformers model, by name or folder. Nothing loads until it is needed."""

    def __init__(self, name: str, cache_folder: Path, most_tokens: int = MOST_TOKENS) -> None:
        self.name = name
        self.most_tokens = most_tokens
        self.folder = cache_folder / "models" / _cache_key(name, most_tokens)

    @property
    def compiled(self) -> bool:
        """Tell whether a sound compiled model is there. This reads all of it."""
        try:
            manifest = self._read_manifest()
            if manifest.checksum is not None:
                return manifest.checksum == manifest.checksum_of(self.folder)
        except (msgspec.DecodeError, ValueError, FileNotFoundError):
            return False
        except OSError as error:
            raise WenguError(
                f"Cannot read the compiled model in {self.folder} ({error.strerror}); "
                "make it readable, or delete it."
            ) from error
        if sound := _gives_its_centre(self.folder, manifest):
            with suppress(OSError):  # A read-only cache is checked the slow way each time.
                manifest.save(self.folder)
        return sound

    @cached_property
    def manifest(self) -> Manifest:
        if not self.compiled:
            self._compile()
        return self._read_manifest()

    def encode(self, text: str) -> Vector:
        return self._model().encode(text)

    def start(self, text: str) -> Future[Vector]:
        """Encode on a background thread. The model releases the GIL, so texts run in parallel."""
        return _pool().submit(self._model().encode, text)

    def _model(self) -> Model:
        identity = self.manifest.identity
        with _loading:
            return _load(self.folder, identity)

    def _read_manifest(self) -> Manifest:
        return msgspec.json.decode((self.folder / MANIFEST).read_bytes(), type=Manifest)

    def _compile(self) -> None:
        from filelock import FileLock

        if (self.folder / MANIFEST).exists():
            notice = f"The compiled copy of {self.name} is damaged; compiling it again."
            failure = f"The compiled model in {self.folder} is damaged and cannot be made again"
        else:
            notice = f"Compiling {self.name}; this happens once."
            failure = f"Cannot prepare the model {self.name}"
        # The old copy stays until the new one is whole, so a second try finds the same cause.
        draft = self.folder.with_suffix(".new")
        arguments = self.name, str(draft), str(self.most_tokens)
        command = [sys.executable, "-P", "-m", "index.compiler", *arguments]
        try:
            self.folder.parent.mkdir(parents=True, exist_ok=True)
            with FileLock(self.folder.with_suffix(".lock")):
                if self.compiled:
                    return
                print(notice, file=sys.stderr)  # noqa: T201
                shutil.rmtree(draft, ignore_errors=True)
                draft.mkdir()
                done = subprocess.run(command, capture_output=True, text=True, errors="replace")
                if done.returncode:
                    shutil.rmtree(draft, ignore_errors=True)
                    raise WenguError(f"{failure} {_cause_and_step(done)}.")
                shutil.rmtree(self.folder, ignore_errors=True)
                draft.rename(self.folder)
                _load.cache_clear()
        except OSError as error:
            raise WenguError(
                f"{failure} ({error.strerror}); set WENGU_CACHE to a folder that can be written."
            ) from error


def _gives_its_centre(folder: Path, manifest: Manifest) -> bool:
    """Check a model that has no checksum by what it makes of the samples."""
    try:
        if any((folder / name).stat().st_size != size for name, size in manifest.sizes.items()):
            return False
        model = Model(folder)
        centre = np.mean([model.encode(sample) for sample in SAMPLES], axis=0)
        return bool(np.linalg.norm(centre - manifest.centre) < MOST_DRIFT)
    except Exception:  # The runtime and the tokenizers share no narrower class.
        return False


def _cause_and_step(done: subprocess.CompletedProcess[str]) -> str:
    cause = done.stderr.strip().rpartition("\n")[2] or f"exit status {done.returncode}"
    if done.returncode < 0:
        cause = f"the compiler was killed by signal {-done.returncode}"
    if done.returncode < 0 or cause == "MemoryError":
        step = "it probably ran out of memory, so give it more or copy WENGU_CACHE from elsewhere"
    elif cause.startswith("No module named"):
        step = "install Wengu without --runtime, or copy WENGU_CACHE from a full installation"
    elif "No space left" in cause:
        step = "free some disk space"
    else:
        step = (
            "check that the model hub can be reached, "
            "or set HF_ENDPOINT to a mirror, or WENGU_MODEL and WENGU_RERANK_MODEL to model folders"
        )
    return f"({cause}); {step}"


_loading = threading.Lock()


@cache
def _load(folder: Path, _identity: str) -> Model:
    return Model(folder)


@cache
def _pool() -> ThreadPoolExecutor:
    # Unlike the standard library, joblib also counts a container's CPU quota.
    from joblib import cpu_count

    return ThreadPoolExecutor(cpu_count(), thread_name_prefix="encoder")


def _cache_key(name: str, most_tokens: int) -> str:
    """Name the compiled copy. A model folder that is changed in place gets a new one."""
    files = sorted(Path(name).rglob("*")) if Path(name).is_dir() else []
    stamps = [(str(path), path.stat().st_size, path.stat().st_mtime) for path in files]
    key = repr((COMPILER_VERSION, most_tokens, name, stamps))
    return hashlib.sha256(key.encode()).hexdigest()[:16]
