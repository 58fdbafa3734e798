"""A data folder holds each set as NAME.jsonl.xz: issues in the format of `import`, with labels."""

import json
import lzma
from collections.abc import Iterable
from pathlib import Path
from typing import Any

import msgspec

from corpus.thread import Thread

Row = dict[str, Any]
Figures = dict[str, float]

SUFFIX = ".jsonl.xz"
LABELS = ("kind", "grades", "answers", "relevant", "expected")


def has_set(data: Path, name: str) -> bool:
    return any(data.glob(f"**/{name}{SUFFIX}"))


def read_set(data: Path, name: str) -> list[Row]:
    if not (path := next(data.glob(f"**/{name}{SUFFIX}"), None)):
        raise SystemExit(f"{data} has no set {name}; see `python -m evaluation mirror --help`.")
    return list(map(json.loads, lzma.decompress(path.read_bytes()).splitlines()))


def load_threads(data: Path, name: str) -> list[Thread]:
    return msgspec.convert(read_set(data, name), list[Thread])


def write_set(data: Path, name: str, rows: Iterable[Row]) -> None:
    (data / f"{name}{SUFFIX}").write_bytes(lzma.compress(as_lines(rows)))


def write_pages(data: Path, checkout: Path) -> None:
    """Lay out the docs that the `docs` set was labelled on."""
    for page in read_set(data, "docs-pages"):
        (path := checkout / page["path"]).parent.mkdir(parents=True, exist_ok=True)
        path.write_text(page["text"], encoding="utf-8")


def as_lines(rows: Iterable[Row]) -> bytes:
    return "".join(json.dumps(row) + "\n" for row in rows).encode()


def unlabelled(rows: Iterable[Row]) -> list[Row]:
    return [{key: value for key, value in row.items() if key not in LABELS} for row in rows]


def share(part: int, whole: int) -> float:
    return round(part / max(whole, 1), 3)


def share_true(outcomes: Iterable[bool]) -> float:
    listed = list(outcomes)
    return share(sum(listed), len(listed))
