"""The commands that need no GitHub, run as a user would."""

import json
import subprocess
import sys

import pytest
from click.testing import CliRunner
from rich.cells import cell_len

from wengu.cli import COMMANDS, main
from wengu.commands.demo import TRACKER


def wengu(*arguments, stdin=None):
    return CliRunner().invoke(main, list(map(str, arguments)), input=stdin, catch_exceptions=False)


@pytest.fixture
def imported():
    assert wengu("import", TRACKER, "--repo", "acme/easel").exit_code == 0


@pytest.mark.parametrize("name", COMMANDS)
def test_every_command_has_help(name):
    assert wengu(name, "--help").output.startswith("Usage:")


def test_the_demo_quotes_a_fix_crosses_languages_diagnoses_and_stays_silent():
    _, crash, blurry, table, shortcut = wengu("demo").stdout.split("━━")
    assert "Noto Sans CJK SC" in crash
    assert "--scale 2" in blurry
    assert "根据报错本身判断" in table
    assert "stays silent" in shortcut


def test_import_and_export_make_the_round_trip(imported, tmp_path):
    exported = wengu("export").stdout_bytes
    assert len(exported.splitlines()) == len(TRACKER.read_bytes().splitlines())
    assert "0 new or changed" in wengu("import", "-", "--repo", "acme/easel", stdin=exported).output
    wengu("import", "-", "--repo", "acme/copy", stdin=exported)
    wengu("export", tmp_path / "out.jsonl", "--repo", "acme/copy")
    assert (tmp_path / "out.jsonl").read_bytes() == exported


def test_a_malformed_line_leaves_the_store_as_it_was(imported, store, tmp_path):
    before = wengu("export").output
    path = tmp_path / "bad.jsonl"
    path.write_text('{"number": 1, "title": "new", "created_at": "2025-01-01"}\n{oops\n')
    for name in ("acme/easel", "acme/new"):
        result = wengu("import", path, "--repo", name)
        assert (result.exit_code, "bad.jsonl, line 2" in result.stderr) == (1, True)
    assert wengu("export").output == before


@pytest.mark.parametrize("asked", ["13", "#13", "https://github.com/acme/easel/issues/13"])
def test_similar_takes_a_number_or_a_url(imported, asked):
    best = json.loads(wengu("similar", asked, "--json").stdout)["matches"][0]
    assert (best["number"], best["tier"], best["outcome"]) == (2, "likely", "solved")
    assert set(best) == {
        "repository",
        "passage",
        "translation",
        "number",
        "title",
        "url",
        "tier",
        "confidence",
        "state",
        "outcome",
        "why",
        "change",
        "cause",
        "fix",
    }


def test_a_piped_log_reads_the_same_however_it_was_saved(imported):
    log = json.loads(TRACKER.read_bytes().splitlines()[12])["body"]
    clean = wengu("similar", "-", "--json", stdin=log).stdout
    saved = b"\xef\xbb\xbf" + log.replace("\n", "\r\n").encode() + b"\r\n\r\n"
    assert json.loads(clean)["matches"]
    assert wengu("similar", "--json", stdin=saved).stdout == clean


def test_comment_prints_what_would_be_posted_or_why_nothing_would(imported):
    assert "**What worked before**" in wengu("similar", 13, "--comment").stdout
    silent = wengu("similar", 16, "--comment")
    assert (silent.stdout, silent.stderr) == ("", "No comment: no likely match and no diagnosis.\n")


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["similar", "999"], "No such issue"),
        (["similar", "crash", "--repo", "acme/none"], "wengu sync acme/none"),
        (["import", TRACKER, "--repo", "easel"], "OWNER/REPO"),
        (["inspect", "missing.jsonl"], "does not exist"),
        (["rebuild", "--from-tracker"], "GITHUB_TOKEN"),
    ],
)
def test_errors_say_what_to_do_and_fail(imported, arguments, message):
    result = wengu(*arguments)
    assert result.exit_code != 0
    assert message in result.stderr


def test_an_empty_store_and_an_ambiguous_one_say_what_to_do():
    assert "wengu sync" in wengu("similar", "crash").stderr
    for name in ("acme/a", "acme/b"):
        wengu("import", TRACKER, "--repo", name)
    assert "--repo (acme/a, acme/b)" in wengu("similar", "crash", "--comment").stderr
    assert wengu("rebuild").output.count("16 issues indexed") == 2


def test_inspect_fits_the_terminal_in_chinese_and_obeys_no_escape_codes(monkeypatch):
    monkeypatch.setenv("COLUMNS", "40")
    body = "\x1b]0;title\x07ValueError: " + "参数不对，" * 20
    line = json.dumps(
        {"number": 1, "title": "\x1b[2J[bold]报错", "body": body, "created_at": "2025-01-01"}
    )
    output = wengu("inspect", "-", stdin=line).output
    assert "[bold]报错" in output
    assert "\x1b" not in output
    assert max(map(cell_len, output.splitlines())) <= 40


def test_inspect_needs_neither_the_encoder_nor_a_database():
    script = f"import sys; from wengu.cli import main; main(['inspect', {str(TRACKER)!r}, '--json'], standalone_mode=False); sys.exit(bool({{'index.encoder', 'sqlalchemy'}} & set(sys.modules)))"
    done = subprocess.run([sys.executable, "-c", script], capture_output=True, check=True)
    reading = json.loads(done.stdout.splitlines()[1])
    assert (reading["outcome"], reading["traces"][0]["runtime"]) == ("solved", "python")


@pytest.mark.parametrize(("word", "numbers"), [("Wayland", [9]), ("图层", [8]), ("Kubernetes", [])])
def test_a_single_word_finds_the_threads_that_hold_it(imported, word, numbers):
    matches = json.loads(wengu("similar", word, "--json").stdout)["matches"]
    assert [match["number"] for match in matches] == numbers
    assert all(match["tier"] == "likely" for match in matches)
