"""`/similar` in an issue's comments."""

import pytest

from tests.github.emulator import TOKEN_LOGIN
from tests.webhooks.stories import CACHE_BODY, CACHE_TITLE, FONT_BODY


def test_the_command_gets_eyes_and_then_exactly_one_reply(bot, github, widgets):
    asked = widgets.comment(3, f"/similar {CACHE_TITLE}\n{CACHE_BODY}")
    [event] = github.take_events()
    github.fail(502, "POST", "/comments$", after_write=True)
    bot.hear([event, event])
    bot.hear()
    bot.run_periodic(days=1)
    [reply] = widgets.bot_comments(3)
    assert "/issues/1" in reply.body
    assert widgets.reactions[asked] == {"eyes"}
    assert github.writes[0].path.endswith("/reactions")


@pytest.mark.parametrize(
    ("author", "association", "role", "answered"),
    [
        ("reporter3", "NONE", "read", True),
        ("private-member", "NONE", "triage", True),
        ("passer-by", "NONE", "read", False),
        ("member-without-access", "MEMBER", "read", False),
        ("helper[bot]", "NONE", "admin", False),
    ],
)
def test_who_may_ask(bot, widgets, author, association, role, answered):
    widgets.roles[author] = role
    asked = widgets.comment(3, "/similar", author=author, association=association)
    bot.hear()
    assert any(comment.author == TOKEN_LOGIN for comment in widgets.thread(3).comments) == answered
    assert bool(widgets.reactions[asked]) == answered


def test_a_command_inside_the_cooldown_gets_a_reaction_and_is_answered_afterwards(
    bot, github, widgets
):
    asked = [widgets.comment(3, text) for text in ("/similar --help", "/similar", "/similar 1")]
    bot.hear()
    assert len(widgets.bot_comments(3)) == 2
    assert widgets.reactions[asked[2]] == {"eyes"}
    github.clock.advance(minutes=2)
    bot.let_pass(minutes=2)
    assert len(widgets.bot_comments(3)) == 3


def test_a_flood_of_commands_is_cut_off(bot, widgets):
    widgets.write_settings("similar: {cooldown-seconds: 0}")
    for _ in range(17):
        widgets.comment(3, "/similar legend", author="reporter3")
    bot.hear()
    assert len(widgets.bot_comments(3)) == 15


def test_the_command_has_its_own_switch(bot, widgets):
    widgets.write_settings("similar: {enabled: false}")
    number = widgets.open(CACHE_TITLE, CACHE_BODY)
    widgets.comment(number, "/similar")
    bot.hear()
    [comment] = widgets.bot_comments(number)
    assert comment.body.startswith("<!-- wengu:advice")


def test_no_other_repository_can_be_searched(bot, github, widgets):
    secret = github.repository("acme/secret", private=True)
    secret.open("Unreleased glyph engine", FONT_BODY)
    for text in (
        "/similar repo:acme/secret glyph engine",
        "/similar acme/secret#1",
        f"/similar {FONT_BODY}",
    ):
        widgets.comment(3, text)
        github.clock.advance(minutes=2)
    bot.hear()
    assert len(widgets.bot_comments(3)) == 3
    assert not any("Unreleased" in comment.body for comment in widgets.bot_comments(3))
