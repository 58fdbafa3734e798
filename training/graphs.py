"""`python -m training.graphs` exports the default models' graphs, without their weights."""

import hashlib
import shutil
import tempfile
from collections.abc import Iterator
from pathlib import Path

import msgspec
import onnx
from huggingface_hub import snapshot_download
from onnx.external_data_helper import set_external_data
from onnx.numpy_helper import to_array
from safetensors import safe_open

from index.encoder import DEFAULT_MODEL, DEFAULT_RERANK_MODEL, MOST_TOKENS, RERANK_TOKENS
from index.models.assemble import converted
from index.models.compiled import GRAPH, WEIGHTS, read_manifest
from index.models.compiler import compile_model
from index.models.plan import PLAN, SAFETENSORS, Plan, Source, Tensor
from index.models.tokens import GENERAL, ORIGINAL_PIECES, PIECE_IDS, PIECES, load_tokenizer

# The ranker's weights were fitted with these revisions.
MODELS = (
    (DEFAULT_MODEL, "d6cffd338414d6a1c1f5decfad5fec62eebc90d5", MOST_TOKENS),
    (DEFAULT_RERANK_MODEL, "d0638e6c9b1f30388df3fd3187951b547c422883", RERANK_TOKENS),
)
POOLING = "1_Pooling/config.json"
ALIGNMENT = 64


def forms(path: Path, graph: onnx.GraphProto) -> Iterator[Tensor]:
    """Yield each form in which the graph might hold one of the original's tensors."""
    held = {one.name: one for one in graph.initializer}
    with safe_open(path, framework="numpy") as original:
        for name in original.keys():  # noqa: SIM118
            prefix = next((one for one in held if one.endswith(f".{name}_scale")), "")
            if prefix := prefix.removesuffix("_scale"):
                scale, zero = (to_array(held[f"{prefix}_{one}"]) for one in ("scale", "zero_point"))
                yield Tensor(name, "table", scale=scale.item(), zero=zero.item())
                continue
            yield Tensor(name, "float")
            if len(original.get_slice(name).get_shape()) == 2:
                yield from (Tensor(name, "matrix"), Tensor(name, "scales"))


def take_weights_out(graph: onnx.GraphProto, path: Path) -> Iterator[Tensor]:
    """Point each weight at the file to be assembled. It must match that byte for byte."""
    known = {hash(b"".join(converted(path, one))): one for one in forms(path, graph)}
    offset = 0
    for held in graph.initializer:
        values = to_array(held)
        if tensor := known.get(hash(values.tobytes())):
            held.CopyFrom(onnx.numpy_helper.from_array(values, held.name))
            set_external_data(held, WEIGHTS, offset, values.nbytes)
            held.ClearField("raw_data")
            yield msgspec.structs.replace(tensor, offset=offset)
            offset += values.nbytes + -values.nbytes % ALIGNMENT
        elif values.size > 1 and values.any():
            raise ValueError(f"{held.name} is not what `converted` makes of any tensor.")


def export(name: str, revision: str, most_tokens: int, compiled: Path) -> None:
    wanted = ["*.json", SAFETENSORS, ORIGINAL_PIECES]
    original = Path(snapshot_download(name, revision=revision, allow_patterns=wanted))
    compile_model(str(original), compiled, most_tokens)
    manifest, model = read_manifest(compiled), onnx.load(compiled / GRAPH)
    has_pieces = (compiled / PIECES).exists()
    files = POOLING, ORIGINAL_PIECES if has_pieces else GENERAL, SAFETENSORS
    contents = ((one, (original / one).read_bytes()) for one in files)
    plan = Plan(
        name=name,
        revision=revision,
        most_tokens=most_tokens,
        ends=load_tokenizer(compiled)("").tolist(),
        identity=manifest.identity,
        centre=[round(one, 6) for one in manifest.centre],
        sources=[Source(n, len(data), hashlib.sha256(data).hexdigest()) for n, data in contents],
        tensors=list(take_weights_out(model.graph, original / SAFETENSORS)),
    )
    plan.folder.mkdir(parents=True, exist_ok=True)
    (plan.folder / GRAPH).write_bytes(model.SerializeToString())
    (plan.folder / PLAN).write_bytes(msgspec.json.encode(plan) + b"\n")
    if has_pieces:
        shutil.copyfile(compiled / PIECE_IDS, plan.folder / PIECE_IDS)


if __name__ == "__main__":
    for pinned in MODELS:
        with tempfile.TemporaryDirectory() as scratch:
            export(*pinned, Path(scratch))
