"""Judge a value by its looks: a placeholder, code, a chosen password or a generated key."""

import re
from collections.abc import Iterator
from typing import NamedTuple

BLANK = "***"

Span = tuple[int, int]

_PLACEHOLDER = re.compile(
    r"""(?x) [\W_]*$ | .{0,12}(?:\*\*\*|\#{4}|\.\.\.|…) | <[^>]*$ | <.*> | \[.*\]$ | \{.*\}$ | \{\{
    | [$\#%][{(] | \$[A-Z_][A-Z\d_]*(?:@|$) | \$[A-Za-z_:]+$ | \$\d$
    | %\w+%$ | %[a-z]$ | [:@][a-z_]+$
    | (?i: (?:.{0,12}[\W_])?x{3,}(?:[\W_]|$) | .*x{6} | .*(?:redacted|placeholder)
      | (?:your|insert|replace|enter)[a-z_ -]*$ | [a-z_ -]*[_ -]here$ | (?:你|您|请|請)
      | (?:none|null|nil|undefined|true|false|yes|no|on|off|empty|unset|n/a|hidden|masked|omitted
        |removed|scrubbed|edited|censored|required|optional|todo
        |str|string|bytes|bool|boolean|int|any|text|value)\W*$ )"""
)
_NAMES_ITSELF = re.compile(
    r"(?:[A-Za-z_ .$-]*[_ .$-]|[A-Z]*(?=[A-Z]{3})|[a-z]+(?=[A-Z])|my)?"
    r"(?i:pass(?:word|wd|phrase)?|pwd|secret|token|(?:api)?key)s?[_>]*$"
)
_EXPRESSION = re.compile(
    r"""(?x) [&*!@$]{0,2}[A-Za-z_]\w*(?:(?:\??\.|::|->)[A-Za-z_]\w*)*!?
      (?: [(\[](?:$|[)\]]|[\w.,&*$ -]*(?:[)\](\[={]|$)) | <[\w&'\[(] )
    | [&*$]?[A-Za-z_]+\d{0,2}(?:(?:\??\.|::|->)[A-Za-z_]+\d{0,2})+[?!]?$ | [&*][A-Za-z_]+$
    | [(\[{|] | [A-Za-z_]\w*(?:\.[A-Za-z_]\w*)+(?:\(|:[a-z_]+$) | \w+@entry=
    | (?:\w+\.){2,}[\w$]+@[\da-f]{5,8}\b | (?:[A-Z][a-z]+)+\{ | [a-z]+(?:_[a-z]+)+\{
    | \w+::[<\w] | \w+(?:,\w+){2,}$ | 0x[\da-f]{1,16}[)>] | \\[Uux][\da-f{] """
)
# These would pass for an attribute or a call, but people build passwords this way.
_DRESSED_WORD = re.compile(r"[A-Z][a-z]+\.[A-Za-z]+\d+$|\w+\(\w+\)\w")
_LOCATION = re.compile(
    r"(?:~|\.{1,2}|\$\w+)?/[a-z_.][\w.-]*(?:/|$)|/(?:Users|Library)/|~/|//|[A-Za-z]:[\\/]|[\w+]+://"
    r"|arn:|(?i:sha\d+|md5):|[\w./\\-]+\.(?:pem|key|crt|json|ya?ml|toml|txt|p12|pfx|jks|xml|whl|gz|zip|rs|py|go|[jt]s|cs)\b"
)
_PIECE = re.compile(r"[A-Z]?[a-z]+|[A-Z]+(?![a-z])|\d+")
_SPEAKABLE = re.compile(
    r"(?i)(?!.*(?:[^aeiouy]{5}|q[^ul]|[jvx][^aeiouyptcms]))(?=.*[aeiouy])[a-z]{3,}"
)
_HEX = re.compile(r"(?i)(?:0x)?(?=.*\d)(?=.*[a-f])[\da-f]{4,}(?:-[\da-f]{4,})*")
_NUMBER = re.compile(
    r"(?i)[-+v]?\d+(?:[.:/-]\d+)+[a-z]{0,3}|-?\d{1,4}[a-z]{0,5}|0x[\da-f]{1,16}"
    r"|(?:sha|aes|rsa|base|utf|pbkdf|argon|pkcs|[hr]s|md)-?\d{1,4}(?:-?[a-z]{2,3})?"
)
_MIXED = re.compile(r"(?=.*[A-Za-z])(?:.*\d|.+[!@#$%^&*+?~].|.*[A-Z].*[!@#$%]$|[!@#$%^&*]{2})")

