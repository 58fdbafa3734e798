"""Score readings against labels."""

import json
import lzma
import re
from collections import Counter
from collections.abc import Iterator
from datetime import timedelta
from pathlib import Path
from typing import Any

import msgspec

from corpus.reading import read_thread
from corpus.reading.model import Model
from corpus.thread import Thread, as_of
from training.reading.examples import Example

# A thread, with its `outcome` and `answer_comments`, or else with whom it is `waiting_on`.
Case = tuple[Thread, dict[str, Any]]

SILENCE = timedelta(days=7)


def published(data: Path, trackers: tuple[str, ...]) -> Iterator[Case]:
    """Yield the cases of the `outcomes` and `waiting` sets that come from these trackers."""
    for name in "outcomes", "waiting":
        for line in lzma.decompress((data / f"{name}.jsonl.xz").read_bytes()).splitlines():
            row = json.loads(line)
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


def count(given: Iterator[Case], model: Model) -> Counter[str]:
    counts: Counter[str] = Counter()
    for thread, expected in given:
        reading = read_thread(thread, model=model)
        if "outcome" in expected:
            right = expected["answer_comments"]
            counts["closed"] += 1
            counts["outcome right"] += reading.outcome == expected["outcome"]
            counts["answered"] += bool(right)
            counts["quoted"] += bool(reading.answers)
            counts["quoted right"] += any(one.comment_id in right for one in reading.answers[:1])
        else:
            closable = expected["waiting_on"] != "maintainers"
            warned = reading.waiting_on != "maintainers"
            counts.update(
                {"closable": closable, "warned": warned, "warned right": warned and closable}
            )
    return counts


def figures(counts: Counter[str]) -> str:
    shares = {
        "outcome right": ("outcome right", "closed"),
        "answer precision": ("quoted right", "quoted"),
        "answer recall": ("quoted right", "answered"),
        "close precision": ("warned right", "warned"),
        "close recall": ("warned right", "closable"),
    }
    return ", ".join(
        f"{name} {counts[part] / max(counts[whole], 1):.3f} of {counts[whole]}"
        for name, (part, whole) in shares.items()
    )
