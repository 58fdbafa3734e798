"""Fit the ranker's weights: `python -m training.ranker DATA_FOLDER HELD_OUT_FOLDER`.

Writes `index/weights.json`, fitted on every tracker, and for each tracker a `NAME.json` fitted
without it and its siblings, for WENGU_WEIGHTS. Prints how well those are calibrated, and what each
signal adds.
"""

import sys
from collections.abc import Sequence
from itertools import pairwise
from pathlib import Path

import msgspec
import numpy as np

from evaluation.ranking import RELATED, SAME
from evaluation.sets import has_set
from index.ranker import WEIGHTS, Ranker
from training.fitting import Trackers, fit, is_graded
from training.queries import Query, replay_tracker

SIBLINGS = ("temporal-sdk-go", "temporal-sdk-java", "temporal-sdk-typescript")
WITH_REPLIES = ("weex", "monero", "uv", *SIBLINGS)
NAMES = (*WITH_REPLIES, "paddlespeech", "paddlemodels", "bilingual", "rust", "xamarin")
GROUPS = {
    "nothing": (),
    "the reranking model": ("cosine", "behind", "rivals"),
    "the index's vectors": ("meaning", "detail"),
    "words": ("text", "rare_words", "title_found", "their_title_found"),
    "errors, frames and signatures": (
        *("error_found", "frames", "signatures", "both_errors", "same_error", "same_message"),
        "same_frames",
    ),
    "words of replies, and links": ("discussion", "linked"),
    "age and time since the close": ("age", "long_closed"),
}
BANDS = (0, 0.2, 0.4, 0.6, 0.7, 0.8, 1)


def others(name: str, names: Trackers) -> list[str]:
    return [one for one in names if one not in (SIBLINGS if name in SIBLINGS else (name,))]


def held_out(trackers: Trackers, without: Sequence[str] = ()) -> dict[str, Ranker]:
    return {
        name: fit({one: trackers[one] for one in others(name, trackers)}, without)
        for name in trackers
    }


def firsts(ranker: Ranker, queries: Sequence[Query]) -> np.ndarray:
    """Return, for each test query: the first match's chances and grade, and if it repeats."""
    best = [(query, *ranker.rank(query.signals)[0]) for query in queries if query.labels.test]
    rows = [(same, related, q.grades[at], q.repeat) for q, at, same, related in best]
    return np.array(rows).reshape(-1, 4)


def print_contributions(trackers: Trackers) -> None:
    tested = [name for name in trackers if name not in SIBLINGS]
    print(f"| Left out | {' | '.join(tested)} |\n|---|{'---|' * len(tested)}")
    for group, signals in GROUPS.items():
        rankers = held_out(trackers, signals)
        found = (firsts(rankers[name], trackers[name]) for name in tested)
        shares = (np.mean(rows[rows[:, 3] > 0, 2] == SAME) for rows in found)
        print(f"| {group} | {' | '.join(f'{share:.2f}' for share in shares)} |")


def print_calibration(trackers: Trackers, rankers: dict[str, Ranker]) -> None:
    graded = [name for name in trackers if is_graded(trackers[name])]
    rows = np.concatenate([firsts(rankers[name], trackers[name]) for name in graded])
    print("| Relevance | Issues | Useful | Mean confidence | Same |\n|---|---|---|---|---|")
    for low, high in pairwise(BANDS):
        stated, _, grades, _ = rows[(rows[:, 1] > low) & (rows[:, 1] <= high)].T
        shares = (np.mean(grades >= RELATED), stated.mean(), np.mean(grades == SAME))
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


if __name__ == "__main__":
    if len(sys.argv) != 3:
        sys.exit(__doc__)
    data = Path(sys.argv[1])
    replayed = {name: replay_tracker(data, name) for name in NAMES if has_set(data, name)}
    train(replayed, Path(sys.argv[2]))
    print()
    print_contributions(replayed)
