"""Search a stored tracker for words and phrases drawn from its own titles, posts and replies."""

import json
import random
import re
import time
from collections.abc import Iterator
from datetime import UTC, datetime
from itertools import count, islice

from benchmarks.measure import percentile
from bot.similar.literal import plain_text
from bot.similar.search import Scope, similar
from corpus.store import Store
from corpus.text.chinese import HAN_RUN, cut
from corpus.thread import Thread
from wengu.wiring import open_index, open_store, stored_repository

QUERIES = 200


def texts(thread: Thread) -> list[str]:
    return [thread.title, thread.body, " \n".join(one.body for one in thread.comments)]


def drawn(store: Store, repository_id: int, chance: random.Random) -> Iterator[str]:
    """Yield one to three words in a row. Chinese is looked for more often, being rarer."""
    numbers = store.numbers(repository_id)
    for turn in count():
        text = chance.choice(texts(store.thread(repository_id, chance.choice(numbers))))
        chinese = turn % 4 > 0
        runs = (
            HAN_RUN.findall(text)
            if chinese
            else re.findall(r"[A-Za-z]\w+(?: [A-Za-z]\w+)*", text, re.ASCII)
        )
        if runs:
            run = chance.choice(runs)
            words = list(cut(run)) if chinese else run.split()
            start = chance.randrange(len(words))
            query = ("" if chinese else " ").join(
                words[start : start + chance.choice((1, 1, 2, 3))]
            )
            if len(query) > 1 and query in text:
                yield query


def main() -> None:
    store = open_store()
    index, repository = open_index(store), stored_repository(store, None)
    index.warm_up()
    found, times = 0, []
    first, *queries = islice(drawn(store, repository.id, random.Random(2)), QUERIES + 1)
    for query in (first, *queries, *queries):
        start = time.perf_counter()
        reply = similar(index, query, [Scope(repository)], now=datetime.now(UTC))
        times.append(time.perf_counter() - start)
        best = (" ".join(texts(card.thread)) for card in (*reply.likely, *reply.related)[:3])
        found += len(times) > QUERIES + 1 and any(
            plain_text(query) in plain_text(one) for one in best
        )
    # The second time, the threads that are shown have been read.
    new, again = times[1:-QUERIES], times[-QUERIES:]
    spread = {
        "median": percentile(new, 50),
        "p95": percentile(new, 95),
        "again": percentile(again, 95),
    }
    print(json.dumps({"found": found / QUERIES} | spread))


if __name__ == "__main__":
    main()
