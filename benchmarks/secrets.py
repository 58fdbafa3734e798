"""Show what redaction alters in real code blocks, so that a reader can judge each change.

Usage: python -m benchmarks.secrets DATA_FOLDER [SET...]

A set is a file's path in the folder without `.jsonl.xz`. Home folders and e-mail addresses are
counted but not listed.
"""

import json
import lzma
import re
import sys
import time
from collections.abc import Iterator
from pathlib import Path

from corpus.text.fences import segments
from corpus.text.secrets import redact, secret_spans

SUFFIX = ".jsonl.xz"
HOME = re.compile(r"(?i)[\\/](?:home\d?|users)[\\/]+\Z")
MAIL = re.compile(r"[\w.+-]+@[\w.-]+\.[A-Za-z]+")
CONTEXT = 60


def code_blocks(path: Path) -> Iterator[str]:
    with lzma.open(path, "rt", encoding="utf-8") as lines:
        for thread in map(json.loads, lines):
            for post in (thread, *thread.get("comments", ())):
                yield from (part.code for part in segments(post.get("body") or "") if part.fence)


def alterations(block: str) -> Iterator[str]:
    """Yield each altered line, with what is blanked between ⟦ and ⟧."""
    for start, end in secret_spans(block):
        before = block[max(start - CONTEXT, 0) : start].rpartition("\n")[2]
        after = block[end : end + CONTEXT].partition("\n")[0].rstrip()
        if not HOME.search(before) and not MAIL.fullmatch(block, start, end):
            yield f"{before}⟦{' '.join(block[start:end].split())[:100]}⟧{after}"


def report(name: str, blocks: list[str]) -> tuple[int, int, int]:
    """Print a set's altered lines. Return how many blocks it has, are altered and are listed."""
    started = time.process_time()
    altered = [(number, block) for number, block in enumerate(blocks) if redact(block) != block]
    pace = (time.process_time() - started) * 1e6 / max(sum(map(len, blocks)), 1000)
    listed = 0
    for number, block in altered:
        lines = dict.fromkeys(alterations(block))
        listed += bool(lines)
        for line in lines:
            print(f"  {name} block {number}: {line}")
    print(
        f"{name}: {len(blocks)} blocks, {len(altered)} altered, {listed} listed, {pace:.2f} ms/KB"
    )
    return len(blocks), len(altered), listed


def main(folder: Path, names: list[str]) -> None:
    paths = [folder / (name + SUFFIX) for name in names] or sorted(folder.rglob("*" + SUFFIX))
    if not paths or not all(path.is_file() for path in paths):
        sys.exit(f"No such sets in {folder}")
    counts = [
        report(str(path.relative_to(folder)).removesuffix(SUFFIX), list(code_blocks(path)))
        for path in paths
    ]
    blocks, altered, listed = map(sum, zip(*counts, strict=True))
    print(f"Total: {blocks} blocks, {altered} altered, {listed} listed")


if __name__ == "__main__":
    if len(sys.argv) < 2:
        sys.exit(__doc__)
    main(Path(sys.argv[1]), sys.argv[2:])
