"""Say in plain words, in either language, how a thread ended and why it matched."""

import tomllib
from functools import cache
from pathlib import Path

from bot.advice.suggestions import Suggestion
from bot.render.blocks import LONGEST_SOURCE, one_line
from corpus.reading import Answer
from corpus.text.prose import Language
from corpus.thread import Change
from index.match import Match

TEMPLATES = Path(__file__).with_name("templates")
ICONS = {"solved": "✅", "open": "🟢", "duplicate": "🔁", "declined": "🚫", "abandoned": "💤"}


def say(language: Language, phrase: str, **values: object) -> str:
    return _phrases()[language][phrase].format(**values)


def state(suggestion: Suggestion, language: Language) -> str:
    return say(language, _outcome(suggestion))


def icon(suggestion: Suggestion) -> str:
    return ICONS[_outcome(suggestion)]


def why(suggestion: Suggestion, language: Language) -> str:
    """Return the evidence as plain text, which holds words from the threads."""
    match = suggestion.match
    reasons = say(language, "comma").join(_reasons(match, language))
    if match.thread.number == suggestion.thread.number:
        return reasons
    return say(language, "via", why=reasons, number=f"#{match.thread.number}")


def answer_label(answer: Answer, language: Language) -> str:
    """Call an answer a fix only if someone saw it work."""
    return say(
        language, answer.kind if answer.kind == "cause" or answer.confirmed else "suggestion"
    )


def credit(answer: Answer, number: int, language: Language) -> str:
    """Say whose answer it is by role: a name would be no help, and might notify."""
    confirmed = answer.confirmed and answer.kind == "fix"
    return say(language, "confirmed" if confirmed else f"by-{answer.role}", number=f"#{number}")


def change_name(change: Change, language: Language) -> str:
    return say(language, "pull-request" if change.number else "commit", number=f"#{change.number}")


def _outcome(suggestion: Suggestion) -> str:
    """An open thread may be solved, but is never said to have been closed."""
    outcome = suggestion.reading.outcome
    return "open" if suggestion.thread.state == "open" and outcome != "solved" else outcome


def _reasons(match: Match, language: Language) -> list[str]:
    evidence = match.evidence
    shared = {
        f"{evidence.error}-error": evidence.error is not None,
        "same-frame": evidence.frames == 1,
        "same-frames": evidence.frames > 1,
        "title": evidence.title,
        "description": evidence.description,
    }
    reasons = [say(language, name, count=evidence.frames) for name in shared if shared[name]][:2]
    if len(reasons) < 2 and evidence.error != "same" and (words := _showable_words(match)):
        quoted = (say(language, "word", word=word) for word in words[:2])
        reasons.append(say(language, "words", words=say(language, "word-gap").join(quoted)))
    return reasons or [say(language, "meaning")]


def _showable_words(match: Match) -> list[str]:
    """Keep the words that outlast redaction: taken alone, a password looks like any other."""
    text = one_line(f"{match.thread.title} {match.thread.body}", LONGEST_SOURCE).lower()
    return [word for word in match.evidence.words if len(word) <= 30 and word.lower() in text]


@cache
def _phrases() -> dict[str, dict[str, str]]:
    return tomllib.loads((TEMPLATES / "words.toml").read_text(encoding="utf-8"))
