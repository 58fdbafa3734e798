"""Lay an issue and its candidates out as a prompt. The same input gives the same prompt."""

from collections.abc import Iterator, Sequence
from functools import cache
from pathlib import Path

from msgspec import Struct

from bot.advice.judge import Inquiry
from bot.advice.suggestions import Suggestion
from bot.llm.endpoint import Prompt
from bot.llm.excerpts import blanked, cut, flat, post, tokens
from bot.llm.replies import Excerpt, excerpts
from bot.render.blocks import LONGEST_QUOTE, blocks
from corpus.reading import Answer
from corpus.text.prose import Language
from corpus.thread import Thread
from corpus.traces import Trace, thread_traces
from index.pages import PageMatch
from index.words import fold, words

MOST_TOKENS = 6000
ISSUE_TOKENS = 800
TITLE_TOKENS = 70
MOST_SECTIONS, SECTION_TOKENS = 3, 220
# The post's share of a thread's room, when its replies want the rest.
POST_SHARE = 0.4
# Each candidate gets this much of the room of the one before it.
DECAY = 0.87
LANGUAGES: dict[Language, str] = {"en": "English", "zh": "Chinese"}
ROLES = {"maintainer": "maintainer", "reporter": "its reporter", "other": "user"}


class Place(Struct, frozen=True):
    """Where a numbered passage is: in which thread and reply, and `at` which position there."""

    number: int
    excerpt: Excerpt
    at: int


@cache
def instructions(name: str) -> str:
    return (Path(__file__).with_name("instructions") / f"{name}.txt").read_text("utf-8").strip()


def judge_prompt(inquiry: Inquiry) -> tuple[Prompt, list[Place]]:
    """Return the prompt, and the place of each numbered passage, from number 1 on."""
    found = inquiry.found
    lines = [*_issue(inquiry), *_docs(inquiry)]
    room = MOST_TOKENS - tokens(instructions("judge")) - tokens("\n".join(lines))
    asked = set(words(fold(f"{found.thread.title}\n{found.document.prose[:3000]}")))
    shares = [DECAY**rank for rank in range(len(found.nearest))]
    # The last are laid out first, so that the best get the room that those leave unused.
    threads = []
    for rank, one in reversed(list(enumerate(found.nearest))):
        share = int(room * shares[rank] / sum(shares[: rank + 1]))
        head, replies = _thread(inquiry, one, asked, share)
        room -= tokens("\n".join([*head, *_numbered(inquiry, one, replies, [])]))
        threads.append((one, head, replies))
    places: list[Place] = []
    for one, head, replies in reversed(threads):
        lines += ["", *head, *_numbered(inquiry, one, replies, places)]
    return Prompt(instructions("judge"), "\n".join(lines)), places


def quotable(inquiry: Inquiry, excerpt: Excerpt, start: int, end: int) -> Answer | None:
    """Return a run of passages as an answer, if trust allows it and it can be shown whole."""
    found, answer = inquiry.found, excerpt.quoted(start, end)
    if not answer or not found.trust.allows(answer, found.repository.name):
        return None
    if answer.comment_id in found.feedback.wrong:
        return None
    own = answer.author == found.thread.author and answer.author != "ghost"
    shown = blocks(answer.text, LONGEST_QUOTE * 2 // 3)
    whole = shown and (not shown[-1].text.endswith("…") or answer.text.endswith("…"))
    return answer if whole and (inquiry.asked or not own) else None


def opening(thread: Thread, traces: Sequence[Trace], text: str) -> Iterator[str]:
    """Yield the lines for a post, of which `text` is the excerpt."""
    title = cut(flat(blanked(thread.title)), TITLE_TOKENS)
    yield f"Title: {title}"
    if trace := next((one for one in traces if not one.generic), None):
        error = cut(flat(blanked(trace.error)), TITLE_TOKENS)
        if error.rstrip("…") not in f"{title} {text}":
            yield f"Error: {error}"
    if text:
        yield f"Text: {text}"


def _issue(inquiry: Inquiry) -> Iterator[str]:
    found, language = inquiry.found, inquiry.language
    thread = found.thread
    if thread.number:
        yield f"NEW ISSUE, opened {thread.created_at:%Y-%m-%d}"
    else:
        yield 'NEW ISSUE, typed as a search. If it only names a topic, threads on that are "close".'
    yield f"Reporter's language: {LANGUAGES[language]}"
    text = post(thread.body, found.boilerplate, ISSUE_TOKENS)
    yield from opening(thread, found.document.traces, text)
    if diagnosis := inquiry.diagnosis:
        yield f"Stock diagnosis: {flat(diagnosis.cause['en'])} {flat(diagnosis.step['en'])}"


def shown_pages(inquiry: Inquiry) -> dict[str, PageMatch]:
    """Return the sections that the model is shown, by their names in the prompt."""
    near = [one for one in inquiry.found.pages if one.near][:MOST_SECTIONS]
    return {f"D{at}": one for at, one in enumerate(near, 1)}


def _docs(inquiry: Inquiry) -> Iterator[str]:
    if pages := shown_pages(inquiry):
        yield from ("", instructions("docs"))
    for name, one in pages.items():
        title = " › ".join((*one.section.trail[-2:], one.section.heading))
        yield f"SECTION {name}: {cut(flat(blanked(title)), TITLE_TOKENS)}"
        yield f"Text: {post(one.section.text, (), SECTION_TOKENS)}"


def _thread(
    inquiry: Inquiry, candidate: Suggestion, asked: set[str], room: int
) -> tuple[list[str], list[Excerpt]]:
    found, reading = inquiry.found, candidate.reading
    thread = found.trust.with_roles(candidate.thread)
    facts = [f"THREAD {thread.number}", f"opened {thread.created_at:%Y-%m-%d}", thread.state]
    facts += ["fixed by a merged change"] if candidate.change else []
    facts += [f"a duplicate of {number}" for number in reading.duplicate_of[:1]]
    traces = thread_traces(thread)

    def head(most: int) -> list[str]:
        return [
            ", ".join(facts),
            *opening(thread, traces, post(thread.body, found.boilerplate, most)),
        ]

    least = int(room * POST_SHARE)
    replies = excerpts(thread, reading, asked, room - tokens("\n".join(head(least))))
    used = tokens("\n".join([*head(0), *_numbered(inquiry, candidate, replies, [])]))
    return head(max(room - used - 3, 0)), replies


def _numbered(
    inquiry: Inquiry, candidate: Suggestion, replies: Sequence[Excerpt], places: list[Place]
) -> Iterator[str]:
    """Yield a line for each reply, and add its quotable passages to `places`."""
    for excerpt in replies:
        answer = excerpt.answer
        marks = ["confirmed"] * answer.confirmed + ["disputed"] * excerpt.disputed
        line = f"{', '.join([f'Reply by {ROLES[answer.role]}', *marks])}:"
        for at, passage in enumerate(excerpt.passages):
            if quotable(inquiry, excerpt, at, at + 1):
                places.append(Place(candidate.thread.number, excerpt, at))
                line += f" ⟦{len(places)}⟧"
            line += f" {passage.shown}"
        yield line if excerpt.whole else f"{line} …"
