"""Screenshots, attached logs, and a log that comes in a comment."""

import json

import pytest
from click.testing import CliRunner

from corpus.attachments.download import MOST_BYTES
from tests.bot.rendered import SECRET
from tests.bot.tracker import BODY, FIX, TITLE, solved
from tests.github.wire import Reply, problem, serve
from tests.pictures import screenshot
from tests.threads import issue
from tests.webhooks.stories import CACHE_BODY, CACHE_TITLE, HISTORY
from wengu.cli import main

TRACE = CACHE_BODY.partition("\n\n")[2]
SHOT = screenshot(TRACE, dark=True)
VAGUE = "Export crashes with an error"


def said(repo, number):
    return [comment.body for comment in repo.bot_comments(number)]


def fetches(github):
    return [one for one in github.requests if one.path.startswith("/user-attachments/")]


def test_a_screenshot_gets_the_fix_from_a_thread_where_the_error_was_text(bot, github, widgets):
    number = widgets.open(VAGUE, f"![shot]({github.upload(SHOT)})")
    bot.hear()
    widgets.comment(number, "Any news?", author="reporter")
    widgets.edit(number, title=f"{VAGUE} today")
    bot.hear()
    [advice] = said(widgets, number)
    assert (
        "ColdCacheFault: tile manifest was never primed` in `cache.fetch_manifest` (read from your picture)"
        in advice
    )
    assert "widgets prime" in advice
    assert "please add" not in advice
    assert "load_tiles" not in advice
    assert [one.token for one in fetches(github)] == [""]


def test_text_gets_the_fix_from_an_older_thread_that_had_only_a_screenshot(bot, github, widgets):
    shot = github.upload(screenshot(f"{BODY}\ntoken={SECRET}"))
    widgets.seed([solved(6, "Export stops halfway", f"![shot]({shot})")])
    widgets.comment(3, "A first delivery.")
    bot.hear()
    bot.run_periodic(days=1)
    bot.run_periodic(days=2)
    number = widgets.open(TITLE, BODY)
    bot.hear()
    assert "widgets reindex --all" in FIX
    assert "widgets reindex --all" in said(widgets, number)[0]
    assert len(fetches(github)) == 1
    assert SECRET[4:14] not in bot.store.thread(widgets.id, 6).attachments[0].text


def test_an_attached_log_is_read_whatever_its_size_and_encoding(bot, github, widgets):
    noise = "step done\r\n" * 30_000
    log = github.upload(f"{noise}{TRACE}{noise}".encode("utf-16"), "run.log")
    number = widgets.open(VAGUE, f"[run.log]({log})")
    bot.hear()
    assert "(read from your attached log)" in said(widgets, number)[0]


@pytest.mark.parametrize(
    "data",
    [
        b"\x89PNG broken",
        problem(404, "No"),
        problem(500, "Oh"),
        b"0" * (MOST_BYTES + 1),
        screenshot("Monthly sales\nNorth 12\nSouth 40"),
    ],
    ids=lambda _: "",
)
def test_a_picture_that_gives_no_error_changes_nothing(bot, github, widgets, data):
    widgets.write_settings("ask-for-missing: always")
    number = widgets.open("The legend shows an error", f"![shot]({github.upload(data)})")
    bot.hear()
    assert "the error as text rather than a screenshot" in said(widgets, number)[0]


@pytest.mark.parametrize(("settings", "text"), [("attachments: false", ""), ("", CACHE_BODY)])
def test_no_picture_is_fetched_when_switched_off_or_needless(bot, github, widgets, settings, text):
    widgets.write_settings(settings)
    widgets.open(VAGUE, f"{text}![shot]({github.upload(SHOT)})")
    bot.hear()
    bot.run_periodic(days=1)
    assert fetches(github) == []


def test_what_was_read_goes_when_the_picture_is_edited_out(bot, github, widgets):
    number = widgets.open(VAGUE, f"![shot]({github.upload(SHOT)})")
    bot.hear()
    widgets.edit(number, title="Never mind", body="Removed.")
    bot.hear()
    assert bot.store.thread(widgets.id, number).attachments == ()
    assert said(widgets, number) == []


