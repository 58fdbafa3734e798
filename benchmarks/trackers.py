"""Trackers of any size, made of real threads."""

import random
from collections.abc import Iterator, Sequence
from datetime import UTC, datetime, timedelta
from itertools import cycle, islice
from pathlib import Path

from msgspec.structs import replace

from corpus.files import write_threads
from corpus.thread import Thread
from evaluation.sets import has_set, load_threads

SETS = ("paddlespeech", "paddlemodels", "rust", "xamarin")
START = datetime(2016, 1, 1, tzinfo=UTC)
SPAN = timedelta(days=3650)


def real_threads(data: Path) -> list[Thread]:
    """Return about 20,000 threads from four trackers, in a fixed shuffle."""
    threads = [
        thread for name in SETS if has_set(data, name) for thread in load_threads(data, name)
    ]
    random.Random(0).shuffle(threads)
    return threads


def tracker(real: Sequence[Thread], size: int) -> Iterator[Thread]:
    """Spread threads over ten years. Once they run out they repeat, under changed titles."""
    for at, thread in enumerate(islice(cycle(real), size)):
        shift = START + SPAN * at / size - thread.created_at
        lap = at // len(real)
        yield replace(
            thread,
            number=at + 1,
            title=f"{thread.title} {real[(at + lap) % len(real)].title[:20]}"
            if lap
            else thread.title,
            created_at=thread.created_at + shift,
            closed_at=thread.closed_at and thread.closed_at + shift,
            # A comment dated in the future would count as new at every sync.
            comments=tuple(
                replace(one, created_at=min(one.created_at + shift, START + SPAN))
                for one in thread.comments
            ),
            duplicate_of=(),
        )


def save(threads: Iterator[Thread] | Sequence[Thread], path: Path) -> Path:
    with path.open("wb") as file:
        write_threads(threads, file)
    return path
