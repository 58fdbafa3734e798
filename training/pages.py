"""`python -m training.pages DATA_FOLDER` refits the order of the docs' sections.

It learns from the issues of uv whose replies link a section, but for those in the `docs` set.
"""

import json
import sys
import tempfile
from pathlib import Path

import numpy as np
from scipy.optimize import minimize
from scipy.special import softmax

from bot.advice.pages import MOST_THREADS
from bot.replay import arrivals
from bot.settings.schema import Docs
from corpus.pages.mirror import import_pages
from evaluation.sets import load_threads, write_pages
from index.pages import WEIGHTS
from index.passages import post_passage
from wengu.wiring import scratch_index

PENALTY = 0.02


def examples(data: Path, names: list[str]) -> tuple[np.ndarray, np.ndarray]:
    """Return each issue's signals for each section, and which sections its replies link."""
    threads = {one.number: one for one in load_threads(data, "uv")}
    tested = {one.created_at for one in load_threads(data, "docs")}
    signals, right = [], []
    with scratch_index() as index, tempfile.TemporaryDirectory() as checkout:
        repository = index.store.repository_for_import("training/uv")
        write_pages(data, Path(checkout))
        import_pages(index.store, repository.id, Path(checkout), Docs().paths)
        docs = index.pages(repository.id)
        replies = {
            number: " ".join(one.body for one in thread.comments if one.author != thread.author)
            for number, thread in threads.items()
            if thread.created_at not in tested
        }
        linking = {number for number, text in replies.items() if docs.linked(text)}
        for thread in arrivals(index.store, repository, threads.values(), only=linking):
            query = index.query(repository.id, thread)
            like = index.search(repository.id, query, limit=MOST_THREADS)
            links = [(replies.get(int(m.ref.key), ""), m.confidence, m.relevance) for m in like]
            found = docs.signals(
                query, post_passage(query, index.boilerplate(repository.id)), links
            )
            signals.append(np.column_stack([found[name] for name in names]))
            right.append(np.isin(range(len(docs.sections)), docs.linked(replies[thread.number])))
    return np.array(signals), np.array(right)


def fit(signals: np.ndarray, right: np.ndarray) -> np.ndarray:
    def loss(weights: np.ndarray) -> tuple[float, np.ndarray]:
        shares = softmax(signals @ weights, axis=1)
        won = (shares * right).sum(axis=1, keepdims=True)
        slope = np.einsum("qs,qsw->w", shares - shares * right / won, signals)
        return PENALTY * weights @ weights - np.log(won).sum(), slope + 2 * PENALTY * weights

    return minimize(loss, np.zeros(signals.shape[2]), jac=True, method="L-BFGS-B").x


if __name__ == "__main__":
    if len(sys.argv) != 2:
        sys.exit(__doc__)
    named = list(json.loads(WEIGHTS.read_bytes()))
    given = examples(Path(sys.argv[1]), named)
    fitted = dict(zip(named, fit(*given).round(2).tolist(), strict=True))
    WEIGHTS.write_text(json.dumps(fitted, indent=2) + "\n")
    print(f"Fitted on {len(given[0])} issues.")
