"""Fit a ranker to graded queries."""

from collections.abc import Callable, Mapping, Sequence

import numpy as np
from msgspec.structs import replace
from scipy.optimize import minimize
from scipy.special import expit, softmax

from evaluation.ranking import RELATED, SAME
from index.ranker import BIAS, CROWD, RIVALS, Ranker, Weights, load_ranker
from index.signals import Signals
from training.queries import UNGRADED, Query

Trackers = Mapping[str, Sequence[Query]]
Signs = Mapping[str, int]

# The sign that each weight may take; 0 leaves it free.
ORDER = dict.fromkeys(
    (
        *("meaning", "detail", "text", "rare_words", "title_found", "their_title_found"),
        *("discussion", "error_found", "frames", "signatures"),
    ),
    1,
) | dict.fromkeys(("both_errors", "same_author", "age", "long_closed"), -1)
# An equal error raises several of the others at once, and this takes back what is counted twice.
ORDER["same_error"] = 0
CHANCE = (
    dict.fromkeys(("score", "cosine", "behind", "linked", "other_language"), 1)
    | dict.fromkeys(("same_message", "same_frames"), 1)
    # A long post is near to many others.
    | dict.fromkeys(("crowd", "rivals", "same_author", "post_size"), -1)
)
WORDS = ("text", "rare_words", "title_found", "their_title_found", "discussion")
SAME_LANGUAGE = 0.5
ORDER_PENALTY = 0.03
CHANCE_PENALTY = 0.0005
CROWD_QUANTILES = (0.25, 0.98)
RIVALS_QUANTILES = (0.05, 0.95)
# A tracker with fewer queries than this counts for less, but not in proportion.
FULL_SIZE = 400


def fit(trackers: Trackers, without: Sequence[str] = ()) -> Ranker:
    order = {name: sign for name, sign in ORDER.items() if name not in without}
    chance = {name: sign for name, sign in CHANCE.items() if name not in without}
    weights = _fit_order(trackers, order)
    ranker = replace(load_ranker(), order=weights, across=_fit_across(trackers, weights))
    full = [q for queries in trackers.values() for q in queries if len(q.candidates) >= CROWD]
    crowds = [np.sort(ranker.scores(query.signals))[-CROWD] for query in full]
    rivals = [np.sort(query.signals["cosine"])[-RIVALS - 1 : -1].mean() for query in full]
    ranker = replace(
        ranker,
        crowd_range=tuple(np.quantile(crowds, CROWD_QUANTILES).round(4).tolist()),
        rivals_range=tuple(np.quantile(rivals, RIVALS_QUANTILES).round(4).tolist()),
    )
    graded = {name: queries for name, queries in trackers.items() if is_graded(queries)}
    return replace(
        ranker,
        same=_fit_chance(trackers, ranker, chance, SAME),
        related=_fit_chance(graded, ranker, chance, RELATED),
    )


def is_graded(queries: Sequence[Query]) -> bool:
    return any((query.grades == RELATED).any() for query in queries)


def _fit_order(trackers: Trackers, signs: Signs) -> Weights:
    """Maximise the chance that a right thread comes first, among threads in the same language."""
    blocks = []
    for queries in trackers.values():
        for grade, weight in ((SAME, 1), (RELATED, 0.4))[: 1 + is_graded(queries)]:
            cases = []
            for query in queries:
                kept = query.signals["other_language"] < SAME_LANGUAGE
                if (query.grades[kept] >= grade).any():
                    cases.append((_matrix(query.signals, signs)[kept], query.grades[kept] >= grade))
            if cases:
                # A small tracker counts for less, but not in proportion.
                blocks.append((*_padded(cases), weight * min(len(cases) / 200, 1) ** 0.5))
    scale = np.concatenate([rows[real] for rows, _, real, _ in blocks]).std(axis=0) + 1e-3

    def loss(weights: np.ndarray) -> tuple[float, np.ndarray]:
        total, slope = ORDER_PENALTY * weights @ weights, 2 * ORDER_PENALTY * weights
        for rows, right, real, weight in blocks:
            shares = softmax(np.where(real, rows @ (weights / scale), -np.inf), axis=1)
            won = (shares * right).sum(axis=1, keepdims=True)
            total -= weight * np.log(won).mean()
            pull = (shares - shares * right / won).reshape(-1) @ rows.reshape(-1, len(signs))
            slope = slope + weight * pull / scale / len(rows)
        return total, slope

    return _named(signs, _solve(loss, list(signs.values())) / scale)


