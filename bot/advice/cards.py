"""Word a verdict for the reader: how the thread ended, why it matched and who answered it."""

from bot.advice.judge import Verdict
from bot.advice.suggestions import Suggestion
from bot.render.blocks import LONGEST_SOURCE, hides_values, one_line
from bot.render.wording import say
from bot.reply import Card, MergedChange, Quote
from corpus.reading import Answer
from corpus.text.prose import Language

ICONS = {"solved": "✅", "open": "🟢", "duplicate": "🔁", "declined": "🚫", "abandoned": "💤"}


def card(verdict: Verdict, language: Language) -> Card:
    suggestion = verdict.suggestion
    thread, outcome, change = suggestion.thread, suggestion.reading.outcome, suggestion.change
    merged = None
    if change and (merged_at := change.merged_at or thread.closed_at):
        name = say(language, "pull-request" if change.number else "commit", number=change.number)
        merged = MergedChange(name, change.url, merged_at)

    def quoted(answer: Answer | None) -> Quote | None:
        translation = verdict.translation if answer == verdict.answer else ""
        return quote(answer, thread.number, language, translation) if answer else None

    return Card(
        repository=suggestion.repository,
        thread=thread,
        group=suggestion.group,
        outcome=outcome,
        icon=ICONS[outcome],
        status=say(language, outcome),
        why=_why(suggestion, language),
        confidence=verdict.confidence,
        relevance=suggestion.match.relevance,
        rank_score=suggestion.rank_score,
        cause=quoted(verdict.cause),
        fix=quoted(verdict.fix),
        answer=quoted(verdict.answer),
        change=merged,
    )


def quote(answer: Answer, number: int, language: Language, translation: str = "") -> Quote:
    """Call an answer a fix only if confirmed. Credit a role, since a username might notify."""
    worked = answer.kind == "fix" and answer.confirmed
    number = answer.number or number
    credit = "set-answer" if answer.official else f"by-{answer.role}"
    return Quote(
        number=number,
        comment_id=answer.comment_id,
        kind=answer.kind,
        text=answer.text,
        written_on=answer.written_at.date(),
        label=say(
            language,
            answer.kind if answer.kind == "cause" or worked or answer.official else "suggestion",
        ),
        credit=say(language, "confirmed" if worked else credit, number=number),
        confirmed=answer.confirmed,
        caveat=say(language, "values-hidden") if hides_values(answer.text) else "",
        translation=translation and say(language, "translated", text=translation),
    )


def _why(suggestion: Suggestion, language: Language) -> str:
    matched, evidence = suggestion.matched, suggestion.match.evidence
    shared = {
        f"{evidence.error}-error": evidence.error is not None,
        "same-frame": evidence.frames == 1,
        "same-frames": evidence.frames > 1,
        "title": evidence.title,
        "description": evidence.description,
    }
    reasons = [say(language, name, count=evidence.frames) for name in shared if shared[name]][:2]
    if len(reasons) < 2 and evidence.error != "same" and evidence.words:
        # Redaction needs context to spot a password, so list only words left in the redacted text.
        text = one_line(f"{matched.title} {matched.body}", LONGEST_SOURCE).lower()
        safe = [word for word in evidence.words if len(word) <= 30 and word.lower() in text]
        if words := say(language, "word-gap").join(say(language, "word", word=w) for w in safe[:2]):
            reasons.append(say(language, "words", words=words))
    why = say(language, "comma").join(reasons) or say(language, "meaning")
    same = matched.number == suggestion.thread.number
    return why if same else say(language, "via", why=why, number=matched.number)
