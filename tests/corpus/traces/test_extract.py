import pytest

from corpus.traces import find_traces, thread_traces
from tests.corpus.traces.native_samples import NATIVE
from tests.corpus.traces.python_samples import PLAIN, PYTHON
from tests.threads import issue, reply


def errors(traces):
    return [trace.error for trace in traces]


def test_the_outer_error_of_a_chain_is_kept_behind_the_root():
    assert errors(find_traces(PYTHON["chained"].text))[1:] == ["RuntimeError: could not start"]


def test_copies_and_the_shells_last_word_make_one_trace():
    text = NATIVE["glog signal"].text
    assert len(find_traces(f"{text}\n{text}\n{text[:220]}\nFloating point exception")) == 1


def test_a_title_that_repeats_the_error_adds_nothing():
    assert thread_traces(issue(1, "ValueError: shelf is", PLAIN)) == find_traces(PLAIN)


def test_a_flattened_trace_in_the_title_is_read():
    title = "$ loom TypeError: x is not a function at take (/app/shelf.js:4:11) at op"
    assert thread_traces(issue(1, title))[0].frames == ("take",)


def test_only_the_reporters_own_later_words_count():
    comments = [
        reply("I get KeyError: 'silk'", on=2),
        reply(PLAIN, on=3, author="reporter1"),
        reply("收到\n------ 原始邮件 ------\nI get KeyError: 'silk'", on=4, author="reporter1"),
    ]
    thread = issue(1, "It fails", "KeyError: 'wool'", comments=comments)
    assert errors(thread_traces(thread)) == ["KeyError: 'wool'", 'ValueError: shelf is "empty"']


def test_a_trace_in_the_middle_of_a_huge_log_is_found():
    noise = "step 12 loss 0.25 test_error=0.1\n" * 4000
    assert find_traces(noise + PLAIN + noise) == find_traces(PLAIN)


def test_a_trace_among_very_many_short_lines_is_found():
    noise = "0.5\n" * 4000
    assert find_traces(noise + PLAIN + noise) == find_traces(PLAIN)


def test_frames_named_like_an_exception_are_not_errors():
    assert len(find_traces(NATIVE["paddle, old"].text)) == 1


def test_an_imported_exception_is_not_the_error():
    text = (
        'File "app.py", line 1, in <module>\nfrom .errors import ShelfError\nImportError: no yarn'
    )
    assert errors(find_traces(text)) == ["ImportError: no yarn"]


def test_a_message_that_runs_over_lines_is_read_whole():
    text = "Error: The addon\nwas built for another version\nof Node.\n  at load (/app/a.js:1:2)"
    assert errors(find_traces(text)) == ["Error: The addon was built for another version of Node."]


def test_a_signal_printed_below_its_stack_explains_it():
    frames = "".join(
        f"{n}   Loom   0x0010a2b{n} {name} + 4\n"
        for n, name in enumerate(["_sigtramp", "take", "main"])
    )
    root = find_traces(f"Native stacktrace:\n{frames}Got a SIGSEGV while executing native code.")[0]
    assert (root.error, root.frames) == ("SIGSEGV", ("take", "main"))


def test_an_earlier_run_that_was_killed_does_not_explain_a_stack():
    text = "Killed\n0   paddle::Take()\nError Message Summary:\n=====\nShelfError: no yarn"
    assert errors(find_traces(text)) == ["ShelfError: no yarn"]


def test_frames_without_a_message_are_generic():
    root = find_traces("at a.B.take(B.java:1)\nat a.B.open(B.java:2)\nat a.B.main(B.java:3)")[0]
    assert (root.error, root.frames[0], root.generic) == ("", "a.B.take", True)


def test_a_stack_without_a_message_takes_the_titles():
    body = "at a.B.take(B.java:1)\nat a.B.open(B.java:2)\nat a.B.main(B.java:3)"
    (root,) = thread_traces(issue(1, "java.io.IOException: no yarn", body))
    assert (root.error, root.frames[0]) == ("java.io.IOException: no yarn", "a.B.take")


def test_even_a_bare_error_goes_before_one_that_only_wraps():
    wrapper = 'File "a.py", line 1, in read\nSystemError: Blocking queue is killed'
    assert errors(find_traces(f"{wrapper}\njava.lang.OutOfMemoryError"))[1].startswith("System")


@pytest.mark.parametrize(
    ("title", "error"),
    [
        ("No module named 'wool'怎么办", "ModuleNotFoundError: No module named 'wool'"),
        ("no module named wool on Windows", "ImportError: No module named wool"),
        (
            "'gbk' codec can't decode byte 0xae",
            "UnicodeDecodeError: 'gbk' codec can't decode byte 0xff",
        ),
        (
            "module 'loom' has no attribute 'take' after upgrading",
            "AttributeError: module 'loom' has no attribute 'take'. Did you mean: 'make'?",
        ),
    ],
)
def test_a_title_without_the_exception_has_the_full_errors_key(title, error):
    assert thread_traces(issue(1, title))[0].error_key == find_traces(error)[0].error_key


@pytest.mark.parametrize("divider", ["On Mon, 3 Mar 2025, Bob wrote:", "发件人：Bob"])
def test_an_error_that_a_mail_reply_carries_is_not_the_reporters(divider):
    mail = f"I will try.\n\n{divider}\n> ValueError: the kiln is too hot"
    assert thread_traces(issue(1, "Help", comments=[reply(mail, on=2, author="reporter1")])) == []


@pytest.mark.parametrize("noise", ["step {} done", "step {} at default rate, 0x1f free"])
@pytest.mark.parametrize(
    "ending",
    ["已杀死", "非法指令", "Killed", "No module named 'kiln'", "sh: kiln: command not found"],
)
@pytest.mark.parametrize(("before", "after"), [(1600, 0), (9000, 9000)])
def test_a_long_log_gives_the_error_that_a_short_one_gives(noise, ending, before, after):
    def log(before, after):
        return "\n".join(
            [*map(noise.format, range(before)), ending, *map(noise.format, range(after))]
        )

    assert find_traces(log(before, after)) == find_traces(log(10, 0)) != []