def test_the_token_goes_to_github_alone_and_other_addresses_are_never_fetched(bot, github):
    seen = []
    storage = serve(lambda request: seen.append(request) or Reply(200, SHOT), github.clock)
    elsewhere = f"http://127.0.0.1:{storage.server_port}"
    vault = github.repository("acme/vault", private=True)
    vault.seed(HISTORY)
    shot = github.upload(Reply(302, headers={"Location": f"{elsewhere}/signed"}))
    number = vault.open(VAGUE, f"![a]({elsewhere}/user-attachments/assets/a1) ![b]({shot})")
    bot.hear()
    storage.shutdown()
    assert "widgets prime" in said(vault, number)[0]
    assert fetches(github)[0].token
    assert [(one.path, one.token) for one in seen] == [("/signed", "")]


def test_a_private_picture_is_read_by_its_signed_address_if_the_token_will_not_do(bot, github):
    vault = github.repository("acme/vault", private=True)
    vault.seed(HISTORY)
    shot = github.upload(
        lambda request: Reply(200, SHOT) if "jwt" in request.query else problem(404, "No")
    )
    number = vault.open(VAGUE, f"![shot]({shot})")
    vault.overrides[number]["bodyHTML"] = f'<img src="{shot}?jwt=a.b.c">'
    bot.hear()
    assert "widgets prime" in said(vault, number)[0]


def test_the_action_keeps_an_error_that_it_read_in_an_earlier_run(runs, github, widgets):
    number = widgets.open(VAGUE, f"![shot]({github.upload(SHOT)})")
    runs.event()
    widgets.comment(number, "Any news?", author="reporter")
    runs.event()
    assert "(read from your picture)" in said(widgets, number)[0]


def test_the_command_line_reads_a_picture(store, repository, tmp_path):
    store.save_threads(repository.id, [*HISTORY, issue(9, "Other")])
    (path := tmp_path / "shot.PNG").write_bytes(SHOT)

    def wengu(*arguments):
        return CliRunner().invoke(main, [*arguments, str(path)], catch_exceptions=False)

    assert "ColdCacheFault" in json.loads(wengu("inspect", "--json").stdout)["traces"][0]["error"]
    assert "load_tiles" in wengu("inspect").stdout
    assert json.loads(wengu("similar", "--json").stdout)["matches"][0]["number"] == 1
    assert "ColdCacheFault" in wengu("similar", "--comment").stdout
    path.write_bytes(b"not a picture")
    assert "shot.PNG: It is not a sound" in wengu("inspect").stderr


@pytest.mark.parametrize("asks", ["always", "never"])
@pytest.mark.parametrize("as_picture", [False, True])
def test_a_log_in_a_comment_is_answered_in_the_one_comment(bot, github, widgets, asks, as_picture):
    widgets.write_settings(f"ask-for-missing: {asks}")
    number = widgets.open("It crashes", "Please help.")
    bot.hear()
    assert len(said(widgets, number)) == (asks == "always")
    widgets.comment(
        number, f"![]({github.upload(SHOT)})" if as_picture else TRACE, author="reporter"
    )
    bot.hear()
    [advice] = said(widgets, number)
    assert "widgets prime" in advice


@pytest.mark.parametrize("order", ["before", "just after"])
def test_a_log_is_not_answered_once_a_person_has_replied(bot, widgets, order):
    number = widgets.open("It crashes", "Please help.")
    bot.hear()
    comments = [("We are on it.", "maintainer"), (TRACE, "reporter")]
    for body, author in comments if order == "before" else comments[::-1]:
        widgets.comment(number, body, author=author)
    bot.hear()
    bot.run_periodic(days=1)
    assert said(widgets, number) == []


def test_a_log_from_someone_else_or_on_an_old_issue_is_not_answered(bot, widgets):
    number = widgets.open("It crashes", "Please help.")
    widgets.comment(number, TRACE, author="passer-by")
    widgets.comment(4, TRACE, author="reporter4")
    bot.hear()
    assert said(widgets, number) == said(widgets, 4) == []


def test_the_action_answers_a_later_log_once(runs, github, widgets):
    runs.schedule()
    github.clock.advance(seconds=2)
    number = widgets.open("It crashes", "Please help.")
    runs.event()
    github.clock.advance(hours=5)
    widgets.comment(number, f"{CACHE_TITLE}\n{TRACE}", author="reporter")
    runs.event(runs.event())
    [advice] = said(widgets, number)
    assert "widgets prime" in advice
