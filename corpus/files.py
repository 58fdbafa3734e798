"""Read and write trackers as files: JSON Lines, or the JSON array that `gh` prints."""

import json
import re
import sys
from collections.abc import Callable, Iterable, Iterator
from contextlib import suppress
from itertools import chain
from pathlib import Path
from typing import BinaryIO

import msgspec

from corpus.errors import WenguError
from corpus.records import to_thread
from corpus.thread import Thread

_SPACE = re.compile(r"[\s\ufeff]*")
# GB18030 includes GBK. With few candidates, a few words are enough to tell them apart.
ENCODINGS = ("utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "utf-32", "gb18030")
# chardet would take a log's colours and progress bars for signs of a binary file.
_WITHOUT_TERMINAL_CODES = bytes.maketrans(b"\a\b\x1b", b"   ")
_GZIP = b"\x1f\x8b"


def read_text(path: str, errors: str = "strict") -> str:
    """Return a file's text, or standard input's for `-`. `errors` is as for `bytes.decode`."""
    data = sys.stdin.buffer.read() if path == "-" else Path(path).read_bytes()
    return decode(data, "Standard input" if path == "-" else path, errors)


def decode(data: bytes, name: str, errors: str) -> str:
    # Valid UTF-8 is never left to a guess. English in UTF-16 is valid too, but full of NULs.
    if b"\0" not in data:
        with suppress(UnicodeDecodeError):
            return data.decode("utf-8-sig")
    import chardet

    encoding = chardet.detect(
        data.translate(_WITHOUT_TERMINAL_CODES),
        max_bytes=len(data),
        include_encodings=ENCODINGS,
        no_match_encoding="utf-8",
    )["encoding"]
    # chardet takes a small gzip file for UTF-16.
    if not encoding or data.startswith(_GZIP):
        raise WenguError(f"{name} is binary data, not text; if it is compressed, unpack it first.")
    try:
        return data.decode(encoding, errors)
    except UnicodeDecodeError as error:
        line = error.object[: error.start].decode(encoding, "replace").count("\n") + 1
        raise WenguError(
            f"{name}, line {line}: some bytes are damaged or in another encoding; save it as UTF-8."
        ) from error


def read_threads(
    path: str, stored: Callable[[int], Thread | None] = lambda number: None
) -> list[Thread]:
    """Return a file's issues, without pull requests, or raise an error that names the line."""
    text = read_text(path)
    threads: dict[int, Thread] = {}
    for offset, item, record in _records(path, text):
        if isinstance(record, dict) and record.get("pull_request"):
            continue
        try:
            thread = to_thread(_whole_characters(record), stored)
            if threads.setdefault(thread.number, thread) != thread:
                raise ValueError(f"issue {thread.number} is here twice, and the copies differ")
        except (ValueError, TypeError, KeyError, RecursionError, msgspec.ValidationError) as error:
            line = text.count("\n", 0, offset) + 1
            place = f"line {line}, item {item}" if item else f"line {line}"
            raise WenguError(f"{path}, {place}: {error}.") from error
    return list(threads.values())


def write_threads(threads: Iterable[Thread], out: BinaryIO) -> None:
    out.writelines(msgspec.json.encode(thread) + b"\n" for thread in threads)


def _whole_characters(record: object) -> object:
    """Replace half a surrogate pair, as left by a cut emoji. It is valid JSON, but not text."""
    try:
        msgspec.json.encode(record)
    except UnicodeEncodeError:
        return json.loads(
            re.sub(r"[\ud800-\udfff]", "\ufffd", json.dumps(record, ensure_ascii=False))
        )
    return record


def _records(path: str, text: str) -> Iterator[tuple[int, int | None, object]]:
    """Yield each record with its offset and, inside an array, its place there."""
    decoder = json.JSONDecoder()
    end = 0
    while (start := _SPACE.match(text, end).end()) < len(text):  # type: ignore[union-attr]
        try:
            value, end = decoder.raw_decode(text, start)
        except (ValueError, RecursionError) as error:
            # An object that is cut short is noticed only on the line after it.
            one_line = text[start] == "{" and not text[start + 1 : start + 2].isspace()
            at = start if one_line else getattr(error, "pos", start)
            line = text.count("\n", 0, at) + 1
            cause = getattr(error, "msg", str(error))
            raise WenguError(f"{path}, line {line}: not valid JSON ({cause}).") from error
        if isinstance(value, list):
            # `gh api --paginate --slurp` prints an array of pages.
            records = chain.from_iterable(one if isinstance(one, list) else [one] for one in value)
            yield from ((start, item, record) for item, record in enumerate(records, 1))
        else:
            yield start, None, value
