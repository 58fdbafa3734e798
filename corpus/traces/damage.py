"""Undo what terminals, loggers and Markdown did to a paste, once, for all parsers."""

import html
import re
import unicodedata
from itertools import pairwise

from corpus.traces.excerpt import telling_lines
from corpus.traces.prefixes import group_ranks, strip_prefixes
from corpus.traces.repairs import FENCE, LINE_BREAKS, MARKUP, apply

LONGEST_LINE = 1500

_ESCAPED_STACK = re.compile(r"\\n(?:\\t|  |Traceback)")
_JSON_FIELD = re.compile(r'(?<!\\)"(\w{1,30})": ?"')
_JSON_END = re.compile(r'(?<!\\)"(?:,|\}|, ?"\w{1,30}":.*)?$', re.MULTILINE)
_BROKEN_FRAME = re.compile(
    r'(?m)^[ \t]{0,8}+(?:File "(?!.*", line \d+(?:, in .|$))|at [\w$]+\.(?!.*[)\]>])).{40,200}$'
)
_NEW_LINES = ("  ", "\t", "at ", 'File "', "Caused by")
_QUOTES = re.compile("[“”‘’\u200b\ufeff]")
_PLAIN_QUOTES = {"“": '"', "”": '"', "‘": "'", "’": "'"}
_WIDE = re.compile("[\xa0\u3000\uff01-\uff5e]+")


def repair(text: str) -> list[str]:
    """Return the text with one frame or message a line, and no prefix, indent or blank line."""
    text = apply(MARKUP, _plain_characters(text))
    lines = telling_lines(text)
    if "\\n" in text:
        lines = [_unescaped(line) if _ESCAPED_STACK.search(line) else line for line in lines]
    if "<std" in text or "[rank" in text or "[default" in text or "pid=" in text:
        lines = group_ranks(lines)
    text = apply(LINE_BREAKS, "\n".join(_unwrapped(lines)))
    stripped = (strip_prefixes(line[:LONGEST_LINE]) for line in telling_lines(text))
    return [_unticked(line) for line in stripped if line]


def _plain_characters(text: str) -> str:
    if "&" in text:
        # Only whole entities: `html.unescape` alone would also read the `&para` of `&params`.
        text = re.sub(r"&#?\w{2,6};", lambda entity: html.unescape(entity[0]), text)
    if not text.isascii():
        text = _WIDE.sub(lambda wide: unicodedata.normalize("NFKC", wide[0]), text)
        text = _QUOTES.sub(lambda quote: _PLAIN_QUOTES.get(quote[0], ""), text)
    return text.replace("\r\n", "\n").replace("\r", "\n")


def _unescaped(line: str) -> str:
    """Turn a JSON log record into a `name: value` line for each string field."""
    line = _JSON_END.sub("", _JSON_FIELD.sub("\n\\1: ", line))
    line = re.sub(r"(?m)^(?:stack_?(?:trace)?|exc_info|exception|errorVerbose): ", "", line)
    escapes = {"n": "\n", "r": "", "t": "\t"}
    return re.sub(r'\\([nrt"\\/])', lambda escape: escapes.get(escape[1], escape[1]), line)


def _unwrapped(lines: list[str]) -> list[str]:
    """Rejoin lines that a terminal wrapped. The length of a cut-off frame gives its width."""
    widths = [
        len(line) for line in lines[:-1] if 60 <= len(line) <= 240 and _BROKEN_FRAME.match(line)
    ]
    if not widths:
        return lines
    width = max(set(widths), key=widths.count)
    joined = [lines[0]]
    for previous, line in pairwise(lines):
        if len(previous) == width and not line.startswith(_NEW_LINES):
            joined[-1] += line
        else:
            joined.append(line)
    return joined


def _unticked(line: str) -> str:
    """Remove the single backticks that were meant as a fence."""
    if line[0] == "`" or (line[-1] == "`" and line.count("`") % 2):
        return line.strip("` ") or FENCE
    return line
