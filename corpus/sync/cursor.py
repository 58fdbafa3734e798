"""What to ask GitHub for next.

A look asks for the issues updated since the look before it, newest first. If they do not fit on a
page, the rest become a walk, which goes on a page at a time. Whatever changes during a walk is
found by the next look, so no place in a list depends on an issue's time of update.
"""

from collections.abc import Iterable
from datetime import datetime, timedelta

from msgspec import Struct
from msgspec.structs import replace

from corpus.github.reader import Page

PAGE_SIZE = 50
# An update can show up in GitHub's lists a little after the time that it carries.
LAG = timedelta(minutes=1)
SECOND = timedelta(seconds=1)
# A first sync can take days, and new issues should not wait for its end.
LOOK_EVERY = timedelta(minutes=10)
# A size that failed is avoided for this many pages for each issue in it. A small page is
# forgiven sooner, as its size is less likely to have been the cause.
PAGES_AVOIDED = 8
SKIMMED_FOR = timedelta(hours=6)
RETRY_UNIT = timedelta(minutes=5)
LONGEST_RETRY = timedelta(days=1)


class Walk(Struct, frozen=True, kw_only=True):
    """The rest of the issues updated since a time. `left` is an estimate of their number."""

    since: datetime | None
    after: str | None = None
    left: int = 0


class Reread(Struct, frozen=True, kw_only=True):
    """When to read one issue whole. With no `failures`, it was only skimmed."""

    due: datetime
    failures: int = 0


class Cursor(Struct, frozen=True, kw_only=True):
    """Every issue last updated before `since` is stored, or is in `walks` or `rereads`.

    A look asks for only the `expected` number of issues, since the rate limit charges for those
    asked for, not those returned. After a timeout, the next `small_pages` pages hold at most
    `size`. `closing` means that all walks have ended once, and `synced_at` is when the end was
    last reached.
    """

    since: datetime | None = None
    looked_at: datetime | None = None
    walks: tuple[Walk, ...] = ()
    closing: bool = False
    expected: int = PAGE_SIZE
    size: int = PAGE_SIZE
    small_pages: int = 0
    rereads: dict[int, Reread] = {}
    issues_off: bool = False
    synced_at: datetime | None = None

    @property
    def largest_page(self) -> int:
        return self.size if self.small_pages else PAGE_SIZE


class Step(Struct, frozen=True, kw_only=True):
    """One request for a page: a look, or the next page of the latest walk."""

    is_look: bool
    since: datetime | None
    after: str | None
    size: int


def next_step(cursor: Cursor, now: datetime) -> Step:
    if cursor.walks and cursor.looked_at and abs(now - cursor.looked_at) < LOOK_EVERY:
        walk = cursor.walks[-1]
        size = min(cursor.largest_page, walk.left or PAGE_SIZE)
        return Step(is_look=False, since=walk.since, after=walk.after, size=size)
    size = min(cursor.largest_page, cursor.expected)
    return Step(is_look=True, since=cursor.since, after=None, size=size)


def advance(cursor: Cursor, step: Step, page: Page, now: datetime) -> tuple[Cursor, bool]:
    """Return where to go on after a page, and whether the mirror is now complete."""
    if step.is_look and page.after and step.size < cursor.largest_page:
        # More has changed than was expected. One larger look is cheaper than a walk.
        return replace(cursor, expected=page.total + step.size), False
    cursor = _after_look(cursor, page, now) if step.is_look else _after_walking(cursor, page)
    cursor = replace(cursor, small_pages=max(cursor.small_pages - 1, 0))
    if cursor.walks:
        return cursor, False
    # One more look follows the walks, but only one: a busy tracker never stands still.
    if step.is_look or cursor.closing:
        return replace(cursor, closing=False, synced_at=now), True
    return replace(cursor, closing=True), False


def shrink(cursor: Cursor, failed_size: int) -> Cursor:
    """Stay well under a size that timed out, as GitHub deducts extra points for each timeout."""
    return replace(cursor, size=failed_size // 2, small_pages=PAGES_AVOIDED * failed_size)


def restart_walk(cursor: Cursor) -> Cursor:
    return replace(cursor, walks=(*cursor.walks[:-1], Walk(since=cursor.walks[-1].since)))


def plan_rereads(
    cursor: Cursor,
    now: datetime,
    *,
    read: Iterable[int] = (),
    skimmed: Iterable[int] = (),
    failed: Iterable[int] = (),
) -> Cursor:
    """Note which issues are still owed a whole read. Failures wait 0, 1, 3, 7… units."""
    rereads = dict(cursor.rereads)
    for number in read:
        rereads.pop(number, None)
    for number in skimmed:
        rereads[number] = cursor.rereads.get(number, Reread(due=now + SKIMMED_FOR))
    for number in failed:
        failures = rereads[number].failures if number in rereads else 0
        wait = min(RETRY_UNIT * (2 ** min(failures, 10) - 1), LONGEST_RETRY)
        rereads[number] = Reread(due=now + wait, failures=failures + 1)
    return replace(cursor, rereads=rereads)


def _after_look(cursor: Cursor, page: Page, now: datetime) -> Cursor:
    walks, settled = cursor.walks, page.server_time - LAG
    since: datetime | None
    if page.after:
        left = max(page.total - len(page.updates), 0)
        walks, since = (*walks, Walk(since=cursor.since, after=page.after, left=left)), settled
    elif page.updates:
        # Going no further than needed also catches updates that show up later than the lag.
        since = min(max(page.updates.values()) + SECOND, settled)
    else:
        since = cursor.since
    again = sum(at >= since for at in page.updates.values()) if since else 0
    return replace(cursor, since=since, looked_at=now, walks=walks, expected=again + 1)


def _after_walking(cursor: Cursor, page: Page) -> Cursor:
    *walks, walk = cursor.walks
    if page.after:
        walks.append(replace(walk, after=page.after, left=max(walk.left - len(page.updates), 0)))
    return replace(cursor, walks=tuple(walks))
