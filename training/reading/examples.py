"""Load the labelled threads: real ones by id from the data folder, and written ones."""

import re
from collections.abc import Iterator
from datetime import UTC, datetime, timedelta
from pathlib import Path
from typing import NamedTuple

import msgspec

from corpus.reading.model import ACTS
from corpus.thread import Comment, Thread, new_thread
from evaluation.sets import read_set

FOLDER = Path(__file__).parent
LETTERS = dict(zip("FCXRTQWNKYMIPDUSBO", ACTS, strict=True))
TURNS = {"m": "maintainers", "r": "reporter", "n": "nobody"}
WRITTEN = "written"
START = datetime(2025, 1, 1, tzinfo=UTC)

_LABEL = re.compile(r"([A-Z]+)([+!]?)/([mrn])")


class Label(NamedTuple):
    acts: frozenset[str]
    answer: bool
    confirmed: bool
    turn: str


class Example(NamedTuple):
    """`tracker` is the same for sibling repositories. `labels` are by comment id."""

    tracker: str
    thread: Thread
    outcome: str
    labels: dict[int, Label]


def load(data: Path) -> list[Example]:
    real = [one for path in sorted(FOLDER.glob("labels/*.txt")) for one in _real(path, data)]
    return real + [one for path in sorted(FOLDER.glob("written/*.txt")) for one in _written(path)]


def _label(text: str) -> Label:
    letters, mark, turn = _LABEL.findall(text)[0]
    return Label(frozenset(LETTERS[one] for one in letters), bool(mark), mark == "!", TURNS[turn])


def _real(path: Path, data: Path) -> Iterator[Example]:
    threads = {row["number"]: row for row in read_set(data, path.stem)}
    for name, outcome, *labels in map(str.split, path.read_text().splitlines()):
        row = threads.get(int(name.rpartition("-")[2]))
        # A thread may have lost a reply since it was labelled.
        if not row or len(row["comments"]) != len(labels):
            continue
        thread = msgspec.convert(row, Thread)
        by_id = {c.id: _label(text) for c, text in zip(thread.comments, labels, strict=True)}
        yield Example(name.partition("-")[0], thread, outcome, by_id)


def _written(path: Path) -> Iterator[Example]:
    for block in re.split(r"(?m)^## ", path.read_text(encoding="utf-8"))[1:]:
        heading, body, *lines = filter(str.strip, block.splitlines())
        outcome, title = heading.split(" ", 1)
        rows = dict(enumerate((line.split(" ", 2) for line in lines), 1))
        comments = tuple(
            Comment(
                id=place,
                author=who,
                author_association="MEMBER" if who.startswith("M") else "NONE",
                created_at=START + timedelta(hours=place),
                body=re.sub(" ?⏎ ?", "\n", text),
            )
            for place, (who, _, text) in rows.items()
        )
        thread = msgspec.structs.replace(
            new_thread(title=title, body=body[2:], created_at=START, number=1, author="R"),
            comments=comments,
            state="open" if outcome == "open" else "closed",
        )
        yield Example(WRITTEN, thread, outcome, {at: _label(row[1]) for at, row in rows.items()})
