"""Render Markdown as HTML that runs nothing and fetches nothing."""

from collections.abc import Sequence
from typing import Any

import nh3
from markdown_it import MarkdownIt
from markdown_it.token import Token
from markupsafe import Markup, escape

from bot.render.blocks import LAYOUT_TAG, LONGEST_SOURCE, clean
from bot.render.markdown import JOINER
from corpus.text.prose import without_html_comments

# Stands in for the repository of a file that does not say where it is from.
UNNAMED = "OWNER/REPO"


def comment_html(text: str) -> Markup:
    """Render one of Wengu's comments. Nothing here can mention, so the word joiners go."""
    return _sanitised(_COMMENT.render(text).replace(JOINER, ""))


def post_html(text: str) -> Markup:
    """Render what a person wrote, with secrets blanked, their HTML as text and pictures named."""
    source = clean(text[: 2 * LONGEST_SOURCE])
    shown = without_html_comments(source[:LONGEST_SOURCE])
    return _sanitised(_POST.render(shown + "\n…" * (len(source) > LONGEST_SOURCE)))


def with_code(title: str) -> Markup:
    """Render code spans, which are all the Markdown that GitHub reads in a title."""
    return _sanitised(_TITLE.renderInline(title))


def _sanitised(html: str) -> Markup:
    return Markup(
        nh3.clean(
            html,
            tags=nh3.ALLOWED_TAGS - {"img", "map", "area"},
            attribute_filter=_attribute,
            url_schemes={"http", "https"},
            url_relative="deny",
        )
    )


def _attribute(_tag: str, name: str, value: str) -> str | None:
    return None if name == "href" and (f"/{UNNAMED}/" in value or clean(value) != value) else value


def _as_text(_renderer: Any, tokens: Sequence[Token], at: int, *_: Any) -> str:
    token = tokens[at]
    if token.type == "image" or token.content.lower().startswith("<img "):
        return "🖼️"
    if token.type == "html_inline" and LAYOUT_TAG.match(token.content):
        return " "
    # Blanked again, as decoding an entity may reveal a secret.
    return str(escape(clean(token.content)))


def _parser() -> MarkdownIt:
    # GitHub keeps a comment's line breaks.
    return MarkdownIt("commonmark", {"breaks": True}).enable(["table", "strikethrough"])


_TITLE = MarkdownIt("zero").enable("backticks")
_COMMENT = _parser()
_POST = _parser().disable("html_block")
for _kind in ("text", "html_inline", "image"):
    _POST.add_render_rule(_kind, _as_text)
