"""Fit the ranker's weights: `python -m training.ranker DATA_FOLDER HELD_OUT_FOLDER`.

Writes `index/weights.json`, fitted on every tracker, and for each tracker a `NAME.json` fitted
without it, for WENGU_WEIGHTS. Prints the tables of docs/quality.md, all from the latter.
"""

import sys
from collections.abc import Sequence
from itertools import pairwise
from pathlib import Path

import msgspec
import numpy as np

from index.ranker import WEIGHTS, Ranker
from training.fitting import Trackers, fit, is_graded
from training.queries import RELATED, SAME, Query, replay_tracker

NAMES = ("paddlespeech", "paddlemodels", "bilingual", "rust", "xamarin")
GROUPS = {
    "nothing": (),
    "vectors": ("meaning", "detail"),
    "whitened vectors": ("detail",),
    "words of the whole text": ("text", "rare_words"),
    "titles": ("title_found", "their_title_found"),
    "errors, frames and signatures": (
        *("error_found", "their_error_found", "frames", "signatures"),
        *("both_errors", "same_error", "same_message"),
    ),
    "comments": ("discussion",),
    "age and time since the close": ("age", "long_closed"),
    "author": ("same_author",),
}
BANDS = (0, 0.1, 0.2, 0.3, 0.5, 0.7, 1)


def held_out(trackers: Trackers, without: Sequence[str] = ()) -> dict[str, Ranker]:
    return {
        name: fit({other: trackers[other] for other in trackers if other != name}, without)
        for name in trackers
    }


def firsts(ranker: Ranker, queries: Sequence[Query]) -> np.ndarray:
    """Return, for each test query: the first match's confidence, its grade, and if it repeats."""
    best = [(query, ranker.rank(query.signals)[0]) for query in queries if query.test]
    return np.array([(stated, query.grades[at], query.repeat) for query, (at, stated, _) in best])


def print_contributions(trackers: Trackers) -> None:
    print(f"| Left out | {' | '.join(trackers)} |\n|---|{'---|' * len(trackers)}")
    for group, signals in GROUPS.items():
        found = (firsts(one, trackers[name]) for name, one in held_out(trackers, signals).items())
        shares = (np.mean(rows[rows[:, 2] > 0, 1] == SAME) for rows in found)
        print(f"| {group} | {' | '.join(f'{share:.2f}' for share in shares)} |")


def print_calibration(trackers: Trackers, rankers: dict[str, Ranker]) -> None:
    graded = [name for name in trackers if is_graded(trackers[name])]
    rows = np.concatenate([firsts(rankers[name], trackers[name]) for name in graded])
    print("| Stated | Issues | Mean stated | Same | Same or related |\n|---|---|---|---|---|")
    for low, high in pairwise(BANDS):
        stated, grades, _ = rows[(rows[:, 0] > low) & (rows[:, 0] <= high)].T
        shares = (stated.mean(), np.mean(grades == SAME), np.mean(grades >= RELATED))
        print(f"| {low}–{high} | {len(stated)} | {' | '.join(f'{one:.2f}' for one in shares)} |")


def save(ranker: Ranker, path: Path) -> None:
    path.write_bytes(msgspec.json.format(msgspec.json.encode(ranker)) + b"\n")


def train(trackers: Trackers, folder: Path) -> None:
    save(fit(trackers), WEIGHTS)
    rankers = held_out(trackers)
    folder.mkdir(parents=True, exist_ok=True)
    for name, ranker in rankers.items():
        save(ranker, folder / f"{name}.json")
    print_calibration(trackers, rankers)
    print()
    print_contributions(trackers)


if __name__ == "__main__":
    if len(sys.argv) != 3:
        sys.exit(__doc__)
    train({name: replay_tracker(Path(sys.argv[1]), name) for name in NAMES}, Path(sys.argv[2]))
