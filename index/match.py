"""A document that resembles the one asked about, and the evidence for it."""

from typing import Literal

from msgspec import Struct

from corpus.documents import Ref

Tier = Literal["likely", "related"]

# The relevance from which a link is worth a comment, and from which it is worth folding away.
USEFUL = 0.75
RELATED = 0.45
MENTIONED = 0.1
# The confidence from which a thread is called similar, and not just possibly related.
SIMILAR = 0.5
# The confidence from which its answer or merged fix is offered as this issue's.
CERTAIN = 0.8


class Threshold(Struct, frozen=True, kw_only=True):
    """What a match needs in order to be shown in the open."""

    confidence: float = 0
    relevance: float = 0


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


def tier(match: Match, threshold: Threshold, *, asked: bool = False) -> Tier | None:
    if match.confidence >= threshold.confidence and match.relevance >= threshold.relevance:
        return "likely"
    # A `/similar` query is often just a word or two, so a match that has them needs less relevance.
    least = MENTIONED if asked and match.evidence.words else RELATED
    return "related" if match.relevance >= least else None
