"""`python -m benchmarks DATA_FOLDER [SIZE...]` prints the table of docs/speed.md."""

import os
import sys
import tempfile
import time
from collections.abc import Iterator, Sequence
from itertools import chain
from pathlib import Path

from benchmarks.measure import figures, python, seconds
from benchmarks.server import Row, server_rows
from benchmarks.trackers import real_threads, save, tracker
from corpus.thread import Thread

SIZES = (1000, 10_000, 100_000)
STOCK_SAMPLE = 1000
NEW_ISSUES = 300
QUESTION = "安装之后 import 报错 ImportError: libcudnn.so.8: cannot open shared object file"


def local_rows(real: list[Thread], sizes: Sequence[int], folder: Path) -> Iterator[Row]:
    new_issues = save(list(tracker(real[-NEW_ISSUES:], NEW_ISSUES)), folder / "new.jsonl")
    real = real[:-NEW_ISSUES]
    python("wengu", "demo")  # Prepares the models, which happens once and is not timed.
    stock = ("benchmarks.stock", "query", folder / "stock.faiss", QUESTION)
    sample = save(tracker(real, STOCK_SAMPLE), folder / "sample.jsonl")
    indexing = figures("benchmarks.stock", "index", folder / "stock.faiss", sample)
    stock_rate, stock_memory = indexing["rate"], figures(*stock)["megabytes"]
    stock_query = seconds(*stock, runs=3)
    yield "Stock: indexing", f"{stock_rate:.1f} issues/s, {indexing['megabytes']:,.0f} MB"
    yield "Stock: start and one query", f"{stock_query:.2f} s, {stock_memory:,.0f} MB"

    yield "`wengu --help`", f"{seconds('wengu', '--help', runs=5):.2f} s"
    one = save(real[:1], folder / "one.jsonl")
    yield "`inspect`, one thread", f"{seconds('wengu', 'inspect', one, runs=5):.2f} s"
    for size in sizes:
        home = folder / str(size)
        load = ("import", save(tracker(real, size), folder / "issues.jsonl"), "--repo", "a/b")
        for name, arguments in (
            ("`import`", load),
            ("`import` again", load),
            ("`rebuild`", ["rebuild"]),
        ):
            rate = size / seconds("wengu", *arguments, home=home)
            yield f"{name}, {size:,}", f"{rate:,.0f} issues/s, {rate / stock_rate:.1f}x stock"
        yield f"`similar`, whole process, {size:,}", _cold_search(home, stock_query)
        words = figures("benchmarks.words", home=home)
        yield (
            f"`/similar` for words, {size:,}",
            f"median {words['median'] * 1000:.0f} ms, p95 {words['p95'] * 1000:.0f} ms, "
            f"again {words['again'] * 1000:.0f} ms, {words['found']:.1%} found",
        )
        warm = figures("benchmarks.warm", new_issues, home=home)
        yield f"Retrieval in a warm worker, {size:,}", f"p95 {warm['retrieval'] * 1000:.0f} ms"
        usual, slow = warm["usual advice"], warm["advice"]
        yield f"Advice in a warm worker, {size:,}", f"median {usual:.2f} s, p95 {slow:.2f} s"
        yield f"One issue becomes searchable, {size:,}", f"{warm['searchable'] * 1000:.0f} ms"
        yield f"Advice on the worst 260 KB body, {size:,}", f"{warm['huge'] * 1000:.0f} ms"
        memory = warm["megabytes"]
        yield f"Worker memory, {size:,}", f"{memory:,.0f} MB; with OCR, {warm['with OCR']:,.0f} MB"


def _cold_search(home: Path, stock: float) -> str:
    runs = []
    for _ in range(5):
        start = time.perf_counter()
        judge = figures("benchmarks.cold", QUESTION, home=home)
        runs.append((time.perf_counter() - start, judge))
    whole, judge = sorted(runs)[2]
    return f"{whole:.2f} s, {stock / whole:.1f}x stock; judge apart, {stock / (whole - judge):.1f}x"


def main(data: str, *sizes: str) -> None:
    # Whatever this machine is set up to serve must stay out of it.
    for name in [name for name in os.environ if name.startswith(("GITHUB_", "DATABASE_URL"))]:
        del os.environ[name]
    real = real_threads(Path(data))
    print("| Interface | Measured |\n|---|---|")
    with tempfile.TemporaryDirectory() as scratch:
        folder = Path(scratch)
        os.environ["WENGU_HOME"] = scratch
        local = local_rows(real, list(map(int, sizes)) or SIZES, folder)
        for name, result in chain(local, server_rows(real, folder)):
            print(f"| {name} | {result} |", flush=True)


if __name__ == "__main__":
    if len(sys.argv) < 2:
        sys.exit(__doc__)
    main(*sys.argv[1:])
