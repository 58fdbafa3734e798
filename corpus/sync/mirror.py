"""Read what has changed on GitHub into the store."""

import logging
from collections.abc import Callable
from datetime import UTC, datetime
from functools import partial

from msgspec.structs import replace

from corpus.github import IssuesOff, Tracker, Unavailable, Unreadable
from corpus.github.errors import BadCursor, Overloaded
from corpus.github.reader import Page
from corpus.store import Store
from corpus.sync import imports
from corpus.sync.budget import Budget
from corpus.sync.cursor import Cursor, Step, advance, next_step, plan_rereads, restart_walk, shrink
from corpus.sync.singly import read_singly
from corpus.sync.state import Synced, load_cursor, save_cursor, upsert_repository

REREADS_A_CALL = 10

log = logging.getLogger(__name__)


def sync(
    store: Store,
    tracker: Tracker,
    *,
    budget: int | None = None,
    seconds: float | None = None,
    keep_points: int | None = None,
    progress: Callable[[int, int], None] | None = None,
) -> Synced:
    """Mirror what has changed since the last call, newest issues first.

    The call ends at the first page boundary after `budget` requests or so many `seconds`, or at
    which no more than `keep_points` of the hourly GraphQL limit are left.
    """
    allowed = Budget(tracker, budget, seconds, keep_points)
    if not store.repository(tracker.repository_id):
        upsert_repository(store, tracker.repository())
    run = _Run(store, tracker, allowed, progress)
    with tracker.in_bulk():
        complete = run.read_changes() and run.check_imports()
        if complete:
            run.reread()
    repository = upsert_repository(store, tracker.repository())
    return Synced(repository=repository, changed=run.changed, complete=complete)


class _Run:
    """One call of `sync`."""

    def __init__(
        self,
        store: Store,
        tracker: Tracker,
        budget: Budget,
        progress: Callable[[int, int], None] | None,
    ) -> None:
        self.changed = 0
        self._store, self._tracker, self._budget, self._progress = store, tracker, budget, progress
        self._id = tracker.repository_id
        self._cursor = self._at_start = load_cursor(store, self._id)
        self._seen: set[int] = set()

    def read_changes(self) -> bool:
        """Read pages, and tell whether the last was reached."""
        try:
            # REST tells for no points, but only a tracker that may be off is worth the request.
            if (
                self._cursor.issues_off or not self._cursor.since
            ) and not self._tracker.has_issues():
                raise IssuesOff(self._tracker.repository().name)
            while True:
                step = next_step(self._cursor, datetime.now(UTC))
                # Stopping after such a look would let small budgets starve the walk.
                interrupts_walk = step.is_look and self._cursor.walks
                if self._take(step):
                    return True
                if self._budget.is_spent() and not interrupts_walk:
                    return False
        except IssuesOff:
            self._save(replace(self._cursor, issues_off=True))
            raise

    def check_imports(self) -> bool:
        """Erase imported issues that GitHub no longer has, and tell whether all were checked."""
        while imports.unchecked(self._store, self._id):
            self.changed += imports.check_some(self._store, self._tracker)
            if imports.unchecked(self._store, self._id) and self._budget.is_spent():
                return False
        return True

    def reread(self) -> None:
        """Read some of the issues that failed or were skimmed, those longest overdue first."""
        waiting = sorted((reread.due, number) for number, reread in self._cursor.rereads.items())
        for due, number in waiting[:REREADS_A_CALL]:
            now = datetime.now(UTC)
            if due > now:
                return
            try:
                thread = self._tracker.thread(number)
            except (Unavailable, Unreadable):
                self._save(plan_rereads(self._cursor, now, failed=[number]))
            else:
                if thread:
                    self.changed += self._store.save_threads(self._id, [thread], read_at=now)
                else:
                    self.changed += self._store.delete_threads(self._id, [number], read_at=now)
                self._save(plan_rereads(self._cursor, now, read=[number]))
            if self._budget.is_spent():
                return

    def _take(self, step: Step) -> bool:
        """Read and store one page, or learn from its failure. Tell whether it was the last."""
        now = datetime.now(UTC)
        # Reading everything is how a store is mended, so it relies on no stored copy.
        stored = partial(self._store.thread, self._id) if step.since else lambda _: None
        try:
            page = self._tracker.updated(
                step.since, after=step.after, size=step.size, stored=stored
            )
        except BadCursor:
            if not step.is_look:
                self._save(restart_walk(self._cursor))
            raise
        except Unreadable:
            return self._keep(step, now, *read_singly(self._tracker, step))
        except Overloaded:
            if step.size > 1:
                self._save(shrink(self._cursor, step.size))
                return False
            try:
                return self._keep(step, now, *read_singly(self._tracker, step))
            finally:
                # Whether it was one issue or an outage, the size was not at fault.
                size, small_pages = self._at_start.size, self._at_start.small_pages
                self._save(replace(self._cursor, size=size, small_pages=small_pages))
        return self._keep(step, now, page, [])

    def _keep(self, step: Step, now: datetime, page: Page, failed: list[int]) -> bool:
        self.changed += self._store.save_threads(self._id, page.threads, read_at=now)
        for number in failed:
            log.warning("GitHub cannot serve issue %d. It will be tried again later.", number)
        read = [thread.number for thread in page.threads]
        cursor = plan_rereads(self._cursor, now, read=read, skimmed=page.skimmed, failed=failed)
        cursor, complete = advance(cursor, step, page, now)
        self._save(replace(cursor, issues_off=False))
        self._seen.update(page.updates)
        if self._progress:
            beyond_look = page.total - len(page.updates) if step.is_look and page.after else 0
            left = max(sum(walk.left for walk in cursor.walks), beyond_look)
            self._progress(len(self._seen), len(self._seen) + left)
        return complete

    def _save(self, cursor: Cursor) -> None:
        self._cursor = cursor
        save_cursor(self._store, self._id, cursor)
