"""`wengu similar`."""

import os
import re
import sys
from datetime import UTC, datetime
from typing import Any

import click
import msgspec

from bot.advice.advise import Advice, advise
from bot.first_reply import skip_reason
from bot.render.blocks import plain
from bot.render.comment import render
from bot.render.links import Links
from bot.render.wording import answer_label, icon, say, state, why
from bot.settings.schema import Settings, fetch_settings
from bot.similar.grammar import parse_query
from bot.similar.search import Found, Result, Scope, similar
from corpus.errors import WenguError
from corpus.files import read_text
from corpus.github import GitHub
from corpus.github.api import server_url
from corpus.github.client import api_url, has_credentials
from corpus.sync import is_mirrored
from corpus.text.prose import Language
from wengu.options import repo_option, settings_option
from wengu.terminal import labelled, printable
from wengu.wiring import open_index, open_store, stored_repository


# A pasted error may well start with a dash.
@click.command("similar", context_settings={"ignore_unknown_options": True})
@click.argument("words", nargs=-1, metavar="[TEXT | NUMBER | URL | -]")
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
    """Search for threads like a text, a stored issue, or what is piped in.

    Add is:solved or is:open to narrow the search. With credentials, --comment follows the
    repository's own .github/wengu.yml.
    """
    if as_json and comment:
        raise click.UsageError("Choose one of --json and --comment.")
    asked = _arguments(words)
    query = parse_query(asked)
    store = open_store()
    named = (query.home or query.repository) if query else None
    repository = stored_repository(store, repo or named)
    if comment and not settings and not repository.imported and has_credentials():
        settings = fetch_settings(GitHub.from_environment().tracker(repository))
    scope = Scope(repository, settings or Settings(), is_mirrored(store, repository))
    index = open_index(store)
    links = Links(server_url(api_url()), repository.name)

    result = similar(index, asked, [scope], now=datetime.now(UTC))
    if not result.advice:
        raise WenguError(result.notice)
    if comment:
        thread = result.advice[0].thread
        advice = advise(index, repository, thread, scope.settings, complete=scope.complete)
        _echo_comment(advice, scope, links)
    else:
        click.echo(msgspec.json.encode(_record(result, links)) if as_json else _text(result, links))


def _arguments(words: tuple[str, ...]) -> str:
    """Return what would follow `/similar`. A log starts on line two, where nothing is a filter."""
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


def _echo_comment(advice: Advice, scope: Scope, links: Links) -> None:
    if advice.silence:
        click.echo(f"No comment: {advice.silence}.", err=True)
        return
    text = printable(render(advice, links, scope.settings))
    click.echo(links.direct(text) if sys.stdout.isatty() else text)
    installed_at = scope.repository.installed_at
    if installed_at and (reason := skip_reason(advice.thread, installed_at)):
        click.echo(f"Wengu would not post this now, as {reason}.", err=True)


def _record(result: Result, links: Links) -> dict[str, Any]:
    language, diagnosis = result.language, result.diagnosis

    def thread(found: Found, tier: str) -> dict[str, Any]:
        one = found.suggestion
        cause, fix = one.answers
        return {
            "number": one.thread.number,
            "title": one.thread.title,
            "url": links.address(one.thread.number),
            "tier": tier,
            "confidence": round(one.match.confidence, 4),
            "state": one.thread.state,
            "outcome": one.reading.outcome,
            "why": why(one, language),
            "cause": cause and cause.text,
            "fix": fix and fix.text,
        }

    return {
        "language": language,
        "diagnosis": diagnosis
        and {
            "id": diagnosis.id,
            "cause": diagnosis.cause[language],
            "step": diagnosis.step[language],
        },
        "matches": [thread(found, "likely") for found in result.likely]
        + [thread(found, "related") for found in result.related],
    }


def _text(result: Result, links: Links) -> str:
    language = result.language
    parts = []
    if diagnosis := result.diagnosis:
        said = plain(f"{diagnosis.cause[language]}\n\n{diagnosis.step[language]}")
        parts += [click.style(say(language, "diagnosis"), bold=True), labelled([("", said)]), ""]
    for name, section in (("likely", result.likely), ("related", result.related)):
        if section:
            parts.append(click.style(say(language, name), bold=True))
            parts += [_thread_text(found, links, language) for found in section]
    return "\n".join([*parts, result.notice or ""]).rstrip()


def _thread_text(found: Found, links: Links, language: Language) -> str:
    one = found.suggestion
    rows = [(f"{one.match.confidence:.0%}", f"{state(one, language)} · {why(one, language)}")]
    rows += [
        (answer_label(answer, language), plain(answer.text)) for answer in one.answers if answer
    ]
    heading = printable(f"{icon(one)} #{one.thread.number} {one.thread.title}")
    return f"{heading}\n  {links.address(one.thread.number)}\n{labelled(rows)}\n"
