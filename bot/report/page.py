"""Write the report as one HTML page that runs nothing and fetches nothing."""

import base64
import hashlib
from functools import partial
from pathlib import Path
from typing import Any

from jinja2 import Environment, FileSystemLoader, StrictUndefined
from markupsafe import Markup

from bot.render.blocks import one_line
from bot.render.comment import render
from bot.render.wording import say
from bot.report import charts, drafts
from bot.report.gather import Report
from bot.report.html import UNNAMED, comment_html, post_html, with_code
from bot.triage.layout import parts
from corpus.reading.people import maintainers, visible_comments
from corpus.text.prose import Language

TEMPLATES = Path(__file__).with_name("templates")
# With fewer marked duplicates than this among the latest issues, precision cannot be estimated.
FEWEST_MARKS = 10


def write_page(report: Report, language: Language) -> str:
    links, problems = report.links, report.problems
    latest = [case for case in report.cases if case.latest]
    entries = drafts.entries(problems, links, language)
    opened = [thread.created_at for thread in report.threads.values()]
    style = (TEMPLATES / "page.css").read_text(encoding="utf-8")

    jinja = Environment(
        loader=FileSystemLoader(TEMPLATES),
        autoescape=True,
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    jinja.filters |= {
        "line": one_line,
        "markdown": comment_html,
        "post": post_html,
        "with_code": with_code,
        "percent": "{:.0%}".format,
        "count": "{:,}".format,
        "base64": lambda text: _base64(text.encode()),
    }
    helpers: dict[str, Any] = {
        "report": report,
        "language": language,
        "named": links.repository_name != UNNAMED,
        "say": lambda phrase, **values: say(language, f"report.{phrase}", **values),
        "shared": partial(say, language),
        "replies": visible_comments,
        "maintainers": maintainers,
        "reason": lambda why: why if language == "en" else say(language, f"silence.{why.name}"),
        "comment": partial(render, links=links, settings=report.settings),
        "answer": partial(drafts.answer, links=links, language=language),
        "columns": partial(charts.columns, start=opened[0], end=opened[-1]),
    }
    jinja.globals |= helpers
    return jinja.get_template("page.html").render(
        style=Markup(style),
        style_digest=_base64(hashlib.sha256(style.encode()).digest()),
        start=opened[0],
        end=opened[-1],
        latest=latest,
        spoken=[case for case in latest if not case.advice.silence],
        shown=[case for case in latest if not case.is_silent],
        model_spoke=sum(bool(case.judged and not case.judged.silence) for case in latest),
        silent=[case for case in latest if case.is_silent],
        marked=[case for case in report.cases if case.marked],
        measurable=sum(bool(case.marked) for case in latest) >= FEWEST_MARKS,
        plot=charts.plot(report.scores, len(latest)),
        faq=drafts.faq(problems, links, language),
        entries=entries,
        known_answers=drafts.known_answers(entries, language),
        lists=list(parts(report.triage, links.server_url, language, len(report.threads))),
    )


def _base64(data: bytes) -> str:
    return base64.b64encode(data).decode()
