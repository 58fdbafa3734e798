"""Lay a reply out as plain text, for chat and the terminal, which each escape it."""

from collections.abc import Iterator

from msgspec import Struct

from bot.render.blocks import LONGEST_QUOTE, one_line, plain
from bot.render.links import Links
from bot.render.wording import say
from bot.reply import UNFOLDED, Card, PageCard, Reply
from corpus.text.prose import Language


class Item(Struct, frozen=True, kw_only=True):
    """A thread's `card`, a section of the docs or a triage entry. `answers` are labelled texts."""

    card: Card | None = None
    icon: str
    title: str
    name: str
    url: str
    note: str
    answers: list[tuple[str, str]]


class Part(Struct, frozen=True):
    heading: str
    text: str = ""
    items: tuple[Item, ...] = ()


def parts(reply: Reply, server_url: str, longest_quote: int = LONGEST_QUOTE) -> Iterator[Part]:
    language = reply.language
    if reply.known_answer:
        yield Part(say(language, "known-answer"), reply.known_answer[:LONGEST_QUOTE])
    if diagnosis := reply.diagnosis:
        text = plain(f"{diagnosis.cause[language]}\n\n{diagnosis.step[language]}")
        yield Part(say(language, "diagnosis"), text)
    in_full = (*reply.likely, *reply.related)[:UNFOLDED]
    for name, cards in (("likely", reply.likely), ("related", reply.related)):
        if items := tuple(
            _item(card, server_url, language, longest_quote * (card in in_full)) for card in cards
        ):
            yield Part(say(language, name), items=items)
    if pages := tuple(_page_item(page, server_url) for page in reply.pages):
        yield Part(say(language, "docs"), items=pages)
    if reply.notice:
        yield Part("", reply.notice)


def _page_item(page: PageCard, server_url: str) -> Item:
    title, path = one_line(page.title, 150), one_line(page.section.path, 150)
    url = page.url(server_url)
    return Item(icon="📖", title=title, name=page.repository.name, url=url, note=path, answers=[])


def _item(card: Card, server_url: str, language: Language, longest_quote: int) -> Item:
    """With a `longest_quote` of 0 the answers are left out, which keeps a chat message short."""
    answers = [("", f"“{one_line(card.passage.text, 200)}”")] if card.passage else []
    for quote in card.quotes if longest_quote else ():
        said = f"{plain(quote.text, longest_quote)} ({quote.written_on}) {quote.caveat}"
        answers.append((quote.label, said.rstrip()))
        answers += [("", plain(quote.translation, longest_quote))] if quote.translation else []
    if longest_quote and (change := card.change):
        merged = say(language, "merged", change=change.name, date=change.merged_at.date())
        answers.insert(0, ("", f"{merged} {one_line(change.url, 300)}"))
    return Item(
        card=card,
        icon=card.icon,
        title=one_line(card.thread.title, 150),
        name=f"{card.repository.name}#{card.thread.number}",
        url=Links(server_url, card.repository.name).address(card.thread.number),
        note=f"{card.status} · {card.why}",
        answers=answers,
    )
