"""Lay a reply out as a GitHub comment. The poster adds the hidden marker."""

import logging
import re
from collections.abc import Mapping
from pathlib import Path
from typing import Any

from bot.render import sandbox
from bot.render.links import Links
from bot.render.markdown import code, escape, link, quote, quoted_text
from bot.render.wording import say
from bot.reply import OPENING_POST, UNFOLDED, Card, PageCard, Quote, Reply
from bot.settings.schema import Settings, in_language
from corpus.text.prose import Language
from index.match import SIMILAR

# GitHub treats "duplicate of" from an account with write access as marking a duplicate. Wengu may
# be using such a token, so `finish` puts a no-break space between the words.
_MARKING_WORDS = re.compile(r"(?<=duplicate)[ \t]+(?=of)", re.IGNORECASE)

log = logging.getLogger(__name__)


def render(reply: Reply, links: Links, settings: Settings) -> str:
    """Return the comment for a new issue."""
    values = _values(reply, links)
    if own := in_language(settings.template, reply.language):
        try:
            if text := finish(sandbox.fill(own, values)):
                return text
        except sandbox.BadTemplate as error:
            log.warning("%s: using the built-in comment, as %s.", links.repository_name, error)
    return _from_template(f"comment.{reply.language}.md", values)


def render_similar(reply: Reply, links: Links) -> str:
    """Return the answer to `/similar`."""
    headings = {
        name: say(reply.language, name) for name in ("diagnosis", "likely", "related", "docs")
    }
    values = _values(reply, links)
    threads = [
        card_values(card, links, reply.language)
        | {
            "heading": headings[name] if card == cards[0] else "",
            "passage": _passage(card, links, reply.language),
        }
        for name, cards in (("likely", reply.likely), ("related", reply.related))
        for card in cards
    ]
    folded = say(reply.language, "more-results", n=len(threads) - UNFOLDED)
    more = {"headings": headings, "threads": threads, "unfolded": UNFOLDED, "folded": folded}
    more |= {"notice": escape(reply.notice or "")}
    return _from_template("similar.md", values | more)


def finish(text: str) -> str:
    return _MARKING_WORDS.sub("\u00a0", text)


def card_values(card: Card, links: Links, language: Language) -> dict[str, Any]:
    """Return what a template may say of one thread, all of it safe Markdown."""
    own = card.repository.name == links.repository_name
    number, links, change = card.thread.number, links.to(card.repository), ""
    name, url = f"{'' if own else card.repository.name}#{number}", links.thread(number)
    if merged := card.change:
        fixed_by = link(escape(merged.name), links.quiet(merged.url))
        change = say(language, "merged", change=fixed_by, date=merged.merged_at.date())
    return {
        "number": number,
        "title": escape(card.thread.title, 100),
        "url": url,
        "link": link(escape(f"{name} {card.thread.title}", 100), url),
        "icon": card.icon,
        "state": card.status,
        "why": escape(card.why),
        "cause": quotation(card.cause, links),
        "fix": quotation(card.fix, links),
        "change": change,
    }


def _from_template(name: str, values: Mapping[str, object]) -> str:
    source = (Path(__file__).parent / "templates" / name).read_text(encoding="utf-8")
    return finish(sandbox.fill(source, values))


def _values(reply: Reply, links: Links) -> dict[str, object]:
    language, trace, diagnosis = reply.language, reply.trace, reply.diagnosis
    quoted = card_values(reply.quoted, links, language) if reply.quoted else {}
    change = reply.quoted and reply.quoted.change
    card = reply.quoted
    answer = card and quotation(card.answer, links.to(card.repository))
    source = reply.quoted if answer or change else None
    others = [one for one in reply.likely if one != source]
    frame = trace.frames[0] if trace and trace.frames else ""
    return {
        "error": code(trace.error) if trace else "",
        # A bare `<module>` is the top level of some unnamed script, which locates nothing.
        "frame": code(frame, 80) if frame not in ("", "<module>") else "",
        "read_from": say(language, f"from-{trace.source}")
        if trace and trace.source != "text"
        else "",
        "known_answer": reply.known_answer or "",
        "diagnosis": diagnosis
        and {"cause": diagnosis.cause[language], "step": diagnosis.step[language]},
        "source": quoted if source else None,
        "answer": answer,
        "cause": quoted.get("cause"),
        "fix": quoted.get("fix"),
        "change": quoted.get("change", ""),
        "repeat": bool(change and change.merged_at < reply.thread.created_at),
        "likely": [card_values(one, links, language) for one in reply.likely],
        "others": [card_values(one, links, language) for one in others],
        "similar": bool(others) and min(one.confidence for one in others) >= SIMILAR,
        "related": [card_values(one, links, language) for one in reply.related],
        "pages": [_page_link(one, links) for one in reply.pages if one.tier == "likely"],
        "related_pages": [_page_link(one, links) for one in reply.pages if one.tier == "related"],
        "missing": say(language, "and").join(say(language, f"ask-{it}") for it in reply.missing),
    }


def _passage(card: Card, links: Links, language: Language) -> str:
    """Credit the words as a quote's are, so that they are taken back with their source."""
    if not (found := card.passage):
        return ""
    number, phrase = card.thread.number, "in-reply" if found.comment_id else "in-post"
    url = links.to(card.repository).comment(number, found.comment_id or OPENING_POST)
    credit = link(escape(say(language, phrase, number=number)), url)
    return f"> {escape(found.text)}\n>\n> — {credit}"


def _page_link(page: PageCard, links: Links) -> str:
    return link(escape(page.title, 120), page.url(links.server_url))


def quotation(said: Quote | None, links: Links) -> dict[str, object] | None:
    if not said or not (quoted := quote(said.text, links)):
        return None
    url = links.comment(said.number, said.comment_id)
    credited = (
        f"{quoted}\n>\n> — {link(escape(said.credit), url)} · {said.written_on} {said.caveat}"
    )
    # The translation stands outside the block quote, which holds only what the person wrote.
    translation = quoted_text(said.translation, links)
    return {
        "quote": f"{credited.rstrip()}\n\n{translation}".rstrip(),
        "kind": said.kind,
        "label": said.label,
        "confirmed": said.confirmed,
        "url": url,
    }
