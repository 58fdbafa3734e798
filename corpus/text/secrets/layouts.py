"""Find values whose label heads their column."""

import re
from collections.abc import Iterator

from corpus.text.secrets.kinds import Kind, is_spoken_secret, kind_of
from corpus.text.secrets.values import Span, Value

_CUE = re.compile(r"pass|pwd|secret|token|key|密|口令|令牌|钥|鑰")
_LINE = re.compile(r"[^\r\n]+")
_RULED = re.compile(r"[\s|:+=-]+")
_CELLS = {mark: re.compile(rf"[^{mark}]*[{mark}]|[^{mark}]+") for mark in "|\t,"}
_HEADING = re.compile(r"[\w -]{2,30}")


def find(text: str, lowered: str) -> Iterator[Span]:
    if _CUE.search(lowered):
        yield from _in_columns(text)


def _in_columns(text: str) -> Iterator[Span]:
    mark, kinds = "", list[Kind | None]()
    for line in _LINE.finditer(text):
        if _RULED.fullmatch(line[0]):
            continue
        cells = _cells(line, mark) if any(kinds) else []
        if cells and len(cells) == len(kinds):
            for kind, cell in zip(kinds, cells, strict=True):
                if kind and cell.text.isascii() and is_spoken_secret(kind, cell):
                    yield cell.span(text)
            continue
        mark = next((mark for mark in _CELLS if mark in line[0]), "")
        kinds = _headings(line, mark) if mark and _CUE.search(line[0].lower()) else []


def _headings(line: re.Match[str], mark: str) -> list[Kind | None]:
    """Return what each column holds, or nothing if the line is no row of headings."""
    names = [cell.text for cell in _cells(line, mark)]
    # Commas and tabs also part the arguments of a call.
    if len(names) < 2 or (mark != "|" and not all(map(_HEADING.fullmatch, names))):
        return []
    kinds = (kind_of(name) if _HEADING.fullmatch(name) else None for name in names)
    return [None if kind is Kind.VAGUE else kind for kind in kinds]


def _cells(line: re.Match[str], mark: str) -> list[Value]:
    cells = []
    for cell in _CELLS[mark].finditer(
        line.string, line.start(), line.start() + len(line[0].rstrip())
    ):
        content = cell[0].removesuffix(mark).strip(' `"')
        if content.startswith("**") and content.endswith("**"):
            content = content.strip("*")
        cells.append(Value(content, cell.start() + cell[0].find(content), quoted=False))
    return cells
