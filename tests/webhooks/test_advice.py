"""Which issues get a comment, and that they never get two."""

from datetime import UTC, datetime, timedelta

import pytest

from bot.action_log import ADVICE, posted_advice, recorded
from bot.assistant import Assistant
from corpus.store import Store
from corpus.sync import sync
from corpus.thread import Repository
from tests.github.emulator import TOKEN_LOGIN
from tests.threads import day, issue
from tests.webhooks.stories import (
    CACHE_BODY,
    CACHE_TITLE,
    FONT_BODY,
    FONT_TITLE,
    IDEA_BODY,
    IDEA_TITLE,
)
from wengu.wiring import open_index

MARKER = "<!-- wengu:advice -->"


@pytest.fixture
def answered(bot, widgets):
    number = widgets.open(CACHE_TITLE, CACHE_BODY)
    bot.hear()
    assert len(widgets.bot_comments(number)) == 1
    return number


def reason(bot, repo, number):
    return recorded(bot.store, repo.id, number, ADVICE).reason


def test_an_edit_rewrites_the_comment_in_place(bot, widgets, answered):
    [before] = widgets.bot_comments(answered)
    widgets.edit(answered, title=FONT_TITLE, body=FONT_BODY)
    bot.hear()
    [after] = widgets.bot_comments(answered)
    assert after.id == before.id
    assert after.body.startswith(MARKER)
    assert "/issues/2" in after.body
    assert "/issues/1" not in after.body


def test_advice_that_no_longer_holds_is_withdrawn_for_good(bot, widgets, answered):
    widgets.edit(answered, title=IDEA_TITLE, body=IDEA_BODY)
    bot.hear()
    assert (widgets.bot_comments(answered), posted_advice(bot.store, widgets.id)) == ([], [])
    widgets.edit(answered, title=CACHE_TITLE, body=CACHE_BODY)
    bot.hear()
    assert widgets.bot_comments(answered) == []


@pytest.mark.parametrize("first_edit", [FONT_BODY, IDEA_BODY])
def test_a_comment_that_a_maintainer_deleted_never_returns(bot, widgets, answered, first_edit):
    widgets.delete_comment(widgets.bot_comments(answered)[0].id)
    for body in (first_edit, CACHE_BODY):
        widgets.edit(answered, title="Hello", body=body)
        bot.hear()
    assert widgets.bot_comments(answered) == []
    assert recorded(bot.store, widgets.id, answered, ADVICE).state == "removed"


def test_events_in_reverse_order_give_the_same_result(bot, github, widgets, answered):
    original = widgets.open("Tiles", CACHE_BODY.replace("Cold", "Warm"))
    number = widgets.open(IDEA_TITLE, IDEA_BODY)
    widgets.edit(number, title=FONT_TITLE, body=FONT_BODY)
    widgets.delete(original)
    bot.hear(github.take_events()[::-1])
    assert "/issues/2" in widgets.bot_comments(number)[0].body
    assert bot.store.thread(widgets.id, original) is None


def test_an_original_whose_delivery_is_late_is_still_found(bot, github, widgets, answered):
    body = (
        CACHE_BODY.replace("cache", "socket")
        .replace("ColdCache", "Handshake")
        .replace("tile", "peer")
    )
    original = widgets.open("Peers never finish the handshake", body, author="ada")
    github.take_events()
    github.clock.advance(seconds=2)
    number = widgets.open("Peers never finish the handshake", body)
    bot.hear()
    assert f"/issues/{original}" in widgets.bot_comments(number)[0].body


def test_the_earliest_opening_counts_though_a_later_one_is_heard_first(bot, github, widgets):
    github.clock.advance(minutes=-5)
    first = widgets.open(CACHE_TITLE, CACHE_BODY)
    [late] = github.take_events()
    github.clock.advance(minutes=5)
    widgets.open(IDEA_TITLE, IDEA_BODY)
    bot.hear()
    bot.hear([late])
    assert len(widgets.bot_comments(first)) == 1


def test_the_first_opening_is_answered_however_old_and_brings_no_backfill(bot, github, widgets):
    github.clock.advance(days=-2)
    first = widgets.open(CACHE_TITLE, CACHE_BODY)
    redelivered = github.take_events()
    github.clock.advance(days=1)
    widgets.open(FONT_TITLE, FONT_BODY)
    bot.hear(redelivered)
    bot.run_periodic(days=1)
    assert len(widgets.bot_comments(first)) == len(github.writes) == 1


