"""Blank out what people paste by accident, so that Wengu never repeats it.

Each pattern starts at a literal or at the start of a word and has bounded repeats, which keeps
the time linear.
"""

import re

BLANK = "***"

_PRIVATE_KEY = r"-----BEGIN [A-Z ]{0,30}PRIVATE KEY[A-Z ]{0,10}-----(?s:.*?)(?:-----END[A-Z -]+|\Z)"
_TOKEN = r"""(?<![A-Za-z0-9])(?:
    gh[pousr](?:\\?_|&\S{3,8};)[\w.-]{20,} | github_pat_\w{20,} | gl(?:pat|rt|dt)-[\w.-]{16,}
  | xox[a-z]-[\w-]{10,} | xapp-[\w-]{10,} | sk-[\w-]{20,} | [sr]k_(?:live|test)_\w{10,}
  | (?:hf|npm)_[A-Za-z0-9]{30,} | pypi-[\w-]{40,} | dckr_pat_[\w-]{20,} | SG\.[\w.-]{40,}
  | (?:AKIA|ASIA)[A-Z0-9]{16} | AIza[\w-]{30,} | ya29\.[\w.-]{20,}
  | (?:LTAI|AKID|ALTAK)[A-Za-z0-9-]{12,} | bce-v3/[\w/-]{20,} | eyJ[\w-]{10,}(?:\.[\w-]*){0,2}
)"""
_NAME = (
    r"pass(?:word|wd|phrase)|(?<=_)pass|(?<![a-z])(?:pwd|[as]k)|secret|token|credentials?"
    r"|(?:api|app|access|secret|private|account|license|encrypt|auth)[_-]?key(?:[_-]?id)?"
    r"|密码|密碼|口令|密钥|秘钥|令牌"
)
_VALUE = r"""(?:"[^"\n]{1,500}"|'[^'\n]{1,500}'|["']?[^\s"'`,;&，。；]+)"""

# Only the group named `secret` is blanked, so that the text around it stays readable.
_PATTERNS = [
    re.compile(pattern, re.ASCII)
    for pattern in (
        f"(?P<secret>{_PRIVATE_KEY})",
        f"(?x)(?P<secret>{_TOKEN})",
        r"://(?!git@)(?P<secret>[^\s/]{1,500})@",
        r"(?:hooks\.slack\.com/\w+|/bot/v2/hook|discord\.com/api/webhooks)/(?P<secret>[\w/-]+)",
        r"(?i)[?&;](?:key|code|sig|sign|[\w-]{0,20}signature)=(?P<secret>[^\s&\"')]{8,})",
        r"(?i)authorization[\"']? ?[:=] ?[\"']?(?:[a-z]{3,8} )?(?P<secret>[\w.~+/=-]{8,})",
        r"(?i)\bbearer (?P<secret>[\w.~+/=-]{16,})",
        r"(?i)\bcookie[\"']?: ?[\"']?(?P<secret>[\w-]{1,80}=[^\n\"']+)",
        r"\bcurl\b[^\n]{0,200}? (?:-u|--user) [\"']?(?P<secret>[^\s:]{1,100}:[^\s\"']+)",
        r"\b(?:mysql\w{0,5}|sshpass|login)\b[^\n]{0,200}? -p ?(?P<secret>[^\s`-][^\s`]*)",
        r"(?<![\w.+-])(?!git@|self\.)"
        r"(?P<secret>[\w.+-]{1,64}@(?!\dx\.)(?:[A-Za-z\d-]{1,63}\.){1,6}[A-Za-z]{2,24})\b",
        r"(?i:\b[a-z]:[\\/]{1,4}Users[\\/]{1,4})"
        r"(?P<secret>[^\\/\n\"'`:*]{1,40}(?=[\\/])|[^\\/\s\"'`]+)",
        r"https?://[\w.:-]+/|/(?:home\d?|Users)/(?:users/)?(?P<secret>[^/\s\"'`:,;)$<{，。]+)",
    )
]
_ASSIGNMENT = re.compile(
    rf"(?i)(?:(?P<name>{_NAME})[\"']?\]?[ \t]{{0,8}}(?P<sign>=>|:=|[:=：]|是|为)[ \t]{{0,8}}"
    rf"|(?<![\w-])--[a-z-]{{0,20}}(?:{_NAME}) (?!-))(?P<secret>{_VALUE})"
)
# Values that are code or placeholders, like `None` or `${TOKEN}`. A quoted fix needs them.
_NO_SECRET = re.compile(
    r"(?i:none|null|nil|true|false|str|string)\W*$|[<\[{(=:]|\$[{(]|[$%][A-Z_]+%?$|[a-z_.]+[(\[]"
)
_ATTRIBUTE = re.compile(r" = [a-z_]+\.[a-z_.]+$")
_PASSWORD = re.compile(r"(?i)pass|pwd|secret|密|口令")


def redact(text: str) -> str:
    """Blank tokens, keys, passwords, e-mail addresses and the names of home folders."""
    for pattern in _PATTERNS:
        text = pattern.sub(_blank, text)
    return _ASSIGNMENT.sub(_blank_value, text)


def _blank(found: re.Match[str]) -> str:
    if found["secret"] is None:
        return found[0]
    start, end = found.span("secret")
    return found.string[found.start() : start] + BLANK + found.string[end : found.end()]


def _blank_value(found: re.Match[str]) -> str:
    value = found["secret"].strip("\"'")
    # "Token" is also a word of parsers and language models, whose tokens are short.
    harmless = len(value) < 8 and not _PASSWORD.search(found["name"] or found[0])
    sentence = found["sign"] in ("是", "为", "：") and not value[:1].isascii()
    code = _NO_SECRET.match(value) or _ATTRIBUTE.search(found[0])
    return found[0] if harmless or sentence or code else _blank(found)
