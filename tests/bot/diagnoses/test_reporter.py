"""A diagnosis is no news to a reporter who gives the cause or the fix."""

import pytest

from bot.advice.advise import advise
from bot.diagnoses import diagnose
from bot.diagnoses.reporter import reporter_knows
from bot.settings.schema import Settings
from corpus.traces import find_traces
from tests.threads import issue

ERROR = "RuntimeError: DataLoader worker (pid 71) is killed by signal: Killed."


def knows(words, error=ERROR):
    return reporter_knows(diagnose(find_traces(error)), words)


@pytest.mark.parametrize(
    "words",
    [
        "解决办法：关掉别的进程",
        "后来发现是别人占着这张卡",
        "经过排查发现缓存一直没有释放",
        "把图片缩小就好了",
        "应该是内存不足",
        "解决：训练时报错",
        "This is due to a cache that is never cleared.",
        "The reason is that the cache is never cleared.",
        "I fixed it by closing the notebook.",
    ],
)
def test_a_cause_or_a_fix_is_recognised(words):
    assert knows(words)


@pytest.mark.parametrize(
    "words",
    [
        "请问原因是什么",
        "有解决办法是改配置吗？",
        "安装成功了，因为要用 GPU，所以换了机器",
        "网上的解决方法是重启，但还是报错",
        "It worked yesterday. I don't know what the reason is.",
        "It was not fixed by a restart.",
    ],
)
def test_questions_stories_and_failed_attempts_are_neither(words):
    assert not knows(words)


def test_quoting_the_error_is_not_knowing():
    error = f"{ERROR} (possible memory leak)"
    assert knows("It may be a memory leak")
    assert not knows(error, error)


def test_advice_withholds_what_the_reporter_knows(index, repository):
    def diagnosis(words):
        thread = issue(1, "Training stops", f"{words}\n```\n{ERROR}\n```")
        return advise(index, repository, thread, Settings()).diagnosis

    assert diagnosis("What can I do about it?").id == "killed"
    assert diagnosis("I fixed it by closing the notebook.") is None
