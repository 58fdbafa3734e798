import pytest
from msgspec.structs import replace

from bot.replay import replay
from bot.reply import Silence
from bot.settings.schema import Settings
from corpus.errors import WenguError
from corpus.files import read_threads
from corpus.thread import Change, Event
from tests.bot.tracker import crash, solved
from tests.threads import day, issue, reply
from wengu.commands.demo import TRACKER
from wengu.wiring import scratch_index


def answers(threads, first=None, only=None):
    with scratch_index() as index:
        return list(replay(index, "acme/widgets", threads, Settings(), first, only))


def with_another_future(thread, moment):
    """Change all that happens to a thread from a moment on."""
    later = replace(
        reply(f"Duplicate of #1. The fix is to reinstall. {thread.body}", on=0), created_at=moment
    )
    own = replace(later, author=thread.author, body="Thanks, that fixed it!\nKeyError: 'x'")
    past = [replace(c, upvotes=9) for c in thread.comments if c.created_at < moment]
    thread = replace(
        thread,
        comments=(*past, later, own),
        upvotes=9,
        events=(Event(kind="labeled", at=moment, actor="maintainer", label="bug"),),
    )
    if thread.closed_at and thread.closed_at < moment:
        return thread
    return replace(
        thread,
        state="closed",
        closed_at=moment,
        state_reason="duplicate",
        labels=("duplicate",),
        duplicate_of=(2,),
        closing_change=Change(url="https://github.com/a/b/pull/1"),
    )


@pytest.mark.parametrize("first", [None, 13])
def test_nothing_from_after_an_issue_reaches_its_answer(first):
    threads = read_threads(str(TRACKER))
    asked = threads[12]
    changed = [with_another_future(thread, asked.created_at) for thread in threads[:13]]
    changed.append(replace(asked, number=99, created_at=threads[13].created_at))
    plain, other = (
        [a for a in answers(t, first) if a.thread.created_at <= asked.created_at]
        for t in (threads, changed)
    )
    assert plain[-1].likely
    assert plain == other


def test_comments_and_closes_become_known_in_their_time():
    title = "Preview server hangs when the port is in use"
    original = issue(
        1,
        title,
        comments=[reply("Looking.", on=2.5)],
        state="closed",
        closed_at=day(3.5),
        labels=("bug",),
    )
    seen = [
        next(card.thread for card in advice.likely if card.thread.number == 1)
        for advice in answers([original, *(issue(n, title) for n in (2, 3, 4))], first=2)
    ]
    assert [(len(t.comments), t.state, t.labels) for t in seen] == [
        (0, "open", ()),
        (1, "open", ()),
        (1, "closed", ("bug",)),
    ]


def test_from_means_later_in_time_whatever_the_numbers():
    threads = [
        issue(number, "Crash", created_at=day(at)) for number, at in ((2, 3), (9, 1), (5, 2))
    ]
    assert [advice.thread.number for advice in answers(threads, first=5)] == [5, 2]


def test_an_unknown_start_is_refused():
    with pytest.raises(WenguError, match="no issue 7"):
        answers([issue(1, "Crash")], first=7)
    with pytest.raises(WenguError, match="no issue 8"):
        answers([issue(1, "Crash")], only={1, 8})


def test_it_skips_what_the_server_skips():
    moved = (Event(kind="transferred", at=day(9), actor="maintainer"),)
    threads = [
        solved(1),
        crash(2, author="scanner-bot"),
        crash(3, by_bot=True),
        crash(4, events=moved),
        crash(5),
    ]
    replies = answers(threads, only={2, 3, 4, 5})
    assert [reply.silence for reply in replies] == [
        Silence.BY_BOT,
        Silence.BY_BOT,
        Silence.TRANSFERRED,
        None,
    ]
    assert [bool(reply.likely) for reply in replies] == [False, False, False, True]
