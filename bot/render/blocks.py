"""Reduce other people's Markdown to paragraphs and code, clean and short enough to quote.

Nothing here is escaped: each output format has its own escaping.
"""

import re
from collections.abc import Iterator, Sequence
from functools import cache
from itertools import groupby
from typing import TYPE_CHECKING, Literal

from msgspec import Struct
from msgspec.structs import replace

from corpus.text.secrets import BLANK, redact

if TYPE_CHECKING:
    from markdown_it import MarkdownIt
    from markdown_it.token import Token

LONGEST_SOURCE = 6000
LONGEST_QUOTE = 1500
MOST_LINES = 30
LONGEST_URL = 400

# Terminal colours, control codes, lone surrogates, and invisible or direction-changing marks.
_UNSEEN = re.compile(
    r"\x1b\[[0-9;]*[A-Za-z]|[\x00-\x08\x0b-\x1f\x7f-\x9f\u200b\u200e\u200f\u2028-\u202e"
    r"\u2060-\u2069\ud800-\udfff\ufeff\ufffe\uffff]"
)
LAYOUT_TAG = re.compile(
    r"<!--|</?(?:a|b|i|p|br|em|img|div|pre|code|kbd|span|strong|sub|sup|details|summary|video"
    r"|table|t[rdh]|[uo]l|li|h\d)[\s/>]",
    re.IGNORECASE,
)


class Span(Struct, frozen=True):
    """A run of text. For a link, `url` is where it leads."""

    kind: Literal["text", "code", "link"]
    text: str
    url: str = ""


class Block(Struct, frozen=True):
    """A paragraph, a list item (with its `bullet`), or a code block held in a single span."""

    spans: tuple[Span, ...]
    bullet: str = ""
    code: bool = False

    @property
    def text(self) -> str:
        return "".join(span.text for span in self.spans)


def clean(text: str) -> str:
    """Remove invisible characters, then redact secrets, which those characters could disguise."""
    return redact(_UNSEEN.sub("", text))


def one_line(text: str, limit: int) -> str:
    """Return clean text on one line. Redact before cutting, as half a secret is not recognised."""
    line = " ".join(clean(text[:LONGEST_SOURCE]).split())
    return line if len(line) <= limit else line[: limit - 1].rstrip() + "…"


@cache
def parser() -> "MarkdownIt":
    """Return a parser that sees HTML tag by tag, so that the text between tags is kept."""
    from markdown_it import MarkdownIt

    return MarkdownIt("commonmark").disable("html_block")


def blocks(markdown: str, limit: int = LONGEST_QUOTE) -> list[Block]:
    """Return the text as blocks, cut at `limit` characters or `MOST_LINES` lines."""
    kept: list[Block] = []
    room, lines = limit, MOST_LINES
    for block in _blocks(parser().parse(clean(markdown[:LONGEST_SOURCE]))):
        room -= sum(len(span.text) + len(span.url) for span in block.spans)
        lines -= block.text.count("\n") + 1
        if room >= 0 and lines >= 0:
            kept.append(block)
            continue
        # Half a command can do harm, so code is shown whole or not at all.
        start = "" if block.code or kept else block.text[: limit // 2]
        return [*kept, Block((Span("text", f"{start}…"),))]
    return kept


def hides_values(markdown: str) -> bool:
    """Tell whether a text is quoted with something blanked, and so may not run as shown."""
    return any(BLANK in block.text for block in blocks(markdown))


def plain(markdown: str, limit: int = LONGEST_QUOTE) -> str:
    """Return the text with no markup, for chat and the terminal."""
    return "\n".join(
        block.bullet + "".join(map(_spelled_out, block.spans)) for block in blocks(markdown, limit)
    )


def _spelled_out(span: Span) -> str:
    return f"{span.text} ({span.url})" if span.url and span.url != span.text else span.text


def _blocks(tokens: Sequence["Token"]) -> Iterator[Block]:
    bullet = ""
    for token in tokens:
        if token.type == "list_item_open":
            bullet = f"{token.info}. " if token.info else "- "
        elif token.type in ("fence", "code_block") and token.content.strip():
            yield Block((Span("code", token.content.strip("\n")),), code=True)
        elif token.type == "inline":
            block = Block(tuple(_merged(_spans(token.children or []))), bullet)
            bullet = ""
            if block.text.strip():
                yield block


def _spans(tokens: Sequence["Token"]) -> Iterator[Span]:
    url = ""
    for token in tokens:
        if token.type in ("link_open", "link_close"):
            url = _web_address(str(token.attrs.get("href", "")))
        elif text := _text(token):
            kind: Literal["text", "code"] = "code" if token.type == "code_inline" else "text"
            yield Span("link" if url else kind, text, url)


def _text(token: "Token") -> str:
    match token.type:
        case "text" | "code_inline":
            return token.content
        case "softbreak" | "hardbreak" | "image":
            return " "
        case "html_inline":
            return " " if LAYOUT_TAG.match(token.content) else token.content
    # Drop only bold markers. Other emphasis is often literal, as in `__init__` or `2*3*4`.
    return "" if token.markup == "**" else token.markup


def _web_address(url: str) -> str:
    usable = url.startswith(("http://", "https://")) and len(url) <= LONGEST_URL
    return url if usable and "***" not in url and clean(url) == url else ""


def _merged(spans: Iterator[Span]) -> Iterator[Span]:
    """Merge adjacent spans of one kind and redact again, as decoding may reveal a secret."""
    for _, group in groupby(spans, key=lambda span: (span.kind, span.url)):
        run = list(group)
        text = clean("".join(span.text for span in run))
        yield replace(run[0], text=re.sub(r"\s+", " ", text))
