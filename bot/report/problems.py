"""The recurring problems of a tracker, each with the best answer that it has had."""

from collections.abc import Mapping, Sequence

from msgspec import Struct

from bot.advice.suggestions import Suggestion, suggest
from bot.diagnoses import Diagnosis, diagnose
from bot.report.groups import Group
from bot.report.pattern import Pattern, draft_pattern
from bot.settings.schema import Settings
from corpus.thread import Thread
from index.match import Evidence, Match


class Problem(Struct, frozen=True, kw_only=True):
    """`best` is the thread to send people to, which a duplicate mark may lead outside the group."""

    group: Group
    best: Suggestion
    diagnosis: Diagnosis | None
    pattern: Pattern | None


def describe(
    group: Group, threads: Mapping[int, Thread], settings: Settings, repository_name: str
) -> Problem:
    return Problem(
        group=group,
        best=_best_thread(group.threads, threads, repository_name),
        diagnosis=diagnose([group.trace], disabled=settings.disabled_diagnoses),
        pattern=None if group.by_marks else draft_pattern(group, list(threads.values())),
    )


def _best_thread(
    reports: Sequence[Thread], threads: Mapping[int, Thread], repository_name: str
) -> Suggestion:
    """Prefer a fix that was seen to work, then the thread that most reports were sent to."""
    numbers = {thread.number for thread in reports}

    def worth(suggestion: Suggestion) -> tuple[int, ...]:
        cause, fix = suggestion.answers
        return (
            bool(suggestion.change or (fix and fix.confirmed)),
            len(suggestion.group & numbers),
            suggestion.thread.number in numbers,
            bool(fix),
            bool(cause),
            len(suggestion.thread.comments),
        )

    same = Evidence(error="same")
    matches = [Match(thread=one, confidence=1, relevance=1, evidence=same) for one in reports]
    return max(suggest(matches, threads.get, repository_name), key=worth)
