"""Compile any sentence-transformers model to int8 ONNX.

This is the only code that imports torch, and it runs in a process of its own.
"""

import hashlib
import shutil
import subprocess
import sys
import tempfile
from pathlib import Path
from typing import Any

import numpy as np

from corpus.errors import WenguError
from index.models.compiled import COMPILER_VERSION, GRAPH, SAMPLES, Model, seal
from index.models.tokens import (
    GENERAL,
    ORIGINAL_PIECES,
    PIECE_IDS,
    PIECES,
    load_tokenizer,
)

LEAST_AGREEMENT = 0.9


def run_compiler(name: str, folder: Path, most_tokens: int) -> None:
    command = [sys.executable, "-P", "-m", __name__, name, str(folder), str(most_tokens)]
    done = subprocess.run(command, capture_output=True, text=True, errors="replace")
    if not done.returncode:
        return
    shutil.rmtree(folder)
    cause = done.stderr.strip().rpartition("\n")[2] or f"exit status {done.returncode}"
    if done.returncode < 0:
        cause = f"the compiler was killed by signal {-done.returncode}"
    if done.returncode < 0 or cause == "MemoryError":
        step = "it probably ran out of memory, so give it 4 GB or copy WENGU_CACHE from elsewhere"
    elif cause.startswith("No module named"):
        step = "run `scripts/install --compile`, or install Wengu with its `compile` extra"
    elif "No space left" in cause:
        step = "free some disk space"
    else:
        step = "check its name and HF_ENDPOINT, or set WENGU_MODEL to a model's folder"
    raise WenguError(f"{cause}; {step}.")


def compile_model(name: str, folder: Path, most_tokens: int) -> None:
    from sentence_transformers import SentenceTransformer

    original = SentenceTransformer(
        name, device="cpu", model_kwargs={"dtype": "float32", "attn_implementation": "eager"}
    )
    original.max_seq_length = min(original.max_seq_length, most_tokens)
    tokenizer = original.tokenizer.backend_tokenizer
    tokenizer.no_padding()
    tokenizer.enable_truncation(original.max_seq_length)
    if not _save_pieces(name, tokenizer, folder):
        tokenizer.save(str(folder / GENERAL), pretty=False)
    expected = original.encode(SAMPLES, prompt="", normalize_embeddings=True)
    _skip_unpooled_tokens(original)

    # Weights in a file of their own are mapped into memory rather than read.
    sample = tokenizer.encode(SAMPLES[0]).ids
    save_as_int8(_one_text(original), sample, folder / GRAPH, weights_apart=True)

    compiled = Model(folder)
    vectors = np.stack([compiled.encode(sample) for sample in SAMPLES])
    if (agreement := float((vectors * expected).sum(axis=1).min())) < LEAST_AGREEMENT:
        raise ValueError(f"its int8 vectors agree with the original only to cosine {agreement:.2f}")
    seal(folder, _identity(original), vectors.mean(axis=0).tolist())


def _save_pieces(name: str, tokenizer: Any, folder: Path) -> bool:
    """Keep the model's SentencePiece file, if it has one that gives the same ids."""
    from sentencepiece import SentencePieceProcessor
    from transformers.utils import cached_file

    try:
        source = cached_file(name, ORIGINAL_PIECES)
    except OSError:
        return False
    processor = SentencePieceProcessor(source)
    pieces = processor.id_to_piece(list(range(len(processor))))
    ends = tokenizer.encode("").ids
    ids = np.array([tokenizer.token_to_id(piece) or 0 for piece in pieces], np.int32)
    room = tokenizer.truncation["max_length"] - len(ends)
    np.savez_compressed(folder / PIECE_IDS, ids=ids, ends=np.array(ends, np.int64), room=room)
    shutil.copyfile(source, folder / PIECES)
    tokenize = load_tokenizer(folder)
    if all(tokenize(sample).tolist() == tokenizer.encode(sample).ids for sample in SAMPLES):
        return True
    (folder / PIECES).unlink()
    return False


def _skip_unpooled_tokens(original: Any) -> None:
    """Where only the first token is pooled, spare the last layer most work on the others."""
    if len(original) < 2 or original[1].get_config_dict().get("pooling_mode") != "cls":
        return
    model = original[0].auto_model
    if model.config.model_type == "modernbert":
        parts = [model.layers[-1].attn.Wo, model.layers[-1].mlp]
    elif model.config.model_type in ("bert", "xlm-roberta"):
        parts = [model.encoder.layer[-1].attention.output]
    else:
        return
    for part in parts:
        part.register_forward_pre_hook(lambda _, inputs: tuple(one[:, :1] for one in inputs))


def _one_text(original: Any) -> Any:
    import torch

    class OneText(torch.nn.Module):  # type: ignore[misc]
        def __init__(self) -> None:
            super().__init__()
            self.model = original

        def forward(self, ids: Any) -> Any:
            features = {"input_ids": ids, "attention_mask": torch.ones_like(ids)}
            return self.model(features)["sentence_embedding"]

    return OneText()


def save_as_int8(module: Any, ids: list[int], path: Path, *, weights_apart: bool = False) -> None:
    """Export a torch module that takes one row of token ids, of which `ids` is a sample."""
    import onnx
    import torch
    from onnxruntime.quantization import quantize_dynamic

    with tempfile.TemporaryDirectory() as scratch:
        exported = Path(scratch, "float.onnx")
        torch.onnx.export(
            module.eval(),
            (torch.tensor([ids]),),
            str(exported),
            input_names=["ids"],
            dynamic_axes={"ids": {1: "length"}},
            opset_version=17,
            dynamo=False,
        )
        # The input of this step of a ModernBERT has outliers, which leave int8 too few levels.
        kept_exact = [
            node.name for node in onnx.load(exported).graph.node if "/mlp/Wo/" in node.name
        ]
        # Seven-bit weights cannot saturate the 16-bit sums of x86 CPUs that lack VNNI.
        quantize_dynamic(
            exported,
            path,
            nodes_to_exclude=kept_exact,
            per_channel=True,
            reduce_range=True,
            use_external_data_format=weights_apart,
        )


def _identity(original: Any) -> str:
    """Hash what decides the vectors, so that machines that each compile the model agree."""
    _, *later = original
    shape = (COMPILER_VERSION, original.max_seq_length, [one.get_config_dict() for one in later])
    digest = hashlib.sha256(repr(shape).encode())
    for name, weights in sorted(original.state_dict().items()):
        # Some checkpoints lack this unused layer, which is then filled at random.
        if ".pooler." not in name:
            digest.update(weights.numpy().tobytes())
    return digest.hexdigest()[:16]


def main(name: str, folder: str, most_tokens: str) -> None:
    try:
        compile_model(name, Path(folder), int(most_tokens))
    except Exception as error:
        # The last line of standard error is what the parent process tells the user.
        cause = str(error).strip().partition("\n")[0].rstrip(".")
        sys.exit(f"\n{cause or type(error).__name__}")


if __name__ == "__main__":
    main(*sys.argv[1:])
