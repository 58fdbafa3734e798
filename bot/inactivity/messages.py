"""The warning and the closing note, in the issue's language."""

from msgspec.structs import replace

from bot.render.links import Links
from bot.render.markdown import escape, link
from bot.render.wording import say
from bot.settings.schema import Inactive, in_language
from corpus.reading import Turn, read_thread
from corpus.text.prose import Language
from corpus.thread import Comment, Thread


def warning(
    thread: Thread,
    awaited: Comment | None,
    turn: Turn | None,
    settings: Inactive,
    language: Language,
    links: Links,
    *,
    silent_days: int,
    solved: Thread | None,
) -> str:
    """Say what is awaited and by when, unless `stale-issue-message` gives a custom text."""
    ending = "stale-deadline" if settings.days_before_close > 0 else "stale-no-deadline"
    sentences = (
        say(language, "stale-silent", days=say(language, "days", n=silent_days)),
        _awaited(thread, awaited, turn, language, links),
        say(language, ending, days=say(language, "days", n=settings.days_before_close)),
    )
    text = in_language(settings.stale_issue_message, language)
    text = text or say(language, "space").join(filter(None, sentences))
    if not solved:
        return text
    title = link(escape(f"#{solved.number} {solved.title}"), links.thread(solved.number))
    return f"{text.rstrip()}\n\n{say(language, 'stale-solved', thread=title)}"


def closing_note(reason: str, settings: Inactive, language: Language) -> str:
    sentences = (say(language, f"stale-{one}") for one in (reason, "reopening"))
    built_in = say(language, "space").join(sentences)
    return in_language(settings.close_issue_message, language) or built_in


def _awaited(
    thread: Thread, awaited: Comment | None, turn: Turn | None, language: Language, links: Links
) -> str:
    if turn != "reporter":
        return say(language, "stale-answered") if turn == "nobody" else ""
    if not awaited:
        return say(language, "stale-information")
    # Read only the awaited comment, because earlier requests may have been answered since.
    asked = sorted(read_thread(replace(thread, comments=(awaited,))).requests)
    return say(
        language,
        "stale-requests" if asked else "stale-reply",
        requests=say(language, "and").join(say(language, f"ask-{one}") for one in asked),
        comment=link(say(language, "stale-comment"), links.comment(thread.number, awaited.id)),
    )
