"""Find values that are named as secrets, in settings, code, headers and prose.

The vaguer the name and the looser its tie to the value, the more secret the value must look.
"""

import re
from collections.abc import Iterator

from corpus.text.secrets.kinds import (
    CHINESE_NAMES,
    CODE_NAMES,
    Kind,
    is_assigned_secret,
    is_spoken_secret,
    kind_of,
)
from corpus.text.secrets.values import Span, Value, value_at

_LABEL = re.compile(
    r"(?:pass(?:w(?:or)?ds?|phrase|code)?|pwd?|psw|psk|secret|tokens?|keys?|cred(?:ential)?s?|salt"
    r"|auth(?:orization|entication|code)?|bearer|basic|sess(?:ion)?|sid|cookie"
    rf"|{CODE_NAMES}"
    r"|pin|otp|cvv|pat|ak(?<![a-z]ak)|sk(?<![a-z]sk))"
    r"(?:[_.-]?(?:id|base|value|data|str(?:ing)?|hash|b64|base64|hex|prod|dev|test|old|new|confirm|\d\d?)){0,2}"
    rf"(?![a-z\d])|{'|'.join(CHINESE_NAMES.values())}"
)
_NAME_START = re.compile(r"(?:\b[A-Za-z]{1,20}[ ])?(?<![\w.-])[\w.-]{0,60}\Z", re.ASCII)

_CLOSE = r"""(?:\\{0,3}["'`\]]|\*\*|&quot;|[”」】]|</(?:b|strong|code)>){0,3}"""
_SCHEME = r"""(?:\\?["'`]?(?:bearer|basic|token|digest|bot|apikey|api-key|ntlm|negotiate)[ ])?"""
# The ties of syntax: a sign, a separate value field, a pair of arguments, a setter or an element.
_ASSIGNED = re.compile(
    rf"""(?x) (?: {_CLOSE} [ \t]{{0,30}}
      (?: :[ ]?&?(?:'static[ ])?(?:str|string)\??[ ]?= | string[ ]= | \[\d{{0,3}}\][ ]?=
        | => | := | (?:\|\||\?\?)(?=[ ]["'])
        | [?+]= | =(?!=) | :(?!:) | [：＝] | %3d )
      (?:\*\*(?=\s))? [ \t\u3000]{{0,30}}
      (?: \[(?=[\w"']) | (?:some|string|\[\]byte|secretstr)\((?=") )?
    | ["']?[ ]{{1,8}}(?:value|content)=(?=["'])
    | ["']?,?\s{{1,40}}["']?value["']?:[ ]?
    | \\?["'][ ]?,[ ]?(?=\\?["']) | \((?=["'][^\n"']{{1,200}}["']\))
    | (?:</(?:key|name)>\s{{0,40}}<(?:string|value)|["']?)>\s{{0,40}}
      (?=(?:<!\[cdata)?[^<\s]{{1,300}}\s{{0,40}}</)
    ) {_SCHEME}"""
)
# The ties of prose: the next line, a verb, an aside, a table cell or a mere space.
_SPOKEN = re.compile(
    rf"""(?x) {_CLOSE} (?:
      [ ]?[:：=](?:\*\*)?[ ]?[|>]?-?[ ]?\r?\n\s{{0,30}}(?:```\w{{0,10}}\s{{1,4}})?
    | [ ](?:is|was)[ ][a-z]{{2,12}}ed[ ]for[ ][\w'@.-]{{1,40}}:[ ]
    | (?:[ ][\w'@.-]{{1,30}}){{0,5}}?[ ](?:is|was|to|as|be)(?:[ ](?:now|still|just))?:?[ ]
    | (?:[ ](?:for|of)(?:[ ][\w'@.-]{{1,30}}){{1,3}} | [ ]?[(（][^\n)）]{{1,30}}[)）]
      | [ ](?:provided|used|here))[ ]?[:：=][ ]?
    | [ ]?[\u4e00-\u9fff]{{0,8}}?[是为為成了用]{{1,2}}[ ]?[:：]?[ ]?
    | [\u4e00-\u9fff]{{1,4}}[:：][ ]?
    | [ ]{{0,30}}(?:\||->|-|→|==)[ ]{{1,30}} | [ \t\u3000]{{1,30}} | (?<=[^\x00-\x7f])[（(]?
    ) {_SCHEME}""",
    re.ASCII,
)
_OPTION = re.compile(
    r"(?:(?<![\w.-])--?[\w.-]+|(?:\bset|ENV|setx) [\w.-]+|requirepass|masterauth)\Z"
)
_VALUE_ENDS = re.compile(r"[ \t]{0,30}(?:[\r\n#`\"'}<\]]|\Z|[^\x00-\x7f])|,? [\w-]{1,30}[:=]")
_TELLS = ("", "is", "was", "是", "为", "為")
# A last word may say whose secret it is, as in PASSWORD_DB, or make it a fact about the secret.
_QUALIFIED = re.compile(
    r"_(?!file|path|dir|name|type|len|size|ur[il]|env|var|field|enc|alg|time|exp|ttl|m[ai][xn]|id)"
    r"[a-z]{2,12}[\"']?[ ]?[:=](?!:)[ ]?"
)
_SIGNER = re.compile(r"\b(?:RSA|DSA|ECDSA|EDDSA|PGP) \Z")
_FINGERPRINT = re.compile(r"[\dA-F]{16}|[\dA-F]{40}")
_DIGEST = re.compile(r"\b[\da-f]{64}\b")
_RECORD = 600
_LINE_NUMBER = re.compile(r":\d{1,5}:")
_VARIABLE = re.compile(r"[A-Za-z]*(?:_[A-Za-z]+)+|[a-z]+(?:[A-Z][a-z]+)+")
_NEXT_SETTING = re.compile(r"[A-Za-z_.-]{2,40}[=:][^=]|[\w.-]{2,40}(?::\s| = )")
# A name and a password under one label, as in "user/password: admin/…".
_ACCOUNT = re.compile(
    r"(?:账号|帐号|賬號|帳號|账户|帳戶|用户名|用戶名|user(?:name)?|login|account|creds|credentials?)"
    r"(?:[ ]?(?:/|和|与|與|及|and)?[ ]?(?:密码|密碼|password|pass))?"
    r"(?:[ ]?(?:[:：]|分别是|分別是|是|为|為|is|are|with))?[ ]?`?(?<![a-z])[\w.@-]{2,40}`?"
    r"(?:[ ]?[/／和][ ]?|:|(?:[ ]and)?[ ,，]{1,2}(?=[!-~]{6,40}(?![ -~])))",
    re.ASCII,
)