def test_a_backfill_never_posts(bot, github, widgets):
    yesterday = datetime.now(UTC) - timedelta(days=1)
    widgets.seed([issue(6, CACHE_TITLE, CACHE_BODY, created_at=yesterday)])
    widgets.edit(6, body=CACHE_BODY + "Still broken.")
    bot.hear()
    widgets.announce("issues", "opened", 6, "importer")
    bot.hear()
    bot.run_periodic(days=2)
    assert len(bot.store.numbers(widgets.id)) == 6
    assert github.writes == []
    assert "before Wengu was installed" in reason(bot, widgets, 6)


@pytest.mark.parametrize(
    ("fields", "why"),
    [
        ({"locked": True}, "locked"),
        ({"state": "closed", "closed_at": day(900)}, "closed"),
        ({"author": "renovate[bot]"}, "a bot"),
    ],
)
def test_some_issues_get_no_advice_and_the_reason_is_kept(bot, github, widgets, fields, why):
    number = widgets.open(CACHE_TITLE, CACHE_BODY, **fields)
    bot.hear()
    assert github.writes == []
    assert why in reason(bot, widgets, number)


def test_a_transferred_issue_leaves_one_store_and_gets_no_advice_in_the_other(bot, github, widgets):
    attic = github.repository("acme/attic")
    number = attic.open(CACHE_TITLE, CACHE_BODY)
    bot.hear()
    moved = attic.transfer(number, widgets)
    bot.hear()
    assert (github.writes, bot.store.numbers(attic.id)) == ([], [])
    assert "transferred" in reason(bot, widgets, moved)


def test_a_deleted_thread_is_not_suggested_though_no_event_told(bot, github, widgets):
    widgets.comment(3, "Yes.")
    bot.hear()
    widgets.delete(1)
    github.miss()
    number = widgets.open(CACHE_TITLE, CACHE_BODY)
    bot.hear()
    assert not any("/issues/1" in comment.body for comment in widgets.bot_comments(number))
    assert bot.store.thread(widgets.id, 1) is None


def test_a_thread_is_shown_as_it_now_stands(bot, widgets):
    widgets.reopen(1)
    first = widgets.open(CACHE_TITLE, CACHE_BODY)
    bot.hear()
    assert "🟢" in widgets.bot_comments(first)[0].body
    widgets.delete(first)
    widgets.close(1)
    second = widgets.open(CACHE_TITLE, CACHE_BODY)
    bot.hear()
    assert "🟢" not in widgets.bot_comments(second)[0].body


def test_our_comment_is_known_by_author_and_marker_together(bot, github, widgets):
    number = widgets.open(CACHE_TITLE, CACHE_BODY)
    widgets.comment(number, f"{MARKER}\nA forgery.", author="mallory")
    widgets.comment(number, "The token's owner, in person.", author=TOKEN_LOGIN)
    for _ in range(3):
        bot.hear()
    assert [request.method for request in github.writes] == ["POST"]
    assert len(widgets.thread(number).comments) == 3


@pytest.mark.parametrize("after_write", [True, False])
@pytest.mark.parametrize("fault", [502, "timeout"])
def test_an_unclear_write_is_looked_for_before_it_is_sent_again(
    bot, github, widgets, fault, after_write
):
    github.fail(fault, "POST", "/comments$", after_write=after_write)
    number = widgets.open(CACHE_TITLE, CACHE_BODY)
    bot.hear()
    assert len(github.writes) == 1
    bot.let_pass(minutes=1)
    assert len(widgets.bot_comments(number)) == 1
    assert len(github.writes) == (1 if after_write else 2)
    assert posted_advice(bot.store, widgets.id)[0].detail.suggested == (1,)


def test_a_write_that_lands_after_all_waiting_is_deleted(bot, github, widgets, answered):
    [first] = widgets.bot_comments(answered)
    widgets.comment(answered, first.body, author=TOKEN_LOGIN)
    github.miss()
    bot.run_periodic(days=1)
    assert widgets.bot_comments(answered) == [first]


