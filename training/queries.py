"""Replay labelled trackers and keep each query's candidates, signals and grades."""

from dataclasses import dataclass
from pathlib import Path

import msgspec
import numpy as np

from bot.replay import arrivals
from corpus.thread import Thread
from evaluation.ranking import SAME, before_the_test, earlier_duplicates, scored_issues
from evaluation.sets import Row, read_set
from index.signals import Signals
from wengu.wiring import scratch_index

UNGRADED = -1
OWN_GRADES = Path(__file__).with_name("grades")


@dataclass
class Labels:
    """Earlier threads' `grades` by number.

    `test` is false where the issue was picked for having a good match, so that it can teach a
    model but not measure one.
    """

    grades: dict[int, int]
    test: bool = True


@dataclass
class Query:
    """`read` says which candidates were measured closely, and `grades` are theirs in order."""

    number: int
    candidates: list[int]
    signals: Signals
    read: np.ndarray
    grades: np.ndarray
    labels: Labels

    @property
    def repeat(self) -> bool:
        """Tell whether an earlier thread is the same problem, be it a candidate or not."""
        return SAME in self.labels.grades.values()


def load_tracker(data: Path, name: str) -> tuple[list[Thread], dict[int, Labels], int]:
    """Return the threads as scoring shows them, the labels, and the grade of the rest."""
    rows = read_set(data, name)
    labels = {row["number"]: _published(row) for row in rows if "grades" in row}
    if (own := OWN_GRADES / f"{name}.txt").exists():
        return msgspec.convert(rows, list[Thread]), labels | _own(own), UNGRADED
    threads = msgspec.convert(before_the_test(rows), list[Thread])
    if labels:
        return threads, labels, UNGRADED
    marks, tests = earlier_duplicates(rows), scored_issues(rows)
    # Few repeats are ever marked, so an issue without a mark teaches nothing, unless all are.
    taught = [number for number in tests if marks[number] or name == "bilingual"]
    return threads, {n: Labels(dict.fromkeys(marks[n], SAME)) for n in taught}, 0


def replay_tracker(data: Path, name: str) -> list[Query]:
    threads, labels, missing = load_tracker(data, name)
    queries = []
    with scratch_index() as index:
        repository = index.store.repository_for_import(f"training/{name}")
        for thread in arrivals(index.store, repository, threads, only=labels):
            query = index.query(repository.id, thread)
            if found := index.candidates(repository.id, query):
                numbers, given = [int(ref.key) for ref in found.refs], labels[thread.number]
                read = np.isin(range(len(numbers)), index.ranker.shortlist(found.signals))
                grades = np.array([given.grades.get(number, missing) for number in numbers])
                signals = index.reranked(query, found)
                queries.append(Query(thread.number, numbers, signals, read, grades, given))
    return queries


def _published(row: Row) -> Labels:
    return Labels({int(number): grade for number, grade in row["grades"].items()})


def _own(path: Path) -> dict[int, Labels]:
    labels = {}
    for line in path.read_text().splitlines():
        [number], graded, *_replies = (part.split() for part in line.split("|"))
        grades = {int(other): int(grade) for other, grade in (one.split(":") for one in graded)}
        labels[int(number)] = Labels(grades, test=False)
    return labels
