"""Compare names as GitHub does, and find out who put a label on."""

from collections.abc import Iterable

from corpus.thread import Event, Thread


def names(given: Iterable[str] | str | None) -> set[str]:
    """Return case-folded names. A single string is split at commas, as actions/stale does."""
    listed = given.split(",") if isinstance(given, str) else given or ()
    return {name.strip().casefold() for name in listed} - {""}


def has_label(thread: Thread, label: str) -> bool:
    return bool(names(thread.labels) & names([label]))


def concerns(event: Event, label: str) -> bool:
    return names([event.label or ""]) == names([label])


def labelling(thread: Thread, label: str) -> Event | None:
    """Return the latest event that added a label. An imported thread may have no such event."""
    events = reversed(thread.events)
    return next((e for e in events if e.kind == "labeled" and concerns(e, label)), None)


def by_maintainer(event: Event, thread: Thread) -> bool:
    """Only triagers can label, except that an issue form adds labels in the reporter's name."""
    return not event.automatic and event.actor != thread.author
