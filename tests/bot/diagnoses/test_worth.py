"""Who gets a diagnosis, and on which issues."""

import pytest
from msgspec.structs import replace

from bot.diagnoses import diagnose, is_worth_giving
from corpus.text.prose import prose
from corpus.traces import thread_traces
from tests.threads import issue

ERROR = "ImportError: libshelf.so.3: cannot open shared object file: No such file or directory"
STORY = "I set up the shop on a new laptop last week, copied the old catalogue over, and ran it."


def given(title="The shop fails to start", words=STORY, *, error=ERROR, asked=False, **fields):
    thread = replace(issue(1, title, f"{words}\n```\n{error}\n```"), **fields)
    diagnosis = diagnose(thread_traces(thread))
    assert diagnosis
    return is_worth_giving(diagnosis, thread, prose(thread.body), asked=asked)


@pytest.mark.parametrize(
    ("title", "words"),
    [
        ("The shop fails to start", STORY),
        ("libshelf: no such file", STORY),
        ("New laptop", "What now?"),
        (
            "在新电脑上部署商店",
            "上周我在一台新的笔记本电脑上装好了商店，又把旧的商品目录复制过去，运行时报错",
        ),
        ("The shop fails to start", f"{STORY} It seems odd."),
    ],
)
def test_a_puzzled_reporter_gets_it(title, words):
    assert given(title, words)


@pytest.mark.parametrize(
    "case",
    [
        {"author_association": "MEMBER"},
        {"labels": ("enhancement",)},
        {"title": "Feature request: explain loading errors"},
        {"title": "Catalogue order on a new laptop"},
        {"title": "KeyError at the checkout"},
        {"title": "The shop fails if it is moved"},
        {"words": "See https://example.org/shop/blob/main/setup.py#L12"},
        {"words": "The last release works, so I think that the wheel is incomplete."},
        {"words": f"{STORY} " * 7 + "The wheel should bring it."},
        {"words": "I fixed it by installing the library."},
    ],
)
def test_it_is_withheld_unless_asked_for(case):
    assert not given(**case)
    assert given(**case, asked=True)


@pytest.mark.parametrize(("caller", "expected"), [("shop", True), ("boxes", False)])
@pytest.mark.parametrize("folder", ["/venv/site-packages/{}/", "C:\\venv\\site-packages\\{}\\"])
def test_versions_explain_a_missing_name_only_between_packages(folder, caller, expected):
    error = (
        "Traceback (most recent call last):\n"
        f'  File "{folder.format(caller)}cart.py", line 9, in add\n'
        "    boxes.pack()\n"
        "AttributeError: module 'boxes' has no attribute 'pack'"
    )
    assert given(error=error) == expected
