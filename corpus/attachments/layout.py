"""Turn the boxes of text that OCR finds back into the lines that a program printed."""

import re
from collections.abc import Sequence
from itertools import pairwise
from statistics import median
from typing import NamedTuple

from corpus.traces.repairs import Repair, apply

# A terminal is at least this wide, so shorter lines were not wrapped.
NARROWEST = 60

# OCR drops the narrow spaces around punctuation, and confuses l, I and 1, which parsers rely on.
_REPAIRS = (
    Repair(
        ("e",),
        r"""(?m)^(\s*)Fi[l1I]e ?["'“]+(.*?)["'”]* ?[,.，] ?"""
        r"[l1I]ine ?(\w+?) ?(?:[,.，] ?in ?(\S.*))?$",
        r'\1File "\2", line \3, in \4',
    ),
    Repair((", in ",), r"(?m), in $", ""),
    Repair(
        ("race",),
        r"Traceback ?[(（] ?most ?recent ?ca\w\w ?\wast ?[)）]",
        "Traceback (most recent call last)",
    ),
    Repair(("at",), r"(?m)^(\s*)at(?=[a-z]+\.[\w.$<>]+ ?\(|[A-Z]\w+\.)", r"\1at "),
    Repair((". ",), r"(?m)(?<=[\w$])\. (?=[\w$<]+[.(:]|\w+(?:Exception|Error)\b)", "."),
    Repair((" (",), r"(?<=\w) \((?=\w+\.(?:java|kt):)", "("),
    Repair(("rror", "xception"), r"(?<=[a-z])(Error|Exception) ?[:：](?=[^\s:])", r"\1: "),
    Repair(("x",), r"\b[OoΘθ]x(?=[\da-fO]{2,}\b)", "0x"),
)


class Box(NamedTuple):
    text: str
    left: float
    top: float
    right: float
    bottom: float


def lines_of(boxes: Sequence[Box]) -> list[str]:
    """Return the lines with their indentation, and with those that a terminal wrapped joined."""
    if not (boxes := [box for box in boxes if box.text.strip()]):
        return []
    rows = _rows(boxes)
    longest = sorted(boxes, key=lambda box: len(box.text))[-10:]
    character = max(median((box.right - box.left) / len(box.text) for box in longest), 1)
    left, right = min(box.left for box in boxes), max(box.right for box in boxes)
    lines: list[str] = []
    wraps, spare = False, 0.0
    for row in rows:
        indent, text = round((row[0].left - left) / character), _joined(row, character)
        if wraps and indent <= 1 and not _starts_afresh(text):
            lines[-1] += " " * (indent > 0 or spare > 0.8) + text
        else:
            lines.append(" " * min(indent, 40) + text)
        # One spare cell at either side of the break held a space.
        spare = (right - row[-1].right) / character
        wraps = spare < 1.5 and right - left >= NARROWEST * character
    return apply(_REPAIRS, "\n".join(lines)).split("\n")


def _rows(boxes: Sequence[Box]) -> list[list[Box]]:
    rows: list[list[Box]] = []
    for box in sorted(boxes, key=lambda box: box.top + box.bottom):
        first = rows[-1][0] if rows else None
        offset = first and (box.top + box.bottom - first.top - first.bottom) / 2
        if first and offset is not None and offset < 0.4 * (first.bottom - first.top):
            rows[-1].append(box)
        else:
            rows.append([box])
    return [sorted(row, key=lambda box: box.left) for row in rows]


def _joined(row: Sequence[Box], character: float) -> str:
    text = row[0].text.strip()
    for before, box in pairwise(row):
        text += (
            " " * min(max(round((box.left - before.right) / character), 1), 8) + box.text.strip()
        )
    return text


def _starts_afresh(text: str) -> bool:
    """The longest line reaches the edge without being wrapped, so what follows it is checked."""
    return bool(
        re.match(
            r"(?:(?:\w+\.)*[A-Z]\w*(?:Error|Exception)\b|Traceback|Caused by|During handling"
            r"|goroutine |note: "
            r"|(?:PS |\(\S+\) )?(?:\S+@\S+|[A-Z]:\\\S*)[$#>]|[$#>%] |#\d|\[|\d{4}-\d\d-\d\d)",
            text,
        )
    )
