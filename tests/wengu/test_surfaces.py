"""Every surface shows the same reply: the known answer, the merged change, the cause and the fix."""

import json

import pytest
from click.testing import CliRunner
from msgspec.structs import replace

from bot.render.comment import render_similar
from bot.render.links import Links
from bot.render.plain import parts
from bot.settings.schema import parse_settings
from bot.similar.search import Scope, similar
from corpus.files import write_threads
from corpus.thread import Change
from tests.bot.tracker import crash, solved, unrelated
from tests.threads import day
from webhooks.chat import feishu, slack
from wengu.cli import main

SETTINGS = "known-answers: [{pattern: ChecksumDrift, reply: Write to help@widgets.example}]"
CHANGE = Change(url="https://github.com/acme/widgets/pull/77", number=77, merged_at=day(1.4))
THREADS = [*unrelated(), replace(solved(1), closing_change=CHANGE), crash(9)]


def wengu(*arguments):
    return CliRunner().invoke(main, list(map(str, arguments)), catch_exceptions=False)


@pytest.mark.parametrize(
    "surface", ["--comment", "--json", "terminal", "github", "slack", "feishu"]
)
def test_no_surface_leaves_a_part_out(surface, index, repository, tmp_path):
    index.store.save_threads(repository.id, THREADS)
    (settings := tmp_path / "wengu.yml").write_text(SETTINGS)
    reply = similar(index, "9", [Scope(repository, parse_settings(SETTINGS))], now=day(9))
    if surface == "github":
        shown = render_similar(reply, Links("https://github.com", repository.name))
    elif dress := {"slack": slack._blocks, "feishu": feishu._elements}.get(surface):
        shown = str([list(dress(part)) for part in parts(reply, "https://github.com")])
    else:
        shown = wengu(
            "similar", 9, "--settings", settings, *[surface] * surface.startswith("-")
        ).stdout
    for words in ("help@widgets.example", "widgets/pull/77", "stale manifest", "reindex --all"):
        assert words in " ".join(shown.split())


def test_replay_answers_only_some_issues_and_gives_the_quotes(tmp_path):
    with (path := tmp_path / "issues.jsonl").open("wb") as file:
        write_threads(THREADS, file)
    [record] = map(json.loads, wengu("replay", path, "--only", "9", "--json").stdout.splitlines())
    _, fix, _ = THREADS[-2].comments
    assert record["quotes"] == [{"number": 1, "comment": fix.id, "text": fix.body}]
    assert "commas" in wengu("replay", path, "--only", "9;1").stderr
    assert "no issue 8" in wengu("replay", path, "--only", "8,9").stderr
