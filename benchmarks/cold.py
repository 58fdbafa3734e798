"""Run `wengu similar` in a new process, and print how long the judge's closer reading took."""

import contextlib
import io
import json
import sys
import time

from wengu.cli import main

if __name__ == "__main__":
    command = main.get_command(None, "similar")
    from index.search import SearchIndex

    spent, reranked = [], SearchIndex.reranked

    def timed(*arguments: object) -> object:
        start = time.perf_counter()
        signals = reranked(*arguments)
        spent.append(time.perf_counter() - start)
        return signals

    SearchIndex.reranked = timed
    with contextlib.redirect_stdout(io.StringIO()):
        command(sys.argv[1:], standalone_mode=False)
    print(json.dumps(sum(spent)))
