"""Turn an embedding text into the token ids of a compiled model."""

from collections.abc import Callable
from pathlib import Path
from typing import Any

import msgspec
import numpy as np
from numpy.typing import NDArray

Tokenize = Callable[[str], NDArray[np.int64]]

GENERAL, PIECES, PIECE_IDS = "tokenizer.json", "pieces.model", "pieces.npz"
RANKS = "ranks.msgpack"
DROPPED = 2**30
# No token is longer than this many characters, so the rest of a text need not be read.
LONGEST_TOKEN = 128
ORIGINAL_PIECES = "sentencepiece.bpe.model"


class Ranks(msgspec.Struct):
    """A byte-level BPE tokenizer as tiktoken takes it. `ends` are the ids put around each text."""

    pattern: str
    ranks: dict[bytes, int]
    ends: list[int]
    room: int


def save_ranks(original: Path, ends: list[int], most_tokens: int, folder: Path) -> None:
    """Convert a `tokenizer.json` whose ids are in the order of its merges."""
    described = msgspec.json.decode(original.read_bytes(), type=_Described)
    # That file writes each unprintable byte as a character from 256 on.
    printable = [*range(33, 127), *range(161, 173), *range(174, 256)]
    unprintable = dict(enumerate(sorted({*range(256)} - {*printable}), 256))
    vocabulary = described.model.vocab.items()
    ranks = {token.translate(unprintable).encode("latin-1"): at for token, at in vocabulary}
    # tiktoken needs every byte. The original drops those that it lacks, and so does `_ranks`.
    ranks = {bytes([byte]): DROPPED + byte for byte in range(256)} | ranks
    pattern = described.pre_tokenizer["pretokenizers"][0]["pattern"]["Regex"]
    converted = Ranks(pattern, ranks, ends, most_tokens - len(ends))
    (folder / RANKS).write_bytes(msgspec.msgpack.encode(converted))


class _Vocabulary(msgspec.Struct):
    vocab: dict[str, int]


class _Described(msgspec.Struct):
    model: _Vocabulary
    pre_tokenizer: dict[str, Any]


def load_tokenizer(folder: Path) -> Tokenize:
    """SentencePiece and tiktoken take a fifth of the general tokenizer's memory."""
    if (folder / PIECES).exists():
        return _pieces(folder)
    if (folder / RANKS).exists():
        return _ranks(folder)
    from tokenizers import Tokenizer

    tokenizer = Tokenizer.from_file(str(folder / GENERAL))
    return lambda text: np.array(tokenizer.encode(text).ids, np.int64)


def _ranks(folder: Path) -> Tokenize:
    from tiktoken import Encoding

    saved = msgspec.msgpack.decode((folder / RANKS).read_bytes(), type=Ranks)
    encoding = Encoding(
        folder.name, pat_str=saved.pattern, mergeable_ranks=saved.ranks, special_tokens={}
    )
    (first, last), room = saved.ends, saved.room

    def tokenize(text: str) -> NDArray[np.int64]:
        ids = [
            one for one in encoding.encode_ordinary(text[: room * LONGEST_TOKEN]) if one < DROPPED
        ]
        return np.array([first, *ids[:room], last], np.int64)

    return tokenize


def _pieces(folder: Path) -> Tokenize:
    from sentencepiece import SentencePieceProcessor

    processor = SentencePieceProcessor(str(folder / PIECES))
    with np.load(folder / PIECE_IDS) as saved:
        ids, ends, room = saved["ids"], saved["ends"], int(saved["room"])
    return lambda text: np.concatenate([ends[:1], ids[processor.encode(text)[:room]], ends[1:]])
