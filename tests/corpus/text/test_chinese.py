import subprocess
import sys

import jieba

from corpus.text.chinese import DICTIONARY_TOTAL, TRADE_FREQUENCY, TRADE_WORDS, cut


def test_reading_the_dictionary_piecemeal_cuts_as_jieba_does(tmp_path):
    whole = jieba.Tokenizer()
    whole.tmp_dir = tmp_path
    whole.initialize()
    assert whole.total == DICTIONARY_TOTAL
    for word in TRADE_WORDS.split():
        whole.add_word(word, TRADE_FREQUENCY)
    for run in ("启动时报错", "加载预训练模型之后显存一直增长", "南京市长江大桥", "㐀龥"):
        assert cut(run) == tuple(whole.cut(run, HMM=False))


def test_words_of_the_trade_are_kept_whole():
    assert cut("启动时报错") == ("启动", "时", "报错")


def test_cutting_chinese_for_the_first_time_prints_no_warning(tmp_path):
    options = ["-W", "always", "-X", f"pycache_prefix={tmp_path}"]
    script = "from corpus.text.chinese import cut; cut('导出失败')"
    assert (
        subprocess.run([sys.executable, *options, "-c", script], capture_output=True).stderr == b""
    )
