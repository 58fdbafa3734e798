"""Go through a plan, reading each issue again just before acting on it."""

from collections import Counter
from collections.abc import Iterable, Iterator, Sequence

from msgspec.structs import replace

from bot.assistant import Assistant
from bot.inactivity.acts import carry_out
from bot.inactivity.countdown import Countdown
from bot.inactivity.decision import Decision, decide
from bot.inactivity.plan import CAP_REACHED, CAPPED, Plan, deferred, stored_plan
from bot.settings.schema import Settings
from corpus.errors import RetryLater
from corpus.github import SETTINGS_PATH, GitHubError, RateLimited, Tracker
from corpus.thread import Repository


def run(
    assistant: Assistant, tracker: Tracker, repository: Repository, trial: Settings | None = None
) -> tuple[Iterable[Decision], str | None]:
    """Sweep a synced repository, or return what a sweep would do and why nothing is done.

    With `trial`, those settings are tried out instead of the repository's own.
    """
    settings = trial or assistant.settings(tracker, repository)
    planned = stored_plan(
        assistant.store, repository, settings.inactive, tracker.now(), tracker.login
    )
    if not settings.inactive.close:
        switch = f"add the line `inactive: {{close: true}}` to {SETTINGS_PATH}"
        return planned.within_cap(), f"to switch closing on, {switch}"
    if trial or assistant.dry_run or settings.dry_run:
        return planned.within_cap(), "this is a dry run"
    return _sweep(assistant, tracker, repository, planned), None


def summary(decisions: Sequence[Decision]) -> str:
    counts = {
        "issues": len(decisions),
        **Counter(str(decision.act) for decision in decisions if decision.act),
        "past today's cap": sum(one.reason.endswith(CAP_REACHED) for one in decisions),
        "waiting on the maintainers": sum(one.turn == "maintainers" for one in decisions),
    }
    listed = (f"{name}: {count:,}" for name, count in counts.items() if count or name == "issues")
    return f"{'; '.join(listed).capitalize()}."


def _sweep(
    assistant: Assistant, tracker: Tracker, repository: Repository, planned: Plan
) -> Iterator[Decision]:
    """Yield what was done about each issue. The first failure is raised after the last of them."""
    if any(decision.act == "warn" for decision in planned.within_cap()):
        # A warning searches the index. Update it now, so no issue goes out of date while it waits.
        assistant.index.catch_up(repository.id)
    spent, failures = set(planned.spent), []
    for decision in planned.decisions:
        if not decision.act:
            yield decision
        elif decision.act in CAPPED and len(spent) >= planned.cap:
            yield deferred(decision)
        elif spared := _spared(assistant, tracker, repository, decision):
            yield spared
        else:
            try:
                yield _act(assistant, tracker, decision, planned, spent)
            except RateLimited:
                raise
            except (GitHubError, RetryLater) as error:
                # Count it against the cap: the write may have landed, and an outage should
                # not cause a failed request for every issue.
                spent.add(decision.number)
                failures.append(error)
                yield replace(decision, act=None, reason=f"{decision.act} failed: {error}")
    if failures:
        raise failures[0]


def _spared(
    assistant: Assistant, tracker: Tracker, repository: Repository, decision: Decision
) -> Decision | None:
    """Return what replaces a warning, if the language model objects or has to read it tomorrow."""
    if not assistant.llm or decision.act != "warn":
        return None
    settings = assistant.settings(tracker, repository)
    thread = assistant.store.thread(repository.id, decision.number)
    if not thread or settings.inactive.close_everything:
        return None
    spared = assistant.llm.spares(repository, thread, settings)
    if spared is None:
        return replace(decision, act=None, reason="the language model's calls are used up today")
    reason = "the language model read it as unsettled"
    return replace(decision, act=None, turn="maintainers", reason=reason) if spared else None


def _act(
    assistant: Assistant, tracker: Tracker, expected: Decision, planned: Plan, spent: set[int]
) -> Decision:
    visit = assistant.visit(tracker, expected.number)
    if not visit:
        return replace(expected, act=None, turn=None, reason="it was deleted or transferred")
    thread, settings, now = visit.with_roles(), visit.settings().inactive, tracker.now()
    at, reading = planned.duplicated.get(thread.number), visit.reading()
    decision = decide(thread, settings, now, login=tracker.login, duplicated_at=at, reading=reading)
    if decision.act in CAPPED and len(spent) >= planned.cap:
        return deferred(decision)
    if decision.act in CAPPED and visit.is_maintainer(thread.author):
        # GitHub shows a private member as an outsider, so the thread may now read otherwise.
        reading = visit.reading()
        decision = decide(
            thread, settings, now, login=tracker.login, duplicated_at=at, reading=reading
        )
    done = carry_out(visit, decision)
    # A concurrent sweep may have acted on this issue, which also counts against the cap.
    if done.act in CAPPED or Countdown(thread, settings, tracker.login).acted_on(now):
        spent.add(thread.number)
    return done
