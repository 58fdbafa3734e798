import threading

import pytest
from msgspec.structs import replace

from bot.advice.threshold import LEAST_CONFIDENCE
from corpus.documents import Ref
from index import search as search_module
from index.indexer import Indexer
from index.match import USEFUL, Threshold, tier
from tests.threads import day, issue, reply
from wengu.wiring import open_index

DEFAULT = Threshold(confidence=LEAST_CONFIDENCE, relevance=USEFUL)
TOPICS = [
    "Add a dark theme",
    "Preview server hangs when the port is in use",
    "如何批量导出多个文件？",
    "Exported images are blurry on high-DPI screens",
    "撤销之后图层顺序错乱",
    "Pressure from a drawing tablet is ignored on Wayland",
]


def crash(error, home="/home/a"):
    return f"""Traceback (most recent call last):
  File "{home}/site-packages/easel/export.py", line 8, in export_pdf
    draw(block)
  File "{home}/site-packages/easel/fonts.py", line 12, in shape
    load(name)
{error}"""


@pytest.fixture
def tracker(store, repository):
    store.save_threads(repository.id, [issue(n, title) for n, title in enumerate(TOPICS, 1)])
    return repository


@pytest.fixture
def encoded(index, monkeypatch):
    """The texts that get encoded for the index."""
    texts, start = [], index.encoder.start
    monkeypatch.setattr(index.encoder, "start", lambda text: texts.append(text) or start(text))
    return texts


def search(index, repository, thread, **options):
    return index.search(repository.id, index.query(repository.id, thread), **options)


def found(index, repository, thread, **options):
    return [int(match.ref.key) for match in search(index, repository, thread, **options)]


def likely(index, repository, thread):
    return [
        int(m.ref.key) for m in search(index, repository, thread) if tier(m, DEFAULT) == "likely"
    ]


def test_the_same_crash_is_likely_on_day_one_and_says_why(store, index, tracker):
    error = "easel.fonts.GlyphMissing: no glyph in font 'Helvetica'"
    store.save_threads(tracker.id, [issue(7, "导出 PDF 失败", crash(error))])
    best = search(index, tracker, issue(20, "Export stops", crash(error, "/opt/b")))[0]
    assert (best.ref, best.part, tier(best, DEFAULT)) == (
        Ref(tracker.id, "issue", "7"),
        "opening",
        "likely",
    )
    assert (best.evidence.error, best.evidence.frames) == ("same", 2)


def test_the_symbol_tells_errors_of_one_type_apart(store, index, tracker):
    errors = [
        f"ImportError: cannot import name '{name}' from 'easel'" for name in ("Brush", "Palette")
    ]
    store.save_threads(tracker.id, [issue(7 + at, "报错", crash(e)) for at, e in enumerate(errors)])
    assert found(index, tracker, issue(20, "报错", crash(errors[0])))[0] == 7


@pytest.mark.parametrize(
    ("title", "number"),
    [
        ("How do I export many files in one batch?", 3),
        ("端口被占用时预览服务器卡住", 2),
        ("復原之後圖層順序錯亂", 5),
    ],
)
def test_chinese_and_english_find_each_other(index, tracker, title, number):
    assert found(index, tracker, issue(20, title))[0] == number


def test_nothing_is_likely_for_a_new_problem(index, tracker):
    assert likely(index, tracker, issue(20, "Keyboard shortcut for the colour picker")) == []


@pytest.mark.parametrize("body", ["", "![image](https://example.test/a.png)"])
def test_empty_text_matches_nothing(store, index, tracker, body):
    store.save_threads(tracker.id, [issue(7, "???", body)])
    assert likely(index, tracker, issue(20, "???", body)) == []


@pytest.mark.parametrize("title", ["训练报错", "Error", "bug", "求助", "Question"])
def test_a_bare_generic_title_is_no_likely_match(store, index, tracker, title):
    store.save_threads(tracker.id, [issue(7, title, "![image](https://example.test/a.png)")])
    assert likely(index, tracker, issue(20, title, "![image](https://example.test/b.png)")) == []


def test_the_whole_history_is_searched(index, tracker):
    assert found(index, tracker, issue(20, TOPICS[1], created_at=day(4000)))[0] == 2


def test_a_shared_form_makes_no_match(store, index, repository):
    form = "### Checklist\nI have searched the existing issues and read the whole contributing guide carefully.\nI agree to follow the code of conduct of this project and to answer questions from maintainers.\n### What happened\n"
    store.save_threads(repository.id, [issue(n, title, form) for n, title in enumerate(TOPICS, 1)])
    assert likely(index, repository, issue(20, "Colour picker shortcut", form)) == []
    assert len(index.boilerplate(repository.id)) == 4


def test_only_older_issues_are_found_even_within_one_second(store, index, repository):
    twins = [issue(n, TOPICS[1], created_at=day(1)) for n in (1, 2)]
    store.save_threads(repository.id, twins)
    assert [found(index, repository, twin) for twin in twins] == [[], [1]]
    assert found(index, repository, twins[0], earlier_only=False) == [2]


def test_one_repositorys_issues_never_show_in_anothers(store, index, tracker):
    other = store.repository_for_import("acme/other")
    store.save_threads(other.id, [issue(50, "Something else", created_at=day(1))])
    assert found(index, other, issue(60, TOPICS[1])) == [50]


