"""Write on an issue exactly once: plan, record, then act.

A comment's key is its issue and its `kind`, which is also its hidden marker. An act that may recur
puts the occasion after a colon, as in `similar:123`.
"""

import logging
from collections.abc import Callable
from dataclasses import dataclass
from datetime import datetime, timedelta

from msgspec.structs import replace

from bot.action_log import Action, Detail, State, record, record_over, recorded
from corpus.errors import RetryLater
from corpus.github import GitHubError, Gone, Tracker, Unclear
from corpus.store import Store
from corpus.thread import MARKER_PREFIX, Comment, Thread

MARKER_END = " -->"
NO_DETAIL = Detail()

log = logging.getLogger(__name__)


def own_comments(thread: Thread, login: str) -> dict[str, list[Comment]]:
    """Return Wengu's comments by kind, oldest first. Markers can be copied, so check the author."""
    found: dict[str, list[Comment]] = {}
    for comment in sorted(thread.comments, key=lambda comment: comment.id):
        if comment.author.lower() == login.lower() and comment.body.startswith(MARKER_PREFIX):
            kind = comment.body.removeprefix(MARKER_PREFIX).partition(MARKER_END)[0]
            found.setdefault(kind, []).append(comment)
    return found


@dataclass(frozen=True, kw_only=True)
class Poster:
    """Acts on one issue, as it was read from GitHub at `read_at`.

    `muted` gives the reason, if any, to log each act instead of doing it. `settle` is how long a
    write that got no response is given to appear on GitHub.
    """

    store: Store
    tracker: Tracker
    repository_id: int
    thread: Thread
    read_at: datetime
    muted: Callable[[], str | None]
    settle: timedelta
    clock: Callable[[], datetime]

    def reconcile(self, kind: str) -> Action | None:
        """Correct an act's record by what GitHub shows, or raise RetryLater while in doubt."""
        known = recorded(self.store, self.repository_id, self.thread.number, kind)
        if comment := self._shown(kind):
            seen = known or self.action(kind, "done")
            detail = replace(seen.detail, upvotes=comment.upvotes, downvotes=comment.downvotes)
            if seen.state != "planned" and seen.comment_id != comment.id:
                detail = replace(detail, version=None)  # The version it answered is unknown.
            elif seen.state in ("withdrawn", "removed"):
                return seen  # GitHub's reads lag behind its writes.
            seen = replace(seen, state="done", reason=None, comment_id=comment.id, detail=detail)
            return known if seen == known else record(self.store, seen)
        if known and self.read_at < known.at + self.settle:
            if known.state == "planned":
                raise RetryLater(known.at + self.settle, "waiting to see whether a comment arrived")
        elif known and known.state == "done" and known.comment_id:
            return record(self.store, replace(known, state="removed"))
        return known

    def comment(self, kind: str, text: str, detail: Detail = NO_DETAIL) -> Action:
        """Post or update this comment, unless somebody has deleted it before."""
        known = self.reconcile(kind)
        if known and known.state == "removed":
            return self.skip(kind, "its comment was deleted", detail.version)
        if reason := self.muted():
            log.info("Not commenting on #%d (%s):\n%s", self.thread.number, reason, text)
            return self.skip(kind, reason, detail.version)
        body = f"{MARKER_PREFIX}{kind}{MARKER_END}\n{text}"
        if known and known.state == "done":
            return self._edit(known, body, detail)
        return self._post(self.action(kind, "planned", detail=detail), known, body)

    def withdraw(self, kind: str, reason: str, version: str | None = None) -> Action:
        """Delete the comment, if there is one, as it no longer holds."""
        known = self.reconcile(kind)
        if not known or known.state != "done" or not known.comment_id or self.muted():
            return self.skip(kind, reason, version)
        # If someone else deleted it first, record `removed` so that it is never posted again.
        state: State = "withdrawn" if self._shown(kind) else "removed"
        self.tracker.delete_comment(known.comment_id)
        detail = replace(known.detail, version=version)
        return record(self.store, replace(known, state=state, reason=reason, detail=detail))

    def skip(self, kind: str, reason: str, version: str | None = None) -> Action:
        """Record why nothing is done. What was done earlier stays on record."""
        log.info("No %s on #%d: %s.", kind, self.thread.number, reason)
        known = self.reconcile(kind)
        if not known or known.state in ("skipped", "planned"):
            known = self.action(kind, "skipped", reason=reason)
        return record(self.store, replace(known, detail=replace(known.detail, version=version)))

    def label(self, name: str) -> None:
        """Add a label at most once, so that it stays off if a maintainer removes it."""
        kind = "label"
        known = recorded(self.store, self.repository_id, self.thread.number, kind)
        had = [*self.thread.labels, *(event.label or "" for event in self.thread.events)]
        if (known and known.state == "done") or name.lower() in map(str.lower, had):
            return
        if reason := self.muted():
            self.skip(kind, reason)
            return
        self.tracker.add_label(self.thread.number, name)
        record(self.store, self.action(kind, "done"))

    def drop_repeats(self) -> None:
        """Delete duplicate comments, which appear when a timed-out write lands after its retry."""
        for _first, *repeats in own_comments(self.thread, self.tracker.login).values():
            for repeat in repeats:
                if not self.muted():
                    log.warning("Deleting a repeated comment on #%d.", self.thread.number)
                    self.tracker.delete_comment(repeat.id)

    def _post(self, plan: Action, previous: Action | None, body: str) -> Action:
        if not record_over(self.store, plan, previous):
            raise RetryLater(self.clock() + self.settle, "another worker is commenting")
        try:
            comment_id = self.tracker.post_comment(plan.number, body)
        except Unclear:
            raise
        except GitHubError as error:
            record(self.store, self.action(plan.kind, "skipped", reason=str(error)))
            raise
        log.info("Commented on #%d (%s).", plan.number, plan.kind)
        return record(self.store, replace(plan, state="done", comment_id=comment_id))

    def _edit(self, known: Action, body: str, detail: Detail) -> Action:
        shown = self._shown(known.kind)
        if known.comment_id and not (shown and shown.body.strip() == body.strip()):
            try:
                self.tracker.edit_comment(known.comment_id, body)
            except Gone:
                kept = replace(known.detail, version=detail.version)
                return record(self.store, replace(known, state="removed", detail=kept))
        detail = replace(detail, upvotes=known.detail.upvotes, downvotes=known.detail.downvotes)
        return record(self.store, replace(known, detail=detail))

    def _shown(self, kind: str) -> Comment | None:
        return next(iter(own_comments(self.thread, self.tracker.login).get(kind, ())), None)

    def action(
        self, kind: str, state: State, *, reason: str | None = None, detail: Detail = NO_DETAIL
    ) -> Action:
        return Action(
            repository_id=self.repository_id,
            number=self.thread.number,
            kind=kind,
            state=state,
            at=self.clock(),
            reason=reason,
            detail=detail,
        )
