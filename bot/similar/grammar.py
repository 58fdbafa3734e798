"""Parse the arguments of `/similar`, and find the command in a GitHub comment."""

import re
from typing import Literal

from markdown_it.token import Token
from msgspec import Struct

from bot.render.blocks import parser
from corpus.text.mail import without_mail_tail
from corpus.text.prose import HTML_COMMENT
from corpus.thread import REPOSITORY_NAME, SIMILAR_COMMAND

State = Literal["solved", "open"]

LONGEST_COMMENT = 70_000

_STATES: dict[str, State] = {
    "solved": "solved",
    "open": "open",
    "已解决": "solved",
    "未关闭": "open",
}
_FILTER = re.compile(r"(?<!\S)(is|repo|label|author)[:：](\"[^\"]+\"|\S+)", re.IGNORECASE)
_NUMBER = re.compile(rf"(?:(?P<name>{REPOSITORY_NAME})#|#)?(?P<number>\d{{1,18}})")
_URL = re.compile(
    rf"<?https?://[^/\s]+/(?P<name>{REPOSITORY_NAME})/issues/(?P<number>\d{{1,18}})\b\S*"
)
_NO_QUERY = re.compile(
    r"help|帮助|[?？]|-+(?:h|help)?|\#\w*|https?://[!-~]+", re.IGNORECASE | re.ASCII
)
# Text after a bare command and a blank line is ignored, unless it is code or a traceback.
_ASIDE = re.compile(r"[ \t]*\n[ \t]*\n(?!\s*(?:```|~~~|Traceback))")
_HTML_QUOTE = re.compile(rf"(?is){HTML_COMMENT}|<(pre|code|blockquote)\b.*?(?:</\1>|\Z)")


class Query(Struct, frozen=True, kw_only=True):
    """With no `number` and no `text`, it asks about the issue that it was written on.

    `repository` is the one to search; `home` is the one that `number` is in, if it was named.
    """

    text: str = ""
    number: int | None = None
    home: str | None = None
    repository: str | None = None
    state: State | None = None
    labels: frozenset[str] = frozenset()
    authors: frozenset[str] = frozenset()


def parse_query(arguments: str) -> Query | None:
    """Read what follows `/similar`. None is bad usage. Filters count on the first line only."""
    first, _, rest = arguments.partition("\n")
    filters = [(key.lower(), value.lower().strip('"')) for key, value in _FILTER.findall(first)]
    states = {value for key, value in filters if key == "is"}
    names = {value for key, value in filters if key == "repo"}
    first = _FILTER.sub("", first).strip()
    # A bare "solved" or "open" is a filter unless it is part of a sentence.
    others = [word for word in first.split() if word.lower() not in _STATES]
    issue = _NUMBER.fullmatch(" ".join(others)) or _URL.fullmatch(" ".join(others))
    if issue or not others:
        states |= _STATES.keys() & first.lower().split()
        first = ""
    text = "" if issue else f"{first}\n{rest}".strip()
    if len(states) > 1 or len(names) > 1 or states - _STATES.keys():
        return None
    if first and _NO_QUERY.fullmatch(text):
        return None
    return Query(
        text=text,
        number=int(issue["number"]) if issue else None,
        home=issue["name"] if issue else None,
        repository=names.pop() if names else None,
        state=_STATES[states.pop()] if states else None,
        labels=frozenset(value for key, value in filters if key == "label"),
        authors=frozenset(value.lstrip("@") for key, value in filters if key == "author"),
    )


def find_command(comment: str) -> str | None:
    """Return what follows `/similar` in a GitHub comment, or None if it holds no command.

    The command starts a line of an ordinary paragraph. Its text runs to the end of the comment.
    """
    if not SIMILAR_COMMAND.search(comment):
        return None
    text = re.sub(r"\r\n?", "\n", comment[:LONGEST_COMMENT]).removeprefix("\ufeff")
    text = without_mail_tail(text)
    lines = text.split("\n")
    shown = _HTML_QUOTE.sub(lambda found: re.sub(".", "-", found[0]), text).split("\n")
    for number in _paragraph_lines(text):
        if found := SIMILAR_COMMAND.match(shown[number].lstrip(" ")):
            arguments = "\n".join(lines[number:]).lstrip(" ")[found.end() :]
            return "" if _ASIDE.match(arguments) else arguments.rstrip().lstrip(" \t")
    return None


def _paragraph_lines(text: str) -> list[int]:
    """Return the lines that start outside code, quotations and lists."""
    blocks: list[Token] = []
    parser().block.parse(text, parser(), {}, blocks)
    found = []
    for token in blocks:
        if token.type == "inline" and token.level == 1 and token.map:
            ticks = 0
            for number, line in enumerate(token.content.split("\n"), token.map[0]):
                # An odd count so far means that a code span runs on from an earlier line.
                if ticks % 2 == 0:
                    found.append(number)
                ticks += len(re.findall("`+", line))
    return found
