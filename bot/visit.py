"""One look at one issue: all that a behaviour needs in order to decide and to act."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass
from typing import TypeVar

from bot.advice.advise import Advice
from bot.posting import Poster
from bot.render.links import Links
from bot.settings.schema import Settings
from corpus.github import Tracker
from corpus.sync import erase_missing
from corpus.thread import Repository, Thread
from index.search import SearchIndex

T = TypeVar("T")


@dataclass(frozen=True, kw_only=True)
class Visit:
    """`thread` was just read from GitHub. `complete` is false while the index lacks issues.

    `settings` may cost a request, and raises if the file is broken: call it only when about to act.
    """

    index: SearchIndex
    tracker: Tracker
    repository: Repository
    thread: Thread
    settings: Callable[[], Settings]
    links: Links
    poster: Poster
    complete: bool

    def checked(self, seek: Callable[[], T], advice_in: Callable[[T], Iterable[Advice]]) -> T:
        """Search until all the threads to be shown still exist, which one request tells."""
        while True:
            found = seek()
            shown = [one.thread.number for it in advice_in(found) for one in it.likely + it.related]
            if not erase_missing(self.index.store, self.tracker, shown, now=self.poster.clock()):
                return found
