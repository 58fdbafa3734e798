"""The daily sweep for inactive issues."""

import logging
from datetime import UTC, datetime

from bot.inactivity.sweep import run, summary
from corpus.errors import RetryLater
from corpus.sync import sync
from webhooks.jobs.periodic import REQUESTS_A_SLICE
from webhooks.queue.context import Context

log = logging.getLogger(__name__)


def daily_sweep(context: Context, repository_id: int) -> None:
    if not (tracker := context.tracker(repository_id)):
        return
    synced = sync(context.store, tracker, budget=REQUESTS_A_SLICE)
    if not synced.complete:
        raise RetryLater(datetime.now(UTC), "more issues to read")
    outcome, why_not = run(context.assistant, tracker, synced.repository)
    decisions = list(outcome)
    if why_not:
        for one in filter(lambda one: one.act, decisions):
            log.info("Would %s #%d, as %s.", one.act, one.number, one.reason)
        log.info("Nothing was changed: %s.", why_not)
    log.info("Swept %s. %s", synced.repository.name, summary(decisions))