_QUOTED = re.compile(
    r"""(?x) (?:[bru@L]|\*\*)?(?P<quote>\"{3}|'{3}|\\{0,3}["']|`{1,3}|&quot;)
      (?>(?P<plain>(?![\s"'`])(?:\\.|[^\n\\]){1,300}?)(?P=quote))(?![A-Za-z\d])
    | \*\*(?P<bold>[^\s*]{1,200})\*\* | [“‘「『【](?P<wide>[^\n”’」』】]{1,200})[”’」』】]
    | <(?:code|b|strong)>(?P<tagged>[^\n<]{1,200})</ | <!\[CDATA\[(?P<data>[^\n\]]{1,200})\]\]"""
)
_OPEN_QUOTE = re.compile(r"""\\{0,3}["'`](?=[\w$#@!])""")
# Punctuation belongs to a password unless the next setting, a tag or an escaped line follows it.
_BARE = re.compile(
    r"""(?x)(?: [\w!\#$%(-+\-./:=>?@\[\]^{|}~]++ | [,;&](?![\w .-]{1,30}[=:]|amp;|quot;|&)
    | <(?!/|br) | \\(?![nrt"'\\]) | (?<![(\[])'(?=\w) ){1,64}""",
    re.ASCII,
)
_LONGEST = 160
_REST = re.compile(r"[\w+/=.%~!*-]*", re.ASCII)


class Value(NamedTuple):
    """What follows a label or an option, without its quotes."""

    text: str
    start: int
    quoted: bool

    def span(self, source: str) -> Span:
        """Return where the value stands, including the part that was too long to read."""
        end = self.start + len(self.text)
        rest = len(self.text) > _LONGEST - 10 and _REST.match(source, end)
        return self.start, rest.end() if rest else end


def value_at(text: str, position: int) -> Value | None:
    if text.startswith(BLANK, position):
        return None
    if found := _QUOTED.match(text, position):
        group = found.lastgroup or 0
        return Value(found[group], found.start(group), quoted=True)
    if found := _OPEN_QUOTE.match(text, position):
        position = found.end()
    found = _BARE.match(text, position, position + _LONGEST)
    bare = found[0].rstrip(".,;:)]}") if found else ""
    return Value(bare, position, quoted=False) if bare else None


def is_stand_in(value: str) -> bool:
    """Tell a placeholder, a variable or the path to a secret from the secret itself."""
    return bool(_PLACEHOLDER.match(value) or _NAMES_ITSELF.match(value) or _LOCATION.match(value))


def is_code(value: Value) -> bool:
    return bool(
        not value.quoted and _EXPRESSION.match(value.text) and not _DRESSED_WORD.match(value.text)
    )


def is_number(value: str) -> bool:
    """Tell whether a value is a count, a size, a version, a date, an address or an algorithm."""
    return bool(_NUMBER.fullmatch(value))


def is_mixed(value: str) -> bool:
    """Tell whether a value mixes letters with digits or symbols, as words do not."""
    return (
        len(value) >= 6 and " " not in value and bool(_MIXED.match(value)) and not is_number(value)
    )


def is_generated(value: str, shortest: int) -> bool:
    """Tell whether a value is hexadecimal or otherwise unlike any name a person would write."""
    if len(value) < shortest or " " in value or not value.isascii() or is_number(value):
        return False
    return bool(_HEX.fullmatch(value)) or word_share(value[:64]) < 0.6


def word_share(value: str) -> float:
    """Return the share of the letters that form pronounceable words, or 1 if there are few."""
    pieces = [piece for piece in _PIECE.findall(value) if not piece.isdigit()]
    letters = sum(map(len, pieces))
    # Three letters are often pronounceable by chance.
    words = (len(p) if len(p) > 3 else 1.5 for p in pieces if _SPEAKABLE.fullmatch(p))
    return sum(words) / letters if letters > 3 else 1


class Rule:
    """A pattern whose last matched group is private. It runs only if a cue is in the text."""

    def __init__(self, cues: str, pattern: str) -> None:
        self.cues = cues.split()
        self.pattern = re.compile(pattern, re.ASCII | re.VERBOSE)

    def matches(self, text: str, lowered: str) -> Iterator[re.Match[str]]:
        if not self.cues or any(cue in lowered for cue in self.cues):
            yield from (found for found in self.pattern.finditer(text) if found.lastindex)

    def spans(self, text: str, lowered: str) -> Iterator[Span]:
        return (found.span(found.lastindex or 0) for found in self.matches(text, lowered))
