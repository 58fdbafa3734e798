"""A document that resembles the one asked about, and the evidence for it."""

from typing import Literal

from msgspec import Struct

from corpus.documents import Ref

Tier = Literal["likely", "related"]

# Above this threshold, about nine first matches in ten are the same problem or a related one.
LIKELY = 0.35
RELATED = 0.6
MENTIONED = 0.1


class Evidence(Struct, frozen=True, kw_only=True, omit_defaults=True):
    """What two documents share, as shown to the reader.

    `frames` counts the innermost frames that are equal; `words` are the rarest shared ones.
    """

    error: Literal["same", "similar"] | None = None
    frames: int = 0
    title: bool = False
    description: bool = False
    words: tuple[str, ...] = ()


class Match(Struct, frozen=True, kw_only=True):
    """`confidence` is the chance of the same problem; `relevance`, of at least a related one."""

    ref: Ref
    part: str = "opening"
    confidence: float
    relevance: float
    evidence: Evidence


def tier(match: Match, threshold: float = LIKELY, *, asked: bool = False) -> Tier | None:
    if match.confidence >= threshold:
        return "likely"
    # A `/similar` query is often just a word or two, so a match that has them needs less relevance.
    least = MENTIONED if asked and match.evidence.words else RELATED
    return "related" if match.relevance >= least else None
