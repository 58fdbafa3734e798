"""Write the report as one HTML page that runs nothing and fetches nothing."""

import base64
import hashlib
from collections import defaultdict
from functools import partial
from pathlib import Path

import nh3
from jinja2 import Environment, FileSystemLoader, StrictUndefined
from markdown_it import MarkdownIt
from markupsafe import Markup

from bot.advice.cards import ICONS, quote
from bot.render.blocks import LONGEST_SOURCE, clean, one_line, plain
from bot.render.comment import render
from bot.render.wording import say
from bot.report import charts, drafts
from bot.report.gather import Report
from corpus.text.prose import Language, prose

# Stands in for the repository of a file that does not say where it is from.
UNNAMED = "OWNER/REPO"
TEMPLATES = Path(__file__).with_name("templates")
# With fewer marked duplicates than this among the latest issues, precision cannot be estimated.
FEWEST_MARKS = 10

# GitHub keeps a comment's line breaks.
_MARKDOWN = MarkdownIt("commonmark", {"breaks": True}).enable(["table", "strikethrough"])


def write_page(report: Report, language: Language) -> str:
    links, problems = report.links, report.problems
    latest = [case for case in report.cases if case.latest]
    silent = defaultdict(list)
    for case in latest:
        if case.is_silent and (why := case.advice.silence):
            said = why.capitalize() if language == "en" else say(language, f"silence.{why.name}")
            silent[said].append(case)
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
        "plain": plain,
        "markdown": markdown,
        "percent": "{:.0%}".format,
        "count": "{:,}".format,
        "base64": lambda text: _base64(text.encode()),
    }
    jinja.globals |= {
        "report": report,
        "language": language,
        "named": links.repository_name != UNNAMED,
        "say": lambda phrase, **values: say(language, f"report.{phrase}", **values),
        "shared": partial(say, language),
        "icons": ICONS,
        "excerpt": lambda text: prose(clean(text[:LONGEST_SOURCE]), report.boilerplate),
        "comment": partial(render, links=links, settings=report.settings),
        "answer": partial(drafts.answer, links=links, language=language),
        "quote": partial(quote, language=language),
        "columns": partial(charts.columns, start=opened[0], end=opened[-1]),
    }
    return jinja.get_template("page.html").render(
        style=Markup(style),
        style_digest=_base64(hashlib.sha256(style.encode()).digest()),
        start=opened[0],
        end=opened[-1],
        latest=latest,
        spoken=[case for case in latest if not case.advice.silence],
        shown=[case for case in latest if not case.is_silent],
        model_spoke=sum(bool(case.judged and not case.judged.silence) for case in latest),
        silent=silent,
        marked=sum(case.marked for case in report.cases),
        measurable=sum(case.marked for case in latest) >= FEWEST_MARKS,
        plot=charts.plot(report.scores, len(latest), report.current.threshold),
        faq=drafts.faq(problems, links, language),
        known_answers=drafts.known_answers(problems, links, language),
    )


def markdown(text: str) -> Markup:
    """Render a comment as GitHub does, but with no images, since those would be fetched."""
    html = nh3.clean(
        _MARKDOWN.render(text),
        tags=nh3.ALLOWED_TAGS - {"img", "map", "area"},
        attribute_filter=_attribute,
        url_schemes={"http", "https"},
        url_relative="deny",
    )
    return Markup(html)


def _attribute(_tag: str, name: str, value: str) -> str | None:
    return None if name == "href" and f"/{UNNAMED}/" in value else value


def _base64(data: bytes) -> str:
    return base64.b64encode(data).decode()
