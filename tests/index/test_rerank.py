import pytest
from msgspec.structs import replace

from corpus.derived import Content
from corpus.documents import opening_post
from corpus.text.prose import line_key
from corpus.traces import thread_traces
from index.match import RELATED
from index.passages import post_passage
from index.ranker import SHORTLIST
from tests.threads import day, issue, reply
from wengu.wiring import open_index

ASKED = issue(900, "Where are autosave snapshots kept on Windows?")
DEEP = "Autosave snapshots are kept under LOCALAPPDATA on Windows."


def search(index, repository, thread=ASKED):
    return index.search(repository.id, index.query(repository.id, thread))


def signals(index, repository):
    query = index.query(repository.id, ASKED)
    found = index.candidates(repository.id, query)
    measured = index.reranked(query, found)
    return {
        int(ref.key): {name: values[at] for name, values in measured.items()}
        for at, ref in enumerate(found.refs)
    }


def spied(index, monkeypatch):
    texts, start = [], index.rerank_encoder.start
    monkeypatch.setattr(index.rerank_encoder, "start", lambda it: texts.append(it) or start(it))
    return texts


@pytest.fixture
def crowded(store, repository):
    others = [issue(n, f"Window {n} flickers on Windows when resized") for n in range(2, 120)]
    store.save_threads(repository.id, others)
    return repository


def test_an_answer_deep_in_a_thread_on_another_subject_is_found(store, index, crowded):
    chatter = [reply(f"Looking forward to beta {n}!", on=1 + n / 100, id=n) for n in range(1, 60)]
    chatter[40] = replace(chatter[40], body=DEEP)
    store.save_threads(crowded.id, [issue(1, "Release feedback", comments=chatter)])
    measured = signals(index, crowded)
    assert max(measured, key=lambda number: measured[number]["cosine"]) == 1
    assert "1" in [match.ref.key for match in search(index, crowded)]


def test_a_hidden_reply_is_not_read(store, index, repository, monkeypatch):
    texts = spied(index, monkeypatch)
    store.save_threads(repository.id, [issue(1, comments=[reply(DEEP, on=2, hidden="outdated")])])
    search(index, repository)
    assert texts and not any("LOCALAPPDATA" in text for text in texts)


def test_only_the_shortlist_is_encoded_and_only_once_until_it_changes(
    store, index, crowded, monkeypatch
):
    first = spied(index, monkeypatch)
    before = search(index, crowded)
    assert len(first) == 1 + SHORTLIST
    fresh = open_index(store)
    again = spied(fresh, monkeypatch)
    assert (search(fresh, crowded), again) == (before, [ASKED.title])
    best = store.thread(crowded.id, int(before[0].ref.key))
    store.save_threads(crowded.id, [replace(best, comments=(reply(DEEP, on=200),))])
    search(fresh, crowded)
    assert any(DEEP in text for text in again)


def test_threads_that_people_tied_together_support_each_other(store, index, repository):
    threads = [issue(n, "Autosave snapshots vanish", created_at=day(n)) for n in (1, 2, 3)]
    threads[1] = replace(threads[1], comments=(reply("See #1.", on=4),))
    store.save_threads(repository.id, threads)
    assert {n: one["linked"] for n, one in signals(index, repository).items()} == {1: 1, 2: 1, 3: 0}


def test_a_shortlist_deleted_during_a_search_is_no_error(store, index, repository):
    store.save_threads(repository.id, [issue(1, "Autosave snapshots vanish")])
    query = index.query(repository.id, ASKED)
    found = index.candidates(repository.id, query)
    store.delete_threads(repository.id, [1])
    [(_, confidence, _)] = index.ranker.rank(index.reranked(query, found))
    assert confidence < 0.01


def test_a_passage_has_code_and_the_error_of_a_long_log_but_no_form():
    log = "".join(f"step {n} is done\n" for n in range(500))
    body = f"### Steps\n```\nsave(fast=True)\n{log}Traceback (most recent call last):\n"
    body += '  File "a.py", line 1, in save\nOSError: snapshot folder is read-only\n```'
    thread = issue(1, "Saving fails", body)
    post = opening_post(1, thread, Content(thread_traces(thread), ""))
    assert post_passage(post, {line_key("### Steps")}).splitlines()[:3] == [
        "Saving fails",
        "OSError: snapshot folder is read-only",
        "save(fast=True)",
    ]


FORM = """Before you submit this, please read the guide and search for earlier reports of it.
Replace this paragraph with the version that you are running and how you installed it.
Tell us what you expected to happen, and what happened instead, in as much detail as you can.
"""


def test_a_form_too_rare_to_be_boilerplate_still_makes_no_match(store, index, crowded):
    store.save_threads(crowded.id, [issue(200, "Sample palettes for print shops", FORM)])
    untouched = search(index, crowded, issue(900, "Tablet pressure curve", FORM))
    assert max(match.relevance for match in untouched) < RELATED
    repeat = search(index, crowded, issue(901, "Palettes for print shops", FORM))[0]
    assert repeat.ref.key == "200" and repeat.relevance > RELATED
