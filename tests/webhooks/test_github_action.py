"""`wengu action`, each run with a store of its own, as on a runner."""

from datetime import timedelta

import pytest
from click.testing import CliRunner

from corpus.store import Store
from corpus.sync import PAGE_SIZE
from tests.github import graph
from tests.github.wire import Reply
from tests.threads import issue, reply
from tests.webhooks.runs import MAIN
from tests.webhooks.stories import CACHE_BODY, CACHE_TITLE, IDEA_BODY, IDEA_TITLE
from webhooks import github_action as action
from wengu.cli import main


def said(widgets, number):
    return [comment.body for comment in widgets.bot_comments(number)]


@pytest.mark.parametrize("cached", [False, True])
def test_a_new_issue_is_answered_once_however_often_the_run_is_repeated(runs, widgets, cached):
    if cached:
        runs.schedule()
    number = widgets.open(CACHE_TITLE, CACHE_BODY)
    opened = runs.event()
    assert len(runs.github.requests) <= 10
    runs.event(opened)
    widgets.edit(number, body=CACHE_BODY + "\nOn Linux.")
    runs.event()
    [advice] = said(widgets, number)
    assert "/issues/1)" in advice


@pytest.mark.parametrize("cached", [False, True])
def test_editing_an_issue_from_before_the_installation_draws_nothing(runs, github, widgets, cached):
    github.clock.advance(minutes=-5)
    number = widgets.open(CACHE_TITLE, "It fails.")
    github.clock.advance(minutes=5)
    if cached:
        runs.schedule()
    widgets.edit(number, body=CACHE_BODY)
    runs.event()
    assert github.writes == []


def test_a_trace_added_just_after_opening_is_answered(runs, widgets):
    runs.schedule()
    number = widgets.open(IDEA_TITLE, IDEA_BODY)
    runs.event()
    assert said(widgets, number) == []
    widgets.edit(number, title=CACHE_TITLE, body=CACHE_BODY)
    runs.event()
    assert len(said(widgets, number)) == 1


def test_an_edit_withdraws_advice_that_no_longer_holds_even_with_no_cache(runs, github, widgets):
    github.clock.advance(days=-3)
    number = widgets.open(CACHE_TITLE, CACHE_BODY)
    runs.event()
    github.clock.advance(days=3)
    widgets.edit(number, title=IDEA_TITLE, body=IDEA_BODY)
    runs.event()
    assert said(widgets, number) == []


def test_deleted_advice_does_not_return_with_a_comment_or_a_late_edit(runs, widgets, monkeypatch):
    runs.schedule()
    number = widgets.open(CACHE_TITLE, CACHE_BODY)
    runs.event()
    widgets.delete_comment(widgets.bot_comments(number)[0].id)
    widgets.comment(number, "That was no help.")
    runs.event()
    monkeypatch.setattr("bot.first_reply.EDIT_WINDOW", timedelta())
    widgets.edit(number, body=CACHE_BODY + "\nOn Linux.")
    runs.event()
    assert said(widgets, number) == []


def test_similar_is_answered_once(runs, widgets):
    widgets.comment(3, f"/similar {CACHE_TITLE}")
    runs.event(runs.event())
    [answer] = said(widgets, 3)
    assert "/issues/1)" in answer


@pytest.mark.parametrize("landed", [False, True])
def test_a_write_with_no_clear_answer_ends_as_one_comment(runs, github, widgets, landed):
    number = widgets.open(CACHE_TITLE, CACHE_BODY)
    github.fail(502, "POST", "/comments$", after_write=landed)
    runs.event()
    assert len(said(widgets, number)) == 1


def test_a_long_rate_limit_fails_the_run_with_its_reason(runs, github, widgets):
    widgets.open(CACHE_TITLE, CACHE_BODY)
    github.fail("spent", "POST", "/graphql", seconds=1800)
    _, result = runs.run("issues", github.events[-1].body)
    assert result.exit_code == 1 and "rate limit" in result.output


