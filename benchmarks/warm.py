"""Time advice in a warm process that has loaded all that a worker loads."""

import io
import json
import sys
import time
from datetime import UTC, datetime
from importlib import import_module

from msgspec.structs import replace
from PIL import Image, ImageDraw

from benchmarks.measure import megabytes, percentile
from bot.advice.advise import advise
from bot.render.comment import render
from bot.render.links import Links
from bot.settings.schema import Settings
from corpus.attachments.ocr import read_picture
from corpus.files import read_threads
from corpus.thread import Thread, new_thread
from wengu.wiring import open_index, open_store, share_one_heap, stored_repository

ADVISED = 40
SIZE = 260_000
HUGE_BODIES = (
    'INFO step 12 loss 0.25\n  File "/srv/app/train.py", line 8, in step\n    run(batch)\n',
    "训练到一半就报错了请问怎么解决",
    *(
        "a",
        " ",
        "\n",
        "\t \n",
        "[",
        "![a](",
        "<!--",
        "<img ",
        "`",
        "```\n",
        "> ",
        "a.",
        "a/",
        "0x1",
    ),
    *('File "', "at a.b(", "Error: ", "Traceback (most recent call last):\n", "#1 ", "password="),
)


def main(new_issues: str) -> None:
    share_one_heap()
    import_module("wengu.commands.worker")
    import_module("github")
    store = open_store()
    index, repository = open_index(store), stored_repository(store, None)
    settings, links = Settings(), Links("https://github.com", repository.name)

    def time_advice(thread: Thread) -> float:
        start = time.perf_counter()
        render(advise(index, repository, thread, settings), links, settings)
        return time.perf_counter() - start

    def time_retrieval(thread: Thread) -> float:
        start = time.perf_counter()
        index.candidates(repository.id, index.query(repository.id, thread))
        return time.perf_counter() - start

    now, numbers = datetime.now(UTC), store.numbers(repository.id)
    threads = [
        new_thread(number=numbers[-1] + at, title=one.title, body=one.body, created_at=now)
        for at, one in enumerate(read_threads(new_issues), 1)
    ]
    index.warm_up()
    time_advice(threads.pop())
    retrieval = [time_retrieval(thread) for thread in threads]
    advice = [time_advice(thread) for thread in threads[:ADVISED]]
    searchable = []
    for thread in threads[:60]:
        start = time.perf_counter()
        store.save_threads(repository.id, [replace(thread, title=f"{thread.title}?")])
        index.query(repository.id, threads[-1])
        searchable.append(time.perf_counter() - start)
    store.delete_threads(repository.id, [thread.number for thread in threads[:60]])
    memory = megabytes()
    lines = "\n".join([HUGE_BODIES[0]] * 8)
    ImageDraw.Draw(screen := Image.new("RGB", (1920, 1080))).text((9, 9), lines, font_size=24)
    screen.save(file := io.BytesIO(), "PNG")
    read_picture(file.getvalue())
    with_ocr = megabytes()
    huge = [(piece * SIZE).encode()[:SIZE].decode(errors="ignore") for piece in HUGE_BODIES]
    result = {
        "retrieval": percentile(retrieval, 95),
        "usual advice": percentile(advice, 50),
        "advice": percentile(advice, 95),
        "searchable": percentile(searchable, 50),
        "huge": max(time_advice(replace(threads[0], body=body)) for body in huge),
        "megabytes": memory,
        "with OCR": with_ocr,
    }
    print(json.dumps(result))


if __name__ == "__main__":
    main(sys.argv[1])
