"""`also-search`, and searches across the stored repositories."""

import json

import pytest
from click.testing import CliRunner

from corpus.sync import sync
from tests.bot.tracker import BODY, TITLE, solved
from wengu.cli import main


@pytest.fixture
def ledger(bot, github, widgets):
    other = github.repository("acme/ledger")
    other.seed([solved(3)])
    other.announce("issues", "edited", 3, "reporter3")
    bot.hear()
    widgets.write_settings("also-search: [ledger, acme/unknown]\nlabel: duplicate")
    return other


def said(repo, number):
    return "\n".join(comment.body for comment in repo.bot_comments(number))


def test_a_siblings_thread_is_named_linked_and_quoted_as_its_own(bot, widgets, ledger):
    number = widgets.open(TITLE, BODY)
    widgets.comment(4, f"/similar {TITLE}")
    widgets.comment(5, f"/similar repo:widgets {TITLE}")
    bot.hear()
    for text in said(widgets, number), said(widgets, 4):
        assert "[acme/ledger#\u20603 " in text
        assert "/acme/ledger/issues/3#issuecomment-" in text
        assert "/acme/widgets/issues/3" not in text
    assert "acme/ledger" not in said(widgets, 5)
    assert widgets.thread(number).labels == ()


def test_it_is_not_searched_unless_named(bot, widgets, ledger):
    widgets.write_settings("")
    number = widgets.open(TITLE, BODY)
    bot.hear()
    assert said(widgets, number) == ""


def test_one_that_has_gone_private_unheard_never_shows(bot, github, widgets, ledger):
    ledger.data["private"] = True
    number = widgets.open(TITLE, BODY)
    widgets.comment(4, "/similar acme/ledger#3")
    bot.hear()
    assert said(widgets, number) == ""
    assert "No such repository" in said(widgets, 4)


def test_its_quote_stands_until_its_source_goes(bot, widgets, ledger):
    number = widgets.open(TITLE, BODY)
    bot.hear()
    bot.run_periodic(days=1)
    assert "widgets reindex" in said(widgets, number)
    ledger.delete_comment(ledger.thread(3).comments[1].id)
    bot.hear()
    bot.run_periodic(days=3)
    assert "widgets reindex" not in said(widgets, number)


def test_it_is_not_sent_to_the_language_model(llm, bot, widgets, ledger):
    widgets.open(TITLE, BODY)
    bot.hear()
    assert not any("reindex" in prompt for prompt in llm.prompts)


@pytest.mark.parametrize("asked", [TITLE, "acme/widgets#6"])
def test_the_command_line_searches_all_that_is_stored(bot, github, widgets, ledger, asked):
    widgets.open(TITLE, BODY)
    sync(bot.store, github.client().tracker(widgets.name))

    def found(*more):
        printed = CliRunner().invoke(main, ["similar", asked, "--json", *more]).stdout
        return {one["url"].removeprefix(github.url) for one in json.loads(printed)["matches"]}

    assert "/acme/ledger/issues/3" in found()
    assert "/acme/ledger/issues/3" not in found("--repo", "acme/widgets")
