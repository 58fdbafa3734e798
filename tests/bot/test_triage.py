import json

import pytest
from click.testing import CliRunner

from bot.settings.schema import Settings
from bot.triage.layout import markdown, record
from bot.triage.lists import triage
from corpus.thread import Change
from tests.bot.rendered import Rendered
from tests.bot.tracker import FIX, closed, crash, solved, unrelated
from tests.threads import day, issue, reply
from tests.webhooks.stories import CACHE_BODY, CACHE_TITLE
from wengu.cli import main


@pytest.fixture
def listed(index, repository):
    def listed(*threads, on=200):
        index.store.save_threads(repository.id, [*unrelated(), *threads])
        return record(triage(index, repository, Settings(), now=day(on)))

    return listed


def test_open_reports_of_one_problem_are_grouped_under_the_busiest(listed):
    busy = crash(2, comments=[reply("Same here.", on=2.5, author="bob")])
    [group] = listed(crash(1), busy, crash(3), issue(4, CACHE_TITLE, CACHE_BODY))["duplicates"]
    assert (group["numbers"], group["keep"]) == ([2, 1, 3], 2)


@pytest.mark.parametrize(("opened", "answer"), [(1, 2), (2, 1)])
def test_an_earlier_or_later_thread_answers_an_open_issue(listed, opened, answer):
    [found] = listed(crash(opened), solved(answer))["answered"]
    assert (found["number"], found["by"], found["passage"]) == (
        opened,
        answer,
        FIX.replace("`", ""),
    )


def test_a_merged_fix_settles_only_what_was_opened_before_it(listed):
    fixed = crash(
        5,
        closing_change=Change(url="https://a.test/pull/7", number=7, merged_at=day(5.5)),
        **closed(5),
    )
    [found] = listed(crash(1), fixed, crash(9))["answered"]
    assert found["number"] == 1
    assert "pull request #7" in found["passage"]


def test_this_weeks_wait_comes_first_and_then_the_most_asked_for(listed):
    asked_back = issue(
        12, "Odd colours", comments=[reply("Could you post the full error log?", on=12.1)]
    )
    own = issue(13, "Tidy the build", author="maintainer", author_association="MEMBER")
    waiting = listed(
        issue(10, "Add GPX"),
        issue(11, "Add KML", upvotes=9),
        asked_back,
        own,
        issue(198, "Add SVG"),
    )["waiting"]
    numbers = [one["number"] for one in waiting]
    assert numbers[:3] == [198, 11, 10]
    assert not {12, 13} & set(numbers)


def test_an_error_rises_when_it_is_new_or_much_more_frequent(listed):
    steady = [issue(n, CACHE_TITLE, CACHE_BODY) for n in (*range(150, 192, 3), 195, 196, 197)]
    [rising] = listed(*steady, crash(198), crash(199))["rising"]
    assert (rising["numbers"], rising["before"]) == ([198, 199], 0)


def test_titles_stay_text_in_markdown(index, repository):
    index.store.save_threads(repository.id, [issue(1, "@octocat <img src=x> #12")])
    text = markdown(triage(index, repository, Settings()), "https://git.test", "zh", 5)
    Rendered(text.partition("\n")[2]).assert_harmless()


def test_the_command_fits_a_screen_and_has_json(store, repository):
    def wengu(*more):
        return CliRunner().invoke(main, ["triage", *more], catch_exceptions=False).stdout

    assert "Nothing needs a look" in wengu()
    store.save_threads(repository.id, [solved(1), *map(crash, range(2, 30))])
    assert len(wengu().splitlines()) <= 40 < len(wengu("--limit", "20").splitlines())
    assert json.loads(wengu("--json")).keys() == {"duplicates", "answered", "waiting", "rising"}
