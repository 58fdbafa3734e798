"""Tell what kind of secret a name announces, and whether a value looks like one of that kind."""

import re
from enum import Enum, auto

from corpus.text.secrets.values import Value, is_code, is_generated, is_mixed, is_stand_in


class Kind(Enum):
    PASSWORD = auto()  # Chosen by a person, so it can look like anything.
    KEY = auto()  # Issued by a service.
    VAGUE = auto()  # Also a word of parsers, maps and compilers.
    CODE = auto()  # A few digits, perhaps with letters.
    PIN = auto()  # Digits alone, for a version or a commit is pinned too.


CHINESE_NAMES = {
    Kind.PASSWORD: "密码|密碼|口令|密语|密語|通行码|通行碼|授权码|授權碼",
    Kind.KEY: "[密秘私金][钥鑰匙]|令牌|权杖|權杖|[凭憑][证證据據]|激活码|啟用碼|注册码|註冊碼",
    Kind.CODE: "验证码|驗證碼|校验码|校驗碼|动态码|動態碼|认证码|認證碼|提取码|提取碼",
}
CODE_NAMES = r"(?:verif(?:y|ication)|sms|[2m]fa|otp|pin|security|confirmation|one.time)[ _-]?code"
_CAMEL = re.compile(r"(?<=[a-z\d])(?=[A-Z])|[ .-]")
_SUFFIX = (
    r"(?:_?(?:base|value|data|str(?:ing)?|hash|b64|base64|hex|prod|dev|test|old|new|confirm|\d+))*$"
)
_SERVICE = (
    "api|app|access|secret|private|account|licen[cs]e|encrypt(?:ion)?|auth|master|sign(?:ing)?"
    "|client|admin|aes|hmac|jwt|shared|subscription|service|session|security|webhook"
)
# The first match decides, so the names of harmless things come first.
_KINDS = [
    (kind, re.compile(f"(?:{names}){_SUFFIX}"))
    for kind, names in (
        (
            None,
            r"(?:public|pub|cache|primary|foreign|partition|sort|idempotency|socket|page|next|task"
            r"|continuation|cancel+ation|metadata|gpg|host|row|registry)_?(?:key|token)|key_?token"
            r"|(?:\b|_)(?:no|ask|disabled?|prompt|skip|without)_password"
            r"|(?:by|com|sur|over|num_|render_?)pass|oldpwd",
        ),
        (
            Kind.PASSWORD,
            rf"pass_?(?:w(?:or)?ds?|phrase|code)|pwd|(?:\b|_)(?:pw|psw|psk)|secret|masterauth"
            r"|(?:db|user|admin|root|mail|smtp|ftp|ssh|sql|redis|require|store|key|default|auth"
            rf"|login|pg|proxy|wifi)_?pass|{CHINESE_NAMES[Kind.PASSWORD]}",
        ),
        (
            Kind.KEY,
            rf"(?:{_SERVICE})_?key(?:_?id)?|secret_?id|credentials?|authorization|bearer"
            rf"|auth_?code|token|(?:\b|_)(?:pass|creds?)|{CHINESE_NAMES[Kind.KEY]}",
        ),
        (Kind.PIN, r"(?:\b|_)(?:pin|cvv)"),
        (Kind.CODE, rf"(?:\b|_)t?otp|{CODE_NAMES}|{CHINESE_NAMES[Kind.CODE]}"),
        (
            Kind.VAGUE,
            r"keys?|tokens|cookie|sess(?:ion)?_?(?:id|data)|(?:\b|_)"
            r"(?:auth|authentication|basic|salt|sess(?:ion)?|sid|pat|ak|sk)",
        ),
    )
]
# Letters, digits and then no more letters make a name, such as sha256.
_SHORT_CODE = re.compile(r"(?![A-Za-z]+\d+$|0x)(?=.*\d)[A-Za-z\d]{4,8}")
_NUMBERED = re.compile(r"[A-Za-z]++\d{3}[A-Za-z\d]*")


def kind_of(name: str) -> Kind | None:
    words = _CAMEL.sub("_", name).lower()
    kind = next((kind for kind, names in _KINDS if names.search(words)), None)
    # Capitals mark an environment variable, where these words seldom mean anything else.
    variable = name.rpartition(" ")[2]
    if kind and variable.isupper() and variable.endswith(("_PASS", "_AUTH")):
        return Kind.PASSWORD
    if kind and variable.isupper() and variable.endswith(("_KEY", "_TOKEN")):
        return Kind.KEY
    return kind


def is_assigned_secret(kind: Kind, value: Value, *, literal: bool) -> bool:
    if is_stand_in(value.text) or is_code(value):
        return False
    if kind is Kind.PASSWORD:
        long_enough = len(value.text) >= 4 and (value.text.isascii() or is_mixed(value.text))
        return (literal and long_enough) or is_spoken_secret(kind, value)
    if kind is Kind.KEY:
        mixed = len(value.text) >= 8 and (is_mixed(value.text) or value.text.isdigit())
        return mixed or is_generated(value.text, 10)
    return is_spoken_secret(kind, value)


def is_spoken_secret(kind: Kind, value: Value) -> bool:
    word = value.text
    if is_stand_in(word) or is_code(value) or word.startswith("-"):
        return False
    if kind in (Kind.CODE, Kind.PIN):
        return bool(_SHORT_CODE.fullmatch(word)) and (kind is Kind.CODE or word.isdigit())
    if kind is Kind.PASSWORD:
        digits = word.isdigit() and len(word) >= 6
        return digits or is_mixed(word) or is_generated(word, 10)
    if kind is Kind.KEY:
        return is_generated(word, 12) or (len(word) >= 12 and bool(_NUMBERED.fullmatch(word)))
    return is_generated(word, 16)
