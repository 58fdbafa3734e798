"""Fill a shipped graph with the original model's weights, a tensor at a time and without torch."""

import shutil
from collections.abc import Iterator
from pathlib import Path

import ml_dtypes  # noqa: F401  (It teaches NumPy the bfloat16 that the weights are in.)
import numpy as np
from safetensors import safe_open

from index.models.compiled import GRAPH, WEIGHTS, seal
from index.models.download import fetch
from index.models.plan import SAFETENSORS, Plan, Tensor
from index.models.tokens import GENERAL, ORIGINAL_PIECES, PIECE_IDS, PIECES, save_ranks

# Weights have seven bits, as `compiler.save_as_int8` explains.
LEVELS = 64
ROWS_AT_ONCE = 8192


def assemble(plan: Plan, model: str, downloads: Path, folder: Path) -> None:
    """`model` is the plan's name, or a folder with its files."""
    given = Path(model)
    files = {
        one.name: given / one.name if given.is_dir() else fetch(plan, one, downloads)
        for one in plan.sources
    }
    shutil.copyfile(plan.folder / GRAPH, folder / GRAPH)
    with (folder / WEIGHTS).open("wb") as weights:
        for tensor in plan.tensors:
            weights.seek(tensor.offset)
            weights.writelines(converted(files[SAFETENSORS], tensor))
    if ORIGINAL_PIECES in files:
        shutil.copyfile(files[ORIGINAL_PIECES], folder / PIECES)
        shutil.copyfile(plan.folder / PIECE_IDS, folder / PIECE_IDS)
    else:
        save_ranks(files[GENERAL], plan.ends, plan.most_tokens, folder)
    seal(folder, plan.identity, plan.centre)
    shutil.rmtree(downloads, ignore_errors=True)


def converted(path: Path, tensor: Tensor) -> Iterator[bytes]:
    """Yield a tensor's bytes exactly as ONNX Runtime's quantiser would write them."""
    with safe_open(path, framework="numpy") as original:
        if tensor.form == "table":
            table = original.get_slice(tensor.name)
            rows = table.get_shape()[0]
            for start in range(0, rows, ROWS_AT_ONCE):
                part = table[start : min(start + ROWS_AT_ONCE, rows)].astype(np.float32)
                levels = (part / np.float32(tensor.scale)).round() + tensor.zero
                yield levels.clip(0, 255).astype(np.uint8).tobytes()
            return
        values = original.get_tensor(tensor.name).astype(np.float32)
    if tensor.form == "float":
        yield values.T.tobytes()
        return
    scales = np.abs(values).max(axis=1) / LEVELS
    scales[scales < np.finfo(np.float32).tiny] = 1
    yield (
        scales if tensor.form == "scales" else (values.T / scales).round().astype(np.int8)
    ).tobytes()