def test_a_large_first_sync_takes_several_runs_and_claims_nothing_meanwhile(
    runs, github, widgets, monkeypatch
):
    monkeypatch.setattr(action, "SCHEDULED_SECONDS", 0)
    monkeypatch.setattr(action, "EVENT_PAGES", 1)
    widgets.write_settings("inactive: {close: true}")
    widgets.seed(issue(n, f"Request {n}") for n in range(6, 3 * PAGE_SIZE))
    widgets.seed([issue(200, "Crash", comments=[reply("Which version do you use?", on=200)])])
    widgets.comment(3, f"/similar {IDEA_TITLE}")
    runs.event()
    assert len(github.requests) <= 12
    assert "still being indexed" in said(widgets, 3)[0]
    runs.schedule()
    assert github.writes == []
    monkeypatch.setattr(action, "SCHEDULED_SECONDS", 600)
    runs.schedule()
    assert widgets.thread(200).labels == ("Stale",)


def test_near_the_hourly_limit_runs_stop_reading_but_still_answer(
    runs, github, widgets, monkeypatch
):
    widgets.seed(issue(n, f"Request {n}") for n in range(6, 2 * PAGE_SIZE))
    reset = github.clock.now().timestamp() + 600
    low = {"X-RateLimit-Limit": 1000, "X-RateLimit-Remaining": 150, "X-RateLimit-Reset": reset}
    answer = graph.answer
    monkeypatch.setattr(graph, "answer", lambda *given: Reply(200, answer(*given).data, low))
    widgets.comment(3, f"/similar {IDEA_TITLE}")
    runs.event()
    assert "still being indexed" in said(widgets, 3)[0]
    assert "Issues:" not in runs.schedule()


def test_the_reporters_reply_cancels_a_countdown_with_no_cache(runs, widgets):
    widgets.write_settings("inactive: {close: true}")
    widgets.seed([issue(6, "Crash", comments=[reply("Which version do you use?", on=7)])])
    assert "Waiting on the maintainers" in runs.schedule()
    assert widgets.thread(6).labels == ("Stale",)
    runs.cache = None
    widgets.comment(6, "It is 2.1.", author="reporter6")
    runs.event()
    assert widgets.thread(6).labels == ()


def test_a_pull_request_costs_no_request(runs, github, widgets):
    widgets.comment(3, "/similar")
    github.events[-1].payload["issue"]["pull_request"] = {}
    runs.event()
    assert github.requests == []


@pytest.mark.parametrize(
    ("name", "body", "cause"), [("push", b"{}", "`push`"), ("issues", b"[", "no GitHub event")]
)
def test_a_wrong_event_is_named(runs, name, body, cause):
    _, result = runs.run(name, body)
    assert result.exit_code == 1 and cause in result.output


def test_outside_actions_it_says_where_it_belongs():
    assert "GITHUB_EVENT_NAME is not set" in CliRunner().invoke(main, "action").output


def test_editing_back_and_forth_draws_one_comment_and_a_deleted_one_stays_so(runs, github, widgets):
    runs.schedule()
    number = widgets.open(CACHE_TITLE, CACHE_BODY)
    runs.event()
    [first] = widgets.bot_comments(number)
    for title, body in [(IDEA_TITLE, IDEA_BODY), (CACHE_TITLE, CACHE_BODY)] * 2:
        widgets.edit(number, title=title, body=body)
        runs.event()
    assert "prime --all" in said(widgets, number)[0]
    assert widgets.bot_comments(number)[0].id == first.id
    widgets.delete_comment(first.id)
    widgets.edit(number, body=CACHE_BODY + "\nOn Linux.")
    runs.event()
    assert said(widgets, number) == []


@pytest.mark.parametrize("hidden", [False, True])
def test_a_quote_goes_when_its_source_does(runs, widgets, hidden):
    number = widgets.open(CACHE_TITLE, CACHE_BODY)
    runs.event()
    runs.schedule()
    source = widgets.thread(1).comments[0].id
    widgets.hide_comment(source, "outdated") if hidden else widgets.delete_comment(source)
    runs.schedule() if hidden else runs.event()
    assert "prime --all" not in said(widgets, number)[0]


