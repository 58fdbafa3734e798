"""Following repositories as they are installed, renamed, hidden and taken away."""

import pytest

from bot.advice.advise import advise
from bot.settings.schema import Settings
from tests.threads import issue
from tests.webhooks.stories import CACHE_BODY, CACHE_TITLE
from webhooks.jobs.periodic import MISSES_BEFORE_ERASED, catch_up, check_installation


@pytest.fixture
def app_bot(bot, github_app, monkeypatch):
    monkeypatch.setenv("WENGU_ALLOWED_OWNERS", "ACME, someone")
    bot.restart()
    github_app.announce_installation()
    bot.hear()
    return bot


def test_an_installation_is_synced_at_once_and_erased_when_it_ends(
    app_bot, github, widgets, tmp_path
):
    assert app_bot.store.numbers(widgets.id) == [1, 2, 3, 4, 5]
    del github.announce_installation(action="deleted").payload["repositories"]
    app_bot.hear()
    assert app_bot.store.repositories() == []
    app_bot.store.engine.dispose()
    assert b"tile cache" not in (tmp_path / "home" / "wengu.db").read_bytes()


def test_a_new_installation_is_searched_afresh(app_bot, github, widgets):
    for _ in range(5):
        widgets.open(CACHE_TITLE, CACHE_BODY)
    app_bot.hear()
    github.announce_installation(action="deleted")
    app_bot.hear()
    body = (
        CACHE_BODY.replace("cache", "socket")
        .replace("ColdCache", "Handshake")
        .replace("tile", "peer")
    )
    widgets.seed([issue(20, "Peers never finish the handshake", body)])
    github.announce_installation()
    number = widgets.open("Peers never finish the handshake", body)
    app_bot.hear()
    assert "/issues/20" in widgets.bot_comments(number)[0].body


def test_what_went_between_two_installations_is_not_shown(app_bot, github, widgets):
    asked = issue(99, CACHE_TITLE, CACHE_BODY)

    def found():
        reply = advise(app_bot.index, app_bot.store.repository(widgets.id), asked, Settings())
        return [card.thread.number for card in (*reply.likely, *reply.related)]

    assert 1 in found()
    github.announce_installation(action="deleted")
    app_bot.hear()
    widgets.delete(1)
    github.miss()
    github.announce_installation()
    app_bot.hear()
    assert app_bot.store.numbers(widgets.id) == [2, 3, 4, 5]
    assert 1 not in found()


def test_an_installation_during_downtime_is_found_and_draws_no_comment(bot, github_app, widgets):
    github_app.repository("other/tools")
    github_app.clock.advance(seconds=-5)
    widgets.open(CACHE_TITLE, CACHE_BODY)
    github_app.miss()
    bot.restart()
    bot.run_periodic(days=0)
    bot.work()
    assert [repository.name for repository in bot.store.repositories()] == ["acme/widgets"]
    assert (len(bot.store.numbers(widgets.id)), github_app.writes) == (6, [])


def test_a_late_word_of_an_uninstall_does_not_undo_a_new_installation(app_bot, github, widgets):
    github.announce_installation(action="deleted")
    github.announce_installation()
    app_bot.hear(github.take_events()[::-1])
    assert len(app_bot.store.numbers(widgets.id)) == 5


def test_an_uninstall_that_was_never_told_is_noticed_but_not_in_haste(app_bot, github, widgets):
    github.announce_installation(action="deleted")
    github.miss()
    for _ in range(MISSES_BEFORE_ERASED):
        assert app_bot.store.repository(widgets.id)
        check_installation(app_bot.context, widgets.id)
    assert app_bot.store.repositories() == []


def test_catching_up_with_a_quiet_repository_costs_one_small_query(app_bot, github, widgets):
    github.requests.clear()
    catch_up(app_bot.context, widgets.id)
    assert [request.body["variables"]["size"] for request in github.requests] == [1]


def test_a_refused_periodic_job_waits_for_its_next_turn(app_bot, github):
    github.announce_installation(action="deleted")
    github.miss()
    app_bot.run_periodic(days=1)
    assert {(job.state, job.failures) for job in app_bot.queue.unfinished()} == {("failed", 1)}


def test_other_owners_are_not_served(app_bot, github):
    theirs = github.repository("other/tools")
    github.announce_installation("other")
    theirs.open(CACHE_TITLE, CACHE_BODY)
    assert [app_bot.send(event).status_code for event in github.take_events()] == [202, 403]
    app_bot.work()
    assert app_bot.store.repository(theirs.id) is None


def test_by_default_an_app_serves_only_its_own_owner(bot, github_app, widgets):
    bot.restart()
    github_app.repository("other/tools").open(CACHE_TITLE, CACHE_BODY)
    number = widgets.open(CACHE_TITLE, CACHE_BODY)
    bot.hear()
    assert [repository.name for repository in bot.store.repositories()] == ["acme/widgets"]
    assert len(widgets.bot_comments(number)) == 1


def test_a_rename_and_a_turn_to_private_are_followed_in_any_order(bot, github, widgets):
    number = widgets.open(CACHE_TITLE, CACHE_BODY)
    widgets.rename("gadgets")
    widgets.make_private()
    for event in github.take_events()[::-1]:
        bot.hear([event])
    stored = bot.store.repository(widgets.id)
    assert (stored.name, stored.private) == ("acme/gadgets", True)
    assert "acme/gadgets/issues/1" in widgets.bot_comments(number)[0].body


def test_nothing_is_written_to_an_archived_repository(bot, github, widgets):
    widgets.comment(3, "Yes.")
    bot.hear()
    github.clock.advance(seconds=2)
    widgets.open(CACHE_TITLE, CACHE_BODY)
    github.miss()
    widgets.configure("archived", {"archived": True})
    bot.hear()
    bot.run_periodic(days=1)
    assert (github.writes, len(bot.store.numbers(widgets.id))) == ([], 6)


def test_deleted_issues_and_repositories_leave_the_store(bot, github, widgets):
    widgets.comment(3, "Yes.")
    bot.hear()
    widgets.delete(4)
    github.miss()
    bot.run_periodic(days=1)
    assert bot.store.numbers(widgets.id) == [1, 2, 3, 5]
    widgets.remove()
    bot.hear()
    assert bot.store.repositories() == []


def test_a_big_sync_goes_in_slices_and_its_issue_is_answered_after_the_last(
    bot, github, widgets, monkeypatch
):
    monkeypatch.setattr("webhooks.jobs.periodic.REQUESTS_A_SLICE", 1)
    widgets.seed([issue(number, f"Wish {number}") for number in range(6, 130)])
    number = widgets.open(CACHE_TITLE, CACHE_BODY)
    bot.send(*github.take_events())
    bot.work(turns=2)
    assert 0 < len(bot.store.numbers(widgets.id)) < 100
    assert github.writes == []
    bot.work(turns=200)
    assert len(widgets.bot_comments(number)) == 1
