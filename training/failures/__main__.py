"""`python -m training.failures DATA_FOLDER` rewrites the weights, and scores the test issues."""

import json
import re
import sys
from collections import Counter
from collections.abc import Iterator
from functools import cache
from pathlib import Path
from typing import NamedTuple

import numpy as np
from scipy.optimize import minimize
from sklearn.feature_extraction.text import CountVectorizer

from corpus.traces import find_traces
from corpus.traces.failure_line import WEIGHTS, candidates
from evaluation.sets import has_set, read_set

FOLDER = Path(__file__).parent
MARK = "!! "
# A feature must occur in this many sources, so that no one project's words are learned.
LEAST_SOURCES = 2
PENALTY = 0.3


class Example(NamedTuple):
    source: str
    body: str
    failures: list[str]


def labelled(data: Path, name: str) -> Iterator[Example]:
    @cache
    def bodies(tracker: str) -> dict[int, str]:
        rows = read_set(data, tracker) if has_set(data, tracker) else []
        return {row["number"]: row["body"] for row in rows}

    for row in (FOLDER / f"{name}.txt").read_text().splitlines():
        issue, *numbers = row.split()
        tracker, _, number = issue.partition(":")
        body = bodies(tracker).get(int(number))
        lines, marked = (body or "").replace("\r\n", "\n").split("\n"), {*numbers} - {"-"}
        # The issue may have been edited or deleted since it was labelled.
        if body is not None and all(int(at) < len(lines) for at in marked):
            yield Example(tracker, "\n".join(lines), [lines[int(at)] for at in sorted(marked)])


def written() -> Iterator[Example]:
    for path in sorted(FOLDER.glob("written/*.txt")):
        for at, text in enumerate(path.read_text("utf-8").split("\n----\n")):
            marked = re.findall(f"(?m)^{MARK}(.*)", text)
            yield Example(f"{path.name} {at % 2}", re.sub(f"(?m)^{MARK}", "", text), marked)


def states(error: str, line: str) -> bool:
    """Tell whether an error and a line have most of the shorter one's words in common."""
    ours, theirs = (set(re.findall(r"[^\W\d_]{2,}", one.lower())) for one in (error, line))
    return len(ours & theirs) >= max(0.7 * min(len(ours), len(theirs)), min(len(ours), 2), 1)


def fit(examples: list[Example]) -> dict[str, float]:
    """Maximise the chance of picking a labelled line, or none, which always scores 0."""
    rows: list[tuple[int, frozenset[str], bool]] = []
    for at, example in enumerate(examples):
        lines = [line.replace("**", "") for line in example.failures]
        found = [
            (at, one.features, any(one.line.strip() in line for line in lines))
            for one in candidates(example.body)
        ]
        if not lines or any(right for _, _, right in found):
            rows += [*found, (at, frozenset(), not lines)]
    pairs = {(examples[at].source, feature) for at, features, _ in rows for feature in features}
    sources = Counter(feature for _, feature in pairs)
    names = sorted(name for name, count in sources.items() if count >= LEAST_SOURCES)
    inputs = CountVectorizer(analyzer=list, vocabulary=names).transform(row[1] for row in rows)
    owners = np.unique([row[0] for row in rows], return_inverse=True)[1]
    right = np.array([row[2] for row in rows])

    def loss(weights: np.ndarray) -> tuple[float, np.ndarray]:
        odds = np.exp((inputs @ weights).clip(-30, 30))
        total, won = np.bincount(owners, odds), np.bincount(owners, odds * right)
        slope = inputs.T @ (odds / total[owners] - odds * right / won[owners])
        return np.log(
            total / won
        ).sum() + PENALTY * weights @ weights, slope + 2 * PENALTY * weights

    weights = minimize(loss, np.zeros(len(names)), jac=True, method="L-BFGS-B").x.round(2).tolist()
    return {name: one for name, one in zip(names, weights, strict=True) if abs(one) >= 0.05}


def outcome(example: Example) -> str:
    error = next((trace.error for trace in find_traces(example.body)), "")
    if not example.failures:
        return "invented" if error else "rightly none"
    if not error:
        return "missed"
    return "right" if any(states(error, line) for line in example.failures) else "wrong"


if __name__ == "__main__":
    if len(sys.argv) != 2:
        sys.exit(__doc__)
    data = Path(sys.argv[1])
    fitted = fit([*labelled(data, "fitting"), *written()])
    WEIGHTS.write_text(json.dumps(fitted, indent=0, ensure_ascii=False) + "\n", "utf-8")
    print(dict(Counter(map(outcome, labelled(data, "test")))))
