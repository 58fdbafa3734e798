"""The threshold for a link in the open, adapted to feedback on earlier comments."""

import math
from collections.abc import Sequence
from datetime import timedelta

from bot.action_log import Action, posted_advice
from bot.settings.schema import Settings
from bot.stats import confirmed
from corpus.store import Store
from corpus.thread import Repository
from index.match import USEFUL, Threshold

# Positive feedback lowers the threshold only a little: a wrong comment costs more than silence.
LOWEST, HIGHEST = USEFUL - 0.05, 0.97
# This keeps out the matches of a report that says too little to be told from others.
LEAST_CONFIDENCE = 0.1
NOTE = "least-relevance"
LATEST_COMMENTS = 200
VOTES_ARE_READ_FOR = timedelta(days=30)
# The strength of the prior: the default calibration counts as about a dozen verdicts.
STEADINESS = 3.0


def current_threshold(store: Store, repository_id: int, settings: Settings) -> Threshold:
    if settings.min_confidence:
        return Threshold(confidence=settings.min_confidence)
    relevance = store.note(repository_id, NOTE, float) or USEFUL
    return Threshold(confidence=LEAST_CONFIDENCE, relevance=relevance)


def adapt_threshold(store: Store, repository: Repository) -> None:
    """Refit the threshold from the stored votes and duplicate marks."""
    suggesting = [one for one in posted_advice(store, repository.id) if one.detail.confidence]
    latest = sorted(suggesting, key=lambda record: record.number)[-LATEST_COMMENTS:]
    verdicts = [
        (record.detail.relevance or USEFUL, right)
        for record in latest
        if (right := _verdict(store, repository, record)) is not None
    ]
    store.set_note(repository.id, NOTE, fitted_threshold(verdicts))


def fitted_threshold(verdicts: Sequence[tuple[float, bool]]) -> float:
    """Return the stated relevance at which a link is useful with probability `USEFUL`.

    Each verdict is a stated relevance and whether it proved right. All relevances are taken to
    be off by one shift in log-odds, which is found by bisection.
    """
    low, high = -6.0, 6.0
    for _ in range(30):
        shift = (low + high) / 2
        surprise = sum(right - _shifted(stated, shift) for stated, right in verdicts)
        low, high = (shift, high) if surprise > STEADINESS * shift else (low, shift)
    return round(min(max(_shifted(USEFUL, -low), LOWEST), HIGHEST), 3)


def _verdict(store: Store, repository: Repository, record: Action) -> bool | None:
    if confirmed(store, repository, record):
        return True
    if record.detail.upvotes != record.detail.downvotes:
        return record.detail.upvotes > record.detail.downvotes
    thread = store.thread(repository.id, record.number)
    # Marked as a duplicate, but of none of the threads suggested.
    return False if thread and thread.duplicate_of else None


def _shifted(chance: float, shift: float) -> float:
    odds = chance * math.exp(shift)
    return odds / (odds + 1 - chance)
