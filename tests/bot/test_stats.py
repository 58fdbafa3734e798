import json

import pytest
from click.testing import CliRunner

from bot.action_log import ADVICE, Action, Detail, posted_advice, record
from bot.stats import confirmed, lineage
from tests.threads import day, issue, reply
from wengu.cli import main


def posted(store, repository, number, state="done", kind=ADVICE, **detail):
    action = Action(
        repository_id=repository.id,
        number=number,
        kind=kind,
        state=state,
        at=day(number),
        detail=Detail(**detail),
    )
    record(store, action)


@pytest.mark.parametrize(
    ("threads", "expected"),
    [
        ([issue(1), issue(9)], ()),
        ([issue(1), issue(9, duplicate_of=(1,))], (1,)),
        ([issue(1, duplicate_of=(9,)), issue(9)], (1,)),
        ([issue(1, duplicate_of=(5,)), issue(9, duplicate_of=(5,))], (1,)),
        ([issue(1), issue(5, duplicate_of=(1,)), issue(9, duplicate_of=(5,))], (1,)),
        ([issue(1), issue(9, duplicate_of=(5,))], ()),
        ([issue(1), issue(9, comments=[reply("Duplicate of #1", on=10)])], (1,)),
        ([issue(1), issue(9, comments=[reply("Duplicate of #1", on=10, by_bot=True)])], ()),
        ([], ()),
    ],
)
def test_a_suggestion_is_confirmed_by_peoples_marks(store, repository, threads, expected):
    store.save_threads(repository.id, threads)
    posted(store, repository, 9, suggested=(1, 2))
    [comment] = posted_advice(store, repository.id)
    assert confirmed(store, repository, comment) == expected


def test_a_circle_of_marks_ends():
    assert lineage(1, {1: (2,), 2: (3,), 3: (1,)}.get) == {1, 2, 3}


def test_only_posted_advice_is_counted(store, repository):
    store.save_threads(repository.id, [issue(1), issue(2), issue(3, duplicate_of=(1,))])
    posted(store, repository, 3, suggested=(1, 2), upvotes=4)
    posted(store, repository, 4, "removed", suggested=(2,), upvotes=1, downvotes=2)
    posted(store, repository, 5, "skipped", suggested=(1,))
    posted(store, repository, 6, kind="similar", suggested=(1,))
    assert json.loads(CliRunner().invoke(main, ["stats", "--json"]).stdout) == {
        "llm": {"calls": 0, "unanswered": 0, "prompt_tokens": 0, "completion_tokens": 0},
        "repository": "acme/widgets",
        "comments": 2,
        "upvotes": 5,
        "downvotes": 2,
        "suggested": 3,
        "confirmed": 1,
    }
    assert "👍 5  👎 2" in CliRunner().invoke(main, ["stats"]).stdout


def test_a_bot_that_has_not_spoken_says_so(repository):
    assert "no comment in acme/widgets yet" in CliRunner().invoke(main, ["stats"]).stdout
