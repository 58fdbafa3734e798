"""What people hold against bots that close inactive issues, each shown not to happen."""

import pytest
from msgspec.structs import replace

from corpus.thread import Event

each_identity = pytest.mark.parametrize("bot", ["app", "token", "actions"], indirect=True)


def test_nothing_is_closed_before_a_maintainer_has_looked(bot, github, widgets):
    ignored = widgets.open("Crash on start", "It stops right away.", author="ann")
    widgets.comment(ignored, "Same problem here.", author="bob")
    widgets.label(ignored, "needs-info", by="triage[bot]")
    asked = bot.ask()
    assert bot.sweep(after=400) == {asked: "warn"}
    assert bot.sweep(after=400) == {asked: "close"}
    assert widgets.thread(ignored).state == "open"
    assert bot.said(ignored) == []


def test_supplying_what_was_asked_stops_the_countdown(bot, github, widgets):
    number = bot.ask()
    widgets.label(number, "needs-info")
    bot.wait(days=1)
    widgets.comment(number, "Here is the log:\n```\nSegmentation fault\n```", author="ann")
    assert bot.sweep(after=400) == {}
    assert github.writes == []


@each_identity
def test_the_bots_own_update_is_no_activity(bot, widgets):
    number = bot.ask()
    bot.wait(days=30)
    widgets.comment(number, "Preview deployed.", author="deploy[bot]")
    widgets.label(number, "area/core", by="labeler[bot]")
    assert bot.sweep(after=30) == {number: "warn"}
    bot.wait(hours=1)
    widgets.comment(
        number, "这是来自QQ邮箱的假期自动回复邮件。您好，我最近正在休假中。", author="subscriber"
    )
    bot.attend(number)
    assert bot.sweep(after=6) == {}
    assert bot.sweep(after=1) == {number: "close"}


@pytest.mark.parametrize("fields", [{"upvotes": 3}, {"pinned": True}, {"labels": ("confirmed",)}])
def test_upvotes_and_pins_spare_an_issue(bot, widgets, fields):
    number = bot.warned()
    # A vote does not move `updated_at`, so only the read before the close can see it.
    widgets.threads[number] = replace(
        widgets.thread(number), **fields | {"labels": ("Stale", *fields.get("labels", ()))}
    )
    assert bot.sweep(after=7) == {number: "cancel"}
    assert bot.sweep(after=400) == {}
    assert widgets.thread(number).state == "open"


def test_a_linked_pull_request_spares_an_issue(bot, widgets):
    number = bot.ask()
    widgets.edit(number, open_pull_requests=(widgets.open_pull_request(),))
    assert bot.sweep(after=400) == {}


@pytest.mark.parametrize("how", ["mark", "words"])
def test_a_new_duplicate_keeps_the_original_alive(bot, github, widgets, how):
    original = bot.ask()
    bot.wait(days=59)
    copy = widgets.open("It crashes", author="bob")
    if how == "mark":
        mark = Event(kind="duplicated", at=github.clock.now(), actor="maintainer")
        widgets.edit(original, events=(mark,))
    else:
        widgets.comment(copy, f"This is a duplicate of #{original}.")
    widgets.close(copy, "not_planned")
    assert bot.sweep(after=59) == {}
    assert bot.sweep(after=1) == {original: "warn"}


@each_identity
def test_a_reporters_comment_reopens_what_the_bot_closed(bot, widgets):
    number = bot.closed()
    bot.lose_database()
    widgets.comment(number, "Me too.", author="bob")
    bot.attend(number)
    assert widgets.thread(number).state == "closed"
    widgets.comment(number, "Sorry, I was away. It still crashes.", author="ann")
    bot.attend(number)
    assert (widgets.thread(number).state, widgets.thread(number).labels) == ("open", ())


def test_a_fresh_comment_stops_the_close(bot, widgets):
    number = bot.warned()
    acts = bot.sweep(after=7, meanwhile=lambda: widgets.comment(number, "Wait!", author="bob"))
    assert acts == {number: "cancel"}
    assert (widgets.thread(number).state, widgets.thread(number).labels) == ("open", ())


@each_identity
def test_removing_the_label_stops_the_close(bot, widgets):
    number = bot.warned()
    widgets.unlabel(number, "Stale")
    bot.lose_database()
    assert bot.sweep(after=7) == {}
    assert bot.sweep(after=52) == {}
    assert bot.sweep(after=1) == {number: "warn"}
    assert len(bot.said(number)) == 2
