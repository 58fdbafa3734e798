"""Find what identifies a person: addresses, home folders, and phone, ID and card numbers."""

import re
from collections.abc import Iterator

from corpus.text.secrets.values import Rule, Span

_PHONE_LABEL = (
    r"(?i:\b(?:tel|(?:tele|cell|mobile)?[ _]?phone|mobile|cell|whatsapp|wechat|call[ ]me|[vw]x)"
    r"(?:[ _]?(?:number|num|no))?|手机|手機|电话|電話|座机|微信|联系|聯繫|聯絡|致电)"
)
_ID_LABEL = (
    r"(?i:身[份分](?:[证證]|[号號])|证件|證件|护照|護照"
    r"|\b(?:id[ _]?card|ssn|passport)(?:[ _]?(?:number|no))?)"
)
_TIE = r"""(?:[\u4e00-\u9fff]{0,4}|[ ](?:is|at|on))[ \t"'`*\\:：=>]{0,6}"""
_RULES = (
    Rule(
        "@",
        r"""(?<![\w.+-])(?<!://)(?!git@|closure@|self\.)
        ([\w.+-]{1,64}@(?!\d(?:\.\d)?x\.)(?:[A-Za-z\d-]{1,63}\.){1,6}
        (?!(?:service|socket|png|jpg|svg|js|json|dll|toml|txt|lock|tar|git)\b)
        [A-Za-z]{2,24})\b""",
    ),
    Rule(
        "users",
        r"""(?i:\b[a-z]:[\\/]{1,4}Users[\\/]{1,4})
        ([^\\/\n"'`:*]{1,40}(?=[\\/])|[^\\/\s"'`]+)""",
    ),
    Rule(
        "/home /users/",
        r"""https?://[\w.:-]+/ | /(?:home\d?|Users)/(?:users/)?+([^/\s"'`:,;)$<{，。]+)""",
    ),
)
_NUMBERS = (
    Rule(
        "tel phone mobile cell whatsapp wechat call vx wx 机 機 电 電 微信 联 聯",
        rf"{_PHONE_LABEL}{_TIE}"
        r"(?!\d{4}-\d\d-\d\d)(\+?\(?\d(?:[ ()-]{0,2}\d){6,14})(?![\w.]\w)",
    ),
    Rule("qq", rf"(?i:\bqq){_TIE}([1-9]\d{{6,10}})\b"),
    Rule("iban", r"\b([A-Z]{2}\d\d(?:[ ]?[A-Z\d]{4}){2,7}(?:[ ]?\d{1,3})?)\b"),
    Rule(
        "身份 身分 证 證 照 card ssn passport",
        rf"{_ID_LABEL}{_TIE}([A-Z]{{0,2}}\d[\d-]{{5,17}}[\dXx](?:\(\w\))?)",
    ),
    Rule(
        "卡 card",
        r"(?:卡号|卡號|银行卡|信用卡|(?i:card(?:[ _]?(?:number|no))?))"
        + _TIE
        + r"(\d(?:[ -]?\d){14,18})\b",
    ),
    Rule(
        "",
        r"""(?=[+(\d])(?<![\w.+/-])( \+86[ -]?1[3-9]\d{9} | [2-9]\d\d-[2-9]\d\d-\d{4}
        | \+[1-9]\d{0,2}[ -]\(?\d{1,4}\)?(?:[ -]?\d){6,9}
        | \(\d{3}\)[ ]\d{3}-\d{4} | 1[3-9]\d(?:-\d{4}-|[ ]\d{4}[ ])\d{4}
        | 09\d\d-\d{3}-\d{3}
        )(?![\w-]|[. ]\d)""",
    ),
)
_DIGITS = re.compile(r"\d(?:[ ()-]{0,2}\d){6}")
# Sizes and counters have eleven digits too, so a bare mobile number must stand in Chinese
# text or as a word of its own away from other figures.
_MOBILE = re.compile(r"(?<![\w.+/-])(?:1[3-9]\d{9}|09\d{8})(?![\w-]|\.\d)", re.ASCII)
_CHINESE = re.compile(r"[\u4e00-\u9fff]")
_FIGURES = re.compile(r"(?i)[\d=;(]|byte|size|mem|time|count|total|max|value")
# A log is full of figures, so there the number need only be typed as text or belong to a person.
_PERSON = re.compile(
    r"""(?i)(?:user(?:_?name|_?id)?|account|login|customer|contact|caller|receiver|recipient|sms"""
    r"""|(?:sent|send|sending|code|message) to)[ =:"'\[(]{1,4}\Z"""
)
_AS_TEXT = re.compile(r"""\(String\)|(?<=['"]\d{11})['"]""")
_QUANTITY = re.compile(r"(?i)byte|size|mem|time|count\b|total|max|value|id\b|parse|len")
_RESIDENT_ID = re.compile(
    r"(?<![\w.-])[1-8]\d{5}(?:19|20)\d\d(?:0[1-9]|1[0-2])(?:[0-2]\d|3[01])\d{3}[\dXx](?!\w)",
    re.ASCII,
)


def find(text: str, lowered: str) -> Iterator[Span]:
    for rule in _RULES:
        yield from rule.spans(text, lowered)
    if not _DIGITS.search(text):
        return
    for rule in _NUMBERS:
        yield from rule.spans(text, lowered)
    yield from (found.span() for found in _RESIDENT_ID.finditer(text))
    yield from (found.span() for found in _MOBILE.finditer(text) if _is_mobile(text, *found.span()))


def _is_mobile(text: str, start: int, end: int) -> bool:
    before = text[max(start - 30, 0) : start]
    return bool(
        _CHINESE.search(text, max(start - 6, 0), end + 3)
        or (_PERSON.search(before) and not _QUANTITY.match(text, end + 1))
        or (_AS_TEXT.match(text, end) and not _QUANTITY.search(before[-16:]))
        or not _FIGURES.search(before + text[end : end + 30])
    )
