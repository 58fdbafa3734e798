"""Which error is diagnosed, and how its values are filled in."""

import pytest
from hypothesis import given
from hypothesis import strategies as st
from markdown_it import MarkdownIt

from bot.diagnoses import diagnose, is_worth_giving
from corpus.text.prose import prose
from corpus.traces import Trace, find_traces, thread_traces
from tests import native_crashes

OLD_CODE = Trace("python", "NameError: name 'xrange' is not defined", ("save",))
MISSING_KEY = Trace("python", "KeyError: 'price'", ("total",))


def explain(error, *frames):
    return diagnose([Trace("native", error, frames)])


def test_no_trace_no_diagnosis():
    assert diagnose([]) is None


@pytest.mark.parametrize(
    "error",
    [
        "KeyError: 'price'",
        "java.lang.NullPointerException",
        "FileNotFoundError: [Errno 2] No such file or directory: 'a.txt'",
        "ModuleNotFoundError: No module named 'boxes'",
        "SIGSEGV",
        "OSError: [Errno 28] No space left on device",
        "libcublas.so: cannot open shared object file: No such file. Please specify its path",
        "ImportError: cannot import name 'Box' from partially initialized module 'boxes'",
        "Enforce failed. Expected a.size() == rows, but received a.size():3 != rows:40.",
        "ResourceExhaustedError: Out of memory error on GPU 0. Cannot allocate 2GB memory",
        "assertion failed: `(left == right)` (left: `1`, right: `2`)",
    ],
)
def test_nothing_to_add_to_the_message(error):
    assert explain(error, "total") is None


@pytest.mark.parametrize(
    "error",
    [
        "ImportError: cannot import name '__version__' from 'boxes'",
        "UnicodeEncodeError: 'ascii' codec can't encode character '\\x85' in position 1",
        "AttributeError: module 'urllib' has no attribute 'request'",
        "AttributeError: module 'os' has no attribute 'fork'",
        "ImportError: cannot import name 'Box' from 'boxes' (unknown location)",
        "Check failed: rows == width (-3 vs. 4)",
        "Check failed: begin < end (7 vs. 7)",
        "ValueError: Rows differ. [Hint: Expected rows == n, but received rows:3 != n:4.]",
    ],
)
def test_usual_explanation_does_not_apply(error):
    assert explain(error, "total") is None


def test_only_the_root_error_is_diagnosed():
    assert diagnose([OLD_CODE, MISSING_KEY]).trace == OLD_CODE
    assert diagnose([MISSING_KEY, OLD_CODE]) is None


def test_a_mention_is_not_a_failure():
    assert (
        diagnose(find_traces("Please document when System.MissingMethodException is thrown"))
        is None
    )


def test_switching_one_off_brings_no_vaguer_one():
    pointer = [Trace("python", "UnpicklingError: invalid load key, 'v'.")]
    assert diagnose(pointer, disabled={"killed"}).id == "git-lfs-pointer"
    assert diagnose(pointer, disabled={"git-lfs-pointer"}) is None


def test_illegal_instruction_needs_frames_that_show_no_abort():
    assert explain("Illegal instruction (SIGILL)", "gemm_avx2").id == "illegal-instruction"
    assert explain("Illegal instruction (SIGILL)", "rust_panic", "main") is None
    assert explain("Illegal instruction (SIGILL)") is None


@pytest.mark.parametrize(
    "error",
    [
        "The access code is invalid. (os error 12)",
        "OSError: [Errno 11] Resource deadlock avoided",
        "Check failed: CUDNN_STATUS_SUCCESS == setDims(x) (0 vs. 12)",
        "Check failed: resize(rows) == 0 (12 vs. 0)",
    ],
)
def test_a_number_alone_is_no_errno_and_no_size(error):
    assert explain(error) is None


def test_comparison_names_both_values():
    cause = explain("Check failed: a.size() == rows (3 vs. 40) while adding").cause
    assert cause["en"].endswith("`a.size()` is `3` and `rows` is `40`.")
    assert cause["zh"].endswith("`a.size()` 是 `3`，而 `rows` 是 `40`。")


def test_overlong_values_are_not_repeated():
    assert explain(f"Check failed: size{'x' * 100_000} == rows (3 vs. 4)") is None


def test_secrets_are_blanked():
    token = "ghp_" + "a1B2" * 9
    assert token not in explain(f"Error: spawn {token} ENOENT").cause["en"]


@given(st.text(alphabet="`*_[]()<>@#$\\&!a1 ", max_size=40))
def test_values_stay_in_their_code_spans(value):
    cause = explain(f"Check failed: size{value}x == rows (3 vs. 4)").cause["en"]
    parts = MarkdownIt().parseInline(cause)[0].children
    assert [part.type for part in parts] == ["text", "code_inline"] * 4 + ["text"]
    assert [part.content for part in parts[2::2]] == [" is ", " and ", " is ", "."]


@pytest.mark.parametrize(
    ("number", "language", "phrases"),
    [
        (3, "zh", ["12", "内存不足", "分配内存时", "减小要分配的"]),
        (4, "en", ["must be equal", "`targets.count()` is `9`", "`batchRows` is `64`"]),
        (5, "en", ["floating-point exception"]),
    ],
)
def test_native_crashes(number, language, phrases):
    thread = native_crashes.THREADS[number - 1]
    diagnosis = diagnose(thread_traces(thread))
    assert is_worth_giving(diagnosis, thread, prose(thread.body), asked=False)
    said = diagnosis.cause[language] + diagnosis.step[language]
    assert [phrase for phrase in phrases if phrase not in said] == []
