"""Wengu's own comment: how often it is posted, who may change it, and what is taken out of it."""

from datetime import UTC, datetime, timedelta

import pytest
import sqlalchemy as sa

from corpus.tables import actions, jobs
from tests.github.emulator import TOKEN_LOGIN
from tests.github.wire import Fault, problem
from tests.threads import issue, reply
from tests.webhooks.stories import (
    CACHE_BODY,
    CACHE_TITLE,
    FONT_BODY,
    FONT_TITLE,
    HISTORY,
    IDEA_BODY,
    IDEA_TITLE,
)
from webhooks.jobs.sweep import daily_sweep

FIX = HISTORY[0].comments[0].id
REMOVED = "A quotation was removed"


@pytest.fixture
def installed(bot, github, widgets):
    widgets.comment(3, "Good idea.")
    bot.hear()
    github.clock.advance(seconds=1)


@pytest.fixture
def number(installed, bot, github, widgets):
    number = widgets.open(CACHE_TITLE, CACHE_BODY)
    bot.hear()
    github.clock.advance(seconds=5)
    return number


def said(widgets, number):
    return "".join(comment.body for comment in widgets.bot_comments(number))


def posts(github):
    return sum(one.method == "POST" and one.path.endswith("/comments") for one in github.requests)


def test_editing_back_and_forth_draws_one_comment(bot, github, widgets, number):
    for title, body in [(IDEA_TITLE, IDEA_BODY), (CACHE_TITLE, CACHE_BODY)] * 3:
        widgets.edit(number, title=title, body=body)
        bot.hear()
    assert posts(github) == 1


@pytest.mark.parametrize(("title", "answered"), [(FONT_TITLE, 3), (FONT_TITLE + " {}", 8)])
def test_one_authors_flood_draws_a_few(installed, bot, github, widgets, title, answered):
    for copy in range(20):
        widgets.open(title.format(copy), FONT_BODY, author="spammer")
    other = widgets.open(FONT_TITLE, FONT_BODY, author="another")
    bot.hear()
    assert posts(github) == answered + 1 and said(widgets, other)


@pytest.mark.parametrize("editor", ["maintainer", TOKEN_LOGIN])
def test_a_maintainers_edit_outlasts_the_reporters_and_a_retraction(bot, widgets, number, editor):
    [comment] = widgets.bot_comments(number)
    widgets.edit_comment(comment.id, f"{comment.body}\r\n\r\nWe are on it.", by=editor)
    widgets.delete_comment(FIX)
    bot.hear()
    for title, body in ((FONT_TITLE, FONT_BODY), (IDEA_TITLE, IDEA_BODY)):
        widgets.edit(number, title=title, body=body)
        bot.hear()
        assert "We are on it." in said(widgets, number)
    assert REMOVED in said(widgets, number) and "ColdCacheFault" not in said(widgets, number)


@pytest.mark.parametrize("thanked", [False, True])
def test_a_comment_that_was_thanked_or_voted_up_is_not_deleted(bot, widgets, number, thanked):
    if thanked:
        widgets.comment(number, "谢谢，好了", author="reporter")
    else:
        widgets.edit_comment(widgets.bot_comments(number)[0].id, upvotes=1)
    widgets.edit(number, title="Never mind", body="All good.")
    bot.hear()
    assert "prime --all" in said(widgets, number) and "ColdCacheFault" not in said(widgets, number)


def test_deleted_comments_stay_deleted_after_a_restore(bot, github, widgets, number):
    widgets.comment(number, "/similar")
    bot.hear()
    for comment in widgets.bot_comments(number):
        widgets.delete_comment(comment.id)
    github.take_events()
    for database, table in ((bot.store, actions), (bot.queue.database, jobs)):
        with database.writing() as connection:
            connection.execute(sa.delete(table))
    bot.store.set_note(widgets.id, "caught-up", 0)
    bot.run_periodic(days=1)
    assert (said(widgets, number), posts(github)) == ("", 2)


SOURCE_CHANGES = {
    "comment deleted": lambda repo: repo.delete_comment(FIX),
    "edited away": lambda repo: repo.edit_comment(
        FIX, "Never run `widgets prime --all` before the first export; that fixes it badly."
    ),
    "hidden": lambda repo: repo.hide_comment(FIX, "outdated"),
    "labelled spam": lambda repo: repo.label(1, "spam"),
    "issue deleted": lambda repo: repo.delete(1),
}


@pytest.mark.parametrize("change", SOURCE_CHANGES)
def test_a_quote_goes_when_its_source_does_even_on_a_closed_issue(bot, widgets, number, change):
    widgets.close(number)
    bot.hear()
    assert "prime --all" in said(widgets, number)
    SOURCE_CHANGES[change](widgets)
    bot.hear()
    if change == "hidden":
        bot.run_periodic(days=1)
    assert "prime --all" not in said(widgets, number)
    assert REMOVED in said(widgets, number) and "/issues/1)" in said(widgets, number)


def test_a_quote_stays_while_its_source_does(bot, github, widgets, number):
    chinese = widgets.open(FONT_TITLE, FONT_BODY)
    bot.hear()
    widgets.comment(1, "Me too.", author="x")
    widgets.edit_comment(HISTORY[1].comments[1].id, "解决了，多谢！")
    bot.hear()
    bot.run_periodic(days=1)
    assert "fonts-noto-cjk" in said(widgets, chinese)
    assert [one.method for one in github.writes] == ["POST", "POST"]
    widgets.delete_comment(HISTORY[1].comments[0].id)
    bot.hear()
    bot.run_periodic(days=2)
    assert "引用已移除" in said(widgets, chinese)


