"""Take out of Wengu's own comments whatever their sources no longer say.

It works on the posted Markdown alone, so it needs no record of what a comment was made from, and
leaves the rest of the comment, a maintainer's edits included, as it is.
"""

import html
import re
from collections.abc import Container, Iterable, Iterator
from typing import NamedTuple

from bot.advice.cards import quote
from bot.posting import own_comments
from bot.render.comment import finish, quotation
from bot.render.links import Links
from bot.render.markdown import code
from bot.render.wording import say
from bot.reply import OPENING_POST
from bot.settings.schema import in_language
from bot.visit import Visit
from corpus.attachments.reader import unread
from corpus.derived import readings
from corpus.github import Tracker
from corpus.reading.people import is_invalid
from corpus.store import Store
from corpus.sync import reread
from corpus.text.prose import Language
from corpus.thread import MARKER_PREFIX, Comment, Repository
from corpus.traces import thread_traces

# GitHub sends no event when a comment is hidden, so this many quoted threads are read each day.
SOURCES_A_DAY = 50

_BLOCK_QUOTE = re.compile(r"(?m)^>.*(?:\n>.*)*")
_CREDIT = re.compile(
    r"> — \[(.*)\]\(\S*/([^/\s]+/[^/\s]+)/issues/(\d+)#issuecomment-(\d+)\).{0,60}"
)
_ERROR = re.compile(r"(?m)^\*\*(?:Error|报错)\*\* ((`+)(?!`).+?(?<!`)\2)(?!`).*\n*")
# A diagnosis repeats values from the error. Its heading goes too, unless a quoted cause follows.
_DIAGNOSIS = re.compile(
    r"(?m)^(\*\*.*\*\*\n).*\*[(（](?:from the error itself|根据报错本身判断)[)）]\*\n.*\n(\n)?"
)


class Posted(NamedTuple):
    """A quotation as it stands `within` one of Wengu's comments."""

    within: Comment
    block: str
    repository_name: str
    number: int
    comment_id: int
    language: Language


def retract(visit: Visit) -> None:
    """Amend Wengu's comments on an issue, open or closed."""
    store, repository, links = visit.index.store, visit.repository, visit.links
    for kind, (comment, *_) in own_comments(visit.thread, visit.tracker.login).items():
        body = original = comment.body.replace("\r\n", "\n")
        doubted = [
            one for one in _quotations(comment) if not _stands(one, store, repository, links)
        ]
        own = {one.number for one in doubted if not _sibling(one, store, repository)}
        unreadable = reread(store, visit.tracker, own)
        for one in (one for one in doubted if one.number not in unreadable):
            if not _stands(one, store, repository, links) and not _is_known_answer(one, visit):
                body = _without(body, one)
        if (error := _ERROR.search(body)) and not _is_reported(error[1], visit):
            body = _DIAGNOSIS.sub(
                lambda found: "" if found[2] else found[1], _ERROR.sub("", body, 1)
            )
        if body != original:
            visit.poster.amend(kind, body)


def _without(body: str, posted: Posted) -> str:
    """Replace a quotation, and any translation under it, by a note."""
    label = say(posted.language, "translated", text="")
    pattern = rf"{re.escape(posted.block)}(?:\n\n{re.escape(label)}.*)?"
    return re.sub(pattern, f"> *{say(posted.language, 'quote-removed')}*", body)


def with_stale_quotes(
    store: Store, repository: Repository, links: Links, login: str, changed: Container[int]
) -> set[int]:
    """Return the issues on which Wengu quotes what one of the `changed` threads no longer says."""
    posted = _all_quotations(store, repository, login)
    return {
        n
        for n, one in posted
        if (one.number in changed or one.repository_name != repository.name)
        and not _stands(one, store, repository, links)
    }


def reread_sources(store: Store, tracker: Tracker, repository: Repository) -> list[int]:
    """Read again the quoted threads that were read longest ago, and return their numbers."""
    posted = _all_quotations(store, repository, tracker.login)
    quoted = {one.number for _, one in posted if not _sibling(one, store, repository)}
    numbers = store.least_recently_read(repository.id, quoted, SOURCES_A_DAY)
    for number in numbers:
        tracker.keep_reserve()
        reread(store, tracker, [number])
    return numbers


def _all_quotations(
    store: Store, repository: Repository, login: str
) -> Iterator[tuple[int, Posted]]:
    for thread in store.threads(
        repository.id, store.numbers(repository.id, holding=[MARKER_PREFIX])
    ):
        for comment, *_ in own_comments(thread, login).values():
            yield from ((thread.number, one) for one in _quotations(comment))


def _quotations(comment: Comment) -> Iterator[Posted]:
    for block in _BLOCK_QUOTE.findall(comment.body.replace("\r\n", "\n")):
        if credit := _CREDIT.fullmatch(block.rpartition("\n")[2]):
            language: Language = (
                "en" if credit[1][:2].isascii() and credit[1][-1].isdigit() else "zh"
            )
            yield Posted(comment, block, credit[2], int(credit[3]), int(credit[4]), language)


def _stands(posted: Posted, store: Store, repository: Repository, links: Links) -> bool:
    """Tell whether the stored thread still bears a quotation out."""
    if sibling := _sibling(posted, store, repository):
        if sibling.private:
            return False
        repository, links = sibling, links.to(sibling)
    if not (thread := store.thread(repository.id, posted.number)) or is_invalid(thread):
        return False
    words = posted.block.rpartition("\n")[0]
    if posted.comment_id == OPENING_POST:
        return _has_words(words, [thread.body])
    source = next((one for one in thread.comments if one.id == posted.comment_id), None)
    if not source or source.hidden:
        return False
    edited = source.edited_at and source.edited_at >= posted.within.created_at
    if not edited and _has_words(words, [source.body]):
        return True
    # An edit can turn "run this" into "never run this", so only the very same quotation stands.
    answers = readings(store, repository, [thread])[thread.number].answers
    now = (quotation(quote(one, thread.number, posted.language), links) for one in answers)
    return any(one and finish(str(one["quote"])) == posted.block for one in now)


def _sibling(posted: Posted, store: Store, repository: Repository) -> Repository | None:
    """Return the other repository that a quotation is from. An unknown name is a former own one."""
    named = store.repository_named(posted.repository_name)
    return named if named and named.id != repository.id else None


def _is_known_answer(posted: Posted, visit: Visit) -> bool:
    """A quotation inside a known answer is the maintainers' own text, which they may reword."""
    replies = (in_language(one.reply, posted.language) for one in visit.settings().known_answers)
    return any(posted.block in (reply or "") for reply in replies)


def _is_reported(error: str, visit: Visit) -> bool:
    thread = visit.thread
    if unread(thread, visit.tracker) and visit.settings().attachments:
        return True  # The Action keeps nothing that an event run has read.
    return _has_words(error, [thread.title, *thread.reporters_texts]) or any(
        finish(code(trace.error)) == error for trace in thread_traces(thread)
    )


def _has_words(markdown: str, sources: Iterable[str]) -> bool:
    """Tell whether each word is in the sources, addresses aside: quoting rewrites those."""
    text = " ".join(sources)
    letters = re.sub(r"[\W_]+", "", text + html.unescape(text))
    return all(
        word in letters for word in re.findall(r"[^\W_]+", re.sub(r"https?://[!-~]+", "", markdown))
    )