def _fit_across(trackers: Trackers, order: Weights) -> Weights:
    """Predict the score of true pairs in one language from signals that need no shared words."""
    neutral = [name for name in order if name not in WORDS]
    pairs = np.concatenate(
        [
            _matrix(q.signals, order)[
                (q.grades == SAME) & (q.signals["other_language"] < SAME_LANGUAGE)
            ]
            for queries in trackers.values()
            for q in queries
        ]
    )
    inputs = pairs[:, [list(order).index(name) for name in neutral]]
    inputs = np.column_stack([inputs, np.ones(len(pairs))])
    return _named([*neutral, BIAS], np.linalg.lstsq(inputs, pairs @ list(order.values()))[0])


def _fit_chance(trackers: Trackers, ranker: Ranker, signs: Signs, grade: int) -> Weights:
    """Fit a logistic curve whose level is set by the trackers in which every repeat is known.

    Most repeats never get marked, so a tracker of marks teaches only the slopes.
    """
    blocks = []
    for queries in trackers.values():
        known = [query.read & (query.grades != UNGRADED) for query in queries]
        rows = [_matrix(ranker.with_standing(query.signals), signs) for query in queries]
        rows = np.concatenate(rows)[kept := np.concatenate(known)]
        right = np.concatenate([query.grades for query in queries])[kept] >= grade
        weight = np.full(len(rows), min(len(queries) / FULL_SIZE, 1) ** 0.5 / len(rows))
        blocks.append((rows, right, weight, not is_graded(queries)))
    inputs = np.concatenate([block[0] for block in blocks])
    mean, scale, size = inputs.mean(axis=0), inputs.std(axis=0) + 1e-3, len(signs)

    def loss(values: np.ndarray) -> tuple[float, np.ndarray]:
        weights, slope = values[:size], np.zeros(len(values))
        total, slope[:size] = CHANCE_PENALTY * weights @ weights, 2 * CHANCE_PENALTY * weights
        for at, (rows, right, weight, own_level) in enumerate(blocks):
            level = size + own_level * (1 + at)
            odds = (rows - mean) / scale @ weights + values[level]
            total += weight @ (np.logaddexp(0, odds) - right * odds)
            pull = weight * (expit(odds) - right)
            slope[:size] += pull @ (rows - mean) / scale
            slope[level] += pull.sum()
        return total, slope

    values = _solve(loss, [*signs.values(), *[0] * (1 + len(blocks))])
    weights = values[:size] / scale
    return _named([*signs, BIAS], np.append(weights, values[size] - weights @ mean))


def _solve(loss: Callable[[np.ndarray], tuple[float, np.ndarray]], signs: list[int]) -> np.ndarray:
    bounds = [(0 if sign > 0 else None, 0 if sign < 0 else None) for sign in signs]
    return minimize(loss, np.zeros(len(signs)), jac=True, bounds=bounds).x


def _matrix(signals: Signals, names: Mapping[str, object]) -> np.ndarray:
    return np.column_stack([signals[name] for name in names])


def _padded(cases: list[tuple[np.ndarray, np.ndarray]]) -> tuple[np.ndarray, ...]:
    """Stack cases of unequal length: their rows, which are right, and which are not padding."""
    lengths = np.array([len(right) for _, right in cases])
    real = np.arange(lengths.max()) < lengths[:, None]
    rows, right = np.zeros((*real.shape, cases[0][0].shape[1])), np.zeros(real.shape, bool)
    rows[real], right[real] = (np.concatenate(part) for part in zip(*cases, strict=True))
    return rows, right, real


def _named(names: Sequence[str] | Signs, values: np.ndarray) -> Weights:
    return {name: round(float(value), 4) for name, value in zip(names, values, strict=True)}