def find(text: str, lowered: str) -> Iterator[Span]:
    position = 0
    while label := _LABEL.search(lowered, position):
        position = label.end()
        if value := _labelled(text, label):
            start, position = value.span(text)
            if not _is_public(text, label, value):
                yield start, position
    for account in _ACCOUNT.finditer(lowered):
        value = value_at(text, account.end())
        paired = "/" in account[0] or "密" in account[0] or "pass" in account[0]
        if paired and value and "/" not in value.text and is_spoken_secret(Kind.PASSWORD, value):
            yield value.span(text)


def _is_public(text: str, label: re.Match[str], value: Value) -> bool:
    """Tell a signer's fingerprint, or a plain "key" field in a record that is full of digests."""
    start, end = value.span(text)
    if _SIGNER.search(text, max(label.start() - 20, 0), label.start()):
        return bool(_FINGERPRINT.fullmatch(value.text))
    if label[0] != "key" or not text.endswith('"', 0, label.start()):
        return False
    near = text[max(start - _RECORD, 0) : start] + text[end : end + _RECORD]
    return bool(_DIGEST.fullmatch(value.text) and _DIGEST.search(near))


def _labelled(text: str, label: re.Match[str]) -> Value | None:
    lowered, end = label.string, label.end()
    assigned, spoken = _ASSIGNED.match(lowered, end), _SPOKEN.match(lowered, end)
    qualified = None if assigned or spoken else _QUALIFIED.match(lowered, end)
    if not (assigned or spoken or qualified):
        return None
    start = _NAME_START.search(text, max(label.start() - 60, 0), label.start())
    name = text[start.start() if start else label.start() : end]
    kind = kind_of(name)
    # A name that opens an address is a user's, and the rule for addresses knows where it ends.
    if kind is None or text.endswith("://", 0, end - len(name)):
        return None
    # Beside a user's name, "pass" is no round of training or compiling.
    if name.lower().endswith("pass") and "user" in lowered[max(end - 60, 0) : end] and assigned:
        kind = Kind.PASSWORD
    if qualified:
        return _qualified(text, kind, qualified)
    # A file named like a secret, followed by a line number.
    if _LINE_NUMBER.match(text, end):
        return None
    if assigned and not (spoken and spoken.end() > assigned.end()):
        return _assigned(text, kind, assigned)
    return _spoken(text, kind, spoken, name) if spoken else None


def _qualified(text: str, kind: Kind, sign: re.Match[str]) -> Value | None:
    value = value_at(text, sign.end())
    if value is None or kind is Kind.VAGUE:
        return None
    return value if is_spoken_secret(kind if kind is Kind.PASSWORD else Kind.VAGUE, value) else None


def _assigned(text: str, kind: Kind, sign: re.Match[str]) -> Value | None:
    value = value_at(text, sign.end())
    if value is None:
        return None
    end = value.span(text)[1]
    # A plain word is a variable or the start of a sentence unless the syntax says otherwise.
    if ("," in sign[0] or "(" in sign[0]) and "value" not in sign[0]:
        literal = False
    elif value.quoted:
        literal = True
    elif sign[0] == "=":
        literal = not text.startswith((",", ")"), end)
    else:
        variable = " =" in sign[0] and _VARIABLE.fullmatch(value.text)
        literal = not variable and bool(_VALUE_ENDS.match(text, end))
    return value if is_assigned_secret(kind, value, literal=literal) else None


def _spoken(text: str, kind: Kind, words: re.Match[str], name: str) -> Value | None:
    value = value_at(text, words.end())
    if value is None or value.text.startswith("-"):
        return None
    end = value.span(text)[1]
    if not value.quoted and _NEXT_SETTING.match(text, value.start):
        return None
    if words[0] == " " and _OPTION.search(name):
        literal = value.quoted or _VALUE_ENDS.match(text, end) or text.startswith(" -", end)
        return value if is_assigned_secret(kind, value, literal=bool(literal)) else None
    # Quotes, or a Chinese sentence around it, set a plain word apart as the password itself.
    apart = value.quoted or not name.isascii()
    if kind is Kind.PASSWORD and apart and words[0].strip() in _TELLS and value.text.isalnum():
        return value if is_assigned_secret(kind, value, literal=True) else None
    return value if is_spoken_secret(kind, value) else None
