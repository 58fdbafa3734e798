"""Turn an embedding text into the token ids of a compiled model."""

from collections.abc import Callable
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

Tokenize = Callable[[str], NDArray[np.int64]]

GENERAL, PIECES, PIECE_IDS = "tokenizer.json", "pieces.model", "pieces.npz"
ORIGINAL_PIECES = "sentencepiece.bpe.model"


def save_general(tokenizer: Any, most_tokens: int, folder: Path) -> None:
    tokenizer.no_padding()
    tokenizer.enable_truncation(most_tokens)
    tokenizer.save(str(folder / GENERAL), pretty=False)


def load_tokenizer(folder: Path) -> Tokenize:
    """Use SentencePiece where the model comes with it: it takes a fifth of the memory."""
    if (folder / PIECES).exists():
        return _pieces(folder)
    from tokenizers import Tokenizer

    tokenizer = Tokenizer.from_file(str(folder / GENERAL))
    return lambda text: np.array(tokenizer.encode(text).ids, np.int64)


def _pieces(folder: Path) -> Tokenize:
    from sentencepiece import SentencePieceProcessor

    processor = SentencePieceProcessor(str(folder / PIECES))
    with np.load(folder / PIECE_IDS) as saved:
        ids, ends, room = saved["ids"], saved["ends"], int(saved["room"])
    return lambda text: np.concatenate([ends[:1], ids[processor.encode(text)[:room]], ends[1:]])
