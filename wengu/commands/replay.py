import os
import re
from collections.abc import Iterator
from datetime import datetime
from pathlib import Path
from typing import Any

import click
import msgspec
from msgspec.structs import replace

from bot.advice.judge import Judge, ranker_judge
from bot.llm.calls import usage
from bot.llm.model import LanguageModel
from bot.llm.prompt import MOST_TOKENS
from bot.render.links import Links
from bot.render.markdown import quoted_text
from bot.replay import AT_ONCE, replay
from bot.reply import Reply
from bot.report.backtest import LATEST
from bot.report.gather import gather
from bot.report.html import UNNAMED
from bot.report.page import write_page
from bot.settings.schema import Settings
from corpus.errors import WenguError
from corpus.files import read_threads
from corpus.github import GitHub
from corpus.github.api import server_url
from corpus.github.client import api_url
from corpus.pages.mirror import import_pages
from corpus.sync import is_mirrored, synced_at
from corpus.text.prose import Language
from corpus.thread import Repository, Thread, is_repository_name
from index.search import SearchIndex
from wengu.judges import model_for
from wengu.options import settings_option
from wengu.terminal import printable, progress
from wengu.wiring import mirror_and_index, open_store, scratch_index


def _numbers(text: str) -> set[int]:
    if not re.fullmatch(r"\s*\d+(\s*,\s*\d+)*\s*", text):
        raise ValueError("write issue numbers with commas between them, as in 12,15.")
    return set(map(int, text.split(",")))


@click.command("replay")
@click.argument("source")
@click.option("--from", "first", type=int, metavar="NUMBER", help="Start at this issue.")
@click.option("--only", type=_numbers, metavar="N,N,…", help="Answer only these issues.")
@click.option("--json", "as_json", is_flag=True, help="Print one JSON object an issue.")
@click.option(
    "--report",
    "out",
    type=click.Path(dir_okay=False, writable=True, path_type=Path),
    metavar="OUT.html",
    help="Write a page that shows what Wengu would have done.",
)
@click.option(
    "--language",
    type=click.Choice(["zh", "en"]),
    help="The report's language. By default, that of most of the latest issues.",
)
@click.option("--repo", metavar="OWNER/REPO", help="Where a file's issues are from, for links.")
@click.option(
    "--docs",
    type=click.Path(exists=True, file_okay=False, path_type=Path),
    metavar="FOLDER",
    help="Search this checkout's README, FAQ and docs too.",
)
@settings_option
def command(
    source: str,
    first: int | None,
    only: set[int] | None,
    as_json: bool,
    out: Path | None,
    language: Language | None,
    repo: str | None,
    docs: Path | None,
    settings: Settings | None,
) -> None:
    """Go through a tracker in time order, answering each issue from what was known then.

    SOURCE is a file of issues, or OWNER/REPO, which is synced unless it is already stored.
    Nothing is posted.
    """
    if only and (out or first):
        raise click.UsageError("--only cannot go with --from or --report.")
    _check_options(source, as_json, out, language, repo)
    settings = settings or Settings()
    with scratch_index() as scratch:
        if _is_file(source):
            stored, threads, now = None, read_threads(source), None
        else:
            stored, threads, now = _from_store(source, scratch)
        name = stored.name if stored else repo or UNNAMED
        links = Links(server_url(api_url()), name)
        if docs:
            _read_docs(scratch, name, docs, settings)
        model = model_for(scratch, stored, settings, capped=False)
        judge: Judge = model or ranker_judge
        if model:
            _announce(model, _answered(threads, first, only, LATEST if out else len(threads)))
        if out:
            report = gather(
                scratch,
                threads,
                links,
                settings,
                progress=progress,
                first=first,
                now=now,
                judge=judge,
            )
        else:
            for reply in replay(scratch, name, threads, settings, first, only, judge):
                click.echo(msgspec.json.encode(_record(reply, links)) if as_json else _line(reply))
        used = usage(scratch.store, scratch.store.repository_for_import(name).id)
    if model:
        click.echo(f"{model.caller.endpoint.model}: {used}.", err=True)
    if not out:
        return
    report = replace(report, model=model.caller.endpoint.model if model else None, usage=used)
    out.write_bytes(write_page(report, language or report.language).encode())
    click.echo(f"Wrote {out}; open it in a browser. Nothing was posted.")


