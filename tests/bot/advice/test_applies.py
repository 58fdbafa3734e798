import pytest
from hypothesis import given
from hypothesis import strategies as st

from bot.advice.applies import applies
from corpus.derived import Content
from corpus.documents import opening_post
from corpus.reading import Answer
from tests.threads import day, issue


def holds(advice, report, kind="fix"):
    answer = Answer(
        comment_id=1, kind=kind, text=advice, author="ada", role="maintainer", written_at=day(1)
    )
    return applies(answer, opening_post(1, issue(9, "Export fails", report), Content([], "")))


@pytest.mark.parametrize(
    ("advice", "report"),
    [
        ("Pass `--safe`.", "I run `widgets export --safe` and it dies."),
        ("Set this:\n```\nworkers = 1\n```", "My config:\r\n```\r\nworkers  = 1\r\n```"),
        ("Clear the tile cache and export again.", "I already tried clearing the cache."),
        ("Reinstall it.", "Reinstalling didn't help."),
        ("删掉缓存目录再导出就好了", "已經試過刪掉緩存目錄，還是不行"),
        ("Fixed in 2.1.", "Version: 2.1.0"),
        ("Fixed in v0.9.3, please upgrade.", "widgets 0.10.1 on Python 3.12"),
        ("This was fixed in 1.9.", "widgets 2.0.1"),
        ("升级到 2.1 即可", "版本2.3"),
    ],
)
def test_advice_that_the_report_has_overtaken(advice, report):
    assert not holds(advice, report)
    assert holds(advice, report, kind="cause")


@pytest.mark.parametrize(
    ("advice", "report"),
    [
        ("Pass `--safe`.", "I tried `--fast`, and it dies."),
        ("Call `flush` first.", "It dies in flush."),
        ("Clear the tile cache.", "I tried another printer. The tile cache is on a network drive."),
        ("删掉缓存目录再导出就好了", "已经试过重启电脑"),
        ("Fixed in 2.1.", "widgets 2.0.9 on Python 3.12 and macOS 14.2"),
        ("Fixed in 2.10.", "widgets 2.9"),
        ("Fixed in 2.1.", "It dies."),
        ("Downgrade to 2.1 until the update is fixed.", "widgets 2.3"),
    ],
)
def test_advice_that_still_applies(advice, report):
    assert holds(advice, report)


@given(st.text("`1. \n试过tried-=", max_size=40))
def test_any_advice_applies_to_a_report_that_says_nothing(advice):
    assert holds(advice, "")
