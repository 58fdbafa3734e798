"""The language model behind the server, the Action and the operator's commands."""

import json
import re
import threading

import pytest
from click.testing import CliRunner

from corpus.files import write_threads
from corpus.sync import sync
from tests.chat_completions import KEY, chooses
from tests.github.wire import Reply
from tests.threads import issue
from tests.webhooks.stories import CACHE_BODY, CACHE_TITLE, HISTORY
from wengu.cli import main

TITLE = "My first export of the day always fails"
BODY = "Right after I start the program, exporting any map gives up at once. Later on it works, so perhaps the tiles are not ready."
FONTS = (
    "Chinese labels are missing when I export a PDF",
    "The export stops with an error about a font.",
)
TRANSLATION = "Installing `fonts-noto-cjk` solves it."


@pytest.fixture
def llm(llm):
    llm.says = chooses({1: "same"}, "widgets prime")
    return llm


def said(widgets, number):
    return [comment.body for comment in widgets.bot_comments(number)]


def wengu(*arguments):
    return CliRunner().invoke(main, list(map(str, arguments)), catch_exceptions=False)


def test_a_new_issue_and_a_command_are_answered_through_it(llm, bot, widgets):
    number = widgets.open(TITLE, BODY)
    bot.hear()
    widgets.edit(number, body=BODY.replace("Later on", "Later"))
    bot.hear()
    assert len(llm.requests) == 1
    widgets.comment(3, "/similar export fails at first")
    bot.hear()
    assert all("widgets prime" in said(widgets, one)[0] for one in (number, 3))
    assert "language model (judge)  answered" in wengu("why", number).stdout
    assert "2 calls, 2,000 tokens in and 40 out" in wengu("stats").stdout


def test_an_issue_that_is_skipped_costs_no_call(llm, bot, widgets):
    widgets.open(CACHE_TITLE, CACHE_BODY, author="scanner[bot]")
    widgets.open(CACHE_TITLE, CACHE_BODY, locked=True)
    bot.hear()
    assert llm.requests == []


def test_a_failure_shows_in_why_the_metrics_and_doctor(llm, bot, widgets):
    llm.says = Reply(500, {})
    number = widgets.open(CACHE_TITLE, CACHE_BODY)
    bot.hear()
    assert "widgets prime" in said(widgets, number)[0]
    assert "status 500; the built-in judge answered" in wengu("why", number).stdout
    assert 'wengu_llm_calls{kind="judge",state="failed"} 1' in bot.client.get("/metrics").text
    assert "built-in judge answered 1 of the last day's 1 times" in wengu("doctor").stdout


def test_doctor_tries_the_model_and_its_result_holds_for_the_server(llm, bot, widgets):
    llm.says, llm.passes_trial = Reply(401, {"error": {"message": f"Unknown key {KEY}."}}), False
    assert "Unknown key ***" in wengu("doctor").stdout
    llm.says = "Hello!"
    assert "fault   Language model: scripted failed its trial" in wengu("doctor").stdout
    llm.passes_trial = True
    widgets.open(TITLE, BODY)
    bot.hear()
    assert llm.requests == []
    assert "ok      Language model: scripted passed its trial." in wengu("doctor").stdout
    widgets.open(TITLE, BODY, author="another")
    bot.hear()
    assert len(llm.requests) == 1


def test_a_translation_is_taken_back_with_its_quote(llm, bot, widgets):
    llm.says = chooses({2: "same"}, "fonts-noto-cjk", translation=TRANSLATION)
    number = widgets.open(*FONTS)
    bot.hear()
    widgets.comment(number, "I will try that.", author="reporter")
    bot.hear()
    assert f"\n\nMachine translation: {TRANSLATION}\n" in said(widgets, number)[0]
    widgets.delete_comment(HISTORY[1].comments[0].id)
    bot.hear()
    assert "fonts-noto-cjk" not in said(widgets, number)[0]


def test_the_action_saves_its_trial_and_skips_a_trivial_edit(llm, runs, widgets):
    runs.schedule()
    number = widgets.open(TITLE, BODY)
    runs.event()
    widgets.edit(number, body=BODY.replace("Later on", "Later"))
    runs.event()
    assert "widgets prime" in said(widgets, number)[0]
    assert (len(llm.trials), len(llm.requests)) == (3, 1)


@pytest.mark.parametrize("cached", [True, False])
def test_the_cap_holds_in_the_action_which_forgets_its_calls(
    llm, runs, widgets, monkeypatch, cached
):
    monkeypatch.setenv("WENGU_LLM_DAILY_CALLS", "5")
    if cached:
        runs.schedule()
    for at in range(4):
        widgets.open(TITLE, BODY, author=f"person{at}")
        runs.event()
    assert llm.requests
    assert len(llm.trials) + len(llm.requests) <= 5


def test_the_action_counts_its_runs_where_it_may(llm, runs, github, widgets, monkeypatch):
    monkeypatch.setenv(
        "GITHUB_WORKFLOW_REF", "acme/widgets/.github/workflows/wengu.yml@refs/heads/main"
    )
    github.permissions["actions"], widgets.runs_today = "read", 300
    widgets.open(TITLE, BODY)
    runs.event()
    assert llm.requests == llm.trials == []


@pytest.fixture
def file(tmp_path):
    with (tmp_path / "issues.jsonl").open("wb") as written:
        write_threads([*HISTORY, issue(9, TITLE, BODY)], written)
    return tmp_path / "issues.jsonl"


def test_replay_says_what_it_will_cost_and_the_report_shows_both_judges(llm, file, tmp_path):
    result = wengu("replay", file, "--only", 9, "--json")
    assert "up to 1 calls to scripted" in result.stderr
    assert "widgets prime" in json.loads(result.stdout)["quotes"][0]["text"]
    wengu("replay", file, "--from", 9, "--report", tmp_path / "out.html")
    _, judged, built_in = re.split(
        "With scripted</h4>|With the built-in judge</h4>", (tmp_path / "out.html").read_text()
    )
    assert "What worked before" in judged
    assert "What worked before" not in built_in


def test_replay_makes_its_calls_side_by_side(llm, file):
    both = threading.Barrier(2, timeout=30)
    llm.says = lambda _: {"threads": {}, "waited": both.wait()}
    with file.open("ab") as written:
        write_threads([issue(10, TITLE, BODY)], written)
    result = wengu("replay", file, "--only", "9,10", "--json")
    assert [json.loads(line)["number"] for line in result.stdout.splitlines()] == [9, 10]
    assert not both.broken


@pytest.mark.parametrize("command", [["similar", TITLE], ["replay", "acme/ledger", "--only", 9]])
@pytest.mark.parametrize("obstacle", [None, "private", "llm: false", "llm: [", "no token"])
def test_commands_respect_a_repositorys_privacy_and_settings(
    llm, github, store, monkeypatch, command, obstacle
):
    ledger = github.repository("acme/ledger", private=obstacle == "private")
    ledger.seed([*HISTORY, issue(9, TITLE, BODY)])
    sync(store, github.client().tracker(ledger.name))
    if obstacle == "no token":
        monkeypatch.delenv("GITHUB_TOKEN")
    elif obstacle and obstacle != "private":
        ledger.write_settings(obstacle)
    result = wengu(*command)
    assert len(llm.requests) == (not obstacle)
    assert ("Using the built-in judge" in result.stderr) == bool(obstacle)
