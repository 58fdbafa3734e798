import pytest

from bot.report.groups import recurring
from tests.bot.report.tracker import traceback
from tests.threads import issue, reply

STOCK = "IndexError: list index out of range"
LINKER = "```\nerror: linking with `cc` failed: exit code: 1\n```"


def groups(*bodies, marks=None, authors=()):
    names = dict(enumerate(authors, 1))
    threads = [issue(n, "Trouble", body, author=names.get(n)) for n, body in enumerate(bodies, 1)]
    found = recurring(threads, lambda number: (marks or {}).get(number, ()))
    return [[thread.number for thread in group.threads] for group in found]


def test_a_stock_message_is_divided_by_place_and_the_largest_comes_first():
    load, save = traceback(STOCK, "load"), traceback(STOCK, "save")
    assert groups(load, save, load, save, save, STOCK) == [[2, 4, 5], [1, 3]]


def test_a_message_from_many_places_needs_the_same_caller():
    stacks = [("get", "a"), ("get", "b"), ("get", "a"), ("put", "a"), ("pop", "a")]
    assert groups(*(traceback(STOCK, *stack) for stack in stacks)) == [[1, 3]]


def test_the_place_is_not_in_the_standard_library():
    def failure(caller):
        return (
            "java.util.ConcurrentModificationException: the list changed\n"
            "\tat java.util.ArrayList.forEach(ArrayList.java:12)\n"
            f"\tat com.acme.{caller}.run({caller}.java:3)"
        )

    assert groups(failure("Kiln"), failure("Easel"), failure("Kiln")) == [[1, 3]]


def test_a_report_without_a_stack_joins_those_that_agree():
    error = "RuntimeError: glyph atlas overflow"
    assert groups(traceback(error, "pack"), error, traceback(error, "pack")) == [[1, 2, 3]]


@pytest.mark.parametrize(
    "body",
    [
        LINKER,
        STOCK,
        "Segmentation fault (core dumped)",
        "AttributeError: 'NoneType' object has no attribute 'shape'",
        "thread 'main' panicked at 'called `Option::unwrap()` on a `None` value', src/main.rs:4",
        traceback("subprocess.CalledProcessError: Command 'make' returned non-zero exit status 2", "run"),
        "No error at all, only words.",
    ],
)  # fmt: skip
def test_a_message_that_says_little_makes_no_group(body):
    assert groups(body, body, body, body) == []


def test_marks_tie_reports_that_nothing_else_would():
    error = "ValueError: the kiln is too hot"
    assert groups(error, error, error, marks={3: (1,)}) == [[1, 3]]


def test_a_missing_name_is_one_problem_wherever_it_is_met():
    glaze, kiln = (f"ModuleNotFoundError: No module named '{name}'" for name in ("glaze", "kiln"))
    assert groups(traceback(glaze, "a"), kiln, traceback(glaze, "b"), glaze) == [[1, 3, 4]]


def test_two_missing_files_are_two_problems():
    paths = ("/a/palette.json", "/a/brush.json", "/b/palette.json")
    errors = (f"FileNotFoundError: [Errno 2] No such file or directory: '{p}'" for p in paths)
    assert groups(*(traceback(error, "read") for error in errors)) == [[1, 3]]


def test_an_error_that_follows_various_others_is_no_problem_of_its_own():
    after = traceback("KeyError: 'picture'", "show")
    both = [f"{traceback(error, 'load')}\n{after}" for error in (STOCK, "ValueError: no brush")]
    assert groups(after, after) == [[1, 2]]
    assert groups(after, after, *both) == []


def test_one_persons_series_is_no_recurring_problem():
    assert groups(*[traceback(STOCK, "load")] * 4, authors=["fuzzer"] * 3) == []


def test_an_error_met_later_in_the_thread_is_another_matter():
    body = traceback(STOCK, "load")
    later = issue(2, "Slow start", comments=[reply(body, on=3, author="reporter2")])
    assert recurring([issue(1, "Crash", body), later], lambda number: ()) == []


def test_a_plain_line_that_says_enough_is_one_problem():
    line = "```\nError: the colour profile could not be read from the attached display\n```"
    assert groups(line, line, line) == [[1, 2, 3]]


def test_linker_errors_are_divided_by_their_symbols():
    error = "```\nmain.cpp:(.text+0x1f): undefined reference to `{}'\n```".format
    assert groups(error("kiln_open"), error("glaze_mix"), error("kiln_open")) == [[1, 3]]