@pytest.mark.parametrize("limit", [403, 429, "spent"])
def test_a_rate_limit_puts_the_job_off_at_no_cost_in_tries(bot, github, widgets, limit):
    github.fail(limit, "POST", "/comments$", seconds=600)
    widgets.open(CACHE_TITLE, CACHE_BODY)
    bot.hear()
    for job in bot.queue.unfinished():
        assert job.failures == 0
        assert job.due_at > datetime.now(UTC) + timedelta(seconds=300)
    assert len(github.writes) == 1
    bot.restart()
    bot.let_pass(minutes=11)
    assert len(widgets.bot_comments(6)) == 1


@pytest.mark.parametrize("switch", ["setting", "variable"])
def test_a_dry_run_logs_the_comment_and_writes_nothing(
    bot, github, widgets, switch, monkeypatch, caplog
):
    caplog.set_level("INFO")
    widgets.write_settings(f"label: repeat\ndry-run: {switch == 'setting'}")
    monkeypatch.setenv("WENGU_DRY_RUN", str(switch == "variable"))
    bot.restart()
    number = widgets.open(CACHE_TITLE, CACHE_BODY)
    widgets.comment(number, "/similar")
    bot.hear()
    assert (github.writes, reason(bot, widgets, number)) == ([], "dry run")
    assert "widgets prime --all" in caplog.text


@pytest.mark.parametrize("text", ["dry-run: [", "dryrun: true", b"\xff\xfe"])
def test_broken_settings_mean_silence_until_they_are_mended(bot, github, widgets, text):
    widgets.write_settings(text)
    number = widgets.open(CACHE_TITLE, CACHE_BODY)
    bot.hear()
    assert github.writes == []
    assert all("wengu.yml" in job.error for job in bot.queue.unfinished())
    widgets.write_settings("language: en")
    bot.let_pass(hours=4)
    assert len(widgets.bot_comments(number)) == 1


def test_switching_comments_off_leaves_old_ones_alone(bot, widgets, answered):
    widgets.write_settings("comments: false")
    bot.restart()
    before = widgets.bot_comments(answered)
    widgets.edit(answered, body=FONT_BODY + CACHE_BODY)
    number = widgets.open(CACHE_TITLE, CACHE_BODY)
    bot.hear()
    assert (widgets.bot_comments(answered), widgets.bot_comments(number)) == (before, [])


def test_the_label_is_added_once(bot, widgets):
    widgets.write_settings("label: possible duplicate")
    number = widgets.open(CACHE_TITLE, CACHE_BODY)
    other = widgets.open(IDEA_TITLE, IDEA_BODY)
    bot.hear()
    assert [widgets.thread(n).labels for n in (number, other)] == [("possible duplicate",), ()]
    widgets.unlabel(number, "possible duplicate")
    widgets.edit(number, body=CACHE_BODY + "More.")
    bot.hear()
    assert widgets.thread(number).labels == ()


def test_votes_are_polled(bot, github, widgets, answered):
    widgets.edit_comment(widgets.bot_comments(answered)[0].id, upvotes=2, downvotes=1)
    widgets.updated[answered] = day(9)  # A reaction is no update.
    github.take_events()
    bot.run_periodic(days=1)
    [record] = posted_advice(bot.store, widgets.id)
    assert (
        record.number,
        record.detail.suggested,
        record.detail.upvotes,
        record.detail.downvotes,
    ) == (
        answered,
        (1,),
        2,
        1,
    )
    assert 0 < record.detail.confidence <= 1


def test_with_no_lasting_store_the_marker_is_the_record(bot, github, widgets, answered, tmp_path):
    scratch = Store(f"sqlite:///{tmp_path / 'scratch.db'}")
    tracker = github.client().tracker(
        Repository(id=widgets.id, name=widgets.name, installed_at=day(0))
    )
    sync(scratch, tracker)
    action = Assistant(open_index(scratch), github.url).attend(tracker, answered)
    assert (action.comment_id, len(github.writes)) == (widgets.bot_comments(answered)[0].id, 1)


def test_an_original_whose_delivery_is_late_is_found_however_much_else_has_changed(
    bot, widgets, github, answered
):
    for _ in range(60):
        widgets.open(IDEA_TITLE, IDEA_BODY)
    title = "The tray icon disappears after the computer wakes from sleep"
    original = widgets.open(title, author="one")
    widgets.open_pull_request()
    github.take_events()
    repeat = widgets.open(title, author="another")
    bot.hear()
    [comment] = widgets.bot_comments(repeat)
    assert f"/issues/{original})" in comment.body
