"""Match the open issues against the whole tracker, for duplicates and for answers."""

from collections.abc import Iterator, Sequence

from msgspec import Struct
from msgspec.structs import replace

from bot.advice.advise import conclude, inquire
from bot.advice.applies import applies
from bot.advice.judge import Inquiry, Judge, ranker_judge
from bot.replay import side_by_side
from bot.reply import Card, Reply
from bot.settings.schema import Settings
from corpus.reading import cited_numbers
from corpus.reading.people import maintainers
from corpus.thread import Repository, Thread
from corpus.traces import is_telling
from index.indexer import Progress
from index.match import CERTAIN, SIMILAR
from index.search import SearchIndex

# Judging takes ten times as long as a first look, so only the most promising issues are judged.
MOST_JUDGED, MOST_BY_MODEL = 120, 60
# Of a longer backlog, the newest are looked at.
MOST_OPEN = 2500


class Duplicates(Struct, frozen=True):
    """Open issues that are one problem, the one to keep first. `confidence` is of the best pair."""

    threads: tuple[Thread, ...]
    confidence: float


class Answered(Struct, frozen=True):
    """An open issue, and the thread whose answer or merged change seems to settle it."""

    thread: Thread
    by: Card


def match_open(
    index: SearchIndex,
    repository: Repository,
    backlog: Sequence[Thread],
    settings: Settings,
    judge: Judge,
    progress: Progress,
) -> tuple[list[Duplicates], list[Answered]]:
    """Return the groups and the answered issues, surest first."""
    backlog = [one for one in backlog[-MOST_OPEN:] if not one.automatic]
    most = min(MOST_JUDGED if judge is ranker_judge else MOST_BY_MODEL, len(backlog))
    # An issue that is judged counts as ten in the progress.
    total, promise = len(backlog) + 10 * most, {}
    for done, thread in enumerate(backlog, 1):
        promise[thread.number] = index.promise(repository.id, thread)
        progress(done, total)
    chosen = sorted(backlog, key=lambda thread: -promise[thread.number])[:most]
    quiet = replace(settings, docs=False, known_answers=(), min_confidence=None)
    asked = (inquire(index, repository, one, quiet, asked=True, judge=judge) for one in chosen)

    def judged(inquiry: Inquiry) -> tuple[Inquiry, Reply]:
        return inquiry, conclude(inquiry, judge)

    pairs: list[tuple[float, Thread, Thread]] = []
    answered: dict[int, Answered] = {}
    for done, (inquiry, reply) in enumerate(side_by_side(judged, asked, judge), 1):
        for card in reply.likely:
            if card.confidence < SIMILAR or not _is_news(reply, card):
                continue
            if judge is ranker_judge:
                card = replace(card, confidence=min(card.confidence, _reverse(index, reply, card)))
                if card.confidence < SIMILAR:
                    continue
            if card.thread.state == "open":
                pairs.append((card.confidence, reply.thread, card.thread))
            if _settles(card, inquiry, read=judge is not ranker_judge):
                answered.setdefault(reply.thread.number, Answered(reply.thread, card))
        progress(len(backlog) + 10 * done, total)
    return list(_groups(pairs)), sorted(answered.values(), key=lambda one: -one.by.confidence)


def _is_news(reply: Reply, card: Card) -> bool:
    """Someone who cites an issue in their post, or wrote it too, meant theirs as another one."""
    one, other, name = reply.thread, card.thread, card.repository.name
    cites = other.number in cited_numbers(one.body, name) or one.number in cited_numbers(
        other.body, name
    )
    return not cites and (one.author != other.author or one.title == other.title)


def _reverse(index: SearchIndex, reply: Reply, card: Card) -> float:
    """Return the confidence of the match as seen from the other thread, or 0 if errors differ."""
    source = card.repository.id
    other = index.query(source, card.thread)
    for match in index.search(source, other, earlier_only=False):
        if match.ref.key == str(reply.thread.number):
            differ = reply.trace and is_telling(other.traces) and match.evidence.error != "same"
            return 0 if differ else match.confidence
    return 0


def _settles(card: Card, inquiry: Inquiry, *, read: bool) -> bool:
    """Tell whether a card settles the issue. `read` means that a language model chose its answer.

    What was fixed before an issue was opened has seldom settled it.
    """
    thread = inquiry.found.thread
    if card.change:
        return card.change.merged_at > thread.created_at
    if read:
        return bool(card.answer)
    quote = card.answer or card.fix
    answers = (a for one in inquiry.found.candidates for a in one.reliable_answers)
    source = next((one for one in answers if quote and one.comment_id == quote.comment_id), None)
    if not source or not applies(source, inquiry.found.document):
        return False
    # A maintainer who replied and left the issue open may know why the old answer does not hold.
    unseen = maintainers(thread).isdisjoint(one.author for one in thread.comments)
    proven = source.confirmed and card.confidence >= CERTAIN and unseen
    later = card.outcome == "solved" and source.written_at > thread.created_at
    return source.official or proven or later


def _groups(pairs: list[tuple[float, Thread, Thread]]) -> Iterator[Duplicates]:
    """Join pairs, surest first. Two groups stay apart, as one wrong pair would spoil both."""
    groups: list[tuple[float, dict[int, Thread]]] = []
    for confidence, *threads in sorted(pairs, key=lambda pair: -pair[0]):
        pair = {thread.number: thread for thread in threads}
        touched = [members for _, members in groups if members.keys() & pair.keys()]
        if not touched:
            groups.append((confidence, pair))
        elif len(touched) == 1:
            touched[0].update(pair)
    for confidence, members in groups:
        # The one to keep is where people have gathered, or else the oldest.
        ordered = sorted(members.values(), key=lambda t: (-len(t.comments) - t.upvotes, t.number))
        yield Duplicates(tuple(ordered), confidence)
