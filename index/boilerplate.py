"""Learn the lines that a repository's issues repeat: its issue forms and its routine log output."""

from collections import Counter
from collections.abc import Iterable

from corpus.text.prose import line_key
from corpus.thread import Thread

FEWEST_AUTHORS = 4
LEAST_SHARE = 0.01
SAMPLE_SIZE = 4000


def lines_of(thread: Thread) -> set[str]:
    return set(map(line_key, thread.body[:20_000].splitlines())) - {""}


def learn_boilerplate(threads: Iterable[Thread]) -> frozenset[str]:
    """Return the lines that appear in many issues, by several different authors."""
    issues: Counter[str] = Counter()
    authors: dict[str, set[str]] = {}
    total = 0
    for thread in threads:
        total += 1
        lines = lines_of(thread)
        issues.update(lines)
        for line in lines:
            if issues[line] > 1 and len(seen := authors.setdefault(line, set())) < FEWEST_AUTHORS:
                seen.add(thread.author)
    return frozenset(
        line
        for line, seen in authors.items()
        if len(seen) >= FEWEST_AUTHORS and issues[line] >= LEAST_SHARE * total
    )
