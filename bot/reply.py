"""A reply's content, unescaped. GitHub, chat and the terminal each escape it and lay it out."""

from datetime import date, datetime
from enum import StrEnum

from msgspec import Struct

from bot.diagnoses import Diagnosis
from bot.render.links import Links
from corpus.pages.sections import Section
from corpus.reading import Kind, Outcome, Request
from corpus.text.prose import Language
from corpus.thread import Repository, Thread
from corpus.traces import Trace
from index.match import Match, Tier

# Of the answer to `/similar`, this many threads are shown in full.
UNFOLDED = 3
# In a link, this stands for the id of the opening post.
OPENING_POST = 0


class Silence(StrEnum):
    """Why a new issue gets no comment."""

    NOTHING_LIKELY = "no likely match and no diagnosis"
    ALREADY_KNOWN = "no diagnosis, and no likely match but what the reporter already knows of"
    INCOMPLETE = "no diagnosis, and no strong match in an index that is still incomplete"
    SWITCHED_OFF = "comments are switched off in the settings"
    TRANSFERRED = "it was transferred from another repository"
    TOO_OLD = "it was opened before Wengu was installed"
    OTHER_RUN = "its opening was another run's to answer"
    BY_BOT = "it was opened by a bot"
    LOCKED = "it is locked"
    FLOOD = "its author has just opened several others"
    TOLD = "a maintainer has told Wengu to be quiet, or that it was wrong"
    SKIPPED = "its author or one of its labels is skipped in the settings"
    LATE_LOG = "its log came after a person's reply, or too long ago"
    CLOSED = "it is closed"


class Quote(Struct, frozen=True, kw_only=True):
    """A quoted comment. `text` is Markdown, `label` is e.g. "Fix", `credit` is the attribution."""

    number: int
    comment_id: int
    kind: Kind
    text: str
    written_on: date
    label: str
    credit: str
    confirmed: bool
    # Says that values were blanked, or is empty.
    caveat: str
    # Machine-made, in the reply's language, or empty.
    translation: str = ""


class Passage(Struct, frozen=True):
    """Plain text from a thread. `comment_id` is None for its opening post."""

    text: str
    comment_id: int | None


class MergedChange(Struct, frozen=True):
    name: str
    url: str
    merged_at: datetime


class Card(Struct, frozen=True, kw_only=True):
    """A thread to show. `group` also holds its duplicates; `status` is its outcome in words."""

    repository: Repository
    thread: Thread
    group: frozenset[int]
    outcome: Outcome
    icon: str
    status: str
    why: str
    confidence: float
    relevance: float
    rank_score: float
    cause: Quote | None
    fix: Quote | None
    # The one of those two that answers the new issue as well.
    answer: Quote | None
    change: MergedChange | None
    # The words that a search found.
    passage: Passage | None = None

    @property
    def quotes(self) -> list[Quote]:
        return [quote for quote in (self.cause, self.fix) if quote]


class PageCard(Struct, frozen=True, kw_only=True):
    """A section of the docs to show. `site_url` is its address on the published site, if any."""

    repository: Repository
    section: Section
    title: str
    site_url: str | None
    tier: Tier
    relevance: float

    def url(self, server_url: str) -> str:
        links = Links(server_url, self.repository.name)
        return self.site_url or links.page(self.section.path, self.section.anchor)


class Reply(Struct, frozen=True, kw_only=True):
    """The reply to `thread`, which is an issue of `repository` or, with number 0, free text.

    `matches` and `sections` are all that the search found. `quoted` is the likely card whose
    `answer` or merged change a comment shows unfolded. `notice` is help, or says why there is
    little to show.
    """

    language: Language
    thread: Thread
    repository: Repository | None = None
    matches: tuple[Match, ...] = ()
    sections: tuple[Section, ...] = ()
    trace: Trace | None = None
    known_answer: str | None = None
    diagnosis: Diagnosis | None = None
    likely: tuple[Card, ...] = ()
    related: tuple[Card, ...] = ()
    quoted: Card | None = None
    pages: tuple[PageCard, ...] = ()
    missing: tuple[Request, ...] = ()
    notice: str | None = None
    silence: Silence | None = None
