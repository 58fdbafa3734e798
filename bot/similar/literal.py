"""Find the threads that hold what was typed, as grep would."""

import re
from collections.abc import Iterable, Iterator
from itertools import islice

from msgspec.structs import replace

from bot.advice.cards import card
from bot.advice.judge import Verdict
from bot.advice.suggestions import Keep, ReadThread, Suggestion
from bot.render.wording import say
from bot.reply import Card
from bot.similar.grammar import find_command
from corpus.derived import readings
from corpus.documents import issue_ref
from corpus.reading.people import is_spam
from corpus.text.prose import Language
from corpus.thread import MARKER_PREFIX, Comment, Repository, Thread
from index.match import USEFUL, Evidence, Match
from index.search import SearchIndex
from index.words import fold, words

LONGEST_QUERY = 200
# Up to this many words are looked for apart, as well as together.
MOST_TERMS = 3
MOST_CANDIDATES, MOST_SCANNED = 60, 3000

_TERM = re.compile(r'["“]([^"“”]+)["”]|(\S+)')


class Search:
    """What was typed: a `phrase`, and the words or quoted phrases in it."""

    def __init__(self, text: str) -> None:
        self.typed = [
            one for pair in _TERM.findall(text[:LONGEST_QUERY]) if (one := "".join(pair).strip())
        ]
        self.terms = list(map(plain_text, self.typed))
        self.phrase = " ".join(self.terms)
        self.fits = len(text) <= LONGEST_QUERY and "\n" not in text and bool(self.phrase)
        # A few words are wanted as they are. More describe a problem, so they are also matched.
        self.is_brief = (
            self.fits and len(self.terms) <= MOST_TERMS and len(words(fold(text))) <= 2 * MOST_TERMS
        )
        self.is_exact = self.is_brief or (self.fits and len(self.terms) == 1 and text[0] in '"“')

    def is_whole_in(self, thread: Thread) -> bool:
        return any(
            self.phrase in plain_text(text)
            for text in (thread.title, *(b for b, _ in posts(thread)))
        )

    def score(self, thread: Thread) -> float:
        """Return 0 unless the thread holds it. A title counts most, and a whole word more."""
        title, text = (
            plain_text(thread.title),
            plain_text("\n".join(body for body, _ in posts(thread))),
        )
        whole = f"{title} {text}"
        if self.phrase not in whole and not (self.is_brief and all(t in whole for t in self.terms)):
            return 0
        alone = re.search(rf"(?a)(?<!\w){re.escape(self.phrase)}(?!\w)", whole)
        in_title = sum(term in title for term in self.terms) / len(self.terms)
        return (
            1
            + 4 * (self.phrase in whole)
            + 4 * bool(alone)
            + 2 * in_title
            + min(text.count(self.phrase), 5) / 5
        )


def holding(
    index: SearchIndex,
    repository: Repository,
    search: Search,
    keep: Keep | None,
    language: Language,
    most: int,
) -> list[Card]:
    """Return cards for the best threads that hold what was typed."""
    store = index.store
    numbers = index.holding_words(repository.id, search.phrase, MOST_CANDIDATES)
    threads = store.threads_numbered(repository.id, numbers)
    if search.is_exact and not any(map(search.is_whole_in, threads.values())):
        # Thousands of threads may hold some common words, and only a few hold them in a row.
        more = index.holding_words(repository.id, search.phrase, MOST_SCANNED)
        in_a_row = store.threads_with(repository.id, " ".join(search.typed), more)
        threads |= {one.number: one for one in islice(in_a_row, most)}
    scored = [(search.score(threads[n]), threads[n]) for n in sorted(threads, reverse=True)]
    best = [one for score, one in sorted(scored, key=lambda pair: -pair[0]) if score]
    found = list(islice(_kept(index, repository, best, keep, most), most))
    if not found and search.is_exact:
        # The index lacks common words, and the middle of long texts. This reads every thread.
        longest = max(" ".join(search.typed).split(), key=len)
        scanned = filter(search.score, store.threads_with(repository.id, longest))
        found = list(islice(_kept(index, repository, scanned, keep, most), most))
    return [_card(repository, one, language) for one in found]


def _kept(
    index: SearchIndex,
    repository: Repository,
    threads: Iterable[Thread],
    keep: Keep | None,
    at_once: int,
) -> Iterator[ReadThread]:
    wanted = (thread for thread in threads if not is_spam(thread))
    while batch := list(islice(wanted, at_once)):
        read = readings(index.store, repository, batch)
        yield from filter(keep, (ReadThread(one, read[one.number]) for one in batch))


def _card(repository: Repository, one: ReadThread, language: Language) -> Card:
    number = one.thread.number
    match = Match(
        ref=issue_ref(repository.id, number), confidence=0, relevance=USEFUL, evidence=Evidence()
    )
    suggestion = Suggestion(
        repository=repository,
        **one._asdict(),
        match=match,
        matched=one.thread,
        group=frozenset([number]),
    )
    shown = card(Verdict(suggestion, "likely", 0, *suggestion.answers), language)
    return replace(shown, why=say(language, "holds"))


def posts(thread: Thread) -> Iterator[tuple[str, Comment | None]]:
    """Yield what people wrote, but for their own searches, which hold every word searched for."""
    yield thread.body, None
    for comment in thread.comments:
        searches = find_command(comment.body) is not None
        if not (comment.hidden or comment.body.startswith(MARKER_PREFIX) or searches):
            yield comment.body, comment


def plain_text(text: str) -> str:
    return " ".join((text if text.isascii() else fold(text)).lower().split())
