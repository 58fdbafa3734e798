"""When the model is called, how, and what happens when it fails."""

import os
import socket
import threading
import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress

import msgspec
import pytest
from msgspec.structs import replace

from bot.llm.calls import Caller, Subject, logged_calls, usage
from bot.llm.endpoint import Prompt, Unanswered, complete, read_endpoint
from bot.llm.excerpts import tokens
from bot.llm.prompt import MOST_TOKENS
from corpus.errors import WenguError
from corpus.tables import llm_results
from tests.bot.tracker import BODY, FIX, crash, solved
from tests.chat_completions import KEY, chooses
from tests.github.wire import Reply
from tests.postgres import database_url, either_store, postgres  # noqa: F401

PROMPT = Prompt("Judge.", "An issue.")


def states(store):
    return [call.state for call in logged_calls(store, kind="judge")]


def test_the_request_has_only_what_every_provider_accepts(llm, monkeypatch):
    complete(read_endpoint(os.environ), PROMPT)
    monkeypatch.setenv("WENGU_LLM_URL", f"{llm.url}/chat/completions/")
    monkeypatch.setenv("WENGU_LLM_OPTIONS", '{"enable_thinking": false}')
    monkeypatch.setenv("OPENAI_API_KEY", "for-something-else")
    monkeypatch.delenv("WENGU_LLM_KEY")
    complete(read_endpoint(os.environ), PROMPT)
    plain, other = llm.requests
    assert (plain.body.keys(), plain.token) == ({"model", "messages"}, KEY)
    assert (other.body["enable_thinking"], other.token) == (False, "none")
    assert plain.path == other.path == "/v1/chat/completions"


@pytest.mark.parametrize(
    ("name", "value"),
    [
        *(("URL", ""), ("URL", "localhost:11434"), ("MODEL", ""), ("KEY", "two words")),
        *(
            ("DAILY_CALLS", "many"),
            ("TIMEOUT", "0"),
            ("OPTIONS", "[]"),
            ("OPTIONS", '{"stream": true}'),
        ),
    ],
)
def test_a_wrong_variable_is_named(llm, name, value):
    with pytest.raises(WenguError, match=f"WENGU_LLM_{name}") as raised:
        read_endpoint(os.environ | {f"WENGU_LLM_{name}": value})
    assert "two words" not in str(raised.value)


@pytest.mark.parametrize(
    ("says", "state"),
    [
        (Reply(401, {"error": {"message": f"Bad key {KEY}"}}), "refused"),
        (Reply(429, {}, {"Retry-After": "1"}), "refused"),
        (Reply(307, None, {"Location": "/elsewhere"}), "refused"),
        (Reply(503, b"<html>"), "failed"),
        (Reply(200, b"<html>"), "failed"),
        (Reply(200, {"choices": []}), "failed"),
        (Reply(200, {"choices": [{"message": {"content": None}}]}), "unparsed"),
        ("It is the first one, I think.", "unparsed"),
        ({"threads": {"812": "same"}}, "unparsed"),
        (None, "unreachable"),
    ],
)
def test_after_any_failure_the_built_in_judge_answers(judged, llm, store, caplog, says, state):
    alone = judged(crash(9), solved(1), settings="llm: false")
    llm.says = says
    assert judged(crash(9)) == alone
    assert alone.quoted.answer.text == FIX
    assert (states(store), len(llm.requests)) == (["skipped", state], 1)
    assert KEY not in caplog.text


def test_a_server_that_keeps_the_line_open_with_blanks_times_out(llm):
    listener = socket.create_server(("127.0.0.1", 0))

    def drip():
        with listener, listener.accept()[0] as connection, suppress(OSError):
            connection.sendall(b"HTTP/1.1 200 OK\r\nContent-Length: 9999\r\n\r\n")
            while not time.sleep(0.05):
                connection.sendall(b"\n")

    url = f"http://127.0.0.1:{listener.getsockname()[1]}/v1"
    threading.Thread(target=drip, daemon=True).start()
    with pytest.raises(Unanswered, match="took over"):
        complete(replace(read_endpoint(os.environ), url=url, timeout=0.5), PROMPT)


def test_a_model_that_keeps_timing_out_is_left_alone(llm, store):
    llm.says = lambda _: time.sleep(1)
    caller = Caller(replace(read_endpoint(os.environ), timeout=0.1), store)
    for _ in range(5):
        with pytest.raises(Unanswered):
            caller.ask(Subject("judge"), PROMPT, str)
    assert states(store) == ["timed-out"] * 3 + ["skipped"] * 2


