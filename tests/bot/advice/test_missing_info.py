import pytest

from bot.advice.missing_info import missing
from corpus.reading import Reading
from corpus.text.prose import line_key
from corpus.traces import thread_traces
from tests.bot.tracker import BODY
from tests.threads import issue, reply

EVERYTHING = ("text", "trace", "version", "reproduction")
SCREENSHOT = "![image](https://a.test/1.png)"


def asked(thread, *usual, boilerplate=()):
    alike = [Reading(outcome="solved", requests=frozenset(requests)) for requests in usual]
    return missing(thread, thread_traces(thread), alike, boilerplate)


@pytest.mark.parametrize(
    ("title", "body", "wanted"),
    [
        ("导出报错", SCREENSHOT, ("text",)),
        ("Export crashes", "", ("trace",)),
        ("The button is misaligned", SCREENSHOT, ()),
        ("Wrong totals", "There is no error, but the sum is off.", ()),
        ("结果不对", "没有报错，只是合计不对。", ()),
        ("Export crashes", f"{SCREENSHOT}\n{BODY}", ()),
        ("Export crashes", "```\nsomething odd was printed\n```", ()),
        ("Export crashes", "[run.log](https://a.test/run.log)", ()),
        ("Export crashes", "It gives the error: cannot reach the ledger service.", ()),
        ("导出报错，ledger has no such segment", SCREENSHOT, ()),
        ("导出报错", "报错如下：找不到账本文件", ()),
    ],
)
def test_an_error_that_is_spoken_of_but_not_shown_is_asked_for(title, body, wanted):
    assert asked(issue(1, title, body)) == wanted


def test_a_version_is_asked_for_only_where_that_is_usual():
    thread = issue(1, "Export crashes", BODY)
    assert asked(thread, ["version"], []) == ("version",)
    assert asked(thread, ["version"], [], [], []) == ()


@pytest.mark.parametrize(
    "version", ["widgets 2.1", "v3", "1.4.2", "版本：2", "用的是2.4版本", "develop分支"]
)
def test_a_version_that_is_there_is_not_asked_for(version):
    assert asked(issue(1, "Export crashes", f"{version}\n{BODY}"), ["version"]) == ()
    later = [reply(version, on=2, author="reporter1")]
    assert asked(issue(1, "Export crashes", BODY, comments=later), ["version"]) == ()


def test_the_template_neither_gives_nor_lacks_anything():
    form = ["**Paste the error here**", "Version (for example 1.2.3):", "Steps to reproduce:"]
    thread = issue(1, "Totals are wrong", "\n".join(form))
    assert asked(thread, EVERYTHING, boilerplate=set(map(line_key, form))) == (
        "version",
        "reproduction",
    )


@pytest.mark.parametrize(
    "thread",
    [
        issue(1, "Export crashes", author_association="MEMBER"),
        issue(1, "Clearer error on export", labels=("enhancement",)),
        issue(1, "Clearer error on export", issue_type="Feature"),
        issue(1, "[Feature request] clearer error on export"),
        issue(1, "Clearer error on export", "It would be nice to see the file name."),
        issue(1, "希望导出报错时显示文件名"),
    ],
)
def test_nothing_is_asked_of_a_maintainer_or_a_wish(thread):
    assert asked(thread, EVERYTHING) == ()


def test_an_unfilled_form_counts_as_empty():
    form = "### Steps to reproduce\n\n_No response_\n\n### Logs\n\n```shell\n\n```\n\n### Version\n\n_No response_"
    assert (
        asked(issue(1, "It crashes", form), EVERYTHING)
        == asked(issue(1, "It crashes"), EVERYTHING)
        != ()
    )
