"""Tell what a person wrote from what they pasted, and which language they wrote in."""

import re
from collections.abc import Container
from typing import Literal

Language = Literal["zh", "en"]

HAN = "\u3400-\u9fff"
LONGEST_LINE = 2000
# One that is never closed hides the rest.
HTML_COMMENT = r"(?s:<!--.*?(?:-->|\Z))"
IMAGE = re.compile(r"!\[[^\[\]]*\]\([^()\s]*\)|<img\b[^<>]*>")

_HAN = re.compile(f"[{HAN}]")
_LETTER = re.compile("[A-Za-z]")
_HIDDEN = re.compile(HTML_COMMENT)
_FENCE = re.compile(r"(?:> ?)*(?:```|~~~)")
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
    """Return a line as templates remember it: without the digits of times and versions."""
    return line.strip()[:200].encode(errors="replace").translate(None, b"0123456789").decode()


def prose(text: str, boilerplate: Container[str] = ()) -> str:
    """Return the writer's own sentences: no logs, code, markup or lines of the template."""
    kept = []
    fenced = False
    for line in _HIDDEN.sub("", text).splitlines():
        line = line.strip()
        if _FENCE.match(line) and line.count("```") < 2:
            fenced = not fenced
        elif line and line_key(line) not in boilerplate and (own := _own_words(line, fenced)):
            kept.append(own)
    return "\n".join(kept)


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


def language(title: str, body: str = "", boilerplate: Container[str] = ()) -> Language:
    """Judge the writer's language on their own sentences."""
    # The body may be all English error text, which reads like sentences.
    if len(_HAN.findall(title)) >= 4 and chinese_share(title) > 0.6:
        return "zh"
    written = f"{title}\n{title}\n{prose(body, boilerplate)}"
    han = len(_HAN.findall(written))
    # Chinese writers paste and quote a lot of English; English writers quote little Chinese.
    return "zh" if han >= 2 and han * 4 >= len(_WORD.findall(written)) else "en"


def chinese_share(text: str) -> float:
    """Return how much of what a text says is in Chinese, a character being worth three letters."""
    if text.isascii():
        return 0.0
    han = 3 * len(_HAN.findall(text))
    return han / (han + len(_LETTER.findall(text)) or 1)
