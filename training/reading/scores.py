"""Score readings against labels."""

import re
from collections.abc import Iterator
from datetime import timedelta
from pathlib import Path
from typing import Any

import msgspec
from msgspec.structs import asdict

from corpus.reading import read_thread
from corpus.reading.model import Model
from corpus.thread import Thread, as_of
from evaluation import threads
from evaluation.sets import Figures, read_set
from training.reading.examples import Example

# A thread, with its `outcome` and `answer_comments`, or else with whom it is `waiting_on`.
Case = tuple[Thread, dict[str, Any]]

SILENCE = timedelta(days=7)


def published(data: Path, trackers: tuple[str, ...]) -> Iterator[Case]:
    """Yield the cases of the `outcomes` and `waiting` sets that come from these trackers."""
    for name in "outcomes", "waiting":
        for row in read_set(data, name):
            if re.split("[-#]", row["expected"]["source"])[0] in trackers:
                yield msgspec.convert(row, Thread), row["expected"]


def cases(example: Example) -> Iterator[Case]:
    """Yield a closed thread as it ended, and any thread as it stood before each silence."""
    _, thread, outcome, labels = example
    if outcome != "open":
        answers = [comment for comment, label in labels.items() if label.answer]
        yield thread, {"outcome": outcome, "answer_comments": answers}
    ends = [*(comment.created_at for comment in thread.comments[1:]), thread.closed_at]
    for comment, end in zip(thread.comments, ends, strict=False):
        if not end or end - comment.created_at >= SILENCE:
            then = as_of(thread, comment.created_at + timedelta(seconds=1))
            yield then, {"waiting_on": labels[comment.id].turn}


def read(given: Iterator[Case], model: Model) -> threads.Pairs:
    readings = ((expected, read_thread(thread, model=model)) for thread, expected in given)
    return [
        (expected, asdict(one) | {"answers": [answer.comment_id for answer in one.answers]})
        for expected, one in readings
    ]


def figures(pairs: threads.Pairs) -> Figures:
    ended = [pair for pair in pairs if "outcome" in pair[0]]
    return threads.outcomes(ended) | threads.waiting([p for p in pairs if "waiting_on" in p[0]])
