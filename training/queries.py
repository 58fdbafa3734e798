"""Replay labelled trackers and keep each query's candidates, signals and grades."""

import json
import lzma
import sys
from dataclasses import dataclass
from pathlib import Path

import msgspec
import numpy as np

from bot.replay import arrivals
from corpus.thread import Thread
from index.signals import Signals
from wengu.wiring import scratch_index

SAME, RELATED, UNGRADED = 2, 1, -1


@dataclass
class Query:
    """`repeat` says whether an earlier thread is the same problem, be it a candidate or not."""

    number: int
    candidates: list[int]
    signals: Signals
    grades: np.ndarray
    repeat: bool
    test: bool


def replay_tracker(data: Path, name: str) -> list[Query]:
    """Show the product what the scoreboard beside `data` shows it, and grade its candidates."""
    sys.dont_write_bytecode = True
    sys.path.append(str(data.parent))
    import judge

    with lzma.open(data / f"{name}.jsonl.xz") as lines:
        rows = [json.loads(line) for line in lines]
    tests = {row["number"] for row in rows[judge.first_test(rows) :]}
    grades = {
        r["number"]: {int(n): g for n, g in r["grades"].items()} for r in rows if "grades" in r
    }
    missing = UNGRADED if grades else 0
    grades = grades or {
        number: dict.fromkeys(earlier, SAME)
        for number, earlier in judge.earlier_duplicates(rows).items()
        if earlier or number in tests
    }

    queries = []
    with scratch_index() as index:
        repository = index.store.repository_for_import(f"training/{name}")
        threads = msgspec.convert(judge.blind(rows), list[Thread])
        for thread in arrivals(index.store, repository, threads, only=grades):
            if candidates := index.candidates(repository.id, index.query(repository.id, thread)):
                given, numbers = grades[thread.number], [int(r.key) for r in candidates.refs]
                found = np.array([given.get(number, missing) for number in numbers])
                repeat, test = SAME in given.values(), thread.number in tests
                queries.append(
                    Query(thread.number, numbers, candidates.signals, found, repeat, test)
                )
    return queries
