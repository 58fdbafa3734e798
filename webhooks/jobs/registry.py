"""Every kind of job that a worker runs. To add one, list its `run(context, payload)` here."""

from datetime import timedelta

from corpus.pages import mirror
from webhooks.chat import service
from webhooks.jobs import chat, events, payloads, periodic, sweep, triage
from webhooks.jobs.payloads import CATCH_UP, DISCOVER, INSTALLATION, ISSUE, REPOSITORY, VOTES
from webhooks.queue.context import JobKind

DAY = timedelta(days=1)

KINDS = [
    JobKind(ISSUE, events.issue_changed, payloads.IssueEvent),
    JobKind(REPOSITORY, events.repository_changed, payloads.RepositoryRef),
    JobKind(INSTALLATION, events.installation_shrank),
    JobKind(service.JOB, chat.answer, service.Question),
    JobKind(VOTES, events.issue_changed, payloads.IssueEvent, slow=True),
    JobKind(CATCH_UP, periodic.catch_up, slow=True, every=timedelta(minutes=10), at_start=True),
    JobKind(DISCOVER, periodic.find_repositories, None, slow=True, every=DAY / 4, at_start=True),
    JobKind("reconcile", periodic.drop_deleted_issues, slow=True, every=DAY),
    JobKind("check-installation", periodic.check_installation, slow=True, every=DAY / 4),
    JobKind("poll-votes", periodic.poll_votes, slow=True, every=DAY),
    JobKind("check-quotes", periodic.check_quotes, slow=True, every=DAY),
    JobKind("read-attachments", periodic.read_older_attachments, slow=True, every=DAY / 48),
    JobKind("follow-docs", periodic.follow_docs, slow=True, every=mirror.EVERY),
    JobKind("triage", triage.weekly_triage, slow=True, every=DAY),
    JobKind("sweep", sweep.daily_sweep, slow=True, every=DAY),
]
