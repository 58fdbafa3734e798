import pytest
from hypothesis import given
from hypothesis import strategies as st

from corpus.text.fences import segments
from corpus.text.mail import without_mail_tail


@pytest.mark.parametrize(
    ("text", "blocks"),
    [
        ("a\n```sh\nls\n```\nb", ["ls"]),
        ("Run this: ```\nls```, then wait", ["ls"]),
        (
            "```Traceback (most recent call last):\nKeyError\n```",
            ["Traceback (most recent call last):\nKeyError"],
        ),
        ("````\n```\nls\n```\n````", ["```\nls\n```"]),
        ("~~~\r\nls\r\n~~~", ["ls"]),
        ("```\nnever closed", ["never closed"]),
        ("Use ```ls``` here.\nThanks", []),
        ("谢谢~~~\n已经解决了", []),
        ("> ```\n> quoted", []),
    ],
)
def test_code_blocks(text, blocks):
    assert [one.code.strip() for one in segments(text) if one.fence] == blocks


@given(
    st.lists(st.sampled_from(["```", "````", "~~~", "\n", "\r\n", "> ", "a", " ", "写"])).map(
        "".join
    )
)
def test_no_text_is_lost_or_repeated(text):
    assert "".join(one.written for one in segments(text)) == text


@pytest.mark.parametrize(
    "tail",
    [
        "On Mon, 3 Mar 2025, Bob wrote:",
        "寄件者: Bob",
        "在 2025年3月3日，Bob 寫道：",
        "-----原始郵件-----",
    ],
)
def test_a_mail_tail_counts_only_outside_code(tail):
    assert without_mail_tail(f"還是不行\n{tail}\nold") == "還是不行\n"
    assert without_mail_tail(pasted := f"```\n{tail}\n```\nmine") == pasted
