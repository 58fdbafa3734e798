"""Find what a sentence does (gives a fix, disputes one, asks for a log) from its wording.

The wordings are patterns in `wordings/`. They are indexed by the words they can start with, so a
sentence costs one look-up per word however many there are. The longest match at a position
wins and consumes its text: 解决了吗 is never also 解决了, nor "not fixed" also "fixed".
"""

import re
import tomllib
from collections import defaultdict
from collections.abc import Iterator
from functools import cache
from pathlib import Path
from typing import Literal

from corpus.text.chinese import HAN

Cue = Literal[
    "cause", "fix", "suggestion", "fixed", "limitation", "pointer",
    "worked", "changed", "failed", "broken", "me_too", "thanks", "pleasantry", "will_try",
    "request", "unreproduced", "promise", "handoff", "proposal", "triage",
    "decline", "duplicate", "distinct", "stale", "closing", "closable",
    "done", "found", "stopgap", "explains", "canned", "guess", "condition", "contrast", "nothing",
]  # fmt: skip

WORDINGS = Path(__file__).parent / "wordings"

# These cues report a fact, so they are ignored in a question or after "if".
_CLAIMS: frozenset[Cue] = frozenset(
    ("worked", "fixed", "done", "duplicate", "distinct", "decline", "closable", "limitation")
)
_SUPPOSABLE: frozenset[Cue] = _CLAIMS | {"failed", "broken", "me_too", "stale", "changed"}
# Each cue is ignored if the one it maps to came earlier in the sentence: "we could…" makes the
# rest a proposal rather than a fix, and "send the log and I'll look" is a request, not a promise.
_MUTED_BY: dict[Cue, Cue] = {
    "fix": "proposal",
    "cause": "proposal",
    "pointer": "proposal",
    "promise": "request",
}

_TOKEN = re.compile(rf"[a-z][a-z']*|[A-Z]+|[{HAN}\d+]")
_OPENING = re.compile(r"\^?(?:\((?P<choices>(?:[^()]|\([^()]*\))*)\)(?P<optional>\?)?)?")
_INNER_GROUP = re.compile(r"\([^()]*\)")
_CLAUSE_START = r"(?:^|(?<=[,:;])|(?<=[,:;] ))"
_WORD_END = r"(?:(?<![a-z])|(?![a-z']))"


def find_cues(said: str, *, question: bool = False) -> tuple[Cue, ...]:
    """Return the cues of a sentence in the form that `plain.plain` gives, in their order."""
    found: list[Cue] = []
    # A Chinese question often follows statements with only a comma between.
    asked_from = len(said) if not question else 0 if said.isascii() else said.rfind(",") + 1
    supposed_until = 0
    for start, cue in _scan(said):
        if cue == "condition":
            comma = said.find(",", start)
            supposed_until = comma if comma >= 0 else len(said)
        elif cue == "contrast":
            # "It builds now, but…" is no success.
            found = [earlier for earlier in found if earlier != "worked"]
        elif not (
            cue == "nothing"
            or _MUTED_BY.get(cue) in found
            or (start < supposed_until and cue in _SUPPOSABLE)
            or (start >= asked_from and cue in _CLAIMS)
        ):
            found.append(cue)
    return tuple(found)


def _scan(said: str) -> Iterator[tuple[int, Cue]]:
    filed = _filed_wordings()
    used = 0
    for token in _TOKEN.finditer(said):
        if (word := token[0]) not in filed or (start := token.start()) < used:
            continue
        matches = [
            (m.end(), cue) for cue, match in _matchers(word) if (m := match.match(said, start))
        ]
        if matches:
            used = max(matches)[0]
            yield from ((start, cue) for end, cue in matches if end == used)


@cache
def _matchers(word: str) -> list[tuple[Cue, re.Pattern[str]]]:
    return [(cue, _compile(wording)) for cue, wording in _filed_wordings()[word]]


@cache
def _compile(wording: str) -> re.Pattern[str]:
    if wording.startswith("^"):
        wording = _CLAUSE_START + wording[1:]
    return re.compile(wording + _WORD_END)


@cache
def _filed_wordings() -> dict[str, list[tuple[Cue, str]]]:
    filed = defaultdict(list)
    for cue, wording in wordings():
        for word in first_words(wording):
            filed[word].append((cue, wording))
    return dict(filed)


def wordings() -> Iterator[tuple[Cue, str]]:
    """Yield every wording of both languages with its cue."""
    for language in ("en", "zh"):
        text = (WORDINGS / f"{language}.toml").read_text(encoding="utf-8")
        for cue, lines in tomllib.loads(text).items():
            yield from ((cue, line) for line in lines.splitlines())  # type: ignore[misc]


def first_words(wording: str) -> set[str]:
    """Return the words, or Chinese characters, that a wording can start with."""
    opening = _OPENING.match(wording)
    assert opening  # Every part of the pattern is optional.
    rest = wording[opening.end() :]
    choices = _INNER_GROUP.sub("", opening["choices"]).split("|") if opening["choices"] else [rest]
    words = {token[0] for choice in choices if (token := _TOKEN.search(choice))}
    return words | first_words(rest) if opening["optional"] else words
