"""Run the fitted models: a tagger that reads one comment, and linear models over whole threads.

`training/reading` makes the files, and its guide defines the acts.
"""

import json
from collections.abc import Mapping
from functools import cached_property, lru_cache
from pathlib import Path
from typing import Any, Literal, get_args

from tokenizers import Tokenizer

from corpus.inference import open_session
from corpus.reading.result import Outcome

# What a comment does. One comment can do several of these.
Act = Literal[
    "fix", "cause", "fixed", "pointer", "suggestion", "request", "worked", "failed", "thanks",
    "will_try", "me_too", "information", "promise", "decline", "duplicate", "stale", "bot", "other",
]  # fmt: skip
ACTS: tuple[Act, ...] = get_args(Act)
ENDINGS: tuple[Outcome, ...] = ("solved", "duplicate", "declined", "abandoned")
# The tagger's outputs. Those after the acts are its guesses about the thread from one comment.
TAGS = (
    *ACTS, "answer", "confirmed", "maintainers' turn", "reporter's turn", "nobody's turn",
    *(f"ends {ending}" for ending in ENDINGS),
)  # fmt: skip
Features = dict[str, float]

NETWORK, VOCABULARY, WEIGHTS = "tagger.onnx", "tokenizer.json", "weights.json"
START, PADDING, END = 0, 1, 2
# A long comment is read by its first and last tokens, where people make their point.
HEAD, TAIL = 62, 32


def token_ids(tokenizer: Tokenizer, said: str, *, by_reporter: bool) -> list[int]:
    ids = tokenizer.encode(f"{'reporter' if by_reporter else 'reply'}: {said}").ids
    return [START, *ids[:HEAD], *ids[HEAD:][-TAIL:], END]


class Model:
    """The files of one folder, loaded on first use so that a thread without replies needs none."""

    def __init__(self, folder: Path) -> None:
        self.folder = folder
        self.tag = lru_cache(4096)(self._tag)

    def _tag(self, said: str, by_reporter: bool) -> Mapping[str, float]:
        """Return the chance of each of `TAGS`."""
        tokenizer, session = self._network
        ids = token_ids(tokenizer, said, by_reporter=by_reporter)
        return dict(zip(TAGS, session.run(None, {"ids": [ids]})[0][0].tolist(), strict=True))

    def log_odds(self, question: str, features: Features) -> float:
        weights = self.weights[question]
        return sum(weights.get(name, 0) * value for name, value in features.items())

    @cached_property
    def weights(self) -> dict[str, Features]:
        return dict(json.loads((self.folder / WEIGHTS).read_bytes()))

    @cached_property
    def _network(self) -> tuple[Tokenizer, Any]:
        return Tokenizer.from_file(str(self.folder / VOCABULARY)), open_session(
            self.folder / NETWORK
        )


BUILT_IN = Model(Path(__file__).with_name("fitted"))
