"""The texts that the reranking model reads: an opening post, and the replies to it."""

import re
from collections.abc import Container, Sequence

from corpus.documents import Document
from corpus.reading.people import visible_comments
from corpus.text.prose import IMAGE, line_key
from corpus.thread import Comment, Thread
from index.words import fold, words

LONGEST_POST = 2500
LONGEST_LINE = 400
# Of a longer discussion, half of this many replies are taken from each end.
MOST_REPLIES = 6
# In UTF-8 bytes, so that a Chinese character, which says more, counts as three letters.
DISCUSSION_SIZE, LEAST_REPLY_SIZE = 900, 200
MOST_SEARCHED = 300

_NOT_SAID = re.compile(r"(?m)^[ \t]*>.*|https?://\S+|@[\w-]+")


def post_passage(post: Document, boilerplate: Container[str]) -> str:
    """Return the title and the body with its code and logs, but without the issue form's lines."""
    lines = dict.fromkeys(
        " ".join(line.split())[:LONGEST_LINE]
        for line in IMAGE.sub("", post.text[:20_000]).splitlines()
        if line_key(line) not in boilerplate and not line.lstrip().startswith("```")
    )
    body = "\n".join(filter(None, lines))[:LONGEST_POST]
    error = post.traces[0].error[:200] if post.traces and not post.traces[0].generic else ""
    # The model reads only the start, and a log tends to have its error at the end.
    error = "" if error in post.title + body[:500] else error
    return "\n".join(filter(None, (post.title[:300], error, body)))


def discussion_passage(thread: Thread) -> str:
    """Return the title and the start of the first and last replies, if there are any."""
    replies, half = visible_comments(thread), MOST_REPLIES // 2
    ends = replies if len(replies) <= MOST_REPLIES else replies[:half] + replies[-half:]
    return _under_title(thread, ends)


def deep_passage(thread: Thread, asked: set[str]) -> str:
    """Return the reply from the middle of a long thread that has most of the `asked` words."""
    half = MOST_REPLIES // 2
    middle = visible_comments(thread)[half:-half][:MOST_SEARCHED]

    def overlap(reply: Comment) -> float:
        said = words(fold(_said(reply, DISCUSSION_SIZE))).keys()
        return float(len(asked & said) / (len(said) + 1) ** 0.5)

    return _under_title(thread, [max(middle, key=overlap)] if middle else [])


def _under_title(thread: Thread, replies: Sequence[Comment]) -> str:
    if not replies:
        return ""
    size = max(DISCUSSION_SIZE // len(replies), LEAST_REPLY_SIZE)
    return "\n".join([thread.title[:200], *(_said(reply, size) for reply in replies)])


def _said(reply: Comment, size: int) -> str:
    said = " ".join(_NOT_SAID.sub("", IMAGE.sub("", reply.body[:3000])).split())
    return said.encode(errors="replace")[:size].decode(errors="ignore")
