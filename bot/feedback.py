"""What people made of Wengu's advice on an issue, read from the thread alone."""

import re
from collections.abc import Iterable
from itertools import takewhile
from typing import NamedTuple

from msgspec.structs import replace

from bot.action_log import ADVICE, Detail, recorded
from corpus.reading import Reading, human_comments
from corpus.reading.commands import commands_in, is_told
from corpus.reading.model import BUILT_IN
from corpus.reading.people import maintainers
from corpus.reading.remarks import said
from corpus.reading.sentences import read_sentences
from corpus.store import Store
from corpus.thread import MARKER_PREFIX, Comment, Thread

# The tagger's chance from which a reply counts as a vote.
CLEAR = 0.6
MOST_REPLIES = 3

_REJECTED = f"{MARKER_PREFIX}rejected "
_QUOTED = re.compile(r"/issues/(\d{1,9})#issuecomment-(\d{1,18})")
_SHOWN = re.compile(rf"{MARKER_PREFIX}shown ([\d,]{{1,60}}) ([01]\.\d+) ([01]\.\d+) -->")


class Feedback(NamedTuple):
    """The ids of the comments whose quotes proved `wrong` for a problem, or `worked` for it."""

    wrong: frozenset[int] = frozenset()
    worked: frozenset[int] = frozenset()

    def applied(self, reading: Reading) -> Reading:
        """Drop the wrong answers, and count those that worked again as confirmed."""
        answers = [
            replace(one, confirmed=True) if one.comment_id in self.worked else one
            for one in reading.answers
            if one.comment_id not in self.wrong
        ]
        answers.sort(key=lambda one: one.comment_id not in self.worked)
        return replace(reading, answers=tuple(answers))


def feedback(store: Store, repository_id: int, threads: Iterable[Thread]) -> Feedback:
    """Gather it from earlier reports of one problem. The threads must show people's roles."""

    def posted(thread: Thread) -> int | None:
        logged = recorded(store, repository_id, thread.number, ADVICE)
        return logged.comment_id if logged else None

    wrong, worked = set[int](), set[int]()
    for thread in threads:
        advice = advice_comment(thread)
        # Anyone can copy the marker, so a stranger's comment counts for nothing.
        if not advice or not (
            advice.by_bot or advice.author in maintainers(thread) or posted(thread) == advice.id
        ):
            continue
        if is_told(thread, "wrong"):
            wrong |= {int(comment) for _, comment in _QUOTED.findall(advice.body)}
        else:
            in_the_open = _QUOTED.findall(advice.body.partition("<details>")[0])
            if in_the_open and spoken_vote(thread, advice) > 0:
                worked |= {int(one) for _, one in in_the_open}
    return Feedback(frozenset(wrong), frozenset(worked - wrong))


def advice_comment(thread: Thread) -> Comment | None:
    marked = (c for c in thread.comments if c.body.startswith(f"{MARKER_PREFIX}{ADVICE} "))
    return max(marked, key=lambda comment: comment.by_bot, default=None)


def spoken_vote(thread: Thread, advice: Comment) -> int:
    """Return 1 or -1 if the reporter said that it worked or did not, before anyone else replied."""
    after = (one for one in human_comments(thread) if one.id > advice.id and not commands_in(one))
    vote = 0
    for reply in list(takewhile(lambda one: one.author == thread.author, after))[:MOST_REPLIES]:
        chances = BUILT_IN.tag(said(read_sentences(reply.body)), True)
        # Someone who tells of a fix of their own does not mean Wengu's.
        if chances["failed"] >= CLEAR or (chances["worked"] >= CLEAR and chances["answer"] < CLEAR):
            vote = 1 if chances["worked"] > chances["failed"] else -1
    return vote


def rejection(advice: Comment) -> str:
    """Return a hidden record of what a comment quoted, to stand in its place."""
    quoted = " ".join(found[0] for found in _QUOTED.finditer(advice.body))
    return f"\n\n{_REJECTED}{quoted} -->" + "".join(m[0] for m in _SHOWN.finditer(advice.body))


def is_rejected(advice: Comment) -> bool:
    return _REJECTED in advice.body


def shown_marker(detail: Detail) -> str:
    """Return a hidden record of what was suggested and how surely, for a store that is lost."""
    if not (detail.suggested and detail.confidence and detail.relevance):
        return ""
    numbers = ",".join(map(str, detail.suggested))
    return f"\n\n{MARKER_PREFIX}shown {numbers} {detail.confidence:.3f} {detail.relevance:.3f} -->"


def with_votes(detail: Detail, thread: Thread, comment: Comment) -> Detail:
    """Return a record with the votes on its comment, and with what the comment itself records."""
    spoken = -1 if is_rejected(comment) else spoken_vote(thread, comment)
    if not detail.suggested and (shown := _SHOWN.search(comment.body)):
        numbers = tuple(map(int, filter(None, shown[1].split(","))))
        detail = replace(
            detail, suggested=numbers, confidence=float(shown[2]), relevance=float(shown[3])
        )
    return replace(
        detail, upvotes=comment.upvotes + (spoken > 0), downvotes=comment.downvotes + (spoken < 0)
    )
