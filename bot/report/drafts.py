"""Write recurring problems as Markdown: a FAQ, and known answers for the settings file."""

import textwrap
from collections.abc import Sequence
from typing import Any

import yaml

from bot.advice.cards import card
from bot.render.comment import card_values, finish
from bot.render.links import Links
from bot.render.markdown import code, escape, link
from bot.render.wording import say
from bot.report.problems import Problem
from bot.settings.loader import LARGEST_FILE
from corpus.text.prose import Language

MOST_LINKS = 30
# The longest known-answer reply that the settings accept.
LONGEST_REPLY = 8000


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
    return "\n\n".join(parts) + "\n"


def known_answers(problems: Sequence[Problem], links: Links, language: Language) -> str:
    """Return YAML for the problems that have a pattern, or nothing if none has."""
    entries = ""
    for problem in problems:
        if not (pattern := problem.pattern):
            continue
        thread = _values(problem, links, language)["link"]
        # Known answers are posted without review, so quote only confirmed text. The diagnosis is
        # left out because the comment adds it anyway.
        proven = _from_thread(problem, links, language, confirmed_only=True)
        parts = [say(language, "report.known", thread=thread), *proven]
        reply = finish("\n\n".join(parts))
        item = {"pattern": pattern.text, "reply": reply if len(reply) < LONGEST_REPLY else parts[0]}
        size = len(problem.group.threads)
        note = say(language, "report.pattern-note", n=size, own=pattern.own, others=pattern.others)
        written = yaml.dump([item], Dumper=_Dumper, allow_unicode=True, width=LARGEST_FILE)
        entry = textwrap.indent(f"# {note}\n{written}", "  ")
        # Half of the settings file is left for what it already holds.
        if len(entries) + len(entry) < LARGEST_FILE / 2:
            entries += entry
    return entries and f"# {say(language, 'report.answers-note')}\nknown-answers:\n{entries}"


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
