"""A repository's own regular expressions, run so that none can hang or exhaust the worker."""

import logging
import math
import re
import time
from collections.abc import Sequence
from typing import TYPE_CHECKING

from corpus.thread import Thread

if TYPE_CHECKING:
    import regex

SECONDS_EACH = 0.1
SECONDS_IN_ALL = 0.5
MOST_UNROLLED = 30_000

log = logging.getLogger(__name__)


def compiled(pattern: str) -> "regex.Pattern[str]":
    """Compile a pattern, or raise ValueError with the reason."""
    import regex

    # Compiling expands `x{1000}` into 1,000 copies and has no timeout, so estimate the size first.
    # Verbose mode could hide the counts from this estimate.
    if re.search(r"\(\?\w*x", pattern):
        raise ValueError("write the pattern without verbose mode, (?x)")
    size = len(pattern) + sum(map(int, re.findall(r"\{(\d+)", pattern)))
    copies = (int(count or 1) + 1 for count in re.findall(r"\)(?:\{(\d+)|\+)", pattern))
    if size * math.prod(copies) > MOST_UNROLLED:
        raise ValueError("the pattern repeats too much; use fewer or smaller {counts}")
    try:
        return regex.compile(pattern, regex.IGNORECASE | regex.MULTILINE, cache_pattern=False)
    except (regex.error, RecursionError, KeyError) as error:
        raise ValueError(f"the pattern is not a regular expression ({error})") from error


def first_found(patterns: Sequence[str], text: str) -> int | None:
    """Return the position of the first pattern that matches. A timeout counts as no match."""
    deadline = time.monotonic() + SECONDS_IN_ALL
    for position, pattern in enumerate(patterns):
        try:
            if compiled(pattern).search(text, timeout=SECONDS_EACH):
                return position
        except (TimeoutError, MemoryError):
            log.warning("The pattern of known answer %d is too slow; simplify it.", position + 1)
        if time.monotonic() > deadline:
            break
    return None


def text_of(thread: Thread) -> str:
    """Return what a known answer's pattern is tried on."""
    return f"{thread.title}\n{thread.body}".replace("\r\n", "\n")
