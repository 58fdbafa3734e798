import pytest

from corpus.traces import find_traces
from tests.corpus.traces.managed_samples import FRAMELESS, MANAGED
from tests.corpus.traces.native_samples import NATIVE
from tests.corpus.traces.python_samples import PYTHON
from tests.corpus.traces.tool_samples import TOOLS
from tests.corpus.traces.tracker_samples import TRACKERS

SAMPLES = NATIVE | PYTHON | MANAGED | FRAMELESS | TRACKERS | TOOLS


@pytest.mark.parametrize("name", SAMPLES)
def test_the_root_error_comes_first(name):
    text, runtime, error, frames = SAMPLES[name]
    root = find_traces(text)[0]
    assert (root.runtime, root.error, root.frames, root.generic) == (runtime, error, frames, False)


@pytest.mark.parametrize(
    "text",
    [
        "Segmentation fault (core dumped)",
        "panic: runtime error: invalid memory address or nil pointer dereference",
        "torch.distributed.elastic.multiprocessing.errors.ChildFailedError: train.py FAILED",
        "make: *** [all] Error 2",
        "it throws java.lang.NullPointerException sometimes",
        "C++ Traceback (most recent call last):\n0   paddle::framework::SignalHandle(char const*, int)\n"
        "Error Message Summary:\nFatalError: `Segmentation fault` is detected by the operating system.",
    ],
)
def test_wrappers_and_stock_headers_are_generic(text):
    assert [(trace.generic, trace.frames) for trace in find_traces(text)] == [(True, ())]


@pytest.mark.parametrize(
    "text",
    [
        "",
        "![error](https://example.com/ValueError.png) 见截图",
        "The log is attached: [error.log](https://example.com/files/1/error.log)",
        'try:\n    take()\nexcept KeyError: pass\nraise ValueError("Error: no shelf was found")',
        'print("RuntimeError: something failed")\nlet x = 1; // error: cannot assign twice',
        "40 void Shelf::take(int slot) {\n41   CHECK(slot > 0);\n42 }",
        "/env/loom/shelf.py:8: DeprecationWarning: take is old\n  warnings.warn(message)",
        "shelf.h:40:9: warning: unused variable 'slots'",
        "We meet at example.com (the usual place). The test error is 0.3.",
        "<!-- Paste it like this: ValueError: some message -->",
    ],
)
def test_code_warnings_and_prose_are_not_traces(text):
    assert find_traces(text) == []
