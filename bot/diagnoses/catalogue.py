"""The well-known errors, and how each is recognised."""

import re
import tomllib
from functools import cache
from pathlib import Path

import msgspec

from corpus.text.prose import Language
from corpus.traces import Trace

# The first entry that fits wins, so particular topics come before general ones.
TOPICS = (
    *("gpu", "tensors", "libraries"),
    *("python", "jvm", "dotnet", "node"),
    *("build", "files", "network", "system", "signals", "checks"),
)

# Patterns never see more than this, which bounds their time whatever was pasted.
LONGEST_ERROR = 1000


class KnownError(msgspec.Struct, frozen=True, kw_only=True, forbid_unknown_fields=True):
    """One entry of a file in `known/`.

    The error must contain one phrase of `says` and none of `unless`, ignoring case. If there are
    `patterns`, one must match too, and its named groups fill the `$names` in `cause` and `step`.
    `unless_in` rejects a trace with no frames, or with one of these in its three innermost frames.
    `unless_told` are phrases by which a reporter shows that they know all this already.
    `source` is the page that documents the error.
    """

    says: tuple[str, ...]
    unless: tuple[str, ...] = ()
    unless_in: tuple[str, ...] = ()
    unless_told: tuple[str, ...] = ()
    patterns: tuple[str, ...] = ()
    cause: dict[Language, str]
    step: dict[Language, str]
    source: str

    def recognise(self, trace: Trace) -> dict[str, str] | None:
        """Return the values to fill in, or None if the trace shows some other error."""
        error = trace.error[:LONGEST_ERROR]
        if not _has_any(error, self.says) or _has_any(error, self.unless):
            return None
        place = " ".join(trace.frames[:3])
        if self.unless_in and (not place or _has_any(place, self.unless_in)):
            return None
        if not self.patterns:
            return {}
        # Few entries get this far, so compiling on demand keeps loading quick.
        matches = (re.search(pattern, error) for pattern in self.patterns)
        return next((match.groupdict() for match in matches if match), None)


def _has_any(text: str, phrases: tuple[str, ...]) -> bool:
    text = text.lower()
    return any(phrase.lower() in text for phrase in phrases)


def read_topic(topic: str) -> dict[str, KnownError]:
    """Return one file's entries by id, in the order written."""
    with (Path(__file__).parent / "known" / f"{topic}.toml").open("rb") as file:
        return msgspec.convert(tomllib.load(file), dict[str, KnownError])


@cache
def known_errors() -> dict[str, KnownError]:
    """Return every entry by id, in the order in which they are tried."""
    return {name: known for topic in TOPICS for name, known in read_topic(topic).items()}


def retired_ids() -> frozenset[str]:
    """Return the ids that earlier releases had, which settings files may still list."""
    return frozenset((Path(__file__).parent / "retired.txt").read_text(encoding="utf-8").split())


def diagnosis_ids() -> frozenset[str]:
    """Return the ids that a repository may list to switch diagnoses off."""
    return frozenset(known_errors()) | retired_ids()
