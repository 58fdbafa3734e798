"""The README, FAQ and docs as candidates."""

import json

import pytest
from click.testing import CliRunner

from corpus.files import write_threads
from corpus.pages.mirror import versions
from tests.bot.tracker import BODY, TITLE, solved
from tests.threads import issue
from tests.webhooks.conftest import Bot
from wengu.cli import main

FAQ = """# FAQ

## How do I change the map's projection?

Set `projection` in `widgets.toml` to any EPSG code.

## Can I use it offline, @octocat?

Yes, once the tiles have been downloaded.
"""
GUIDE = """# Guide

## Printing large maps

Maps larger than a sheet are split into pages, which overlap by `margin` millimetres.

## Manifests

A manifest lists what is sealed.
"""
ASKED = "How can I change the projection of the map?"


def said(repo, number):
    return "\n".join(comment.body for comment in repo.bot_comments(number))


def follow(bot, repo, settings="", days=1):
    repo.write_settings(settings)
    repo.write_file("docs/faq.md", FAQ)
    repo.write_file("docs/guide.md", GUIDE)
    repo.announce("issues", "edited", 3, "reporter3")
    bot.hear()
    bot.run_periodic(days=days)


def test_a_question_from_the_faq_is_answered_with_its_heading(bot, widgets):
    follow(bot, widgets)
    number = widgets.open(ASKED)
    cites = widgets.open(ASKED, "docs/faq.md did not help.", author="reader")
    bot.hear()
    assert "/acme/widgets/blob/HEAD/docs/faq.md#how-do-i-change-the-maps-projection)" in said(
        widgets, number
    )
    assert "faq.md" not in said(widgets, cites)


def test_a_section_that_only_resembles_the_issue_shows_only_when_asked(bot, widgets):
    follow(bot, widgets)
    number = widgets.open("Printing large maps gives blank pages")
    bot.hear()
    assert said(widgets, number) == ""
    widgets.comment(number, "/similar")
    widgets.comment(4, "/similar use it offline")
    bot.hear()
    assert "guide.md#printing-large-maps" in said(widgets, number)
    assert "offline, @\u2060octocat" in said(widgets, 4)


def test_a_section_that_a_maintainer_linked_on_the_same_problem_shows(bot, widgets):
    widgets.seed([solved(6, fix="Please read https://widgets.test/guide/#manifests to fix it.")])
    follow(bot, widgets)
    number = widgets.open(TITLE, BODY)
    bot.hear()
    assert "📖 [Guide › Manifests]" in said(widgets, number)


@pytest.mark.parametrize(
    ("site", "url"),
    [
        ("https://widgets.test/", "https://widgets.test/faq/#how"),
        ("https://widgets.test/{path}.html", "https://widgets.test/faq.html#how"),
    ],
)
def test_the_published_site_is_linked_where_the_settings_map_it(bot, widgets, site, url):
    follow(bot, widgets, f"docs: {{site: {{docs: '{site}'}}}}")
    number = widgets.open(ASKED)
    bot.hear()
    assert url in said(widgets, number)


def test_the_copy_follows_the_branch_and_the_settings_at_few_requests(bot, github, widgets):
    follow(bot, widgets)
    assert versions(bot.store, widgets.id).keys() == {"README.md", "docs/faq.md", "docs/guide.md"}
    widgets.write_file("docs/guide.md", f"{GUIDE}\n## Colours\n\nThey come from the theme.")
    github.requests.clear()
    bot.run_periodic(days=2)
    assert len([one for one in github.requests if "/git/" in one.path]) == 2
    assert bot.index.pages(widgets.id).sections[-1].heading == "Colours"
    for days, (settings, left) in enumerate(
        [("docs: [docs/faq.md]", {"docs/faq.md"}), ("docs: false", set())], 3
    ):
        widgets.write_settings(settings)
        bot.restart()
        bot.run_periodic(days=days)
        assert versions(bot.store, widgets.id).keys() == left


def test_without_access_to_contents_it_goes_on(github_app, index):
    vault = github_app.repository("acme/vault", private=True)
    vault.seed([solved(3)])
    follow(bot := Bot(github_app, index), vault)
    assert versions(bot.store, vault.id) == {}
    assert bot.queue.unfinished() == []


def test_a_language_model_judges_sections_too(llm, bot, widgets):
    follow(bot, widgets)
    llm.says = {"threads": {"D1": "same"}}
    number = widgets.open("Printing large maps: how do I make the pages overlap more?")
    bot.hear()
    assert "SECTION D1: Guide › Printing large maps" in llm.prompts[0]
    assert "guide.md#printing-large-maps" in said(widgets, number)


def test_the_action_and_sync_read_the_docs(runs, widgets):
    widgets.write_file("FAQ.md", FAQ)
    runs.schedule()
    number = widgets.open(ASKED)
    runs.event()
    assert "FAQ.md#how" in said(widgets, number)
    CliRunner().invoke(main, ["sync", widgets.name], catch_exceptions=False)
    assert "FAQ.md#how" in CliRunner().invoke(main, ["similar", ASKED]).stdout


def test_replay_searches_a_checkout(tmp_path):
    (tmp_path / "docs").mkdir()
    with (issues := tmp_path / "issues.jsonl").open("wb") as file:
        write_threads([issue(1, ASKED)], file)
    command = ["replay", str(issues), "--json", "--docs", str(tmp_path)]
    assert "has no README" in CliRunner().invoke(main, command).stderr
    (tmp_path / "docs" / "faq.md").write_bytes(FAQ.encode("utf-16"))
    printed = json.loads(CliRunner().invoke(main, command).stdout)
    assert (printed["pages"][0], printed["commented"]) == ({"path": "docs/faq.md", "line": 3}, True)
