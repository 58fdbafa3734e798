"""Threads written as lines of talk."""

from corpus.reading import read_thread
from tests.threads import day, issue, reply

ADVICE = "Set `workers = 1` in the config."
WARNING = "<!-- wengu:stale -->\nThis issue will be closed due to inactivity. You can try #4."


def talk(*lines, title="Export crashes", **fields):
    """Lines are `author: body`, a day apart, with ids from 1. The reporter is `reporter`."""
    comments = []
    for number, line in enumerate(lines, 1):
        author, body = line.split(": ", 1)
        comments.append(reply(body, on=1 + number, author=author, id=number))
    return issue(1, title, author="reporter", comments=comments, **fields)


def closed(*lines, **fields):
    return talk(*lines, state="closed", closed_at=day(90), **fields)


def answers(thread):
    return [(a.comment_id, a.kind, a.confirmed) for a in read_thread(thread).answers]
