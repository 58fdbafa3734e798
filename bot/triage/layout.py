"""Word the lists once, as plain parts that the terminal, chat, Markdown and the report lay out."""

from collections.abc import Iterator
from typing import Any

from bot.render.blocks import LONGEST_QUOTE, one_line, plain
from bot.render.links import Links
from bot.render.markdown import escape, link
from bot.render.plain import Item, Part
from bot.render.wording import say
from bot.triage.lists import Triage
from bot.triage.matching import Answered
from bot.triage.rising import WEEKS_BEFORE
from corpus.text.prose import Language
from corpus.thread import Thread

LISTS = ("rising", "duplicates", "answered", "waiting")
MOST_NAMED = 4
LONGEST_PASSAGE = 280


def parts(lists: Triage, server_url: str, language: Language, most: int) -> Iterator[Part]:
    """Yield each list that is not empty, with its first `most` entries."""
    links = Links(server_url, lists.repository.name)

    def item(icon: str, thread: Thread, note: str, *more: str, title: str = "") -> Item:
        return Item(
            icon=icon,
            title=one_line(title or thread.title, 150),
            name=f"#{thread.number}",
            url=links.address(thread.number),
            note=note,
            answers=[("", line) for line in more if line],
        )

    def words(phrase: str, **values: Any) -> str:
        return say(language, f"triage.{phrase}", **values)

    def named(threads: tuple[Thread, ...]) -> str:
        return ", ".join(
            [f"#{one.number}" for one in threads[:MOST_NAMED]] + ["…"] * (len(threads) > MOST_NAMED)
        )

    items = {
        "rising": [
            item(
                "📈",
                one.threads[0],
                words(
                    "reports",
                    n=len(one.threads),
                    issues=named(one.threads),
                    before=one.before,
                    weeks=WEEKS_BEFORE,
                ),
                title=one.error,
            )
            for one in lists.rising[:most]
        ],
        "duplicates": [
            item(
                "🔁",
                one.threads[0],
                words("keep", confidence=one.confidence),
                *(f"#{t.number} {one_line(t.title, 150)}" for t in one.threads[1 : 1 + MOST_NAMED]),
                named(one.threads[1 + MOST_NAMED :]),
            )
            for one in lists.duplicates[:most]
        ],
        "answered": [
            item(
                "✅",
                one.thread,
                words(
                    "see",
                    number=one.by.thread.number,
                    title=one_line(one.by.thread.title, 80),
                    confidence=one.by.confidence,
                ),
                " ".join(settling(one, language, LONGEST_PASSAGE).split()),
            )
            for one in lists.answered[:most]
        ],
        "waiting": [
            item("⏳", one.thread, words("asking", n=one.people, since=one.since.date()))
            for one in lists.waiting[:most]
        ],
    }
    for name in LISTS:
        if items[name]:
            yield Part(words(name, n=len(getattr(lists, name))), items=tuple(items[name]))


def settling(answered: Answered, language: Language, limit: int = LONGEST_QUOTE) -> str:
    """Return the passage, or the merged change, that seems to settle an issue."""
    card = answered.by
    if change := card.change:
        return say(language, "merged", change=change.name, date=change.merged_at.date())
    quote = card.answer or card.fix
    return plain(quote.text, limit) if quote else ""


def markdown(lists: Triage, server_url: str, language: Language, most: int) -> str:
    lines = [f"## {escape(title(lists, language))}"]
    for part in list(parts(lists, server_url, language, most)) or [
        Part(say(language, "triage.nothing"))
    ]:
        lines += ["", f"**{part.heading}**", ""]
        for one in part.items:
            lines.append(
                f"- {link(escape(f'{one.name} {one.title}'), one.url)} · {escape(one.note)}"
            )
            lines += [f"  - {escape(text, LONGEST_QUOTE)}" for _, text in one.answers]
    return "\n".join(lines) + "\n"


def title(lists: Triage, language: Language) -> str:
    return say(language, "triage.title", name=lists.repository.name, date=lists.now.date())


def record(lists: Triage) -> dict[str, Any]:
    return {
        "duplicates": [
            {
                "numbers": [t.number for t in one.threads],
                "keep": one.threads[0].number,
                "confidence": round(one.confidence, 4),
            }
            for one in lists.duplicates
        ],
        "answered": [
            {
                "number": one.thread.number,
                "by": one.by.thread.number,
                "confidence": round(one.by.confidence, 4),
                "passage": settling(one, "en"),
            }
            for one in lists.answered
        ],
        "waiting": [
            {"number": one.thread.number, "since": one.since, "people": one.people}
            for one in lists.waiting
        ],
        "rising": [
            {
                "error": one_line(one.error, 500),
                "numbers": [t.number for t in one.threads],
                "before": one.before,
            }
            for one in lists.rising
        ],
    }
