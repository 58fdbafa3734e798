"""Step one: find the threads that resemble an issue, and read them."""

from collections.abc import Sequence

from msgspec import Struct
from msgspec.structs import replace

from bot.advice.pages import find_pages
from bot.advice.suggestions import Keep, Load, ReadThread, Suggestion, suggest
from bot.feedback import Feedback, feedback
from corpus.derived import readings
from corpus.documents import Document
from corpus.reading.people import is_spam
from corpus.thread import Repository, Thread
from corpus.trust import Trust, stored_trust
from index.match import RELATED, Match, Threshold, tier
from index.pages import PageMatch
from index.ranker import SHORTLIST
from index.search import SearchIndex

MOST_MATCHES = 10
# From this many reports of one error on, some of them cannot be shown.
CROWD = 3
# Below this relevance, even the best match is not worth reading.
NEAR = 0.08


class Retrieved(Struct, frozen=True):
    """An issue and what resembles it. `candidates` are the `matches` with duplicates grouped.

    `nearest` are single threads, hopeful or not, for a judge that reads them.
    """

    repository: Repository
    thread: Thread
    document: Document
    boilerplate: frozenset[str]
    matches: list[Match]
    candidates: list[Suggestion]
    nearest: list[Suggestion]
    trust: Trust
    pages: Sequence[PageMatch] = ()
    feedback: Feedback = Feedback()


def retrieve(
    index: SearchIndex,
    repository: Repository,
    thread: Thread,
    *,
    threshold: Threshold,
    asked: bool,
    keep: Keep | None,
    wide: bool,
    docs: bool,
    threads: bool,
) -> Retrieved:
    def load(*numbers: int) -> dict[int, ReadThread]:
        found = index.store.threads_numbered(repository.id, numbers).values()
        stored = [one for one in found if not is_spam(one)]
        older = [t for t in stored if (t.created_at, t.number) < (thread.created_at, thread.number)]
        shown = [t for t in stored if t.number != thread.number] if asked else older
        read = readings(index.store, repository, shown)
        return {one.number: ReadThread(one, told.applied(read[one.number])) for one in shown}

    document = index.query(repository.id, thread)
    ranked = (
        index.search(repository.id, document, earlier_only=not asked, limit=None) if threads else []
    )
    trust = stored_trust(index.store, repository.id)
    alike = [int(one.ref.key) for one in ranked[:MOST_MATCHES] if one.relevance >= RELATED]
    told = feedback(
        index.store, repository.id, map(trust.with_roles, index.store.threads(repository.id, alike))
    )
    # A filter may drop most of the matches, so it is given them all to choose from.
    matches = ranked if keep else ranked[:MOST_MATCHES]
    # Reading a thread takes time, so those that cannot be shown are not read.
    hopeful = [one for one in matches if tier(one, threshold, asked=asked)]
    candidates = suggest(repository, hopeful, load, keep)[:MOST_MATCHES]
    if candidates and not _has_fix(candidates[0]):
        twins = suggest(repository, _twins(candidates[0].match, ranked), load, keep)
        for fixed in [one for one in twins if _has_fix(one)][:1]:
            candidates = [fixed, *(one for one in candidates if not one.group & fixed.group)]
    nearest = []
    if wide and (hopeful or any(one.relevance >= NEAR for one in matches)):
        near = matches if keep else matches[:SHORTLIST]
        nearest = _ungrouped(suggest(repository, near, load, keep), near, load, keep)
        # This adds the solved report of a crowded error, which may not be among the matches.
        numbers = {one.thread.number for one in nearest}
        nearest = [*(one for one in candidates[:1] if one.thread.number not in numbers), *nearest]
    boilerplate = index.boilerplate(repository.id)
    return Retrieved(
        repository,
        trust.with_roles(thread),
        document,
        boilerplate,
        matches,
        candidates,
        nearest[:MOST_MATCHES],
        trust,
        find_pages(index, repository, document, ranked, trust) if docs and not keep else (),
        told,
    )


def _ungrouped(
    groups: list[Suggestion], matches: list[Match], load: Load, keep: Keep | None
) -> list[Suggestion]:
    """Return each matched thread, followed by the one that leads its group of duplicates."""
    loaded = load(*(int(match.ref.key) for match in matches))
    nearest: dict[int, Suggestion] = {}
    for match in matches:
        number = int(match.ref.key)
        for leader in (group for group in groups if number in group.group):
            if (one := loaded.get(number)) and (not keep or keep(one)):
                nearest[number] = replace(leader, **one._asdict(), match=match, matched=one.thread)
            nearest.setdefault(leader.thread.number, leader)
    return list(nearest.values())


def _twins(best: Match, ranked: list[Match]) -> list[Match]:
    """Return the matches that share the error and its frames as the best does, at its confidence.

    Unanswered repeats are newer than the thread that solved them, and would otherwise bury it.
    """
    same = [
        m
        for m in ranked
        if m.evidence.error == "same" and m.evidence.frames >= best.evidence.frames
    ]
    if best.evidence.error != "same" or len(same) < CROWD:
        return []
    return [replace(one, confidence=best.confidence, relevance=best.relevance) for one in same]


def _has_fix(suggestion: Suggestion) -> bool:
    _, fix = suggestion.answers
    return bool(suggestion.change or (fix and (fix.confirmed or fix.role == "maintainer")))
