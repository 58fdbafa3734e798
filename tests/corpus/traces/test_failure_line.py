import pytest
from hypothesis import given
from hypothesis import strategies as st

from corpus.traces import find_traces, is_telling
from tests.corpus.traces.test_formats import SAMPLES


@pytest.mark.parametrize(
    ("text", "error"),
    [
        (
            "It stops:\n```\n$ loom up\nreading loom.conf\nloom: cannot open /dev/shelf: Permission denied\n```",
            "loom: cannot open /dev/shelf: Permission denied",
        ),
        (
            "```\n12:00:01 INFO starting\n12:00:02 ERROR Failed to bind to port 80: address already in use\n12:00:02 INFO bye\n```",
            "Failed to bind to port 80: address already in use",
        ),
        (
            '接口报错\n{"code": 500, "msg": "Failed to load the shelf: not found"}',
            "Failed to load the shelf: not found",
        ),
    ],
)
def test_the_line_that_states_the_failure_is_picked(text, error):
    assert find_traces(text)[0].error == error


@pytest.mark.parametrize(
    "text",
    [
        "I cannot find this in the manual, and the search failed me too.",
        "```\n12 passed, 0 failed\n```",
        "```yaml\non_error: continue\nfail_fast: false\n```",
        "### Error message\n\n### Stack trace\n\n_No response_",
    ],
)
def test_talk_of_failure_is_never_shown_as_an_error(text):
    assert not is_telling(find_traces(text))


@pytest.mark.parametrize("heading", ["Stack trace:", "Error: stack trace", "## Stack Trace"])
def test_the_words_stack_trace_are_never_the_error(heading):
    text = f"{heading}\nmain.take()\n\t/src/shelf.go:4 +0x1\nmain.main()\n\t/src/main.go:8 +0x2"
    assert [trace.error for trace in find_traces(text)] == [""]


lines = st.sampled_from(
    sorted({line for one in SAMPLES.values() for line in one.text.splitlines()})
)


@given(lines, st.lists(lines, max_size=8))
def test_a_fuller_log_finds_no_less_than_its_first_line(first, rest):
    assert is_telling(find_traces("\n".join([first, *rest]))) >= is_telling(find_traces(first))
