"""Wrote the files beside it. It runs in a checkout of f1a4da8, the release with schema 0001:

python -c "$(cat write.py)" OUTPUT_FOLDER
"""

import os
import sqlite3
import subprocess
import sys
import tempfile
from pathlib import Path

from bot.actions import ADVICE, recorded

from corpus.files import write_threads
from tests.github.emulator import Emulator
from tests.github.hub import Hub
from tests.postgres import Postgres, binaries
from tests.webhooks.conftest import Bot
from tests.webhooks.stories import CACHE_BODY, CACHE_TITLE, FONT_BODY, FONT_TITLE, HISTORY
from wengu.wiring import open_library, open_store


def run_a_server(out, name):
    """Issue 6 is answered and voted on, 7's answer is deleted, and 8's delivery still waits."""
    with Emulator() as emulator, Hub(emulator) as github:
        os.environ.update(github.environment())
        repo = github.repository("acme/widgets")
        repo.seed(HISTORY)
        bot = Bot(github, open_library(store := open_store()))
        for title, body in ((CACHE_TITLE, CACHE_BODY), (FONT_TITLE, FONT_BODY)):
            repo.open(title, body, author=f"reporter{len(repo.threads)}")
            bot.hear()
        repo.edit_comment(repo.bot_comments(6)[0].id, upvotes=2)
        repo.delete_comment(repo.bot_comments(7)[0].id)
        bot.let_pass(minutes=1)
        bot.hear()
        assert recorded(store, repo.id, 7, ADVICE).state == "removed"
        store.set_note(repo.id, "bar", 0.42)
        repo.open(CACHE_TITLE, CACHE_BODY, author="latecomer")
        for event in github.take_events():
            bot.send(event)
        for kind, threads in (
            ("stored", store.threads(repo.id)),
            ("github", repo.threads.values()),
        ):
            with (out / f"{name}.{kind}.jsonl").open("wb") as file:
                write_threads(threads, file)


out = Path(sys.argv[1])
os.environ["WENGU_HOME"] = home = tempfile.mkdtemp()
run_a_server(out, "sqlite")
for file, dump in (("wengu.db", "sqlite.sql"), ("wengu.db.queue", "sqlite.queue.sql")):
    (out / dump).write_text("\n".join(sqlite3.connect(f"{home}/{file}").iterdump()) + "\n")

server = Postgres(binaries())
os.environ["DATABASE_URL"] = url = server.new_database()
run_a_server(out, "postgresql")
dumped = subprocess.check_output(
    [server.binaries / "pg_dump", "--inserts", "--no-owner", url], text=True
)
lines = (
    line for line in dumped.splitlines(True) if line.strip() and not line.startswith(("--", "\\"))
)
(out / "postgresql.sql").write_text("".join(lines))
server.control("stop")
