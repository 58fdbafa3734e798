"""Compile a sentence-transformers model to int8 ONNX: `python -m index.compiler MODEL DIR TOKENS`.

This is the only code that imports torch, and it runs in a process of its own.
"""

import hashlib
import shutil
import sys
import tempfile
from pathlib import Path
from typing import Any

import numpy as np

from index.encoder import COMPILER_VERSION, MOST_TOKENS, SAMPLES, Manifest, Model
from index.tokens import GENERAL, PIECE_IDS, PIECES, load_tokenizer

LEAST_AGREEMENT = 0.9


def compile_model(name: str, folder: Path, most_tokens: int = MOST_TOKENS) -> None:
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

    # Weights in a file of their own are mapped into memory rather than read.
    sample = tokenizer.encode(SAMPLES[0]).ids
    save_as_int8(_one_text(original), sample, folder / "model.onnx", weights_apart=True)

    compiled = Model(folder)
    vectors = np.stack([compiled.encode(sample) for sample in SAMPLES])
    expected = original.encode(SAMPLES, prompt="", normalize_embeddings=True)
    if (agreement := float((vectors * expected).sum(axis=1).min())) < LEAST_AGREEMENT:
        raise ValueError(f"its int8 vectors agree with the original only to cosine {agreement:.2f}")
    sizes = {path.name: path.stat().st_size for path in folder.iterdir()}
    manifest = Manifest(_identity(original), sizes, centre=vectors.mean(axis=0).tolist())
    manifest.save(folder)


def _save_pieces(name: str, tokenizer: Any, folder: Path) -> bool:
    """Keep the model's SentencePiece file, if it has one that gives the same ids."""
    from sentencepiece import SentencePieceProcessor
    from transformers.utils import cached_file

    try:
        source = cached_file(name, "sentencepiece.bpe.model")
    except OSError:
        return False
    processor = SentencePieceProcessor(source)
    pieces = processor.id_to_piece(list(range(len(processor))))
    ends = tokenizer.encode("").ids
    ids = np.array([tokenizer.token_to_id(piece) or 0 for piece in pieces], np.int32)
    room = tokenizer.truncation["max_length"] - len(ends)
    np.savez(folder / PIECE_IDS, ids=ids, ends=np.array(ends, np.int64), room=room)
    shutil.copyfile(source, folder / PIECES)
    tokenize = load_tokenizer(folder)
    if all(tokenize(sample).tolist() == tokenizer.encode(sample).ids for sample in SAMPLES):
        return True
    (folder / PIECES).unlink()
    return False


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
        # Seven-bit weights cannot saturate the 16-bit sums of x86 CPUs that lack VNNI.
        quantize_dynamic(
            exported,
            path,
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
