"""A compiled model: its folder's manifest, and the model in memory."""

import zlib
from functools import lru_cache
from pathlib import Path

import msgspec
import numpy as np
from numpy.typing import NDArray

from corpus.errors import WenguError
from corpus.inference import open_session
from index.models.tokens import load_tokenizer

Vector = NDArray[np.float32]

# Raise this when a model's vectors change, so that models are compiled and used afresh.
# Then run `python -m training.graphs`.
COMPILER_VERSION = 2
MANIFEST, GRAPH, WEIGHTS = "manifest.json", "model.onnx", "model.onnx.data"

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


class Manifest(msgspec.Struct, frozen=True):
    """`identity` is a hash of the original model, and `centre` is the mean vector of `SAMPLES`.

    `checksum` covers the files and the other fields.
    """

    identity: str
    sizes: dict[str, int]
    centre: list[float]
    checksum: int = 0

    def checksum_of(self, folder: Path) -> int:
        total = zlib.crc32(msgspec.json.encode([self.identity, self.sizes, self.centre]))
        for name in self.sizes:
            total = checksum(folder / name, total)
        return total


def checksum(path: Path, total: int = 0) -> int:
    """This runs at every start and guards only against accidents, so a CRC is enough."""
    with path.open("rb") as file:
        while block := file.read(2**20):
            total = zlib.crc32(block, total)
    return total


def seal(folder: Path, identity: str, centre: list[float]) -> None:
    """Write the manifest. This comes last, so a folder that has one is complete."""
    sizes = {path.name: path.stat().st_size for path in folder.iterdir()}
    total = Manifest(identity, sizes, centre).checksum_of(folder)
    (folder / MANIFEST).write_bytes(msgspec.json.encode(Manifest(identity, sizes, centre, total)))


def read_manifest(folder: Path) -> Manifest:
    return msgspec.json.decode((folder / MANIFEST).read_bytes(), type=Manifest)


def sound_manifest(folder: Path) -> Manifest | None:
    """Return the manifest, unless the model is absent or damaged. This reads all of it."""
    try:
        manifest = read_manifest(folder)
        return manifest if manifest.checksum == manifest.checksum_of(folder) else None
    except (msgspec.DecodeError, ValueError, FileNotFoundError):
        return None
    except OSError as error:
        raise WenguError(
            f"Cannot read the compiled model in {folder} ({error.strerror}); "
            "make it readable, or delete it."
        ) from error


class Model:
    """A compiled model in memory. Any number of threads may use it."""

    def __init__(self, folder: Path) -> None:
        self._session = open_session(folder / GRAPH)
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
