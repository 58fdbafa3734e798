"""The daily sweep for inactive issues."""

import logging
from datetime import UTC, datetime

from bot.inactivity.plan import plan
from bot.inactivity.sweep import summary, sweep, why_only_report
from corpus.errors import RetryLater
from corpus.sync import sync
from webhooks.jobs.periodic import REQUESTS_A_SLICE
from webhooks.queue.context import Context

log = logging.getLogger(__name__)


def daily_sweep(context: Context, repository_id: int) -> None:
    assistant = context.assistant
    if not (tracker := context.tracker(repository_id)):
        return
    synced = sync(context.store, tracker, budget=REQUESTS_A_SLICE)
    if not synced.complete:
        raise RetryLater(datetime.now(UTC), "more issues to read")
    repository = synced.repository
    settings = assistant.settings(tracker, repository)
    if reason := why_only_report(assistant, settings):
        now = assistant.clock()
        planned = plan(context.store, repository, settings.inactive, now, login=tracker.login)
        decisions = planned.within_cap()
        for one in decisions:
            if one.act:
                log.info("Would %s #%d, as %s.", one.act, one.number, one.reason)
        log.info("Nothing was changed: %s.", reason)
    else:
        decisions = list(sweep(assistant, tracker, repository))
    log.info("Swept %s. %s", repository.name, summary(decisions))
