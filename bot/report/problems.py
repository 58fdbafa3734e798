"""The recurring problems of a tracker, each with the best answer that it has had."""

from collections.abc import Mapping, Sequence

from msgspec import Struct

from bot.advice.judge import Verdict
from bot.advice.suggestions import Load, ReadThread, Suggestion, suggest
from bot.diagnoses import Diagnosis, diagnose
from bot.report.groups import Group
from bot.report.pattern import Pattern, draft_pattern
from bot.settings.schema import Settings
from corpus.documents import issue_ref
from corpus.reading import Reading
from corpus.thread import Repository, Thread
from index.match import Evidence, Match


class Problem(Struct, frozen=True, kw_only=True):
    """`best` is the thread to send people to. It may be an original outside the group."""

    group: Group
    best: Verdict
    diagnosis: Diagnosis | None
    pattern: Pattern | None


def describe(
    group: Group,
    repository: Repository,
    threads: Mapping[int, Thread],
    read: Mapping[int, Reading],
    settings: Settings,
) -> Problem:
    def load(*numbers: int) -> dict[int, ReadThread]:
        return {n: ReadThread(threads[n], read[n]) for n in numbers if n in threads}

    best = _best_thread(repository, [thread.number for thread in group.threads], load)
    return Problem(
        group=group,
        best=Verdict(best, "likely", 1, *best.answers),
        diagnosis=diagnose([group.trace], disabled=settings.disabled_diagnoses),
        pattern=None if group.by_marks else draft_pattern(group, list(threads.values())),
    )


def _best_thread(repository: Repository, numbers: Sequence[int], load: Load) -> Suggestion:
    """Prefer a fix that was seen to work, then the thread that most reports were sent to."""

    def worth(suggestion: Suggestion) -> tuple[int, ...]:
        cause, fix = suggestion.answers
        return (
            bool(suggestion.change or (fix and fix.confirmed)),
            len(suggestion.group.intersection(numbers)),
            suggestion.thread.number in numbers,
            bool(fix),
            bool(cause),
            len(suggestion.thread.comments),
        )

    refs, same = (issue_ref(repository.id, number) for number in numbers), Evidence(error="same")
    matches = [Match(ref=ref, confidence=1, relevance=1, evidence=same) for ref in refs]
    return max(suggest(repository, matches, load), key=worth)
