"""Split Markdown at its code fences, as people type them rather than as CommonMark defines them."""

import re
from collections.abc import Iterator
from typing import NamedTuple

# Tildes also end Chinese sentences and underline compiler errors, so they must stand alone.
_FENCE = re.compile(r"(`{3,}|^ {0,3}~{3,}(?=\w*\s*?$))(.*)", re.MULTILINE)
_LANGUAGE = re.compile(r"[\w+#. -]{0,20}\s*")


class Segment(NamedTuple):
    """A stretch of text as `written`. A code block also has its `fence` and the `code` inside."""

    written: str
    fence: str = ""
    code: str = ""


def segments(text: str) -> Iterator[Segment]:
    """Yield all of a text, in order. A block that is never closed runs to the end."""
    start = position = 0
    while found := _FENCE.search(text, position):
        fence, rest, position = found[1].lstrip(), found[2], found.end()
        before = text[max(text.rfind("\n", start, found.start()), start) : found.start()].strip()
        names_language = _LANGUAGE.fullmatch(rest)
        if fence in rest or before.startswith(">") or (before and not names_language):
            continue
        closing = re.compile(rf"{fence}{fence[0]}*|\Z").search(text, position)
        assert closing  # The end of the text always matches.
        code = text[position if names_language else found.start(2) : closing.start()]
        yield Segment(text[start : found.start()])
        yield Segment(text[found.start() : closing.end()], fence, code)
        start = position = closing.end()
    yield Segment(text[start:])


def has_code_block(text: str) -> bool:
    return any(segment.fence for segment in segments(text))
