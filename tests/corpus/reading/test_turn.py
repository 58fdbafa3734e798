import pytest

from corpus.reading import read_thread
from corpus.thread import Event
from tests.corpus.reading.threads import ADVICE, talk
from tests.threads import day


@pytest.mark.parametrize(
    ("lines", "turn"),
    [
        ([], "maintainers"),
        (["maintainer: Could you attach the log?"], "reporter"),
        (["maintainer: 麻烦提供一下复现代码"], "reporter"),
        (["maintainer: 升级到 2.0 试试"], "reporter"),
        (["maintainer: Could you attach the log?", "reporter: Here it is."], "maintainers"),
        (["maintainer: 麻烦提供一下日志", "reporter: 已经补充到上面"], "maintainers"),
        (["maintainer: Could you attach the log?", "reporter: Done."], "maintainers"),
        (["maintainer: Could you attach the log?", "visitor: 您的邮件已收到"], "reporter"),
        (["maintainer: Could you attach the log?", "visitor: Same here."], "maintainers"),
        (["visitor: Same here.", "maintainer: Could you attach the log?"], "maintainers"),
        (["maintainer: @ada could you take a look?"], "maintainers"),
        (["maintainer: 已复现，我们会尽快修复"], "maintainers"),
        (["maintainer: This is caused by a race in the writer."], "maintainers"),
        (["maintainer: As a workaround, you can pass `--safe`."], "maintainers"),
        (["maintainer: 我用你的脚本试一下"], "maintainers"),
        (["maintainer: 这是解析器的 bug，需要改一下实现"], "maintainers"),
        (["maintainer: 已经提了 PR 修复，等待合入"], "maintainers"),
        (["maintainer: 有人愿意看看吗？"], "maintainers"),
        (["maintainer: Hmm, that should work. Looks like a bug."], "maintainers"),
        (["maintainer: https://github.com/acme/widgets/pull/40"], "maintainers"),
        (["visitor: 问题解决了吗"], "maintainers"),
        (["maintainer: 是在容器里跑的吗"], "reporter"),
        (["maintainer: Fixed in #40."], "nobody"),
        ([f"maintainer: {ADVICE}", "reporter: That worked, thanks!"], "nobody"),
        ([f"maintainer: {ADVICE}", "reporter: Thanks! Where is the config?"], "maintainers"),
    ],
)
def test_whose_turn(lines, turn):
    reading = read_thread(talk(*lines))
    assert reading.waiting_on == turn
    assert (reading.awaited and reading.awaited.id) == (1 if turn == "reporter" else None)


def test_advice_does_not_settle_a_wish():
    assert (
        read_thread(talk(f"maintainer: {ADVICE}", labels=("enhancement",))).waiting_on
        == "maintainers"
    )


@pytest.mark.parametrize(
    "lines",
    [
        ["maintainer: Confirmed, that is our bug.", f"maintainer: {ADVICE}"],
        ["maintainer: 确实是 bug，我们来修", f"maintainer: {ADVICE}", "reporter: 可以了，谢谢"],
        ["maintainer: Which version?", "reporter: 2.1", f"visitor: {ADVICE}"],
        ["maintainer: Nothing to do until the parser's authors publish their fix."],
        ["maintainer: 得等依赖库那边先发版"],
        ["ada: Which version?", "reporter: 2.1", f"bob: {ADVICE}"],
        [f"maintainer: {ADVICE} Which version is it?", "reporter: Thanks for explaining. 2.1."],
        ["maintainer: Merged. I'll keep this open until it ships."],
        ["maintainer: Could you attach the log?", "visitor: +1"],
        [f"maintainer: {ADVICE}", "reporter: Purple monkey dishwasher."],
    ],
)
def test_what_leaves_the_turn_with_the_maintainers(lines):
    assert read_thread(talk(*lines)).waiting_on == "maintainers"


def test_advice_does_not_settle_a_labelled_bug_but_a_request_still_waits():
    assert read_thread(talk(f"maintainer: {ADVICE}", labels=("bug",))).waiting_on == "maintainers"
    asked = talk("maintainer: Could you attach the log?", labels=("bug",))
    assert read_thread(asked).waiting_on == "reporter"


def test_a_reopening_takes_the_turn_back():
    reopened = (Event(kind="reopened", at=day(9), actor="reporter"),)
    thread = talk("maintainer: Could you attach the log?", events=reopened)
    assert read_thread(thread).waiting_on == "maintainers"
