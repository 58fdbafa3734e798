"""Time what talks to GitHub, against the loopback one that the tests use."""

import os
import subprocess
import sys
import threading
import time
from collections.abc import Iterator, Sequence
from contextlib import closing
from pathlib import Path

from msgspec.structs import replace

from benchmarks.measure import figures, percentile, python, seconds
from benchmarks.trackers import tracker
from corpus.thread import Thread
from tests.github.emulator import Emulator
from tests.github.hub import Hub
from tests.github.repo import Repo
from tests.webhooks.processes import Host, Process
from tests.webhooks.stories import CACHE_BODY, CACHE_TITLE
from wengu.wiring import open_store

OPEN_ISSUES = 5000
ACK_RUNS = 5

Row = tuple[str, str]


def server_rows(real: Sequence[Thread], folder: Path) -> Iterator[Row]:
    with Emulator() as emulator, Hub(emulator) as github, closing(Host(folder)) as host:
        os.environ.update(github.environment(), WENGU_HOME=str(folder / "server"))
        repo = github.repository("acme/widgets")
        repo.seed([replace(t, state="open", closed_at=None) for t in tracker(real, OPEN_ISSUES)])
        python("wengu", "sync", repo.name)
        yield "First `sync`, 5,000 issues", f"{_requests(github)} requests"
        python("wengu", "sync", repo.name)
        yield "`sync` with nothing new", f"{_requests(github)} requests"
        took = seconds("wengu", "sweep", "--dry-run")
        yield "First `sweep --dry-run`, 5,000 open", f"{took:.0f} s, {_requests(github)} requests"
        yield "A later one", f"{seconds('wengu', 'sweep', '--dry-run'):.1f} s"
        web = host.start("web").wait_until("/readyz")
        yield "Delivery to posted comment", _to_comment(github, repo, web)
        for _ in range(ACK_RUNS):
            yield (
                "Acknowledgement at 200 a second, during a rebuild",
                _acks(github, repo, web, real),
            )


def _requests(github: Hub) -> int:
    count = len(github.requests)
    github.requests.clear()
    return count


def _to_comment(github: Hub, repo: Repo, web: Process) -> str:
    posted = threading.Event()
    github.intercept = lambda request: posted.set() if request.path.endswith("/comments") else None
    repo.open(CACHE_TITLE, CACHE_BODY, author="first")
    times = []
    for at in range(61):
        repo.open(CACHE_TITLE, f"{CACHE_BODY}\nTry {at}.", author=f"reporter{at}")
        posted.clear()
        start = time.perf_counter()
        github.deliver(web.hook, github.take_events()[-1:])
        if not posted.wait(120):
            raise RuntimeError(f"No comment was posted; see {web.log}.")
        times.append(time.perf_counter() - start)
        time.sleep(0.1)
    return f"p95 {percentile(times[1:], 95) * 1000:.0f} ms"


def _acks(github: Hub, repo: Repo, web: Process, real: Sequence[Thread]) -> str:
    # Threads with no vectors yet, so that the rebuild keeps every core busy throughout.
    store = open_store()
    big = store.repository_for_import("acme/big")
    store.save_threads(big.id, tracker(real, 10_000))
    repo.edit(1, body="text " * 800)
    event = github.take_events()[-1]
    payload = web.log.with_name("payload.json")
    payload.write_bytes(event.body)
    rebuild = [sys.executable, "-m", "wengu", "rebuild", "--repo", "acme/big"]
    # As from another terminal. Linux shares the CPU among sessions, and the sender is in this one.
    with subprocess.Popen(rebuild, start_new_session=True) as rebuilding:
        time.sleep(3)
        load = figures("benchmarks.deliveries", web.port, payload)
        if rebuilding.poll() is not None:
            raise RuntimeError("The rebuild ended before the deliveries did.")
        rebuilding.kill()
    store.delete_repository(big.id)
    return f"p99 {load['p99'] * 1000:.0f} ms, {load['dropped']} of {load['sent']:,} dropped"
