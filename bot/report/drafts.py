"""Write recurring problems as Markdown: a FAQ, and known answers for the settings file."""

import re
import textwrap
from collections.abc import Sequence
from typing import Any, Literal, NamedTuple

import yaml

from bot.advice.cards import card
from bot.render.comment import card_values, finish
from bot.render.links import Links
from bot.render.markdown import JOINER, code, escape, link
from bot.render.wording import say
from bot.report.problems import Problem
from bot.settings.loader import LARGEST_FILE
from bot.settings.schema import LONGEST_TEXT
from corpus.text.prose import Language

MOST_LINKS = 30


class Entry(NamedTuple):
    status: Literal["included", "no-pattern", "no-answer", "no-room"]
    yaml: str = ""


class _Dumper(yaml.SafeDumper):
    """Writes text of several lines as a block, which people can edit."""

    def represent_scalar(self, tag: str, value: Any, style: str | None = None) -> yaml.ScalarNode:
        return super().represent_scalar(tag, value, "|" if "\n" in value else style)


def answer(problem: Problem, links: Links, language: Language) -> str:
    """Return the best known answer as safe Markdown, or nothing if there is none."""
    parts = _from_thread(problem, links, language)
    if diagnosis := problem.diagnosis:
        cause, step = diagnosis.cause[language], diagnosis.step[language]
        parts.append(f"{cause} *{say(language, 'report.from-the-error')}*\n{step}")
    return "\n\n".join(parts)


def faq(problems: Sequence[Problem], links: Links, language: Language) -> str:
    parts = [
        f"# {say(language, 'report.faq-title')}",
        f"<!-- {say(language, 'report.faq-note')} -->",
    ]
    for problem in problems:
        group = problem.group
        heading = code(group.trace.error)
        if group.frames:
            heading += " " + say(language, "report.in", place=code(group.frames[0], 80))
        elif group.by_marks:
            heading = f"{escape(group.threads[0].title)} ({heading})"
        numbers = [thread.number for thread in group.threads[-MOST_LINKS:]]
        reports = ", ".join(link(f"#{number}", links.thread(number)) for number in numbers)
        parts += [
            f"## {heading}",
            answer(problem, links, language) or f"*{say(language, 'report.no-answer')}*",
            say(language, "report.see", thread=_values(problem, links, language)["link"]),
            say(language, "report.reported", n=len(group.threads), issues=reports),
        ]
    # A file mentions nobody, so its code may copy clean. A joiner stays between two code spans.
    return re.sub(f"(?<!`){JOINER}|{JOINER}(?!`)", "", "\n\n".join(parts)) + "\n"


def entries(problems: Sequence[Problem], links: Links, language: Language) -> list[Entry]:
    """Return each problem's known answer, or the reason why it has none."""
    found: list[Entry] = []
    for problem in problems:
        entry = _entry(problem, links, language)
        # Half of the settings file is left for what it already holds.
        fits = sum(len(one.yaml) for one in (*found, entry)) < LARGEST_FILE / 2
        found.append(entry if fits else Entry("no-room"))
    return found


def known_answers(drafted: Sequence[Entry], language: Language) -> str:
    listed = "".join(entry.yaml for entry in drafted)
    return listed and f"# {say(language, 'report.answers-note')}\nknown-answers:\n{listed}"


def _entry(problem: Problem, links: Links, language: Language) -> Entry:
    # Known answers are posted without review, so quote only confirmed text. The diagnosis is
    # left out because the comment adds it anyway.
    if not (proven := _from_thread(problem, links, language, confirmed_only=True)):
        return Entry("no-answer")
    if not (pattern := problem.pattern):
        return Entry("no-pattern")
    thread = _values(problem, links, language)["link"]
    reply = finish("\n\n".join([say(language, "report.known", thread=thread), *proven]))
    if len(reply) >= LONGEST_TEXT:
        return Entry("no-room")
    size = len(problem.group.threads)
    note = say(language, "report.pattern-note", n=size, own=pattern.own, others=pattern.others)
    item = {"pattern": pattern.text, "reply": reply}
    written = yaml.dump([item], Dumper=_Dumper, allow_unicode=True, width=LARGEST_FILE)
    return Entry("included", textwrap.indent(f"# {note}\n{written}", "  "))


def _from_thread(
    problem: Problem, links: Links, language: Language, *, confirmed_only: bool = False
) -> list[str]:
    values = _values(problem, links, language)
    quotations = filter(None, (values["cause"], values["fix"]))
    parts = [
        f"**{one['label']}**\n{one['quote']}"
        for one in quotations
        if one["confirmed"] or not confirmed_only
    ]
    return [*parts, values["change"]] if values["change"] else parts


def _values(problem: Problem, links: Links, language: Language) -> dict[str, Any]:
    return card_values(card(problem.best, language), links, language)
