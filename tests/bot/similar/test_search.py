import pytest

from bot.render.comment import render_similar
from bot.render.links import Links
from bot.settings.schema import Settings
from bot.similar.grammar import find_command
from bot.similar.search import Scope, similar
from tests.bot.rendered import Rendered
from tests.bot.tracker import BODY, OUT_OF_MEMORY, TITLE, crash, duplicate, solved, unrelated
from tests.threads import day, issue

LINKS = Links("https://github.com", "acme/widgets")
TEXT = f"{TITLE}\n{BODY}"


@pytest.fixture
def widgets(store, repository):
    store.save_threads(repository.id, [*unrelated(), solved(1), crash(2), crash(3)])
    return Scope(repository)


@pytest.fixture
def gadgets(store):
    repository = store.repository_for_import("acme/gadgets")
    store.save_threads(repository.id, [*unrelated(), solved(2)])
    return Scope(repository)


@pytest.fixture
def ask(index):
    return lambda text, *visible, **options: similar(index, text, visible, now=day(200), **options)


def found(result):
    return {
        f"{one.repository.name.removeprefix('acme/')}#{one.thread.number}"
        for one in (*result.likely, *result.related)
    }


@pytest.mark.parametrize(
    "text", ["2", "#2", "acme/widgets#2", "https://github.com/Acme/widgets/issues/2"]
)
def test_an_issue_finds_earlier_and_later_threads(ask, widgets, text):
    assert found(ask(text, widgets)) == {"widgets#1", "widgets#3"}


def test_bare_it_means_the_issue_that_it_is_on(ask, widgets):
    assert found(ask("", widgets, issue=crash(2))) == {"widgets#1", "widgets#3"}
    assert ask("", widgets).notice.startswith("Usage: /similar")


def test_filters(ask, widgets, gadgets):
    assert found(ask(f"is:solved {TEXT}", widgets, gadgets)) == {"widgets#1", "gadgets#2"}
    assert found(ask(f"is:open {TEXT}", widgets, gadgets)) == {"widgets#2", "widgets#3"}
    assert found(ask(f"repo:gadgets {TEXT}", widgets, gadgets)) == {"gadgets#2"}
    assert found(ask("acme/widgets#2 repo:acme/gadgets", widgets, gadgets)) == {"gadgets#2"}


def test_a_filter_applies_to_the_thread_that_a_duplicate_leads_to(ask, store, repository):
    original = solved(1, "Quarterly figures never arrive", "Nothing shows up in the outbox.")
    store.save_threads(repository.id, [*unrelated(), original, duplicate(2, 1), crash(5)])
    assert (
        found(ask("is:solved 5", Scope(repository)))
        == found(ask("5", Scope(repository)))
        == {"widgets#1"}
    )


def test_a_number_needs_its_repository_when_there_are_several(ask, widgets, gadgets):
    assert "repo:OWNER/REPO" in ask("2", widgets, gadgets).notice


@pytest.mark.parametrize("form", ["repo:{} export", "{}#2", "https://github.com/{}/issues/2"])
def test_a_hidden_repository_reads_as_an_unknown_one(ask, widgets, gadgets, form):
    hidden = ask(form.format("acme/gadgets"), widgets)
    assert hidden == ask(form.format("acme/nothing"), widgets)
    assert hidden.notice == "No such repository is available here."


def test_it_says_there_is_none_only_of_a_whole_index(ask, widgets):
    text = "the printer eats paper on rainy days"
    assert ask(text, widgets).notice == "No similar thread was found."
    assert "still being indexed" in ask(text, Scope(widgets.repository, complete=False)).notice
    assert ask("999", widgets).notice == "No such issue is known here."
    assert "still being indexed" in ask("999", Scope(widgets.repository, complete=False)).notice


def test_the_reply_is_in_the_askers_language(ask, widgets):
    chinese = issue(9, "导出账本失败")
    assert ask("导出账本失败", widgets, issue=crash(2)).language == "zh"
    assert ask("the export of my ledger fails", widgets, issue=chinese).language == "en"
    assert ask("2", widgets, issue=chinese).language == "zh"
    assert ask("102", widgets).language == "zh"
    assert ask(OUT_OF_MEMORY, widgets, default_language="zh").language == "zh"
    assert ask("帮助", widgets).notice.startswith("用法")
    assert ask("2", Scope(widgets.repository, Settings(language="zh"))).language == "zh"


def test_the_markdown_reply_gives_state_reason_and_answer(ask, widgets):
    strict = Scope(widgets.repository, Settings(min_confidence=1))
    shown = Rendered(render_similar(ask("2 solved", strict), LINKS))
    shown.assert_harmless()
    for words in ("Weaker matches", f"#1 {TITLE} · solved · same error", "widgets reindex --all"):
        assert words in shown.text


def test_a_pasted_error_is_diagnosed_and_no_reply_is_a_command(ask, widgets):
    assert "From the error itself" in render_similar(ask(OUT_OF_MEMORY, widgets), LINKS)
    assert find_command(render_similar(ask("help", widgets), LINKS)) is None
