import pytest

from corpus.text.prose import language, line_key, prose

LOG = """Traceback (most recent call last):
  File "train.py", line 3, in <module>
    model = load(path)
    warnings.warn("this is the old way to load it")
ValueError: the file is not a model
[2025-01-01 10:00:00] INFO starting the server on the default port
"""


def test_prose_leaves_out_logs_code_and_markup():
    body = f"<!-- Say what you did -->\nIt **fails** on start.\n![shot](https://x.test/a.png)\n{LOG}\n```\nthis is only code\n```"
    assert prose(body) == "It fails on start."


def test_prose_leaves_out_the_template():
    boilerplate = {line_key("### What did you do?")}
    assert prose("### What did you do?\r\nI ran the demo.", boilerplate) == "I ran the demo."


@pytest.mark.parametrize(
    ("title", "body", "expected"),
    [
        ("ValueError: the file is not a model", f"加载模型时报错\n{LOG * 20}", "zh"),
        ("訓練時報錯", "", "zh"),
        (
            "Mac 上运行报错",
            "This alias was removed, so please use the builtin by itself instead.\n" * 5,
            "zh",
        ),
        (
            "Loading fails",
            "I get this:\n```\nOSError: [WinError 126] 找不到指定的模块。\n```",
            "en",
        ),
        (
            "Wrong tone for 你好",
            "The second syllable is read with the wrong tone when it ends a sentence.",
            "en",
        ),
        ("", "", "en"),
        ("起動時に設定画面が表示されない", "", "en"),
        ("設定画面表示不具合", "ボタンを押しても何も起こりません。", "en"),
        ("日语合成结果不正确", "输入「こんにちは」之后，合成出来的音频里只有杂音。", "zh"),
    ],
)
def test_language_is_judged_on_the_prose(title, body, expected):
    assert language(title, prose(body)) == expected


def test_chinese_sample_text_does_not_make_a_report_chinese():
    title, sample = "Labels come out garbled", "`图层名称` turns into `鍥惧眰鍚嶇О` when saved"
    assert language(title, prose(sample)) == "en"
    assert language(title, prose("保存以后图层名称变成乱码了")) == "zh"


def test_language_ignores_the_template():
    form = ["### 问题描述", "### 运行环境与复现步骤"]
    body = f"{form[0]}\nIt hangs at start.\n{form[1]}\nLinux"
    assert language("Hang", prose(body, set(map(line_key, form)))) == "en"
