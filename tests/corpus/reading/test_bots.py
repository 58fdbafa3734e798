import pytest

from corpus.reading import read_thread
from tests.corpus.reading.threads import ADVICE, answers, closed, talk


@pytest.mark.parametrize(
    "body",
    [
        "> Bot detected Chinese text and translated it.\n\nCould you attach the log?",
        "Automatically translated from Chinese:\n\nCould you attach the log?",
        "【自动翻译】请提供日志",
        "This is an automated reply. I am an AI assistant. Could you attach the log?",
    ],
)
def test_a_bot_on_a_plain_account_does_not_take_a_turn(body):
    lines = "maintainer: 请提供版本号", "reporter: 版本是 2.1"
    thread = talk(*lines, f"maintainer: {body}")
    assert read_thread(thread).waiting_on == "maintainers"
    assert read_thread(talk(lines[0], f"helper: {body}")).awaited.id == 1


def test_a_person_who_writes_about_translation_is_heard():
    thread = talk(
        "maintainer: Could you attach the log?", "ada: Machine translation fails for me too."
    )
    assert read_thread(thread).waiting_on == "maintainers"


@pytest.mark.parametrize(
    "lines",
    [
        ["ada: Try `--safe`.", f"answers[bot]: {ADVICE}", "reporter: That worked, thanks!"],
        [f"sage[bot]: {ADVICE}", "ada: Try `--safe`.", "reporter: @sage that worked, thanks!"],
        [f"sagebot[bot]: {ADVICE}", "ada: Try `--safe`.", "reporter: Thanks Sage, it works now."],
    ],
)
def test_thanks_to_a_bot_confirm_nobody_else(lines):
    assert (read_thread(closed(*lines)).outcome, answers(closed(*lines))) == ("solved", [])


def test_a_bots_earlier_guess_does_not_take_a_persons_credit():
    thread = closed("sage[bot]: Try `--safe`.", f"ada: {ADVICE}", "reporter: That worked!")
    assert answers(thread) == [(2, "fix", True)]