@pytest.mark.parametrize("cached", [False, True])
@pytest.mark.parametrize("how", ["edited", "labeled", "locked", "deleted", "transferred"])
def test_each_event_of_the_workflow_takes_a_quote_back(runs, github, widgets, how, cached):
    if cached:
        runs.schedule()
    number = widgets.open(CACHE_TITLE, CACHE_BODY)
    runs.event()
    assert "prime --all" in said(widgets, number)[0]
    widgets.close(number)
    github.take_events()
    {
        "edited": lambda: widgets.edit_comment(widgets.thread(1).comments[0].id, "I was wrong."),
        "labeled": lambda: widgets.label(1, "invalid"),
        "locked": lambda: widgets.lock(1, "spam"),
        "deleted": lambda: widgets.delete(1),
        "transferred": lambda: widgets.transfer(1, github.repository("acme/gadgets")),
    }[how]()
    assert runs.event(github.events[0]).payload["action"] == how
    assert "prime --all" not in said(widgets, number)[0]


def test_an_ordinary_label_costs_no_catch_up(runs, github, widgets):
    widgets.label(widgets.open(CACHE_TITLE, CACHE_BODY), "bug")
    runs.event()
    assert [request.path for request in github.requests].count("/graphql") == 1
    assert github.writes == []


def test_editing_or_deleting_a_command_draws_no_answer(runs, github, widgets):
    comment = widgets.comment(3, f"/similar {CACHE_TITLE}")
    widgets.edit_comment(comment, f"/similar {IDEA_TITLE}")
    runs.event()
    widgets.delete_comment(comment)
    runs.event()
    assert github.writes == []


def test_a_scheduled_run_deletes_its_branchs_old_stores_and_no_other_cache(runs, github, widgets):
    github.permissions = github.permissions | {"actions": "write"}
    old = [(f"wengu-store-{run}-1", MAIN) for run in (8, 9)]
    kept = [
        ("wengu-store-10-1", MAIN),
        ("wengu-store-11-1", "refs/heads/trial"),
        ("wengu-program-Linux", MAIN),
        ("pip", MAIN),
    ]
    widgets.caches = dict(enumerate(old + kept, 1))
    widgets.comment(3, "Any news?")
    runs.event()
    assert github.writes == []
    runs.schedule()
    assert list(widgets.caches.values()) == kept


@pytest.mark.parametrize(("outage", "warning"), [(False, "actions: write"), (True, "next run")])
def test_a_run_that_cannot_delete_old_stores_goes_on(
    runs, github, widgets, caplog, outage, warning
):
    widgets.caches = {run: (f"wengu-store-{run}-1", MAIN) for run in (1, 2, 3)}
    if outage:
        github.fail(502, "GET", "/actions/caches")
    assert "Issues:" in runs.schedule()
    assert warning in caplog.text and len(widgets.caches) == 3


@pytest.mark.parametrize("earlier_cache", [False, True])
def test_the_cache_holds_no_secret(runs, widgets, tmp_path, monkeypatch, earlier_cache):
    secret = "Zq8xT4mPv9LkR2wB"
    widgets.comment(
        widgets.open(
            f"token={secret}", f"I log in with password={secret} here.\nKeyError: password={secret}"
        ),
        f"password: {secret}",
    )
    if earlier_cache:
        with monkeypatch.context() as patch:
            patch.setattr("wengu.commands.action.blanked", lambda thread: thread)
            patch.setattr(
                "corpus.store.Store.note",
                lambda self, repository_id, name, kind, real=Store.note: (
                    name == "blanked" or real(self, repository_id, name, kind)
                ),
            )
            runs.schedule()
    runs.schedule()
    assert not [path for path in runs.cache.iterdir() if secret.encode() in path.read_bytes()]