def _check_options(
    source: str, as_json: bool, out: Path | None, language: Language | None, repo: str | None
) -> None:
    """Refuse now what would otherwise fail, or be ignored, after minutes of work."""
    if out and as_json:
        raise click.UsageError("Choose one of --json and --report.")
    if language and not out:
        raise click.UsageError("--language is the report's; add --report OUT.html.")
    if repo and not (is_repository_name(repo) and _is_file(source)):
        raise click.BadParameter("give it with a file, as OWNER/REPO.", param_hint="--repo")
    if out and not (out.parent.is_dir() and os.access(out.parent, os.W_OK)):
        raise WenguError(f"{out.parent} is not a folder that can be written; change --report.")
    if out and out.exists() and Path(source).exists() and out.samefile(source):
        raise WenguError(f"The report would overwrite {source}; give --report another name.")


def _read_docs(scratch: SearchIndex, name: str, folder: Path, settings: Settings) -> None:
    repository, chosen = scratch.store.repository_for_import(name), settings.pages
    if chosen and not import_pages(scratch.store, repository.id, folder, chosen.paths):
        raise WenguError(
            f"{folder} has no README, FAQ or docs; give the checkout's top folder, or set `docs`."
        )


def _answered(threads: list[Thread], first: int | None, only: set[int] | None, latest: int) -> int:
    """Return how many issues are to be answered."""
    if start := next((one.created_at for one in threads if one.number == first), None):
        threads, latest = [one for one in threads if one.created_at >= start], len(threads)
    return len(only) if only else min(len(threads), latest)


def _announce(model: LanguageModel, calls: int) -> None:
    click.echo(
        f"This makes up to {calls:,} calls to {model.caller.endpoint.model}, {AT_ONCE} at a time, "
        f"of up to about {MOST_TOKENS:,} tokens each. Press Ctrl-C to stop; --from makes it fewer.",
        err=True,
    )


def _is_file(source: str) -> bool:
    return source == "-" or (Path(source).exists() and not Path(source).is_dir())


def _from_store(
    name: str, scratch: SearchIndex
) -> tuple[Repository, list[Thread], datetime | None]:
    """Return a repository, its threads and when they were read, syncing it if need be."""
    store = open_store()
    repository = store.repository_named(name)
    if not repository and (not is_repository_name(name) or name.endswith((".json", ".jsonl"))):
        raise WenguError(f"There is no file {name}; give a file of issues, or OWNER/REPO.")
    if not repository or not is_mirrored(store, repository):
        repository = mirror_and_index(store, GitHub.from_environment().tracker(name)).repository
    elif moment := synced_at(store, repository.id):
        click.echo(f"Using the copy of {moment:%Y-%m-%d}; `wengu sync` refreshes it.", err=True)
    copy = scratch.store.repository_for_import(repository.name)
    scratch.indexer.lend_vectors(store, repository.id, copy.id)
    return repository, list(store.threads(repository.id)), synced_at(store, repository.id)


def _record(reply: Reply, links: Links) -> dict[str, Any]:
    return {
        "number": reply.thread.number,
        "matches": [
            {"number": int(match.ref.key), "confidence": round(match.confidence, 4)}
            for match in reply.matches
        ],
        "posted": [card.thread.number for card in reply.likely],
        "quotes": list(_open_quotes(reply, links)),
        "pages": [{"path": one.path, "line": one.line} for one in reply.sections],
        "commented": reply.silence is None,
        "diagnosis": reply.diagnosis and reply.diagnosis.id,
        "silence": reply.silence,
    }


def _open_quotes(reply: Reply, links: Links) -> Iterator[dict[str, Any]]:
    card = None if reply.silence else reply.quoted
    if card and card.answer and (text := quoted_text(card.answer.text, links)):
        yield {"number": card.thread.number, "comment": card.answer.comment_id, "text": text}


def _line(reply: Reply) -> str:
    said = [f"#{card.thread.number} ({card.confidence:.0%})" for card in reply.likely]
    said += [one.section.path for one in reply.pages if one.tier == "likely"]
    if reply.diagnosis:
        said.append(f"diagnosis {reply.diagnosis.id}")
    outcome = f"silent: {reply.silence}" if reply.silence else ", ".join(said) or "comment"
    return printable(f"#{reply.thread.number} {reply.thread.title}\n    {outcome}")
