"""Tell what a person wrote from what they pasted, and which language they wrote in."""

import re
from collections.abc import Container
from typing import Literal

from corpus.text.chinese import HAN
from corpus.text.fences import segments

Language = Literal["zh", "en"]

LONGEST_LINE = 2000
# An HTML comment that is never closed hides the rest of the text.
HTML_COMMENT = r"(?s:<!--.*?(?:-->|\Z))"
IMAGE = re.compile(r"!\[[^\[\]]*\]\([^()\s]*\)|<img\b[^<>]*>")

_HAN = re.compile(f"[{HAN}]")
_GRAMMAR = re.compile("[，。？的了是吗嗎呢请請不没沒我在有这這何怎报報错錯]")
_KANA = re.compile("[\u3041-\u30fa]")
_LETTER = re.compile("[A-Za-z]")
_HIDDEN = re.compile(HTML_COMMENT)
_MARKUP = re.compile(
    rf"{IMAGE.pattern}"
    r"|</?(?:br|details|summary|p|b|div|a|pre|code|sub|h\d|video)\b[^<>]*>"
    r"|\(https?://[^()\s]*\)|https?://[!-'*-~]+|\*\*|`+|^(?:[#>]+ *|[-*] +(?:\[[ xX]\])?)"
)
_PASTED = re.compile(
    r"""(?:File\ "|Traceback\ \(|at\ \S+\ ?\(|在\ [\w.`<>]+\(|[@#]?\d*:?\s*0x[0-9a-f]{4}|[$] |>>>
    |[IWEF]\d{4}\ \d\d:|\[?\d{4}[-/]\d\d[-/]\d\d[ T]\d\d:|\[(?:INFO|WARN|DEBUG|ERROR)
    |(?:import|from)\ [\w.]+(?:$|\ import|\ as)|[\w.]+(?:Error|Exception|Warning):
    |During\ handling\ of|The\ above\ exception|---\ End\ of
    |(?:return|def|class|self)\b.*[(:=]|raise\ \w+(?:\(|$)|[\w.]+\(.*\)$
    |[\w./\\:-]+:\d+[:\]]|[\w.]+\ =\ )""",
    re.VERBOSE,
)
_WORD = re.compile(r"(?<![^\s(\"'])[A-Za-z][a-z']*(?![^\s,.:;?!)\"'])")


def line_key(line: str) -> str:
    """Return a line as boilerplate is stored: without the digits of times and versions."""
    return line.strip()[:200].encode(errors="replace").translate(None, b"0123456789").decode()


def without_html_comments(markdown: str) -> str:
    """Drop what GitHub hides. In a code block it is shown, and so stays."""
    parts = segments(markdown)
    return "".join(text if fence else re.sub(HTML_COMMENT, "", text) for text, fence, _ in parts)


def prose(text: str, boilerplate: Container[str] = ()) -> str:
    """Return the writer's own sentences: no logs, code, markup or boilerplate lines."""
    own = (
        _own_words(line, fenced=bool(fence))
        for written, fence, code in segments(_HIDDEN.sub("", text))
        for line in map(str.strip, (code if fence else written).splitlines())
        if line and line_key(line) not in boilerplate
    )
    return "\n".join(filter(None, own))


def _own_words(line: str, fenced: bool) -> str:
    han = 0 if line.isascii() else len(_HAN.findall(line))
    if _PASTED.match(line) or (fenced and han * 3 < len(line)):
        return ""
    line = _MARKUP.sub("", line[:LONGEST_LINE]).strip()
    if han:
        # A sentence is often followed by a whole log on the same line.
        if len(line) > 300 and han * 8 < len(line):
            return " ".join(word for word in line.split() if _HAN.search(word))
        return line
    words = _WORD.findall(line)
    return line if len(words) > 1 and sum(map(len, words)) * 5 > len(line) * 2 else ""


def language(title: str, sentences: str = "") -> Language:
    """Choose the language to reply in, from a title and the `prose` of a body."""
    written = f"{title}\n{title}\n{sentences}"
    han = len(_HAN.findall(written))
    # Japanese has Chinese characters too, among its kana.
    if len(_KANA.findall(written)) * 3 > han:
        return "en"
    # The body may be all English error text, which reads like sentences.
    if len(_HAN.findall(title)) >= 4 and chinese_share(title) > 0.6:
        return "zh"
    # An English report about encodings or fonts holds Chinese samples, but no Chinese sentence.
    if not _HAN.search(title) and len(_WORD.findall(title)) > 2 and not _GRAMMAR.search(sentences):
        return "en"
    # Chinese writers paste and quote a lot of English; English writers quote little Chinese.
    return "zh" if han >= 2 and han * 4 >= len(_WORD.findall(written)) else "en"


def chinese_share(text: str) -> float:
    """Return the Chinese share of a text, counting a character as three Latin letters."""
    if text.isascii():
        return 0.0
    han = 3 * len(_HAN.findall(text))
    return han / (han + len(_LETTER.findall(text)) or 1)
