"""Read from a thread how long it has been silent, and what Wengu has done about that."""

import re
from datetime import UTC, datetime, timedelta

from msgspec import Struct

from bot.inactivity.labels import concerns, has_label, labelling
from bot.settings.schema import Inactive
from corpus.reading import human_comments
from corpus.reading.people import STALE_WARNING
from corpus.thread import MARKER_PREFIX, Comment, Event, Thread

# Activity this shortly before a close may have happened after Wengu last read the issue.
CROSSING = timedelta(minutes=5)
# A warning needs at least a day of silence, so one posted sooner than this raced with a reply.
TOO_SOON = timedelta(hours=12)

_WARNING = re.compile(rf"{STALE_WARNING}:\d+:(\d{{1,5}}|never) ")
_END = datetime.max.replace(tzinfo=UTC)


def warning_kind(silent_since: datetime, days: int) -> str:
    """Return a warning's key: the start of silence and days left, e.g. `stale:20250131:7`."""
    return f"stale:{silent_since:%Y%m%d}:{days if days > 0 else 'never'}"


class Notice(Struct, frozen=True):
    """A posted warning. `days` is the deadline it gave, or None if it announced no close."""

    at: datetime
    days: int | None


def note_kind(warning: Notice) -> str:
    return f"stale:closed:{warning.at:%Y%m%d}"


def signs_of_life(thread: Thread) -> list[Comment]:
    """Return people's comments and all the reporter's, as a real one can seem automatic."""
    human = {comment.id for comment in human_comments(thread)}
    return [
        comment
        for comment in thread.comments
        if comment.id in human
        or (comment.author == thread.author and not comment.body.startswith(MARKER_PREFIX))
    ]


def was_warned(thread: Thread) -> bool:
    """Tell cheaply whether there can be a countdown at all."""
    return any(comment.body.startswith(STALE_WARNING) for comment in thread.comments)


class Countdown(Struct, frozen=True):
    """The inactivity state of a thread. `login` is the account that Wengu posts as.

    Without a login anybody's marker counts, which is safe for a report but not for acting.
    """

    thread: Thread
    settings: Inactive
    login: str | None
    duplicated_at: datetime | None = None

    def silent_since(self, before: datetime | None = None) -> datetime:
        """Return the time of the last activity. GitHub's `updated_at` would count bots too."""
        thread = self.thread
        moments = [thread.edited_at, self.duplicated_at]
        moments += [comment.created_at for comment in signs_of_life(thread)]
        moments += [event.at for event in thread.events if self._is_activity(event)]
        return max([thread.created_at, *(at for at in moments if at and at < (before or _END))])

    def clock_started(self) -> datetime:
        """Return when the wait for a warning began.

        If Wengu labelled the issue but no warning stands, someone may have deleted the warning or
        the label. That counts as an objection, so the wait restarts from the labelling.
        """
        objection = None if self.standing_warning() else self.labelled_at()
        return max(filter(None, (self.silent_since(), objection)))

    def last_warning(self) -> Notice | None:
        for comment in reversed(self._own_comments()):
            if found := _WARNING.match(comment.body):
                return Notice(comment.created_at, None if found[1] == "never" else int(found[1]))
        return None

    def standing_warning(self) -> Notice | None:
        """Return the last warning, unless activity followed it or its label was removed."""
        warning, labelled = self.last_warning(), self.labelled_at()
        if not warning or warning.at <= self.silent_since() + TOO_SOON:
            return None
        # Deleting a label from the repository takes it off issues without an event.
        vanished = labelled and labelled >= warning.at and not self.is_labelled()
        return None if vanished else warning

    def is_labelled(self) -> bool:
        return has_label(self.thread, self.settings.stale_issue_label)

    def labelled_at(self) -> datetime | None:
        """Return when Wengu put the label on."""
        event = labelling(self.thread, self.settings.stale_issue_label)
        return event.at if event and self._is_own(event) else None

    def wears_our_label(self) -> bool:
        """Tell whether the label is on because of a warning, not put back later by someone."""
        warning = self.last_warning()
        if not warning or not self.is_labelled():
            return False
        return not any(self._is_removal(e) and e.at >= warning.at for e in self.thread.events)

    def closed_at(self) -> datetime | None:
        """Return when Wengu last closed the issue, unless someone has closed it since.

        The login is not proof: other workflows, or the owner of the token, may act under it too.
        """
        close = next((e for e in reversed(self.thread.events) if e.kind == "closed"), None)
        warning = self.last_warning()
        if not close or not self._is_own(close) or not warning or not warning.days:
            return None
        ran_out = close.at + CROSSING >= warning.at + timedelta(days=warning.days)
        return close.at if ran_out and self.silent_since(close.at - CROSSING) < warning.at else None

    def has_note(self) -> bool:
        """Tell whether a closing note has followed the last warning."""
        return not _WARNING.match(self._own_comments()[-1].body)

    def acted_on(self, moment: datetime) -> bool:
        """Tell whether Wengu warned or closed this issue on that day."""
        warning = self.last_warning()
        acts = (warning.at, self.closed_at()) if warning else ()
        return any(at and at.date() == moment.date() for at in acts)

    def _own_comments(self) -> list[Comment]:
        marked = (
            comment for comment in self.thread.comments if comment.body.startswith(STALE_WARNING)
        )
        return [comment for comment in marked if self.login in (None, comment.author)]

    def _is_own(self, event: Event) -> bool:
        return event.actor == self.login if self.login else event.automatic

    def _is_removal(self, event: Event) -> bool:
        return event.kind == "unlabeled" and concerns(event, self.settings.stale_issue_label)

    def _is_activity(self, event: Event) -> bool:
        if event.kind in ("reopened", "transferred", "duplicated") or self._is_removal(event):
            return True
        ours = self._is_own(event) and concerns(event, self.settings.stale_issue_label)
        return not (event.automatic or ours)
