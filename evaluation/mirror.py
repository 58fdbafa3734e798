"""Read the labelled issues from GitHub, and write the sets."""

import json
import tomllib
from collections import defaultdict
from collections.abc import Iterator
from datetime import timedelta
from pathlib import Path

import msgspec
from msgspec.structs import replace

from corpus.errors import WenguError
from corpus.github import GitHub, Gone
from corpus.store import Store, pages
from corpus.sync import reread, upsert_repository
from corpus.thread import Thread, as_of, new_thread
from evaluation.sets import Row, write_set

FOLDER = Path(__file__).parent


def mirror(data: Path, only: tuple[str, ...], folder: Path = FOLDER) -> Iterator[str]:
    """Yield a line for each set. What was read stays in a store, so a second run goes on."""
    trackers = tomllib.loads((folder / "trackers.toml").read_text())
    labels = {
        path.stem: list(map(json.loads, path.read_bytes().splitlines()))
        for path in folder.glob("labels/*.jsonl")
    }
    whole = {name: one for name, one in trackers.items() if "numbers" in one}
    names = [name for name in sorted({*whole, *labels}) if not only or name in only]
    if unknown := set(only) - {*names, "answers"}:
        raise WenguError(f"There is no set {min(unknown)} that can be read from GitHub.")
    wanted: dict[str, set[int]] = defaultdict(set)
    for name in names:
        wanted[name].update(_numbers(whole[name]["numbers"]) if name in whole else ())
        for tracker, number in map(_source, labels.get(name, ())):
            wanted[tracker].add(number)
    data.mkdir(parents=True, exist_ok=True)
    store = Store(f"sqlite:///{data / 'mirror.db'}")
    threads = {n: _read(store, trackers[n]["repository"], w) for n, w in wanted.items() if w}
    for name in names:
        given = labels.get(name, [])
        found = [(row, threads[_source(row)[0]].get(_source(row)[1])) for row in given]
        # A transfer or a renumbered tracker leaves another issue under the number.
        kept = [(row, t) for row, t in found if t and str(t.created_at.date()) == row["opened"]]
        rows = _tracker(whole[name], threads[name], kept) if name in whole else _singles(name, kept)
        if rows:
            write_set(data, name, rows)
        yield f"{name}: {len(rows):,} issues, with {len(kept):,} of the {len(given):,} labelled."


def _numbers(ranges: str) -> set[int]:
    ends = (list(map(int, one.split("-"))) for one in ranges.split())
    return {number for one in ends for number in range(one[0], one[-1] + 1)}


def _source(row: Row) -> tuple[str, int]:
    tracker, number = row["source"].split("#")
    return tracker, int(number)


def _read(store: Store, name: str, numbers: set[int]) -> dict[int, Thread]:
    try:
        tracker = GitHub.from_environment().tracker(name)
        repository = upsert_repository(store, tracker.repository())
        for page in pages(sorted(numbers.difference(store.numbers(repository.id))), 50):
            reread(store, tracker, set(page).difference(tracker.absent(page)))
    except Gone:
        return {}
    return store.threads_numbered(repository.id, sorted(numbers))


def _tracker(
    spec: Row, threads: dict[int, Thread], labelled: list[tuple[Row, Thread]]
) -> list[Row]:
    """Labels name a reply by its thread and place, as in `12/0`. The sets name it by its id."""
    end, numbers = spec["until"] + timedelta(seconds=1), _numbers(spec["numbers"])
    then = [as_of(one, end) for one in threads.values() if one.number in numbers]
    then = [one if spec.get("replies", True) else replace(one, comments=()) for one in then]
    ids = {f"{t.number}/{at}": reply.id for t in then for at, reply in enumerate(t.comments)}
    rows = {one.number: _row(one) for one in sorted(then, key=lambda one: one.created_at)}
    for given, thread in labelled:
        row = rows[thread.number] = rows[thread.number] | given["labels"]
        if "answers" in row:
            row["answers"] = {
                str(ids[at]): text for at, text in row["answers"].items() if at in ids
            }
            row["relevant"] = [ids[at] for at in row["relevant"] if at in ids]
    return list(rows.values())


def _singles(name: str, labelled: list[tuple[Row, Thread]]) -> list[Row]:
    """Cut each thread where it was labelled. Only those of `outcomes` have ended."""
    rows = []
    for number, (given, thread) in enumerate(labelled, 1):
        replies = thread.comments[: given["replies"]]
        if len(replies) < given["replies"]:
            continue
        expected = given["labels"] | {"source": given["source"]}
        if name == "outcomes":
            expected["answer_comments"] = [replies[at].id for at in expected["answer_comments"]]
        else:
            opening = {
                key: getattr(thread, key) for key in ("title", "body", "author", "created_at")
            }
            thread = new_thread(**opening)
        rows.append(_row(replace(thread, number=number, comments=replies)) | {"expected": expected})
    return rows


def _row(thread: Thread) -> Row:
    return json.loads(msgspec.json.encode(thread))
