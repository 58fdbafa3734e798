"""A maintainer's `/wengu` commands. They are comments, so they last as long as the tracker."""

import re
from collections.abc import Callable
from typing import Literal, NamedTuple, cast

from msgspec.structs import replace

from corpus.reading.people import is_invalid, maintainers
from corpus.reading.result import Answer, Reading
from corpus.text.fences import segments
from corpus.text.mail import without_mail_tail
from corpus.text.prose import without_html_comments
from corpus.thread import Comment, Thread

SIGN = "/wengu"
Verb = Literal["answer", "wrong", "quiet"]

_COMMAND = re.compile(rf"(?aim)^ {{0,3}}{SIGN}[ \t]+(answer|wrong|quiet)\b[:：]?")
_COMMENT_URL = re.compile(
    r"<?https?://[^/\s]+/([^/\s]+/[^/\s]+)/issues/(\d{1,9})#issuecomment-(\d{1,18})>?"
)


class Command(NamedTuple):
    verb: Verb
    text: str
    comment: Comment


def commands_in(comment: Comment) -> list[Command]:
    """Return the commands that start a line outside code, each with the text up to the next."""
    if SIGN not in comment.body.lower() or comment.automatic or comment.hidden:
        return []
    body, offset, found = _shown(comment), 0, list[re.Match[str]]()
    for written, fence, _ in segments(body):
        found += () if fence else _COMMAND.finditer(body, offset, offset + len(written))
        offset += len(written)
    ends = [*(one.start() for one in found[1:]), len(body)]
    return [
        Command(cast(Verb, one[1].lower()), body[one.end() : end].strip(), comment)
        for one, end in zip(found, ends, strict=False)
    ]


def _shown(comment: Comment) -> str:
    return without_html_comments(without_mail_tail(comment.body.replace("\r\n", "\n")))


def commands(thread: Thread) -> list[Command]:
    """Return the maintainers' commands, oldest first. The thread must show their roles."""
    given = (one for comment in thread.comments for one in commands_in(comment))
    return [one for one in given if one.comment.author in maintainers(thread)]


def is_told(thread: Thread, verb: Verb) -> bool:
    return any(one.verb == verb for one in commands(thread))


def with_set_answer(
    reading: Reading, thread: Thread, repository_name: str, load: Callable[[int], Thread | None]
) -> Reading:
    """Make the last answer that a maintainer has set the thread's only one."""
    given = (one for one in reversed(commands(thread)) if one.verb == "answer")
    answer = next(filter(None, (set_answer(one, repository_name, load) for one in given)), None)
    return replace(reading, answers=(answer,)) if answer and not is_invalid(thread) else reading


def set_answer(
    command: Command, repository_name: str, load: Callable[[int], Thread | None]
) -> Answer | None:
    """Return the command's own text, or the comment that it links if that still is as it was."""
    source, text, number = command.comment, command.text, None
    if linked := _COMMENT_URL.fullmatch(text):
        ours = linked[1].lower() == repository_name.lower()
        thread = load(number := int(linked[2])) if ours else None
        comments = thread.comments if thread and not is_invalid(thread) else ()
        found = next((one for one in comments if one.id == int(linked[3])), None)
        if not found or found.hidden or found.automatic:
            return None
        if (
            found.edited_at
            and found.edited_at >= source.created_at
            and found.editor != source.author
        ):
            return None
        own = (one.text for one in commands_in(found) if one.verb == "answer")
        source, text = found, next(own, _COMMAND.sub("", _shown(found)).strip())
    if not text:
        return None
    return Answer(
        comment_id=source.id,
        kind="fix",
        text=text,
        author=source.author,
        role="maintainer",
        written_at=source.created_at,
        endorsed=True,
        official=True,
        number=number,
    )
