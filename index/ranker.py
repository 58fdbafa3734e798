"""Order candidates, and give the chances that each is the same problem or a related one.

Both steps are weighted sums. `training/ranker.py` fits the weights in `weights.json`.
"""

from collections.abc import Mapping
from pathlib import Path

import msgspec
import numpy as np

from corpus.errors import WenguError
from index.match import LIKELY, RELATED
from index.signals import Signals, Values

Weights = dict[str, float]

WEIGHTS = Path(__file__).with_name("weights.json")
BIAS = "bias"
# The score at this rank is the "crowd" signal: it is high when many candidates resemble the query.
CROWD = 10
FEW = 3


class Ranker(msgspec.Struct, frozen=True, kw_only=True):
    """`order` scores a candidate; `across` estimates that score for one in another language.

    The crowd signal is clipped to `crowd_range`, so that many true duplicates still get a reply.
    """

    order: Weights
    across: Weights
    same: Weights
    related: Weights
    crowd_range: tuple[float, float]

    def scores(self, signals: Signals) -> Values:
        # Documents in different languages share few words however alike they are.
        scores = weigh(self.order, signals)
        shortfall = (weigh(self.across, signals) - scores).clip(min=0)
        return np.asarray(scores + signals["other_language"] * shortfall)

    def in_order(self, signals: Signals) -> tuple[list[int], Signals]:
        """Return the candidates' positions, best first, and their signals plus rank-based ones."""
        scores = self.scores(signals)
        places = np.argsort(-scores, kind="stable")
        scores = scores[places]
        crowd = np.clip(scores[CROWD - 1] if len(scores) >= CROWD else -np.inf, *self.crowd_range)
        standing = {
            "score": scores,
            "behind": scores - scores[0],
            "crowd": np.full(len(scores), crowd),
        }
        return places.tolist(), {name: one[places] for name, one in signals.items()} | standing

    def rank(self, signals: Signals) -> list[tuple[int, float, float]]:
        """Return each candidate's place, confidence and relevance, best first."""
        places, ordered = self.in_order(signals)
        # Discount very short reports: two that say only "it crashes" may well be unrelated.
        ours, theirs = ordered["substance"] ** 2, ordered["their_substance"] ** 2
        same = np.minimum.accumulate(_chance(weigh(self.same, ordered))) * np.minimum(ours, theirs)
        related = np.maximum(_chance(weigh(self.related, ordered)) * theirs, same)
        # When only a few candidates have the query's error, each counts as at least related.
        if ordered["same_error"].sum() <= FEW:
            related = np.maximum(related, RELATED * ordered["same_error"])
        judged = zip(places, same.tolist(), related.tolist(), strict=True)
        return sorted(judged, key=lambda one: (one[1] < LIKELY and one[2] < RELATED, -one[1]))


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
