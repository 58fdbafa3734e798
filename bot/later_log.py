"""Find the error that a reporter supplies in a comment, after opening the issue without one."""

from itertools import takewhile

from msgspec.structs import replace

from bot.similar.grammar import find_command
from corpus.attachments.links import SIGNS
from corpus.reading import human_comments
from corpus.text.mail import without_mail_tail
from corpus.thread import Comment, Thread
from corpus.traces import find_traces, is_telling, thread_traces

MOST_COMMENTS = 10


def supplied(thread: Thread) -> list[Comment]:
    """Return the reporter's comments with an error or an attachment, up to anyone else's reply."""
    own = takewhile(lambda one: one.author == thread.author, human_comments(thread)[:MOST_COMMENTS])
    logs = [one for one in own if not one.hidden and _may_hold_error(without_mail_tail(one.body))]
    opening = replace(thread, comments=(), attachments=())
    return logs if logs and not is_telling(thread_traces(opening)) else []


def is_answered(thread: Thread) -> bool:
    return any(one.author != thread.author for one in human_comments(thread))


def _may_hold_error(text: str) -> bool:
    if find_command(text) is not None:
        return False  # The command has its own answer.
    return ("://" in text and any(sign in text for sign in SIGNS)) or is_telling(find_traces(text))