def test_edits_and_deletions_by_another_process_are_followed(store, index, tracker):
    assert found(index, tracker, issue(20, TOPICS[1]))[0] == 2
    store.save_threads(tracker.id, [issue(1, "Installer needs administrator rights")])
    store.delete_threads(tracker.id, [2])
    assert 2 not in found(index, tracker, issue(20, TOPICS[1]))
    assert found(index, tracker, issue(20, "Installer asks for administrator rights"))[0] == 1


def test_a_close_shows_at_once_and_costs_no_encoding(store, index, tracker, encoded):
    index.catch_up(tracker.id)
    encoded.clear()
    closed = replace(
        store.thread(tracker.id, 2),
        state="closed",
        closed_at=day(9),
        comments=(reply("Done.", on=9),),
    )
    store.save_threads(tracker.id, [closed])
    found = index.candidates(tracker.id, index.query(tracker.id, issue(20, TOPICS[1])))
    assert [e.closed for e in found.entries if e.closed] == [day(9).timestamp()]
    assert encoded == []


def test_a_fresh_process_and_a_rebuild_use_the_stored_vectors(store, index, tracker, encoded):
    before = found(index, tracker, issue(20, TOPICS[3]))
    assert len(encoded) == len(TOPICS)
    fresh = open_index(store)
    assert found(fresh, tracker, issue(20, TOPICS[3])) == before
    fresh.rebuild(tracker.id)
    assert len(encoded) == len(TOPICS)


def test_a_changed_extractor_indexes_again_without_encoding(store, index, tracker, encoded):
    index.catch_up(tracker.id)
    upgraded = open_index(store)
    upgraded.indexer.recipe = "the next version"
    assert len(upgraded.indexer.backlog(tracker.id)) == len(TOPICS)
    assert found(upgraded, tracker, issue(20, TOPICS[3]))[0] == 4
    assert (upgraded.indexer.backlog(tracker.id), len(encoded)) == ([], len(TOPICS))


def test_searches_go_on_during_rebuilds(index, tracker):
    rebuilding = threading.Thread(target=lambda: [index.rebuild(tracker.id) for _ in range(5)])
    rebuilding.start()
    firsts = {found(index, tracker, issue(20, TOPICS[3]))[0] for _ in range(20)}
    rebuilding.join()
    assert firsts == {4}


def test_indexes_are_dropped_to_bound_memory_and_come_back(store, index, tracker, monkeypatch):
    monkeypatch.setattr(search_module, "MOST_DOCUMENTS_HELD", 2.5 * search_module.EMPTY_WEIGHT)
    for name in "abcde":
        search(index, store.repository_for_import(f"acme/{name}"), issue(9, "text"))
        assert found(index, tracker, issue(20, TOPICS[3]))[0] == 4
    assert len(index._held) == 2


def test_a_huge_log_is_indexed_and_found(store, index, tracker):
    body = "[INFO] step done, loss 0.1\n" * 10_000 + crash("RuntimeError: brush cache is corrupt")
    store.save_threads(tracker.id, [issue(7, "Stops", body)])
    assert likely(
        index, tracker, issue(20, "Crash", crash("RuntimeError: brush cache is corrupt"))
    ) == [7]


def test_a_flood_of_the_same_report_does_not_silence_the_match(store, index, tracker):
    title = "Sign-in page stays blank since this morning"
    others = [issue(number, f"{TOPICS[number % 6]} {number}") for number in range(10, 300)]
    store.save_threads(tracker.id, [*others, *(issue(n, title) for n in range(300, 320))])
    assert likely(index, tracker, issue(320, title))


def test_dead_slots_do_not_pile_up_as_issues_are_edited(store, index, tracker, monkeypatch):
    monkeypatch.setattr(search_module, "EMPTY_WEIGHT", 0)
    for edit in range(30):
        store.save_threads(tracker.id, [issue(1, TOPICS[0], comments=[reply("+1", on=2 + edit)])])
        assert found(index, tracker, issue(90, TOPICS[0]))[0] == 1
    assert len(index._held[tracker.id].index.refs) <= 2 * len(TOPICS) + 1


def test_a_bare_log_with_no_error_in_it_is_still_searched(store, index, tracker):
    log = "[INFO] brush_cache warmup skipped\n[INFO] tile_atlas rebuild requested\n"
    store.save_threads(tracker.id, [issue(7, "Slow start", log)])
    assert found(index, tracker, issue(20, "", log))[0] == 7


def test_a_thread_may_give_several_documents_which_come_and_go_together(
    store, index, tracker, monkeypatch
):
    def with_replies(self, repository_id, threads, boilerplate):
        posts = opening_posts(self, repository_id, threads, boilerplate)
        replies = [
            replace(
                post, part=f"reply {comment.id}", title="", text=comment.body, prose=comment.body
            )
            for post, thread in zip(posts, threads, strict=True)
            for comment in thread.comments
        ]
        return posts + replies

    opening_posts = Indexer.opening_posts
    monkeypatch.setattr(Indexer, "opening_posts", with_replies)
    said = "The installer needs administrator rights"
    store.save_threads(tracker.id, [issue(1, TOPICS[0], comments=[reply(said, on=2, id=5)])])
    for searcher in (index, open_index(store)):
        best = search(searcher, tracker, issue(20, said))[0]
        assert (best.ref.key, best.part) == ("1", "reply 5")
    store.save_threads(tracker.id, [issue(1, TOPICS[0])])
    for searcher in (index, open_index(store)):
        assert {match.part for match in search(searcher, tracker, issue(20, said))} == {"opening"}
