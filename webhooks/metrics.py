"""Prometheus metrics. No label names a repository or a person, so they may be public.

The workers' figures are read from the database, so any web process reports them all.
"""

from collections import Counter
from collections.abc import Iterator
from datetime import UTC, datetime

import sqlalchemy as sa
from prometheus_client import CollectorRegistry, Histogram
from prometheus_client.core import GaugeMetricFamily
from prometheus_client.registry import Collector

from corpus.tables import actions, jobs, llm_calls, repositories
from webhooks.queue.table import Queue


class Metrics(Collector):
    def __init__(self, queue: Queue) -> None:
        self.queue = queue
        self.registry = CollectorRegistry()
        self.registry.register(self)
        self.deliveries = Histogram(
            "wengu_delivery_seconds",
            "Time to acknowledge a webhook, in this process.",
            ["sender", "status"],
            registry=self.registry,
        )

    def collect(self) -> Iterator[GaugeMetricFamily]:
        now = datetime.now(UTC)
        oldest = sa.select(sa.func.min(jobs.c.due_at)).where(jobs.c.state == "waiting")
        with self.queue.database.reading() as connection:
            yield _tally(connection, jobs, "Jobs in the queue; finished ones stay eight days.")
            lag = max((now - (connection.scalar(oldest) or now)).total_seconds(), 0)
        with self.queue.store.reading() as connection:
            yield _tally(connection, actions, "Comments and other acts, done or skipped.")
            yield _tally(connection, llm_calls, "Calls to the language model, made or not.")
            served = connection.scalar(sa.select(sa.func.count(repositories.c.installed_at)))
        yield GaugeMetricFamily("wengu_queue_lag_seconds", "Wait of the oldest due job.", lag)
        yield GaugeMetricFamily("wengu_repositories", "Repositories being served.", served)
        workers = self.queue.live_workers(now)
        yield GaugeMetricFamily("wengu_workers", "Workers able to answer.", workers)


def _tally(connection: sa.Connection, table: sa.Table, meaning: str) -> GaugeMetricFamily:
    """Count rows by kind and state. What follows a colon in a kind is an id, and is left out."""
    totals: Counter[tuple[str, str]] = Counter()
    groups = (table.c.kind, table.c.state)
    query = sa.select(*groups, sa.func.count()).group_by(*groups)
    for kind, state, count in connection.execute(query):
        totals[kind.partition(":")[0], state] += count
    gauge = GaugeMetricFamily(f"wengu_{table.name}", meaning, labels=["kind", "state"])
    for labels, total in totals.items():
        gauge.add_metric(labels, total)
    return gauge
