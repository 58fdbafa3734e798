"""Write on an issue exactly once: plan, record, then act.

A comment's key is its issue and its `kind`, which is also its hidden marker. An act that may recur
puts the occasion after a colon, as in `similar:123`.
"""

import hashlib
import logging
import re
from collections.abc import Callable
from dataclasses import dataclass, field
from datetime import datetime, timedelta

from msgspec.structs import replace

from bot.action_log import ADVICE, Action, Detail, State, record, record_over, recorded
from bot.feedback import with_votes
from corpus.errors import RetryLater
from corpus.github import GitHubError, Gone, Tracker, Unclear
from corpus.reading import human_comments
from corpus.store import Store
from corpus.thread import MARKER_PREFIX, Comment, Thread

MARKER_END = " -->"
NO_DETAIL = Detail()
# Ends a comment that a person had edited before Wengu did, which GitHub no longer shows then.
EDITED_BY_HAND = f"\n\n{MARKER_PREFIX}edited{MARKER_END}"
_THANKS = re.compile(
    r"(?i)thank|thx|\bty\b|cheers|helped|helpful|worked|fixed it|谢|謝|有用|有帮助|解决了|👍"
)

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
    # The kinds of comment that were edited since `thread` was read.
    _rewritten: set[str] = field(default_factory=set)

    def reconcile(self, kind: str) -> Action | None:
        """Correct an act's record by what GitHub shows, or raise RetryLater while in doubt."""
        known = recorded(self.store, self.repository_id, self.thread.number, kind)
        if comment := self.shown(kind):
            seen = known or self.action(kind, "done")
            detail = (
                with_votes(seen.detail, self.thread, comment) if kind == ADVICE else seen.detail
            )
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

    def comment(
        self, kind: str, text: str, detail: Detail = NO_DETAIL, *, due_since: datetime | None = None
    ) -> Action:
        """Post or update this comment, unless it was deleted before or a person has edited it.

        The log may be lost or restored from a backup. So a comment that has been due since a time
        also counts as deleted if the timeline shows one of Wengu's deleted after that.
        """
        known = self.reconcile(kind)
        if known and known.state in ("removed", "withdrawn"):
            return self.skip(kind, "its comment was deleted", detail.version)
        if due_since and not (known and known.state == "done") and self._deleted_since(due_since):
            return record(
                self.store, self.action(kind, "removed", detail=Detail(version=detail.version))
            )
        if self._is_edited_by_hand(known):
            return self.skip(kind, "a maintainer has edited its comment", detail.version)
        if reason := self.muted():
            log.info("Not commenting on #%d (%s):\n%s", self.thread.number, reason, text)
            return self.skip(kind, reason, detail.version)
        body = f"{MARKER_PREFIX}{kind}{MARKER_END}\n{text}"
        detail = replace(detail, written=_digest(body))
        if known and known.state == "done":
            return self._edit(known, body, detail)
        return self._post(self.action(kind, "planned", detail=detail), known, body)

    def amend(self, kind: str, body: str) -> None:
        """Replace a comment's whole body, to take something out. A person's edit stays marked."""
        known = self.reconcile(kind)
        if known and known.state == "done" and kind not in self._rewritten and not self.muted():
            marked = self._is_edited_by_hand(known) and EDITED_BY_HAND not in body
            body += EDITED_BY_HAND if marked else ""
            self._edit(known, body, replace(known.detail, written=_digest(body)))

    def withdraw(
        self, kind: str, reason: str, version: str | None = None, *, leave: str = ""
    ) -> Action:
        """Delete a comment that no longer holds, or `leave` a text in its place.

        One that somebody has edited, voted up or thanked stays as it is.
        """
        known = self.reconcile(kind)
        if not known or known.state != "done" or not known.comment_id or self.muted():
            return self.skip(kind, reason, version)
        if self._is_edited_by_hand(known) or self._is_appreciated(kind):
            return self.skip(kind, reason, version)
        if leave:
            return self.comment(kind, leave, Detail(version=version))
        # If someone else deleted it first, record `removed` so that it is never posted again.
        state: State = "withdrawn" if self.shown(kind) else "removed"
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
        shown = self.shown(known.kind)
        if known.comment_id and not (shown and shown.body.strip() == body.strip()):
            try:
                self.tracker.edit_comment(known.comment_id, body)
                self._rewritten.add(known.kind)
            except Gone:
                kept = replace(known.detail, version=detail.version)
                return record(self.store, replace(known, state="removed", detail=kept))
        detail = replace(detail, upvotes=known.detail.upvotes, downvotes=known.detail.downvotes)
        return record(self.store, replace(known, detail=detail))

    def _deleted_since(self, moment: datetime) -> bool:
        login = self.tracker.login.lower()
        return any(
            e.at >= moment and (e.comment_author or "").lower() == login for e in self.thread.events
        )

    def _is_edited_by_hand(self, known: Action | None) -> bool:
        if not known or not (shown := self.shown(known.kind)) or not shown.editor:
            return False
        if shown.editor.lower() != self.tracker.login.lower() or EDITED_BY_HAND in shown.body:
            return True
        # On a personal token, the owner's edits carry the same login as Wengu's.
        personal = not shown.editor.endswith("[bot]")
        return personal and known.detail.written not in (None, _digest(shown.body))

    def _is_appreciated(self, kind: str) -> bool:
        if not (shown := self.shown(kind)):
            return False
        later = (one for one in human_comments(self.thread) if one.id > shown.id)
        return shown.upvotes > 0 or any(_THANKS.search(one.body) for one in later)

    def shown(self, kind: str) -> Comment | None:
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


def _digest(body: str) -> str:
    return hashlib.blake2b(body.strip().encode(errors="replace"), digest_size=8).hexdigest()
