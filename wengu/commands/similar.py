import os
import re
import sys
from datetime import UTC, datetime
from functools import partial
from typing import Any

import click
import msgspec

from bot.advice.advise import advise
from bot.advice.judge import Inquiry, Judgement, ranker_judge
from bot.first_reply import is_new, skip_reason
from bot.render.comment import render
from bot.render.links import Links
from bot.render.plain import parts
from bot.reply import Reply, Silence
from bot.settings.schema import Settings, fetch_settings
from bot.similar.grammar import parse_query
from bot.similar.search import Scope, similar
from corpus.attachments.ocr import is_picture, picture_thread
from corpus.errors import WenguError
from corpus.files import read_text
from corpus.github import GitHub
from corpus.github.api import server_url
from corpus.github.client import api_url, has_credentials
from corpus.sync import is_mirrored
from wengu.judges import model_for
from wengu.options import repo_option, settings_option
from wengu.terminal import labelled, printable
from wengu.wiring import open_index, open_store, stored_repository


# A pasted error may well start with a dash.
@click.command("similar", context_settings={"ignore_unknown_options": True})
@click.argument("words", nargs=-1, metavar="[TEXT | NUMBER | URL | PICTURE | -]")
@repo_option
@click.option("--json", "as_json", is_flag=True, help="Print the result as JSON.")
@click.option("--comment", is_flag=True, help="Print the comment that would be posted.")
@settings_option
def command(
    words: tuple[str, ...],
    repo: str | None,
    as_json: bool,
    comment: bool,
    settings: Settings | None,
) -> None:
    """Search for threads like a text, a stored issue, a screenshot, or what is piped in.

    Add is:solved or is:open to narrow the search. With credentials, --comment follows the
    repository's own .github/wengu.yml.
    """
    if as_json and comment:
        raise click.UsageError("Choose one of --json and --comment.")
    picture = picture_thread(words[-1]) if words and is_picture(words[-1]) else None
    asked = " ".join(words[:-1]) if picture else _arguments(words)
    query, store = parse_query(asked), open_store()
    named = repo or (comment and query and (query.home or query.repository))
    everywhere = not (named or comment) and store.repositories()
    searched = everywhere or [stored_repository(store, named or None)]
    if query and query.home and not repo:
        searched = list(dict.fromkeys([*searched, stored_repository(store, query.home)]))
    if comment and not settings and not searched[0].imported and has_credentials():
        settings = fetch_settings(GitHub.from_environment().tracker(searched[0]))
    settings, index = settings or Settings(), open_index(store)
    index.encoder.preload()
    scopes = [Scope(one, settings, is_mirrored(store, one)) for one in searched]
    links = Links(server_url(api_url()), searched[0].name)
    models = {one.id: model_for(index, one, settings) for one in searched}

    def judge(inquiry: Inquiry) -> Judgement:
        return (models[inquiry.found.repository.id] or ranker_judge)(inquiry)

    chosen = judge if any(models.values()) else ranker_judge
    search = partial(
        similar, index, asked, scopes, now=datetime.now(UTC), most=len(scopes), picture=picture
    )
    # For a comment, this search only finds the issue that is meant.
    reply = search(judge=ranker_judge if comment else chosen)
    if not reply.repository:
        raise WenguError(reply.notice)
    if comment:
        reply = advise(
            index, searched[0], reply.thread, settings, complete=scopes[0].complete, judge=chosen
        )
        _echo_comment(reply, scopes[0], links)
    else:
        shown = _text(reply, links, several=len(searched) > 1)
        click.echo(msgspec.json.encode(_record(reply, links)) if as_json else shown)


def _arguments(words: tuple[str, ...]) -> str:
    """Return what would follow `/similar`. A log goes on line two, so it sets no filters."""
    if mistyped := [word for word in words if re.fullmatch(r"--[a-z-]+(=\S*)?", word)]:
        raise click.UsageError(f"There is no option {mistyped[0]}; put a text in quotes.")
    if not words and sys.stdin.isatty():
        raise click.UsageError("Give a text, an issue number or a URL, or pipe in a log.")
    if piped := not words or words[-1] == "-":
        filters, text = " ".join(words[:-1]), read_text("-", errors="replace")
    else:
        filters, text = "", os.fsencode(" ".join(words)).decode(errors="replace")
    text = text.replace("\r\n", "\n").strip()
    query = parse_query(text)
    names_issue = bool(query and query.number)
    is_log = (names_issue or piped or not query) if "\n" in text else (piped and not names_issue)
    return f"{filters}\n{text}" if is_log else f"{filters} {text}"


def _echo_comment(reply: Reply, scope: Scope, links: Links) -> None:
    if reply.silence:
        click.echo(f"No comment: {reply.silence}.", err=True)
        return
    text = printable(render(reply, links, scope.settings))
    click.echo(links.direct(text) if sys.stdout.isatty() else text)
    since, now = scope.repository.installed_at, datetime.now(UTC)
    old = since and not is_new(reply.thread, "changed", None, installed_at=since, now=now)
    if reason := Silence.TOO_OLD if old else skip_reason(reply.thread):
        click.echo(f"Wengu would not post this now, as {reason}.", err=True)


def _record(reply: Reply, links: Links) -> dict[str, Any]:
    language, diagnosis = reply.language, reply.diagnosis
    return {
        "language": language,
        "known_answer": reply.known_answer,
        "diagnosis": diagnosis
        and {
            "id": diagnosis.id,
            "cause": diagnosis.cause[language],
            "step": diagnosis.step[language],
        },
        "matches": [
            {
                "number": card.thread.number,
                "title": card.thread.title,
                "repository": card.repository.name,
                "url": links.to(card.repository).address(card.thread.number),
                "tier": "likely" if card in reply.likely else "related",
                "confidence": round(card.confidence, 4),
                "state": card.thread.state,
                "outcome": card.outcome,
                "why": card.why,
                "cause": card.cause and card.cause.text,
                "fix": card.fix and card.fix.text,
                "translation": (card.answer and card.answer.translation) or None,
                "passage": card.passage and card.passage.text,
                "change": card.change,
            }
            for card in (*reply.likely, *reply.related)
        ],
        "pages": [
            {
                "path": one.section.path,
                "line": one.section.line,
                "title": one.title,
                "url": one.url(links.server_url),
            }
            for one in reply.pages
        ],
    }


def _text(reply: Reply, links: Links, *, several: bool) -> str:
    lines = []
    for part in parts(reply, links.server_url):
        lines.append(click.style(part.heading, bold=True) if part.heading else part.text)
        if part.heading and part.text:
            lines += [labelled([("", part.text)]), ""]
        for item in part.items:
            card = item.card
            rows = [
                (f"{card.confidence:.0%}" if card and card.confidence else "", item.note),
                *item.answers,
            ]
            name = "" if not card else f"{item.name} " if several else f"#{card.thread.number} "
            lines += [f"{item.icon} {name}{item.title}", f"  {item.url}", labelled(rows), ""]
    return "\n".join(lines).rstrip()