def test_the_cap_holds_under_a_flood_from_several_workers(llm, either_store):  # noqa: F811
    endpoint = replace(read_endpoint(os.environ), daily_calls=10)

    def ask(number):
        with suppress(Unanswered):
            Caller(endpoint, either_store).ask(Subject("judge", 1, number), PROMPT, str)

    with ThreadPoolExecutor(6) as pool:
        list(pool.map(ask, range(40)))
    calls = len(llm.requests)
    assert 5 <= calls <= 10
    assert msgspec.structs.astuple(usage(either_store, 1)) == (
        calls,
        40 - calls,
        1000 * calls,
        20 * calls,
    )


@pytest.mark.parametrize(
    ("allowed", "calls"),
    [("", 0), ("other, acme/gadgets", 0), ("ACME", 1), ("x/y,acme/widgets", 1), ("*", 1)],
)
def test_a_private_repository_is_sent_only_if_listed(
    judged, llm, repository, monkeypatch, allowed, calls
):
    monkeypatch.setenv("WENGU_LLM_PRIVATE", allowed)
    judged(crash(9), solved(1), repository=replace(repository, private=True))
    assert len(llm.requests) == calls


@pytest.mark.parametrize("settings", ["llm: false", "comments: false"])
def test_a_repository_can_opt_out(judged, llm, settings):
    judged(crash(9), solved(1), settings=settings)
    assert llm.requests == llm.trials == []


def test_a_repositorys_file_cannot_name_an_address(judged):
    with pytest.raises(WenguError, match="llm"):
        judged(crash(9), settings="llm: {url: 'http://127.0.0.1:9/v1'}")


@pytest.mark.parametrize(
    ("old", "new", "calls"),
    [
        *(("", "", 1), ("halfway", "half-way", 1), ("every time.", "**every time**.\n\n", 1)),
        *(("stops", "never stops", 2), ("every time", "since 2.1", 2), ("trailer", "header", 2)),
        ("every time", "but only when another user has the same file open", 2),
    ],
)
def test_a_retry_or_a_trivial_edit_costs_nothing(judged, llm, old, new, calls):
    llm.says = chooses({1: "same"}, "reindex")
    judged(crash(9), solved(1))
    assert judged(crash(9, body=BODY.replace(old, new))).quoted.answer.text == FIX
    assert len(llm.requests) == calls


def test_a_kept_choice_is_not_quoted_once_its_words_have_changed(judged, llm):
    llm.says = chooses({1: "same"}, "reindex")
    judged(crash(9), earlier := solved(1))
    cause, fix, thanks = earlier.comments
    edited = replace(earlier, comments=(cause, replace(fix, body="Never run that."), thanks))
    assert not judged(crash(9), edited).quoted


@pytest.mark.parametrize("deleted", [1, 9])
def test_a_kept_result_is_erased_with_either_issue(judged, llm, store, repository, deleted):
    llm.says = chooses({1: "same"}, "reindex")
    judged(crash(9), solved(1))
    store.delete_threads(repository.id, [deleted])
    with store.reading() as connection:
        assert [row.kind for row in connection.execute(llm_results.select())] == ["trial"]


def test_the_trial_is_run_once_with_a_prompt_of_full_length(judged, llm):
    judged(crash(8), solved(1))
    judged(crash(9))
    assert (len(llm.trials), len(llm.requests)) == (3, 2)
    assert sum(tokens(one["content"]) for one in llm.trials[0].body["messages"]) > 0.9 * MOST_TOKENS


@pytest.mark.parametrize(
    "says",
    [
        "Sure!",
        {"threads": {}},
        chooses({41: "same", 57: "same"}, "chunked"),
        chooses({41: "same"}, "Which version"),
    ],
)
def test_a_model_that_fails_its_trial_is_not_used(judged, llm, says):
    llm.says, llm.passes_trial = says, False
    assert judged(crash(8), solved(1)).likely
    assert judged(crash(9)).likely
    assert (len(llm.trials), llm.requests) == (1, [])


def test_an_outage_is_not_a_failed_trial(judged, llm):
    llm.says, llm.passes_trial = Reply(503, {}), False
    judged(crash(8), solved(1))
    llm.passes_trial = True
    judged(crash(9))
    assert len(llm.requests) == 1
