"""What Wengu does when an issue changes. The server and the GitHub Action both call `attend`.

An event only identifies the issue. Every decision is made from the issue's current state on
GitHub, so events may arrive twice or in any order.
"""

import time
from collections.abc import Callable
from dataclasses import dataclass
from datetime import UTC, datetime, timedelta
from functools import partial

from bot.action_log import Action
from bot.advice.judge import Judge, ranker_judge
from bot.first_reply import Occasion, label_issue, reply_to_issue
from bot.inactivity.acts import follow_up
from bot.later_log import supplied
from bot.llm.model import LanguageModel
from bot.obeying import obey
from bot.posting import Poster
from bot.render.links import Links
from bot.retraction import retract
from bot.settings.schema import Settings, fetch_settings
from bot.similar.command import answer_similar
from bot.visit import Visit
from corpus.github import Tracker
from corpus.pages.mirror import drop_pages, sync_pages
from corpus.sync import upsert_repository
from corpus.thread import Repository, with_attachments
from index.search import SearchIndex

SETTINGS_SECONDS = 30
# The key of the store note that is true when the repository is archived (read-only).
ARCHIVED = "archived"


@dataclass
class Assistant:
    """Threads may share it. After `RetryLater` or a GitHub error, call the method again."""

    index: SearchIndex
    server_url: str
    dry_run: bool = False
    durable: bool = True
    settle: timedelta = timedelta(seconds=30)
    clock: Callable[[], datetime] = lambda: datetime.now(UTC)
    llm: LanguageModel | None = None

    def __post_init__(self) -> None:
        self.store = self.index.store
        self._settings: dict[int, tuple[float, Settings]] = {}

    @property
    def judge(self) -> Judge:
        return self.llm or ranker_judge

    def attend(
        self,
        tracker: Tracker,
        number: int,
        occasion: Occasion = "changed",
        *,
        comment_id: int | None = None,
        complete: bool = True,
    ) -> Action | None:
        """Update the store and the issue, and return the log entry for the issue's first reply.

        `comment_id` identifies a new comment. The repository must be stored with `installed_at`.
        """
        visit = self.visit(tracker, number, complete=complete, latest_only=bool(comment_id))
        if not visit:
            return None
        visit.poster.drop_repeats()
        obey(visit)
        follow_up(visit)
        if occasion == "changed" and any(one.id == comment_id for one in supplied(visit.thread)):
            occasion = "supplied"
        advice = reply_to_issue(visit, occasion, durable=self.durable)
        label_issue(visit, advice)
        retract(visit)
        # This is last, as a command may have to wait out a cooldown.
        for comment in visit.thread.comments:
            if comment.id == comment_id and not comment.automatic:
                answer_similar(visit, comment)
        return advice

    def visit(
        self, tracker: Tracker, number: int, *, complete: bool = True, latest_only: bool = False
    ) -> Visit | None:
        """Fetch and store an issue. If GitHub no longer has it, erase it and return None.

        With `latest_only`, the older comments of a long thread are taken from the store.
        """
        read_at = self.clock()
        stored = self.store.thread(tracker.repository_id, number) if latest_only else None
        thread = tracker.thread(number, stored)
        repository = upsert_repository(self.store, tracker.repository())
        if thread is None:
            self.store.delete_threads(repository.id, [number], read_at=read_at)
            return None
        self.store.save_threads(repository.id, [thread], read_at=read_at)
        if kept := self.store.thread(repository.id, number):
            thread = with_attachments(thread, kept.attachments)
        poster = Poster(
            store=self.store,
            tracker=tracker,
            repository_id=repository.id,
            thread=thread,
            read_at=read_at,
            muted=partial(self._why_muted, tracker, repository),
            settle=self.settle,
            clock=self.clock,
        )
        return Visit(
            index=self.index,
            tracker=tracker,
            repository=repository,
            thread=thread,
            settings=partial(self.settings, tracker, repository),
            links=Links(self.server_url, repository.name),
            poster=poster,
            complete=complete,
            judge=self.judge,
        )

    def settings(self, tracker: Tracker, repository: Repository) -> Settings:
        """Return the repository's settings, or raise if its file is broken or unreadable.

        There is no fallback: defaults or older settings might post what maintainers switched off.
        """
        good_until, settings = self._settings.get(repository.id, (0.0, Settings()))
        if time.monotonic() >= good_until:
            settings = fetch_settings(tracker)
            self._settings[repository.id] = (time.monotonic() + SETTINGS_SECONDS, settings)
        return settings

    def follow_docs(self, tracker: Tracker) -> None:
        """Mirror and index the pages that the settings choose."""
        if docs := self.settings(tracker, tracker.repository()).pages:
            sync_pages(self.store, tracker, docs.paths)
            self.index.pages(tracker.repository_id)
        else:
            drop_pages(self.store, tracker.repository_id)

    def _why_muted(self, tracker: Tracker, repository: Repository) -> str | None:
        if self.store.note(repository.id, ARCHIVED, bool):
            return "the repository is archived"
        return "dry run" if self.dry_run or self.settings(tracker, repository).dry_run else None
