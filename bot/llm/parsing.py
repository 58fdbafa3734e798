"""Find the JSON object in what a model wrote."""

import json
from contextlib import suppress
from typing import TypeVar

import msgspec

from bot.llm.endpoint import Unanswered

T = TypeVar("T")

LONGEST_READ = 20_000
MOST_TRIES = 50


def last_object(text: str, kind: type[T]) -> T:
    """Return the last object of the right shape. Reasoning, a fence or a remark may surround it."""
    _, opened, said = text.rpartition("</think>")[2].rpartition("<think>")
    # Reasoning that was cut short holds only drafts.
    said = "" if opened else said[-LONGEST_READ:]
    starts = [at for at, char in enumerate(said) if char == "{"]
    for start in reversed(starts[-MOST_TRIES:]):
        with suppress(ValueError, RecursionError):
            value, _ = json.JSONDecoder(strict=False).raw_decode(said, start)
            return msgspec.convert(value, kind, strict=False)
    raise Unanswered("unparsed", "its reply was not the JSON asked for")
