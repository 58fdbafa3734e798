"""The context for handling one issue: its current state, the settings and a way to post."""

from collections.abc import Callable
from dataclasses import dataclass

from msgspec.structs import replace

from bot.advice.judge import Judge
from bot.posting import Poster
from bot.recheck import rechecked
from bot.render.links import Links
from bot.reply import Reply
from bot.settings.schema import Settings
from corpus.attachments.reader import read_attachments
from corpus.derived import readings
from corpus.github import Gone, Refused, Tracker
from corpus.github.tracker import MAINTAINING
from corpus.reading import Reading
from corpus.sync import upsert_repository
from corpus.text.prose import Language, language, prose
from corpus.thread import Repository, Thread, with_attachments
from corpus.trust import stored_trust
from index.search import SearchIndex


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
    judge: Judge

    def checked(self, search: Callable[[], Reply]) -> Reply:
        """Check a reply against GitHub, and search again if a sibling has ceased to be public."""

        def public() -> Reply:
            while True:
                reply = search()
                shown = {
                    reply.repository,
                    *(one.repository for one in (*reply.likely, *reply.related)),
                }
                if all(
                    self._is_still_public(one)
                    for one in shown
                    if one and one.id != self.repository.id
                ):
                    return reply

        just_read = self.repository.id, self.thread.number
        return rechecked(self.index.store, public, self._tracker_of, just_read)

    def _tracker_of(self, repository: Repository) -> Tracker:
        return (
            self.tracker
            if repository.id == self.repository.id
            else self.tracker.sibling(repository)
        )

    def _is_still_public(self, sibling: Repository) -> bool:
        tracker = self._tracker_of(sibling)
        try:
            tracker.absent(())  # Called because it raises if the repository has issues turned off.
            current = tracker.repository()
        except (Gone, Refused):
            current = replace(sibling, private=True)
        return not upsert_repository(self.index.store, current).private

    def language(self) -> Language:
        own_words = prose(self.thread.body, self.index.boilerplate(self.repository.id))
        return self.settings().reply_language(language(self.thread.title, own_words))

    def with_roles(self) -> Thread:
        return stored_trust(self.index.store, self.repository.id).with_roles(self.thread)

    def with_attachments_read(self) -> Thread:
        """Return the thread with the text of its screenshots and logs, unless that is off."""
        store, thread = self.index.store, self.thread
        if not self.settings().attachments:
            return with_attachments(thread, ())
        read_attachments(store, self.tracker, thread)
        stored = store.thread(self.repository.id, thread.number)
        return with_attachments(thread, stored.attachments if stored else ())

    def is_maintainer(self, login: str) -> bool:
        """Ask GitHub for someone's real role, and remember a maintainer. Some tokens cannot ask."""
        store, role = self.index.store, self.tracker.permission(login)
        more = [login] if role in MAINTAINING else []
        if role is None or more:
            return login in stored_trust(store, self.repository.id, *more).maintainers
        return False

    def reading(self) -> Reading:
        return readings(self.index.store, self.repository, [self.thread])[self.thread.number]