@pytest.mark.parametrize("change", SOURCE_CHANGES)
def test_a_source_is_read_afresh_before_it_is_quoted(installed, bot, github, widgets, change):
    SOURCE_CHANGES[change](widgets)
    github.miss()
    number = widgets.open(CACHE_TITLE, CACHE_BODY)
    bot.hear()
    assert "> Run `widgets prime --all`" not in "".join(str(one.body) for one in github.writes)
    assert "confirmed in" not in said(widgets, number)


@pytest.mark.parametrize(
    ("title", "locked"), [("Cannot reach the database", False), ("连不上数据库，一直报错", True)]
)
def test_an_error_that_is_edited_out_goes_with_its_diagnosis(
    installed, bot, widgets, title, locked
):
    number = widgets.open(
        title, "F0101 10:00:00.1 7 a.cpp:9] Check failed: nightjar.getSize() == rows (13 vs. 127)"
    )
    bot.hear()
    assert "nightjar" in said(widgets, number)
    widgets.close(number)
    widgets.edit(number, body="Removed.", locked=locked)
    bot.hear()
    assert "nightjar" not in said(widgets, number)


def test_a_clock_that_was_ahead_keeps_no_deleted_issue_nor_an_old_text(installed, bot, widgets):
    assistant, right = bot.context.assistant, bot.context.assistant.clock
    assistant.clock = lambda: datetime.now(UTC) + timedelta(hours=8)
    for number in (1, 2):
        widgets.comment(number, "ok", author="x")
    bot.hear()
    assistant.clock = right
    widgets.delete(1)
    widgets.edit(2, body="Removed.")
    bot.hear()
    assert (bot.store.thread(widgets.id, 1), bot.store.thread(widgets.id, 2).body) == (
        None,
        "Removed.",
    )


@pytest.fixture
def warned(bot, github, widgets):
    asked = reply("Which version are you using? Please post the full log.", on=6.1)
    widgets.seed([issue(6, "App will not start", "It fails.", comments=[asked])])
    widgets.write_settings("inactive: {close: true}")

    def warn():
        widgets.comment(3, "Good idea.")
        bot.hear()
        daily_sweep(bot.context, widgets.id)
        github.clock.advance(seconds=5)
        return "Stale" in widgets.thread(6).labels

    return warn


def test_a_countdown_goes_by_githubs_clock(bot, widgets, warned):
    assert warned()
    bot.context.assistant.clock = lambda: datetime.now(UTC) + timedelta(days=8)
    daily_sweep(bot.context, widgets.id)
    assert widgets.thread(6).state == "open"


@pytest.mark.parametrize(
    "answer",
    ["邮件已收到，问题仍然存在。", "I am out of office until Monday, but this still happens."],
)
def test_any_comment_of_the_reporters_cancels_a_countdown(bot, github, widgets, warned, answer):
    assert warned()
    widgets.comment(6, answer, author="reporter6")
    bot.hear()
    github.clock.advance(days=8)
    daily_sweep(bot.context, widgets.id)
    assert (widgets.thread(6).state, widgets.thread(6).labels) == ("open", ())


def test_a_private_members_own_issue_is_not_warned(widgets, warned):
    widgets.roles["reporter6"] = "write"
    assert not warned()


def test_a_source_that_github_cannot_serve_is_linked_but_not_quoted(
    installed, bot, github, widgets
):
    github.intercept = lambda it: (
        Fault(502) if it.body and it.body.get("variables", {}).get("number") == 1 else None
    )
    number = widgets.open(CACHE_TITLE, CACHE_BODY)
    bot.hear()
    assert "/issues/1)" in said(widgets, number) and "prime --all" not in said(widgets, number)


def test_a_new_comment_costs_a_few_requests_however_long_the_thread(bot, github, widgets):
    widgets.seed(
        [
            issue(
                6,
                "Talk",
                comments=[reply("Same here", on=7 + n / 100, author=f"u{n}") for n in range(1500)],
            )
        ]
    )
    for author in ("first", "second"):
        before = len(github.requests)
        widgets.comment(6, "Me too.", author=author)
        bot.hear()
    assert len(github.requests) - before <= 4
    assert bot.store.thread(widgets.id, 6) == widgets.thread(6)


def test_the_server_answers_while_its_first_sync_is_stuck_and_again_after_it(bot, github, widgets):
    github.intercept = lambda it: (
        Fault(429, seconds=0) if it.body and "size" in it.body.get("variables", {}) else None
    )
    widgets.write_settings("known-answers: [{pattern: ColdCache, reply: We know.}]")
    widgets.seed([issue(60, "Unrelated")])
    number = widgets.open(CACHE_TITLE, CACHE_BODY)
    bot.hear()
    assert "We know." in said(widgets, number) and "prime --all" not in said(widgets, number)
    github.intercept = lambda it: None
    bot.run_periodic(days=1)
    assert "prime --all" in said(widgets, number) and posts(github) == 1


def test_a_token_that_may_not_ask_for_roles_still_serves_maintainers(
    installed, bot, github, widgets
):
    github.intercept = lambda it: (
        Fault(problem(403, "Must have push access to view collaborator permission."))
        if it.path.endswith("/permission")
        else None
    )
    for number, author in ((4, "maintainer"), (5, "stranger")):
        widgets.comment(number, "/similar", author=author)
    bot.hear()
    assert said(widgets, 4) and not said(widgets, 5)
