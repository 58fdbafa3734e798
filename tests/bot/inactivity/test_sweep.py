import pytest

from corpus.github import GitHubError, RateLimited
from corpus.reading import read_thread
from tests.github.emulator import ACTIONS_LOGIN
from tests.threads import issue, reply

each_identity = pytest.mark.parametrize("bot", ["app", "token", "actions"], indirect=True)


@each_identity
def test_an_unanswered_question_is_warned_about_and_then_closed(bot, widgets):
    number = bot.ask(question="Which version are you using?")
    assert bot.sweep(after=59) == {}
    assert bot.sweep(after=1) == {number: "warn"}
    assert widgets.thread(number).labels == ("Stale",)
    [warning] = bot.said(number)
    assert warning.startswith("<!-- wengu:stale")
    assert "60 days" in warning and "the version you are running" in warning
    assert f"#issuecomment-{widgets.thread(number).comments[0].id}" in warning
    assert bot.sweep() == bot.sweep(after=6) == {}
    assert bot.sweep(after=1) == {number: "close"}
    assert widgets.thread(number).state_reason == "not_planned"
    assert bot.sweep() == bot.sweep(after=1) == {}
    assert len(bot.said(number)) == 2


@each_identity
def test_an_answered_issue_closes_as_completed_and_reads_as_it_did(bot, widgets):
    number = bot.ask("启动时报错，无法读取配置文件", "把配置文件改成 UTF-8 编码即可。")
    widgets.comment(number, "改了之后可以了，问题解决了，谢谢！", author="ann")
    before = read_thread(widgets.thread(number))
    bot.sweep(after=60)
    bot.sweep(after=7)
    assert widgets.thread(number).state_reason == "completed"
    assert before.answers and read_thread(widgets.thread(number)).answers == before.answers
    assert ["已有结论" in text for text in bot.said(number)] == [True, True]


@each_identity
def test_closing_does_not_make_a_thread_declined(bot, widgets):
    assert read_thread(widgets.thread(bot.closed())).outcome == "abandoned"


def test_a_refusal_is_not_closed_as_completed(bot, widgets):
    number = bot.ask("Support Python 2", "We have no plans to support this, it is out of scope.")
    bot.sweep(after=60)
    assert bot.sweep(after=7) == {number: "close"}
    assert widgets.thread(number).state_reason == "not_planned"


def test_the_warning_points_to_a_solved_thread_without_a_mention(bot, widgets):
    title = "ImportError: libfoo.so.2 cannot open shared object file when starting @everyone"
    body = "ImportError: libfoo.so.2: cannot open shared object file: No such file or directory"
    solved = widgets.open(title, body, author="bob")
    widgets.comment(solved, "You need to install libfoo2 first, that fixes it.")
    widgets.comment(solved, "That worked, thanks!", author="bob")
    widgets.close(solved)
    number = widgets.open(title, body, author="ann")
    widgets.comment(number, "Which version are you using?")
    bot.sweep(after=60)
    [warning] = bot.said(number)
    assert f"/issues/{solved})" in warning and "@everyone" not in warning


def test_nothing_happens_until_closing_is_switched_on(bot, github, widgets):
    bot.ask()
    for text in ("", "inactive: {close: true}\ndry-run: true"):
        widgets.write_settings(text)
        assert bot.sweep(after=400) == {}
    assert github.writes == []


def test_the_maintainers_own_messages_labels_and_reason_are_used(bot, widgets):
    widgets.write_settings(
        "inactive: {close: true, stale-issue-message: 'Still there?', close-issue-message: {en: Bye},"
        " stale-issue-label: 'idle/a b', close-issue-label: expired, close-issue-reason: completed}"
    )
    number = bot.closed()
    assert [text.partition("\n")[2] for text in bot.said(number)] == ["Still there?", "Bye"]
    assert widgets.thread(number).labels == ("idle/a b", "expired")
    assert widgets.thread(number).state_reason == "completed"
    widgets.comment(number, "It still crashes.", author="ann")
    assert bot.sweep() == {number: "reopen"}
    assert widgets.thread(number).labels == ()


def test_a_reply_takes_the_label_off_at_once(bot, widgets):
    number = bot.warned()
    widgets.comment(number, "I will look next week.", author="ann")
    bot.attend(number)
    assert widgets.thread(number).labels == ()
    assert bot.sweep(after=7) == {}


def test_an_event_never_warns_or_closes(bot, widgets):
    number = bot.warned()
    bot.wait(days=30)
    bot.attend(number)
    assert widgets.thread(number).state == "open"


@each_identity
def test_a_maintainers_reopening_stands_for_a_whole_new_silence(bot, widgets):
    number = bot.closed()
    widgets.reopen(number)
    bot.attend(number)
    assert bot.sweep(after=59) == {}
    assert bot.sweep(after=1) == {number: "warn"}
    assert bot.sweep(after=6) == {}
    assert bot.sweep(after=1) == {number: "close"}
    assert len(bot.said(number)) == 4


@each_identity
@pytest.mark.parametrize("early", [False, True])
def test_what_somebody_else_closed_is_not_reopened(bot, widgets, early):
    number = bot.warned()
    bot.wait(days=1 if early else 8)
    # A token's owner and other workflows act under Wengu's own login.
    widgets.close(number, by=bot.client.login if early else "maintainer")
    widgets.comment(number, "It still crashes.", author="ann")
    bot.attend(number)
    assert widgets.thread(number).state == "closed"


