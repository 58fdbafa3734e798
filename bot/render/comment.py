"""Write advice as a GitHub comment."""

import logging
import re
from collections.abc import Mapping

from bot.advice.advise import Advice
from bot.advice.suggestions import Suggestion
from bot.render import sandbox, wording
from bot.render.links import Links
from bot.render.markdown import code, escape, link, quote
from bot.settings.schema import Settings, in_language
from corpus.reading import Answer
from corpus.text.prose import Language

# From someone with write access, whose token Wengu may be using, these words mark the issue.
_MARKING_WORDS = re.compile(r"(?<=duplicate)[ \t]+(?=of)", re.IGNORECASE)

log = logging.getLogger(__name__)


def render(advice: Advice, links: Links, settings: Settings) -> str:
    """Return the comment, without the hidden marker that the poster puts first."""
    values = _values(advice, links)
    if own := in_language(settings.template, advice.language):
        try:
            if text := finish(sandbox.fill(own, values)):
                return text
        except sandbox.BadTemplate as error:
            log.warning("%s: using the built-in comment, as %s.", links.repository_name, error)
    return from_template(f"comment.{advice.language}.md", values)


def from_template(name: str, values: Mapping[str, object]) -> str:
    return finish(sandbox.fill((wording.TEMPLATES / name).read_text(encoding="utf-8"), values))


def finish(text: str) -> str:
    return _MARKING_WORDS.sub("\u00a0", text)


def thread_values(suggestion: Suggestion, links: Links, language: Language) -> dict[str, object]:
    """Return what a template may say of one thread, all of it safe Markdown."""
    thread = suggestion.thread
    url = links.thread(thread.number)
    cause, fix = suggestion.answers
    return {
        "number": thread.number,
        "title": escape(thread.title, 100),
        "url": url,
        "link": link(escape(f"#{thread.number} {thread.title}", 100), url),
        "icon": wording.icon(suggestion),
        "state": wording.state(suggestion, language),
        "why": escape(wording.why(suggestion, language)),
        "cause": _quotation(cause, thread.number, links, language),
        "fix": _quotation(fix, thread.number, links, language),
        "change": _change(suggestion, links, language),
    }


def _values(advice: Advice, links: Links) -> dict[str, object]:
    language, trace, diagnosis = advice.language, advice.trace, advice.diagnosis
    likely = [thread_values(one, links, language) for one in advice.likely]
    related = [thread_values(one, links, language) for one in advice.related]
    # The cause and the fix come from one thread, so that they tell one story.
    answered = [one for one in likely if one["fix"] or one["change"]]
    source = next(iter(answered or [one for one in likely if one["cause"]]), {})
    shown = advice.likely[likely.index(source)] if source else None
    fixed_at = shown and shown.fixed_at
    requests = (wording.say(language, f"ask-{request}") for request in advice.missing)
    return {
        "error": code(trace.error) if trace else "",
        "frame": code(trace.frames[0], 80) if trace and trace.frames else "",
        "known_answer": (advice.known_answer or "").strip(),
        "diagnosis": diagnosis
        and {"cause": diagnosis.cause[language], "step": diagnosis.step[language]},
        "cause": source.get("cause"),
        "fix": source.get("fix"),
        "change": source.get("change", ""),
        "repeat": bool(fixed_at and fixed_at < advice.thread.created_at),
        "likely": likely,
        "related": related,
        "missing": wording.say(language, "and").join(requests),
    }


def _quotation(
    answer: Answer | None, number: int, links: Links, language: Language
) -> dict[str, object] | None:
    if not answer or not (quoted := quote(answer.text, links)):
        return None
    url = links.comment(number, answer.comment_id)
    credit = link(escape(wording.credit(answer, number, language)), url)
    return {
        "quote": f"{quoted}\n>\n> — {credit}",
        "label": wording.answer_label(answer, language),
        "confirmed": answer.confirmed,
        "url": url,
    }


def _change(suggestion: Suggestion, links: Links, language: Language) -> str:
    if not (change := suggestion.change) or not (fixed_at := suggestion.fixed_at):
        return ""
    name = link(escape(wording.change_name(change, language)), links.quiet(change.url))
    return wording.say(language, "merged", change=name, date=fixed_at.date())
