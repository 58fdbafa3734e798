"""Which matches are shown, which are folded away, and which are dropped."""

from typing import Literal

from index.match import Match

Tier = Literal["likely", "related"]

# Above this threshold, about nine first matches in ten are the same problem or a related one.
LIKELY = 0.35
RELATED = 0.6
MENTIONED = 0.1


def tier(match: Match, threshold: float = LIKELY, *, asked: bool = False) -> Tier | None:
    if match.confidence >= threshold:
        return "likely"
    # A `/similar` query is often just a word or two, so a match that has them needs less relevance.
    least = MENTIONED if asked and match.evidence.words else RELATED
    return "related" if match.relevance >= least else None
