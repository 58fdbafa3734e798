"""What comes with a shipped graph: the files that fill it, and where their tensors go."""

import hashlib
from functools import cache
from pathlib import Path
from typing import Literal

import msgspec

GRAPHS = Path(__file__).with_name("graphs")
PLAN, SAFETENSORS = "plan.json", "model.safetensors"

# A `matrix` has int8 values and a scale for each column. A `table` has one scale for all.
Form = Literal["float", "matrix", "scales", "table"]


class Source(msgspec.Struct, frozen=True):
    """A file of the original model."""

    name: str
    size: int
    sha256: str

    def is_at(self, path: Path) -> bool:
        if not path.is_file() or path.stat().st_size != self.size:
            return False
        with path.open("rb") as file:
            return hashlib.file_digest(file, "sha256").hexdigest() == self.sha256


class Tensor(msgspec.Struct, frozen=True, omit_defaults=True):
    """An original tensor, in the `form` in which the graph reads it at `offset` in its weights."""

    name: str
    form: Form
    offset: int = 0
    scale: float = 1
    zero: int = 0


class Plan(msgspec.Struct, frozen=True, kw_only=True):
    """`ends` are the token ids around each text. `identity` and `centre` go to the manifest."""

    name: str
    revision: str
    most_tokens: int
    ends: list[int]
    identity: str
    centre: list[float]
    sources: list[Source]
    tensors: list[Tensor]

    @property
    def folder(self) -> Path:
        return GRAPHS / self.name.rpartition("/")[2]

    def is_of(self, model: str) -> bool:
        """Tell whether a model is this one: by its name, or as a folder that holds its files."""
        if Path(model).is_dir():
            return all(one.is_at(Path(model, one.name)) for one in self.sources)
        return model == self.name


@cache
def shipped_plans() -> list[Plan]:
    return [msgspec.json.decode(path.read_bytes(), type=Plan) for path in GRAPHS.glob(f"*/{PLAN}")]