def test_downtime_and_a_lost_database_do_not_shorten_the_warning(bot):
    number = bot.ask()
    assert bot.sweep(after=1000) == {number: "warn"}
    bot.lose_database()
    assert bot.sweep(after=6) == {}
    bot.lose_database()
    assert bot.sweep(after=1) == {number: "close"}


def test_a_copied_marker_and_another_bots_label_are_no_warning(bot, widgets):
    number = bot.ask()
    bot.wait(days=60)
    widgets.comment(number, "<!-- wengu:stale:20250101:7 -->\nBye", author=ACTIONS_LOGIN)
    widgets.label(number, "Stale", by=ACTIONS_LOGIN)
    assert bot.sweep(after=30) == {number: "warn"}
    assert bot.sweep(after=6) == {}


def test_deleting_the_warning_stops_the_countdown(bot, widgets):
    number = bot.warned()
    widgets.delete_comment(widgets.bot_comments(number)[0].id)
    bot.lose_database()
    assert bot.sweep(after=59) == {}
    assert bot.sweep(after=1) == {number: "warn"}


@each_identity
def test_the_cap_holds_through_repeated_runs_and_a_lost_database(bot, widgets):
    widgets.write_settings("inactive: {close: true, operations-per-run: 2}")
    first, second, third, fourth, fifth = (bot.ask(f"Crash {n}") for n in range(5))
    assert bot.sweep(after=60) == {first: "warn", second: "warn"}
    assert bot.sweep() == {}
    bot.lose_database()
    assert bot.sweep() == {}
    assert bot.sweep(after=7) == {first: "close", second: "close"}
    bot.lose_database()
    assert bot.sweep() == {}
    assert bot.sweep(after=1) == {third: "warn", fourth: "warn"}
    assert bot.said(fifth) == []


def test_two_sweeps_at_once_share_the_cap(bot, github, widgets, monkeypatch):
    widgets.write_settings("inactive: {close: true, operations-per-run: 2}")
    numbers = [bot.ask(f"Crash {n}") for n in range(4)]
    read = bot.tracker.thread

    def overtaken(*arguments):
        monkeypatch.setattr(bot.tracker, "thread", read)
        bot.sweep()
        return read(*arguments)

    monkeypatch.setattr(bot.tracker, "thread", overtaken)
    assert bot.sweep(after=60) == {}
    assert [len(bot.said(number)) for number in numbers] == [1, 1, 0, 0]


def test_nothing_is_done_to_an_issue_that_cannot_be_read(bot, github, widgets):
    unread, other = bot.ask(), bot.ask("Wrong colours")
    with pytest.raises(GitHubError):
        bot.sweep(after=60, meanwhile=lambda: github.fail(502, "POST", "/graphql"))
    assert (len(bot.said(unread)), len(bot.said(other))) == (0, 1)


def test_a_rate_limit_ends_the_sweep(bot, github):
    bot.ask(), bot.ask("Wrong colours")
    github.fail(429, "POST", "/comments$", seconds=600)
    with pytest.raises(RateLimited):
        bot.sweep(after=60)
    assert len(github.writes) == 1


def test_an_issue_deleted_meanwhile_is_passed_over(bot, github, widgets):
    number = bot.ask()
    assert bot.sweep(after=60, meanwhile=lambda: widgets.delete(number)) == {}
    assert github.writes == []


@pytest.mark.parametrize("lost", [False, True], ids=["database kept", "database lost"])
@pytest.mark.parametrize("landed", [False, True], ids=["refused", "landed"])
@pytest.mark.parametrize("cut", ["warning", "label", "close", "note"])
def test_an_act_that_was_cut_short_ends_right(bot, github, widgets, cut, landed, lost):
    method, path = {"label": ("POST", "/labels$"), "close": ("PATCH", "")}.get(
        cut, ("POST", "/comments$")
    )
    closing = cut in ("close", "note")
    number = bot.warned() if closing else bot.ask()
    github.fail(502, method, path, after_write=landed)
    with pytest.raises(GitHubError):
        bot.sweep(after=7 if closing else 60)
    if lost:
        bot.lose_database()
    bot.sweep(after=1)
    thread = widgets.thread(number)
    assert (thread.state, thread.labels) == ("closed" if closing else "open", ("Stale",))
    assert len(bot.said(number)) == 1 + closing
    assert bot.sweep(after=5) == {}


def test_a_reply_that_crosses_the_close_reopens(bot, github, widgets):
    number = bot.warned()

    def reply_first(request):
        if request.method == "PATCH" and request.body["state"] == "closed":
            widgets.comment(number, "It happens to me as well.", author="bob")
            bot.wait(seconds=1)

    github.intercept = reply_first
    assert bot.sweep(after=7) == {number: "close"}
    bot.attend(number)
    assert widgets.thread(number).state == "open"


def test_an_issue_that_needs_nothing_costs_no_request(bot, github, widgets):
    widgets.seed(issue(n, "Crash", comments=[reply("Me too", on=n, author="bob")]) for n in (1, 2))
    assert bot.sweep(after=400, meanwhile=github.requests.clear) == {}
    assert not any("issue" in str(request.body or request.path) for request in github.requests)
