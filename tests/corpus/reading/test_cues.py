import re
from typing import get_args

import pytest

from corpus.reading.cues import Cue, first_words, wordings
from corpus.reading.sentences import read_sentences


def cues(text):
    return {cue for sentence in read_sentences(text) for cue in sentence.cues}


def test_every_wording_is_well_formed_and_every_cue_has_some():
    assert {cue for cue, _ in wordings()} == set(get_args(Cue))
    for _, wording in wordings():
        re.compile(wording)
        assert first_words(wording), wording


@pytest.mark.parametrize(
    ("wording", "words"),
    [
        ("no longer (fails|hangs)", {"no"}),
        ("^(please |just )?(use|run) it", {"please", "just", "use", "run"}),
        ("(it (is|was)|that's) fine", {"it", "that's"}),
        ("(已经|刚)修复", {"已", "刚"}),
    ],
)
def test_a_wording_is_filed_under_each_word_it_can_start_with(wording, words):
    assert first_words(wording) == words


@pytest.mark.parametrize(
    ("text", "cue"),
    [
        ("这是因为驱动太旧。", "cause"),
        ("記憶體不足", "cause"),
        ("請升級到最新版本", "fix"),
        ("問題已經解決，謝謝", "worked"),
        ("還是報錯", "failed"),
        ("已在 2.1 版本修复", "fixed"),
        ("请问你解决了吗", "me_too"),
        ("正在修复", "promise"),
        ("和#12重复了", "duplicate"),
        ("解决了，不知道为什么呢？", "worked"),
        ("That did the trick!", "worked"),
        ("It’s still not fixed in 3.2", "failed"),
        ("Could you attach the log?", "request"),
        ("@ada Use `--force`.", "fix"),
    ],
)
def test_wordings_are_found(text, cue):
    assert cue in cues(text)


@pytest.mark.parametrize(
    ("text", "cue"),
    [
        ("解决了吗", "worked"),
        ("怎么解决的", "worked"),
        ("重装也没解决", "worked"),
        ("编译成功了，但是一跑就崩", "worked"),
        ("如果还是不行就告诉我", "failed"),
        ("不是同一个问题", "duplicate"),
        ("是不是和 #12 重复了？", "duplicate"),
        ("汇总到 #12", "duplicate"),
        ("新版本即将支持", "fixed"),
        ("Is this fixed in 2.0?", "fixed"),
        ("Still not fixed in 2.0", "fixed"),
        ("I don't think this is a duplicate of #3", "duplicate"),
        ("#9 is a duplicate of this", "duplicate"),
        ("It builds now, but the tests hang.", "worked"),
        ("It worked on 1.4.", "worked"),
        ("> That fixed it\n\nGood for you.", "worked"),
        ("```\nresolved in 3 ms because of the cache\n```", "cause"),
    ],
)
def test_look_alikes_are_not(text, cue):
    assert cue not in cues(text)
