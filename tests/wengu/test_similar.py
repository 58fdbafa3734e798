"""`wengu similar`: what it takes for a text, and how close it stays to the running bot."""

import gzip
import json

import pytest
from click.testing import CliRunner
from msgspec.structs import replace

from bot.render.links import Links
from tests.threads import day, issue
from tests.webhooks.stories import CACHE_BODY, CACHE_TITLE, FONT_TITLE, HISTORY
from wengu.cli import main


def wengu(*arguments, stdin=None):
    return CliRunner().invoke(main, arguments, input=stdin, catch_exceptions=False)


def found(*arguments, stdin=None):
    matches = json.loads(wengu("similar", "--json", *arguments, stdin=stdin).stdout)["matches"]
    return [match["number"] for match in matches]


@pytest.fixture
def stored(store, repository):
    store.save_threads(repository.id, HISTORY)


@pytest.mark.parametrize(
    "start", ["#4", "4", "https://github.com/acme/widgets/issues/4", "-- log --", "is:broken"]
)
def test_a_log_is_searched_however_it_starts(stored, start):
    log = f"{start}\n{CACHE_BODY}"
    assert found(stdin=log)[0] == found(log)[0] == 1


def test_a_piped_line_is_a_text_unless_it_names_an_issue(stored):
    assert "No such issue" in wengu("similar", stdin="#99\n").stderr
    assert wengu("similar", stdin="--frozen\n").exit_code == 0


def test_filters_go_with_a_piped_log(stored):
    assert 1 not in found("is:open", "-", stdin=CACHE_BODY)


def test_a_few_bytes_in_another_encoding_do_not_spoil_a_log(stored):
    log = "用户".encode("gbk") + CACHE_BODY.encode()
    assert found(stdin=log)[0] == found(log.decode(errors="surrogateescape"))[0] == 1


@pytest.mark.parametrize("encoding", ["utf-16", "utf-16-le", "utf-16-be", "gbk"])
def test_logs_and_settings_saved_on_windows_are_read(stored, tmp_path, encoding):
    for log in (CACHE_BODY, FONT_TITLE):
        assert found(stdin=log.encode(encoding)) == found(stdin=log) != []
    (path := tmp_path / "wengu.yml").write_text("template: 请先看文档。\n", encoding)
    result = wengu("similar", CACHE_BODY, "--comment", "--settings", str(path))
    assert result.stdout == "请先看文档。\n"


def test_a_compressed_log_is_not_searched_for(stored):
    result = wengu("similar", stdin=gzip.compress(CACHE_BODY.encode()))
    assert result.exit_code == 1
    assert "Standard input is binary data, not text" in result.stderr


def test_a_mistyped_option_is_not_searched_for(stored):
    assert "no option --jsno" in wengu("similar", "crash", "--jsno").stderr


def test_addresses_outside_github_are_the_plain_ones(stored, monkeypatch):
    monkeypatch.setenv("GITHUB_API_URL", "https://api.github.com")  # Only to spell addresses.
    address = "https://github.com/acme/widgets/issues/1"
    for options in ([], ["--json"]):
        assert address in wengu("similar", CACHE_BODY, *options).stdout
    posted = wengu("similar", CACHE_BODY, "--comment").stdout
    assert address not in posted
    assert address in Links("https://github.com", "acme/widgets").direct(posted)


def test_the_comment_follows_the_repositorys_settings_and_says_why_it_is_not_due(store, widgets):
    widgets.seed([*HISTORY, issue(6, CACHE_TITLE, CACHE_BODY)])
    widgets.write_settings("template: Our own words.")
    wengu("sync", widgets.name)
    store.save_repository(replace(store.repository(widgets.id), installed_at=day(7)))
    result = wengu("similar", "6", "--comment")
    assert result.stdout == "Our own words.\n"
    assert "opened before Wengu was installed" in result.stderr


def test_an_empty_export_adds_no_repository(store):
    assert "holds no issues" in wengu("import", "-", "--repo", "acme/none", stdin="\n").stderr
    assert store.repositories() == []
