"""Send each repository's triage lists to chat once a week."""

import logging
import os
from datetime import UTC, datetime, timedelta

from bot.render.plain import Part
from bot.triage.layout import parts, title
from bot.triage.lists import triage
from corpus.errors import WenguError
from corpus.sync import synced_at, upsert_repository
from webhooks.chat.service import services
from webhooks.queue.context import Context

# Stands for the webhook's channel in the list of private channels.
CHANNEL = "triage"
# The job runs daily, and a little early is still a week.
WEEK = timedelta(days=6, hours=18)
MOST = 3

log = logging.getLogger(__name__)


def weekly_triage(context: Context, repository_id: int) -> None:
    store, now = context.store, datetime.now(UTC)
    due = [
        (service, url)
        for service in services().values()
        if (url := os.environ.get(f"{service.name.upper()}_TRIAGE_WEBHOOK", "").strip())
        if now - (store.note(repository_id, f"triage-{service.name}", datetime) or now - WEEK)
        >= WEEK
    ]
    if (
        not due
        or not synced_at(store, repository_id)
        or not (tracker := context.tracker(repository_id))
    ):
        return
    repository = upsert_repository(store, tracker.repository())
    settings = context.assistant.settings(tracker, repository)
    due = [(service, url) for service, url in due if service.shows(repository, CHANNEL, os.environ)]
    if not due or context.config.dry_run or settings.dry_run:
        return
    # The language model's calls are left for new issues.
    lists = triage(context.index, repository, settings, now=now)
    for service, url in due:
        language = settings.reply_language(service.language(os.environ) or "en")
        listed = list(parts(lists, context.github.server_url, language, MOST))
        # Noted first, since a list that is lost costs less than one that is posted twice.
        store.set_note(repository_id, f"triage-{service.name}", now)
        try:
            if listed and service.notify:
                service.notify(url, [Part("", title(lists, language)), *listed], os.environ)
        except WenguError as error:
            log.warning("This week's list may not have reached %s: %s", service.name, error)
