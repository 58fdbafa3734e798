import logging
from datetime import UTC, datetime, timedelta

import pytest

from tests.threads import issue, reply
from webhooks.jobs.registry import KINDS
from webhooks.queue.worker import Worker


@pytest.fixture
def installed(bot, github, widgets):
    widgets.seed([issue(6, "Crash on start", comments=[reply("Which version do you use?", on=7)])])

    def install():
        github.queue("ping", "", repo=widgets)
        bot.hear()

    return install


def test_several_workers_sweep_once_a_day_and_by_default_only_report(
    bot, github, installed, caplog
):
    installed()
    now = datetime.now(UTC)
    with caplog.at_level(logging.INFO, "webhooks"):
        for hours, sweeps in ((0, 1), (23, 1), (25, 2)):
            moment = now + timedelta(hours=hours)
            for worker in (Worker(bot.context, KINDS) for _ in range(3)):
                worker.schedule(moment)
                while job := bot.queue.claim(["sweep"], moment):
                    worker.perform(job)
            assert caplog.text.count("Would warn #6") == sweeps
    assert github.writes == []


def test_the_daily_sweep_warns_and_a_delivered_reply_cancels(bot, widgets, installed):
    widgets.write_settings("inactive: {close: true}")
    installed()
    bot.run_periodic(days=1)
    bot.hear()
    assert widgets.thread(6).labels == ("Stale",)
    widgets.comment(6, "It is 2.1.", author="reporter6")
    bot.hear()
    assert (widgets.thread(6).labels, len(widgets.bot_comments(6))) == ((), 1)
