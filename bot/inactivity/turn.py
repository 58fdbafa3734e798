"""Decide whose turn it is to reply, from the comments and the maintainers' labels."""

import re
from datetime import datetime, timedelta

from bot.inactivity.countdown import signs_of_life
from bot.inactivity.labels import by_maintainer, labelling, names
from bot.settings.schema import Inactive
from corpus.reading import Reading, Turn, human_comments
from corpus.reading.people import maintainers
from corpus.thread import Thread

TYPING = timedelta(minutes=5)

_NEEDS_INFO = re.compile(
    r"\bneeds? (?:more )?(?:info|details|repro|mcve)|\bneedinfo|\bmore ?info"
    r"|\b(?:info|information|repro|reproduction) (?:needed|required)"
    r"|\b(?:a?waiting|pending|needs?) (?:for |on )?(?:author|reporter|user|op)\b"
    r"(?! (?:doc|research|test|experience|interface))"
    r"|\ba?waiting (?:for |on )?(?:more )?(?:info|reply|response)\w*$|需要更多信息|待补充|信息不足"
)


def whose_turn(thread: Thread, reading: Reading, settings: Inactive) -> Turn:
    """A maintainer's needs-info label makes it the reporter's turn, until anyone says more."""
    comments = signs_of_life(thread)
    for label in needs_info_labels(thread, settings):
        if event := labelling(thread, label):
            # The request itself may be typed just after the label is put on.
            later = [one for one in comments if one.created_at >= event.at]
            request = [
                one
                for one in later[:1]
                if one.author == event.actor and one.created_at < event.at + TYPING
            ]
            if by_maintainer(event, thread) and later == request:
                return "reporter"
        elif len(comments) == 1 and comments[0].author != thread.author:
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
