"""Build the reply to an issue in three steps: retrieve, judge, compose."""

from msgspec.structs import replace

from bot.advice.compose import compose
from bot.advice.judge import Judge, ranker_judge
from bot.advice.retrieve import retrieve
from bot.advice.suggestions import Keep
from bot.advice.threshold import current_threshold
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
    asked: bool = False,
    keep: Keep | None = None,
    spoken: Language | None = None,
    judge: Judge = ranker_judge,
) -> Reply:
    """Advise on an issue or on free text, in its own language unless `spoken` is given.

    `complete` is false while the index lacks part of the tracker. Someone who has `asked` with a
    command also sees later threads, and those that the issue cites. `keep` filters the threads.
    """
    threshold = current_threshold(index.store, repository.id, settings)
    if not complete:
        threshold = replace(threshold, confidence=max(threshold.confidence, STRONG))
    found = retrieve(index, repository, thread, threshold=threshold, asked=asked, keep=keep)
    verdicts = judge(found.document, found.candidates, threshold=threshold, asked=asked)
    spoken = spoken or settings.reply_language(language(thread.title, found.document.prose))
    return compose(found, verdicts, settings, spoken, complete=complete, asked=asked)
