"""Decide whose turn it is to reply, from the comments and the maintainers' labels."""

import re
from datetime import datetime

from bot.inactivity.labels import by_maintainer, labelling, names
from bot.settings.schema import Inactive
from corpus.reading import Reading, Turn, human_comments
from corpus.reading.people import maintainers
from corpus.thread import Thread

_NEEDS_INFO = re.compile(
    r"\bneeds? (?:more )?(?:info|details|repro|mcve)|\bneedinfo|\bmore ?info"
    r"|\b(?:info|information|repro|reproduction) (?:needed|required)"
    r"|\b(?:a?waiting|pending|needs?) (?:for |on )?(?:author|reporter|user|op)\b"
    r"(?! (?:doc|research|test|experience|interface))"
    r"|\ba?waiting (?:for |on )?(?:more )?(?:info|reply|response)\w*$|需要更多信息|待补充|信息不足"
)


def whose_turn(thread: Thread, reading: Reading, settings: Inactive) -> Turn:
    """A maintainer's needs-info label makes it the reporter's turn until the reporter replies."""
    comments = human_comments(thread)
    replies = [comment.created_at for comment in comments if comment.author == thread.author]
    for label in needs_info_labels(thread, settings):
        if event := labelling(thread, label):
            if by_maintainer(event, thread) and all(at < event.at for at in replies):
                return "reporter"
        elif comments and not replies:
            return "reporter"
    return reading.waiting_on


def needs_info_labels(thread: Thread, settings: Inactive) -> list[str]:
    listed = names(settings.needs_info_labels)
    return [
        label
        for label in names(thread.labels)
        if label in listed or _NEEDS_INFO.search(re.sub(r"[-_]", " ", label))
    ]


def waiting_since(thread: Thread) -> datetime:
    """Return when the wait for a maintainer began. Asking again does not restart it."""
    since, answered, maintaining = thread.created_at, False, maintainers(thread)
    for comment in human_comments(thread):
        maintainer = comment.author in maintaining
        if maintainer or answered:
            since, answered = comment.created_at, maintainer
    return since
