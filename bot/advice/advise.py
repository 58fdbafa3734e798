"""Build the reply to an issue in three steps: retrieve, judge, compose."""

from msgspec.structs import replace

from bot.advice.compose import compose
from bot.advice.judge import Inquiry, Judge, ranker_judge
from bot.advice.retrieve import retrieve
from bot.advice.siblings import merged, sibling_settings, siblings
from bot.advice.suggestions import Keep
from bot.advice.threshold import current_threshold
from bot.diagnoses import diagnose, is_worth_giving
from bot.reply import Reply
from bot.settings.schema import Settings
from corpus.text.prose import Language, language
from corpus.thread import Repository, Thread
from index.search import SearchIndex

# The minimum confidence while the index is incomplete, when words look rarer than they are.
STRONG = 0.8


def advise(
    index: SearchIndex,
    repository: Repository,
    thread: Thread,
    settings: Settings,
    *,
    complete: bool = True,
    judge: Judge = ranker_judge,
) -> Reply:
    """Advise on a new issue. `complete` is false while the index lacks part of the tracker."""
    inquiry = inquire(index, repository, thread, settings, complete=complete, judge=judge)
    # The number means another issue in a sibling.
    there = replace(thread, number=0), sibling_settings(settings)
    others = [
        conclude(inquire(index, one, *there)) for one in siblings(index.store, repository, settings)
    ]
    return merged(conclude(inquiry, judge), others)


def inquire(
    index: SearchIndex,
    repository: Repository,
    thread: Thread,
    settings: Settings,
    *,
    complete: bool = True,
    asked: bool = False,
    keep: Keep | None = None,
    spoken: Language | None = None,
    threads: bool = True,
    judge: Judge = ranker_judge,
) -> Inquiry:
    """Retrieve for an issue or free text, to be answered in its language unless `spoken` is given.

    Someone who has `asked` with a command also sees later threads, and those that the issue cites.
    `keep` filters the threads, and without `threads` none is searched.
    """
    threshold = current_threshold(index.store, repository.id, settings)
    if not complete:
        threshold = replace(threshold, confidence=max(threshold.confidence, STRONG))
    wide = judge is not ranker_judge
    found = retrieve(
        index,
        repository,
        thread,
        threshold=threshold,
        asked=asked,
        keep=keep,
        wide=wide,
        docs=bool(settings.pages),
        threads=threads,
    )
    prose = found.document.prose
    diagnosis = diagnose(found.document.traces, disabled=settings.disabled_diagnoses)
    worth_it = diagnosis and is_worth_giving(diagnosis, found.thread, prose, asked=asked)
    return Inquiry(
        found=found,
        diagnosis=diagnosis if worth_it else None,
        settings=settings,
        threshold=threshold,
        language=spoken or settings.reply_language(language(thread.title, prose)),
        complete=complete,
        asked=asked,
    )


def conclude(inquiry: Inquiry, judge: Judge = ranker_judge) -> Reply:
    return compose(inquiry, judge(inquiry))
