import pytest
from hypothesis import given
from hypothesis import strategies as st
from msgspec.structs import replace

from bot.render.links import Links
from bot.report import drafts
from bot.report.groups import Group, Occurrence, recurring
from bot.report.problems import describe
from bot.settings import safe_regex
from bot.settings.schema import Settings, parse_settings
from corpus.reading import read_thread
from corpus.thread import Repository
from corpus.traces import Trace
from tests.bot.report import tracker
from tests.bot.report.tracker import traceback
from tests.threads import issue

LINKS = Links("https://github.com", "acme/easel")
TOKEN = "ghp_" + "a1B2" * 9


def described(group, threads):
    read = {number: read_thread(thread) for number, thread in threads.items()}
    return describe(group, Repository(id=1, name="acme/easel"), threads, read, Settings())


def problems(threads):
    numbered = {thread.number: thread for thread in threads}
    return [described(one, numbered) for one in recurring(threads, lambda number: ())]


def drafted(found, language="en"):
    return drafts.known_answers(drafts.entries(found, LINKS, language), language)


def loaded(found, language="en"):
    return parse_settings(drafted(found, language)).known_answers


def finds(answer, text):
    return safe_regex.first_found([answer.pattern], text) == 0


def reports(*bodies):
    first = replace(tracker.threads()[0], title="Trouble", body=bodies[0])
    return [first, *(issue(number, "Trouble", body) for number, body in enumerate(bodies[1:], 2))]


@pytest.mark.parametrize("language", ["en", "zh"])
def test_known_answers_load_and_find_the_groups_issues_alone(language):
    threads = tracker.threads()
    [answer] = loaded(problems(threads), language)
    assert [one.number for one in threads if finds(answer, one.body)] == [1, 90, 120]
    assert finds(answer, tracker.CRASH.replace("page 3", "page 77"))
    assert "`.glyphs`" in answer.reply
    assert "acme/easel/issues/1" in answer.reply


def test_the_pattern_of_a_stock_message_asks_for_its_place():
    error = "IndexError: list index out of range"
    [answer] = loaded(problems(reports(*[traceback(error, "load_brush")] * 2)))
    assert finds(answer, traceback(error, "load_brush"))
    assert not finds(answer, traceback(error, "save_canvas"))


def test_the_pattern_of_a_missing_name_finds_no_other_name():
    error = "ModuleNotFoundError: No module named '{}'".format
    [answer] = loaded(problems(reports(error("glaze"), error("glaze"))))
    found = [finds(answer, error(name)) for name in ("glaze", "glazer", "glaze.blue", "kiln")]
    assert found == [True, False, False, False]


def test_a_pattern_that_finds_many_other_issues_is_not_offered():
    crash = traceback("IndexError: list index out of range", "load")
    others = [traceback("IndexError: list index out of range", name, "load") for name in "abc"]
    [problem] = problems(reports(crash, crash, *others))
    assert drafts.entries([problem], LINKS, "en") == [("no-pattern", "")]


def test_a_common_message_gives_up_the_reports_without_a_stack():
    error = "RuntimeError: the kiln is too hot"
    mentions = [
        f"{traceback('KeyError: 7', name)}\nIt is not runtimeerror, the kiln is too hot"
        for name in "ab"
    ]
    [problem] = problems(
        reports(traceback(error, "fire"), traceback(error, "fire"), error, *mentions)
    )
    assert (len(problem.group.threads), problem.pattern.own, problem.pattern.others) == (3, 2, 0)


def test_a_group_that_only_marks_tie_is_named_by_its_title_and_gets_no_pattern():
    threads = {one.number: one for one in reports(*["ValueError: the kiln is too hot"] * 2)}
    [group] = recurring(threads.values(), lambda number: (1,))
    problem = described(group, threads)
    assert "## Trouble (`ValueError" in drafts.faq([problem], LINKS, "en")
    assert problem.pattern is None


def test_a_reply_quotes_no_guess():
    first, *later = tracker.threads()
    found = problems([replace(first, comments=first.comments[:1]), *later])
    assert "`.glyphs`" in drafts.faq(found, LINKS, "en")
    assert drafts.entries(found, LINKS, "en") == [("no-answer", "")]


def test_a_secret_in_an_error_reaches_neither_draft():
    found = problems(
        reports(*[traceback(f"ValueError: the kiln refused {TOKEN} today", "fire")] * 2)
    )
    [answer] = loaded(found)
    assert "kiln" in answer.pattern
    assert TOKEN not in drafted(found) + drafts.faq(found, LINKS, "en")


def test_the_faq_has_the_error_its_fix_and_its_reports():
    faq = drafts.faq(problems(tracker.threads()), LINKS, "en")
    assert "## `RuntimeError: glyph atlas overflow at page 3` in `" in faq
    assert "Delete the folder `.glyphs`" in faq
    assert "Reported 3 times" in faq


@given(error=st.text(st.characters(codec="utf-8")), title=st.text(st.characters(codec="utf-8")))
def test_whatever_the_text_the_answers_load_and_match(error, title):
    error = f"KilnError: too hot {error}"
    threads = {one.number: replace(one, title=title) for one in reports(error, error)}
    group = Group(tuple(Occurrence(one, Trace("python", error)) for one in threads.values()), ())
    problem = described(group, threads)
    assert [finds(answer, error) for answer in loaded([problem])] == [True] * bool(problem.pattern)


def test_unfenced_code_copies_clean_from_the_faq_and_the_answers():
    first, *later = tracker.threads()
    fix = replace(
        first.comments[0], body=tracker.FIX.replace("Delete", "Run npm i @acme/kiln@2.1 and delete")
    )
    found = problems([replace(first, comments=(fix, *first.comments[1:])), *later])
    assert "@acme/kiln@2.1" in drafts.faq(found, LINKS, "en")
    assert "`@acme/kiln@2.1`" in loaded(found)[0].reply
