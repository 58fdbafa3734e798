"""Split a page of Markdown or reStructuredText into sections, and an FAQ into its questions."""

import re
from collections import Counter
from collections.abc import Iterator
from itertools import pairwise
from typing import NamedTuple

from markdown_it import MarkdownIt
from msgspec import Struct

# A section with less text than this only introduces the next.
SHORTEST = 10
QUESTION_LEVEL = 9

_FRONT_MATTER = re.compile(r"\A---\n(?s:.{0,5000}?)\n---\n")
_UNDERLINE = re.compile(r"([=~^\"'`#*+_-])\1{2,}\s*")
_FAQ = re.compile(r"(?i)(?<![a-z])faqs?(?![a-z])|frequently asked|常见问题|问答")
# A question that is set in bold, folded, or marked with Q.
_QUESTION = re.compile(
    r"(?:[-*] |\d+[.、] ?)?(?:\*\*(.{4,200}?)\*\*[?？]?|(?:<details>\s*)?<summary>"
    r"(.{4,300})</summary>"
    r"|(?:Q[\d.]*|问题?[\d.]*)[:：.] ?(.{4,200}))\s*$"
)
_MARKUP = re.compile(r"`([^`]+)`|!?\[([^\[\]]*)\]\([^()]*\)|<[^<>]+>|\{:? ?#[^{}]*\}|[`*]")


class Section(Struct, frozen=True, kw_only=True):
    """`line` counts from 1. `trail` is the headings above it, and `anchor` its id on GitHub."""

    path: str
    line: int
    heading: str
    trail: tuple[str, ...]
    anchor: str
    text: str

    @property
    def is_question(self) -> bool:
        """Tell whether it is an entry of an FAQ, or reads like one."""
        in_faq = any(map(_FAQ.search, (self.path, *self.trail)))
        return in_faq or self.heading.endswith(("?", "？"))


class _Heading(NamedTuple):
    start: int
    end: int
    level: int
    text: str


def sections(path: str, text: str) -> list[Section]:
    text = text.replace("\r\n", "\n").replace("\r", "\n")
    text = _FRONT_MATTER.sub(lambda found: "\n" * found[0].count("\n"), text)
    lines = text.split("\n")
    headings = list(_underlined(lines) if path.lower().endswith(".rst") else _markdown(text))
    if not headings or any(map(str.strip, lines[: headings[0].start])):
        name = path.rpartition("/")[2].rpartition(".")[0]
        headings.insert(0, _Heading(0, 0, QUESTION_LEVEL - 1, name))
    headings = sorted([*headings, *_questions(path, lines, headings)])
    found, anchor = [], ""
    above: list[_Heading] = []
    used = Counter[str]()
    for heading, following in pairwise([*headings, _Heading(len(lines), 0, 0, "")]):
        above = [*(one for one in above if one.level < heading.level), heading]
        # A question that is not a heading has no anchor, so it keeps that of the heading above.
        if heading.level < QUESTION_LEVEL - 1:
            anchor = slug(heading.text)
            used[anchor] += 1
            anchor += f"-{used[anchor] - 1}" if used[anchor] > 1 else ""
        body = "\n".join(lines[heading.end : following.start]).strip()
        if len(body) >= SHORTEST:
            trail = tuple(one.text for one in above[:-1])
            found.append(
                Section(
                    path=path,
                    line=heading.start + 1,
                    heading=heading.text,
                    trail=trail,
                    anchor=anchor,
                    text=body,
                )
            )
    return found


def slug(heading: str) -> str:
    """Return a heading's id, as GitHub makes it."""
    return re.sub(r"[^\w -]", "", heading.lower()).replace(" ", "-")


def _markdown(text: str) -> Iterator[_Heading]:
    tokens = MarkdownIt("commonmark").disable("inline").parse(text)
    for opening, content in pairwise(tokens):
        if opening.type == "heading_open" and opening.map and not opening.level:
            start, end = opening.map
            yield _Heading(start, end, int(opening.tag[1]), _plain(content.content))


def _underlined(lines: list[str]) -> Iterator[_Heading]:
    """In reStructuredText, a heading's level is the order in which its style first appears."""
    styles: dict[tuple[str, bool], int] = {}
    for at, (title, rule) in enumerate(pairwise(lines)):
        overlined = at > 0 and lines[at - 1] == rule
        is_title = title.strip() and not _UNDERLINE.fullmatch(title)
        if is_title and _UNDERLINE.fullmatch(rule) and (overlined or title[0] != " "):
            level = styles.setdefault((rule[0], overlined), min(len(styles) + 1, 6))
            yield _Heading(at - overlined, at + 2, level, _plain(title))


def _questions(path: str, lines: list[str], headings: list[_Heading]) -> Iterator[_Heading]:
    """Yield the questions that are not headings, in a page or a section that is an FAQ."""
    faq_level = 0 if _FAQ.search(path) else None
    for heading, following in pairwise([*headings, _Heading(len(lines), 0, 0, "")]):
        if faq_level is None or heading.level <= faq_level:
            faq_level = heading.level if _FAQ.search(heading.text) else None
        for at in range(heading.end, following.start) if faq_level is not None else ():
            found = _QUESTION.match(lines[at].strip())
            if found and (not found[1] or re.search(r"[?？]|^Q|^问", lines[at].strip("-* "))):
                yield _Heading(
                    at, at + 1, QUESTION_LEVEL, _plain(next(filter(None, found.groups())))
                )


def _plain(heading: str) -> str:
    return " ".join(_MARKUP.sub(r"\1\2", heading[:400]).replace("`", "").split())
