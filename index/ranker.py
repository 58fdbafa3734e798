"""Order candidates, and give the chances that each is the same problem or a related one.

Every step is a weighted sum. `training/ranker.py` fits the weights in `weights.json`.
"""

from collections.abc import Mapping
from pathlib import Path

import msgspec
import numpy as np

from corpus.errors import WenguError
from index.match import MENTIONED, RELATED
from index.signals import Signals, Values

Weights = dict[str, float]

WEIGHTS = Path(__file__).with_name("weights.json")
BIAS = "bias"
# The score at this rank is the "crowd" signal: it is high when many candidates resemble the query.
CROWD = 10
FEW = 3
# Shares of a title's words that count as found, and of a post that count as most of it.
FOUND, MOSTLY = 0.3, 0.5
# How many candidates are measured closely, and how many after the best of them are its "rivals".
SHORTLIST, RIVALS = 8, 4


class Ranker(msgspec.Struct, frozen=True, kw_only=True):
    """`order` scores a candidate; `across` estimates that score for one in another language.

    `same` and `related` also weigh the close measures of the shortlist. Signals of competition are
    clipped to their ranges, so that many true duplicates still get a reply.
    """

    order: Weights
    across: Weights
    same: Weights
    related: Weights
    crowd_range: tuple[float, float]
    rivals_range: tuple[float, float]

    def scores(self, signals: Signals) -> Values:
        # Documents in different languages share few words however alike they are.
        scores = weigh(self.order, signals)
        shortfall = (weigh(self.across, signals) - scores).clip(min=0)
        return np.asarray(scores + signals["other_language"] * shortfall)

    def shortlist(self, signals: Signals) -> list[int]:
        """Return the positions of the best, with one place kept for a match in the replies."""
        places = np.argsort(-self.scores(signals), kind="stable").tolist()
        best, rest = places[: SHORTLIST - 1], places[SHORTLIST - 1 :]
        return [*best, *sorted(rest, key=lambda at: -signals["discussion"][at])[:1]]

    def with_standing(self, signals: Signals) -> Signals:
        """Add the signals that say how each candidate stands among the others."""
        scores, cosines = self.scores(signals), signals["cosine"]
        crowd = np.sort(scores)[-CROWD] if len(scores) >= CROWD else -np.inf
        # A young tracker has too few rivals, so typical ones stand in for those it lacks.
        typical = np.full(RIVALS, np.mean(self.rivals_range))
        rivals = np.append(np.sort(cosines)[::-1][1:], typical)[:RIVALS].mean()
        return signals | {
            "score": scores,
            "behind": cosines - cosines.max(),
            "crowd": np.full(len(scores), np.clip(crowd, *self.crowd_range)),
            "rivals": np.full(len(scores), np.clip(rivals, *self.rivals_range)),
        }

    def rank(self, signals: Signals) -> list[tuple[int, float, float]]:
        """Return each candidate's place, confidence and relevance, best first."""
        signals = self.with_standing(signals)
        # Discount very short reports: two that say only "it crashes" may well be unrelated.
        ours, theirs = signals["substance"] ** 2, signals["their_substance"] ** 2
        # Two people who write the same sentences under unlike titles have both left a form as it
        # was. It may be too rare to have been learned as boilerplate.
        unlike = (signals["title"] < FOUND) & (signals["same_error"] == 0)
        theirs = np.where(unlike & (signals["copied"] >= MOSTLY), 0, theirs)
        same = _chance(weigh(self.same, signals)) * np.minimum(ours, theirs)
        related = np.maximum(_chance(weigh(self.related, signals)) * theirs, same)
        # When only a few candidates have the query's error, each counts as at least related.
        if signals["same_error"].sum() <= FEW:
            related = np.maximum(related, RELATED * signals["same_error"])
        # A word or two, as typed into `/similar`, say too little for a vector, but can be found.
        holds_words = (signals["substance"] < 1) & (signals["title_found"] >= FOUND)
        related = np.maximum(related, MENTIONED * holds_words)
        judged = zip(range(len(same)), same.tolist(), related.tolist(), strict=True)
        return sorted(judged, key=lambda one: (one[2] < RELATED, -one[1]))


def weigh(weights: Mapping[str, float], signals: Signals) -> Values:
    terms = [weight * signals[name] for name, weight in weights.items() if name != BIAS]
    return np.asarray(np.sum(terms, axis=0) + weights.get(BIAS, 0.0))


def load_ranker(path: Path = WEIGHTS) -> Ranker:
    try:
        return msgspec.json.decode(path.read_bytes(), type=Ranker)
    except msgspec.DecodeError as error:
        raise WenguError(f"{path} is not a ranker's weights ({error}); fit it again.") from error


def _chance(log_odds: Values) -> Values:
    return np.asarray(1 / (1 + np.exp(-log_odds)))
