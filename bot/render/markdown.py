"""Put other people's text into a GitHub comment so that it stays text.

GitHub looks for mentions and references after it has rendered the Markdown, so a backslash or
an entity does not stop them. An invisible word joiner does, and so does a code span, which is
used for what a reader may want to copy.
"""

import re

from bot.render.blocks import Block, Span, blocks, one_line
from bot.render.links import Links

JOINER = "\u2060"

_COPYABLE = re.compile(
    r"((?:(?:https?|ftp)://|www\.)[!#-'*-;=?-_a-~]*[\w/*]|(?<![^\s(])/[\w./*-]*[\w/*]"
    r"|(?<![^\s(])(?:@[\w.-]+/[\w./@^~-]*\w|[\w./-]+@[\w./:^~-]*\w)"
    r"|(?<![0-9a-z])[0-9a-f]{7,40}(?=https?:|ftp:|www\.|[^0-9a-z]|$))",
    re.ASCII | re.IGNORECASE,
)
# Text that GitHub acts on: mentions, references, emoji codes, alerts and the start of a URL.
_LIVE = re.compile(r"@|#(?=\d)|gh-(?=\d)|:(?=[\w+-]{1,40}:|//)|\[(?=!)|www(?=\.)", re.IGNORECASE)
_PUNCTUATION = re.compile(r"[\\`*\[\]<>|~$&]|(?<![^\W_])_|_(?![^\W_])|!$|^[-+=#]")
_NUMBERED = re.compile(r"^(\d+)([.)])(?= |$)")
_URL_PUNCTUATION = {ord(char): f"%{ord(char):02X}" for char in " \"'()<>[\\]`|"}


def escape(text: str, limit: int = 200) -> str:
    """Return plain text, such as a title, as one line of Markdown."""
    return _text(one_line(text, limit))


def code(text: str, limit: int = 200) -> str:
    """Return text as a code span on one line, with its secrets blanked."""
    return _code(one_line(text, limit))


def link(label: str, url: str) -> str:
    """Link a label that is already Markdown."""
    return f"[{label}]({url.translate(_URL_PUNCTUATION)})"


def quote(markdown: str, links: Links) -> str:
    """Return someone's Markdown as a block quotation: its words, links and code, and no more."""
    text = quoted_text(markdown, links)
    return "\n".join(f"> {line}" if line else ">" for line in text.split("\n")) if text else ""


def quoted_text(markdown: str, links: Links) -> str:
    return "\n\n".join(_block(block, links) for block in blocks(markdown))


def _block(block: Block, links: Links) -> str:
    if block.code:
        # No language is named: GitHub draws some of them as diagrams or maps.
        fence = _fence(block.text, 3)
        return f"{fence}\n{_unmarked(block.text)}\n{fence}"
    line = ""
    for span in block.spans:
        written = _span(span, links)
        line += JOINER + written if line.endswith("`") and written.startswith("`") else written
    return block.bullet + line.strip()


def _span(span: Span, links: Links) -> str:
    if span.kind == "code":
        return _code(span.text)
    if span.kind == "text":
        return _text(span.text, links)
    url = links.quiet(span.url)
    # The address is always spelled out, as a label could name one place and lead to another.
    target = _code(span.url) if links.leaves_backlink(url) else link(_code(span.url), url)
    return target if span.text == span.url else f"{_text(span.text)} ({target})"


def _text(text: str, links: Links | None = None) -> str:
    """Escape text. With `links`, the addresses in it can be followed."""
    written: list[str] = []
    for position, piece in enumerate(_COPYABLE.split(text)):
        if position % 2 == 0:
            written.append(_words(piece) or (JOINER if written and position else ""))
        elif links and piece.startswith(("http://", "https://")) and "***" not in piece:
            written.append(_span(Span("link", piece, piece), links))
        else:
            written.append(_code(piece))
    return "".join(written).removesuffix(JOINER)


def _words(text: str) -> str:
    words = text.lstrip()
    indent = text[: len(text) - len(words)]
    words = _LIVE.sub(rf"\g<0>{JOINER}", _unmarked(words))
    return indent + _NUMBERED.sub(r"\1\\\2", _PUNCTUATION.sub(r"\\\g<0>", words))


def _code(text: str) -> str:
    if not (text := _unmarked(text.strip())):
        return ""
    fence = _fence(text, 1)
    return f"{fence} {text} {fence}" if "`" in text else f"{fence}{text}{fence}"


def _fence(text: str, shortest: int) -> str:
    return "`" * max([shortest, *(len(run) + 1 for run in re.findall("`+", text))])


def _unmarked(text: str) -> str:
    """Break up `<!-- wengu` markers, which are searched for in the raw text, even inside code."""
    return re.sub(r"<!--(?=\s*wengu)", f"<!{JOINER}--", text)
