"""Read a thread's attachments once, and keep their text with it."""

import logging
from time import monotonic

import requests

from corpus.attachments.download import Missing, download
from corpus.attachments.links import SIGNS, Link, attachment_links
from corpus.attachments.ocr import read_picture
from corpus.errors import WenguError
from corpus.files import decode
from corpus.github import GitHubError, Tracker
from corpus.store import Store
from corpus.text.secrets import redact
from corpus.thread import Attachment, Thread
from corpus.traces import is_telling, thread_traces
from corpus.traces.excerpt import shortened
from corpus.traces.extract import attachment_traces

# Of each kind, in one thread.
MOST_READ = 4
# No further attachment of a thread is started after this.
SECONDS_A_THREAD = 20
LONGEST_TEXT = 32_768
# The key of the store note that holds the range of issues whose attachments have been read.
NOTE = "attachments-read"

log = logging.getLogger(__name__)


def unread(thread: Thread, tracker: Tracker) -> list[Link]:
    """Return the attachments still to read. Pictures are read only until an error is found."""
    texts, done = thread.reporters_texts, {one.url for one in thread.attachments}
    if not any(sign in text for text in texts for sign in SIGNS):
        return []
    links = attachment_links(texts, tracker.server_url, tracker.repository().name)
    logs, pictures = ([one for one in links if one.kind == kind] for kind in ("log", "picture"))
    if pictures and is_telling(thread_traces(thread)):
        pictures = []
    return [one for one in (*logs[:MOST_READ], *pictures[:MOST_READ]) if one.url not in done]


def read_attachments(store: Store, tracker: Tracker, thread: Thread) -> bool:
    """Store what can be read. Return false if a download failed in a way that may pass."""
    read: list[Attachment] = []
    deadline, reached = monotonic() + SECONDS_A_THREAD, True
    for link in unread(thread, tracker):
        found = any(is_telling(attachment_traces(one)) for one in read)
        if monotonic() > deadline or (found and link.kind == "picture"):
            break
        try:
            read.append(Attachment(link.url, link.kind, _text(link, tracker, thread.number)))
        except (requests.RequestException, GitHubError) as error:
            log.warning(
                "An attachment of #%d was not fetched (%s).", thread.number, type(error).__name__
            )
            reached = False
        except WenguError as error:
            log.info("An attachment of #%d cannot be read: %s", thread.number, error)
            read.append(Attachment(link.url, link.kind, ""))
    if read:
        store.add_attachments(tracker.repository_id, thread.number, read)
    return reached


def read_older(store: Store, tracker: Tracker, seconds: float) -> None:
    """Read the issues not yet looked at, newest first, for about this long."""
    repository_id, deadline = tracker.repository_id, monotonic() + seconds
    numbers = store.numbers(repository_id, holding=SIGNS)
    done = store.note(repository_id, NOTE, tuple[int, int])
    lowest, highest = done or (max(numbers, default=0) + 1, max(numbers, default=0))
    # Going up through the few new ones keeps what has been read one unbroken range.
    waiting = [*(n for n in numbers if n > highest), *(n for n in reversed(numbers) if n < lowest)]
    for thread in store.threads(repository_id, waiting):
        if monotonic() > deadline:
            break
        lowest, highest = min(lowest, thread.number), max(highest, thread.number)
        if not read_attachments(store, tracker, thread):
            break  # In an outage, this passes over one issue and not all of them.
    if waiting:
        store.set_note(repository_id, NOTE, (lowest, highest))


def _text(link: Link, tracker: Tracker, number: int) -> str:
    data = _fetch(link, tracker, number)
    text = read_picture(data) if link.kind == "picture" else decode(data, "It", errors="replace")
    # More is blanked than is kept, since a cut can hide a secret from the rules.
    return shortened(redact(shortened(text, 2 * LONGEST_TEXT)), LONGEST_TEXT)


def _fetch(link: Link, tracker: Tracker, number: int) -> bytes:
    repository = tracker.repository()
    # With the token, a public issue could have Wengu read out a private repository's file.
    own = repository.private and link.url.startswith(f"{tracker.server_url}/")
    try:
        return download(link.url, tracker.token() if own else None)
    except Missing:
        if not repository.private:
            raise
        # An App's token does not open attachments, but the rendered issue has signed addresses.
        name = link.url.rpartition("/")[2]
        signed = attachment_links(tracker.rendered(number), tracker.server_url, repository.name)
        if not (found := [one.url for one in signed if name in one.url and "?jwt=" in one.url]):
            raise
        return download(found[0], None)
