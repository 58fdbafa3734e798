"""A language model reads a thread before it is warned, and can only spare it."""

import pytest

from tests.github.wire import Reply


def test_a_spared_issue_is_not_warned_and_is_read_once(bot, llm):
    llm.says = {"spare": True}
    number = bot.ask()
    assert bot.sweep(after=60) == bot.sweep(after=30) == {}
    assert bot.said(number) == []
    [prompt] = llm.prompts
    assert "Could you post the full error log?" in prompt


@pytest.mark.parametrize("says", [{"spare": False}, Reply(500, {}), "Hard to say."])
def test_otherwise_the_sweep_goes_on_as_without_it(bot, llm, says):
    llm.says = says
    bot.closed()
    assert len(llm.requests) == 1


def test_it_is_not_asked_about_an_issue_that_would_be_left_alone(bot, llm):
    llm.says = {"spare": False}
    bot.repo.open("Crash on start", "Nobody has replied to this.")
    assert bot.sweep(after=90) == {}
    assert llm.requests == []


def test_a_backlog_leaves_half_of_the_calls_for_new_issues_and_waits(bot, llm, monkeypatch):
    monkeypatch.setenv("WENGU_LLM_DAILY_CALLS", "8")
    llm.says = {"spare": False}
    for _ in range(6):
        bot.ask()
    assert len(bot.sweep(after=60)) == len(llm.requests) == 4
