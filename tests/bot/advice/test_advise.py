import pytest
from msgspec.structs import replace

from bot.advice.advise import advise, conclude, inquire
from bot.advice.judge import Judgement, Verdict, ranker_judge
from bot.render.comment import render
from bot.render.links import Links
from bot.settings.schema import Settings, parse_settings
from tests import native_crashes
from tests.bot.tracker import BODY, FIX, OUT_OF_MEMORY, crash, duplicate, solved, unrelated
from tests.threads import issue, reply


@pytest.fixture
def advised(index, repository):
    def advised(thread, *earlier, settings="", judge=ranker_judge, **options):
        index.store.save_threads(repository.id, [*unrelated(), *earlier, thread])
        return conclude(
            inquire(index, repository, thread, parse_settings(settings), **options), judge
        )

    return advised


def numbers(items):
    return [item.thread.number for item in items]


def matched(reply):
    return [int(match.ref.key) for match in reply.matches]


def test_a_repeat_gets_the_solved_thread(advised):
    advice = advised(crash(9), solved(1))
    assert (advice.silence, advice.language, numbers(advice.likely)) == (None, "en", [1])


def test_three_threads_at_most_are_likely_and_the_rest_are_folded(advised):
    advice = advised(crash(9), *map(crash, range(1, 5)), settings="min-confidence: 0.05")
    assert len(advice.likely) == 3
    assert {*numbers(advice.likely), *numbers(advice.related)} >= {1, 2, 3, 4}


def test_a_related_thread_is_no_reason_to_comment(advised):
    advice = advised(crash(9), solved(1), settings="min-confidence: 1")
    assert numbers(advice.related) == [1]
    assert advice.silence == "no likely match and no diagnosis"


def test_a_cited_thread_is_a_match_but_no_news(advised):
    advice = advised(crash(20, body=f"Same as #1.\n\n{BODY}"), solved(1), duplicate(2, 1))
    assert {1, 2} <= set(matched(advice))
    assert not advice.likely
    assert "already knows" in advice.silence


def test_a_thread_that_the_reporter_wrote_or_joined_is_shown_only_for_its_answer(advised):
    again = crash(20, author="one")
    assert advised(again, crash(1, author="one")).silence
    joined = crash(1, comments=[reply("Same here.", on=2, author="one")])
    assert "already knows" in advised(again, joined).silence
    answered = solved(1)
    answered = replace(answered, comments=(*answered.comments, *joined.comments))
    assert numbers(advised(again, answered).likely) == [1]


def test_one_passage_is_in_the_open_and_stands_under_its_thread(advised):
    advice = advised(crash(9), solved(1))
    shown = render(advice, Links("https://github.com", "acme/widgets"), Settings())
    shown = shown.partition("<details>")[0]
    assert (advice.quoted.answer.text, shown.count("issuecomment")) == (FIX, 1)
    assert shown.index("issues/1)") < shown.index("widgets reindex")
    assert str(solved(1).comments[1].created_at.date()) in shown


def test_a_less_sure_match_has_its_answer_folded_under_its_link(advised):
    thread = issue(9, "Ledger export stops", "The export of our ledger does not finish.")
    advice = advised(thread, solved(1), settings="min-confidence: 0.000001")
    said = render(advice, Links("https://github.com", "acme/widgets"), Settings())
    shown, folded = said.split("<details>")[:2]
    assert not advice.quoted and "issues/1)" in shown and "widgets reindex" in folded


@pytest.mark.parametrize(
    ("fix", "told"),
    [(FIX, "I already ran `widgets reindex --all`."), ("Fixed in 2.1, upgrade.", "Version 2.4")],
)
def test_advice_that_the_reporter_is_past_is_not_repeated(advised, fix, told):
    assert advised(crash(9), solved(1, fix=fix)).likely[0].fix
    [card] = advised(crash(9, body=f"{told}\n{BODY}"), solved(1, fix=fix)).likely
    assert not card.fix


def test_a_thread_that_answers_the_same_error_displaces_the_diagnosis(advised):
    report = "生成季度报表时程序退出了", OUT_OF_MEMORY
    assert advised(crash(9, *report), crash(1, *report)).diagnosis
    advice = advised(crash(9, *report), solved(1, *report))
    assert (numbers(advice.likely), advice.diagnosis) == ([1], None)


def test_citing_one_number_does_not_hide_its_prefix(advised):
    assert numbers(advised(crash(20, body=f"Unlike #12.\n\n{BODY}"), solved(1)).likely) == [1]


def test_a_later_issue_is_named_only_when_asked(advised):
    earlier = (duplicate(1, 30), solved(30))
    assert numbers(advised(crash(9), *earlier).likely) == [1]
    assert numbers(advised(crash(9), *earlier, asked=True).likely) == [30]


def test_an_issue_is_never_offered_to_itself(advised):
    assert numbers(advised(solved(9), duplicate(1, 9), asked=True).likely) == [1]


def test_a_diagnosis_speaks_alone_unless_switched_off(advised):
    thread = issue(9, "生成报表时程序退出了", OUT_OF_MEMORY)
    advice = advised(thread)
    assert (advice.silence, advice.language) == (None, "zh")
    assert advised(thread, settings=f"disabled-diagnoses: [{advice.diagnosis.id}]").silence
    assert advised(thread, settings="language: en").language == "en"
    assert "switched off" in advised(thread, settings="comments: false").silence


def test_an_incomplete_index_gives_no_weak_match(advised):
    thread = issue(9, "Ledger export stops", "The export of our ledger does not finish.")
    assert advised(thread, solved(1), settings="min-confidence: 0.000001").likely
    advice = advised(thread, solved(1), settings="min-confidence: 0.000001", complete=False)
    assert (advice.likely, advice.related) == ((), ())
    assert "incomplete" in advice.silence


def test_a_known_answer_speaks_in_the_best_language_it_has(advised):
    settings = """known-answers:
      - {pattern: 'python ?2$', reply: {en: Use 3., zh: 请用 3。}}
      - {pattern: solaris, reply: {en: Not supported.}}"""
    assert advised(issue(9, "装不上", "Python 2\r\n"), settings=settings).known_answer == "请用 3。"
    advice = advised(issue(9, "在 Solaris 上装不上"), settings=settings)
    assert (advice.known_answer, advice.silence) == ("Not supported.", None)


def test_a_request_speaks_alone_only_by_a_setting(advised):
    thread = issue(9, "Printing crashes", "![](https://a.test/1.png)")
    assert advised(thread).silence
    advice = advised(thread, settings="ask-for-missing: always")
    assert (advice.missing, advice.silence) == (("text",), None)


@pytest.mark.parametrize("body", ["", "![](https://a.test/1.png)", "step 1 ok\n" * 26_000], ids=len)
def test_an_issue_with_nothing_to_go_on_gets_silence(advised, body):
    assert advised(issue(9, "?", body), solved(1)).silence


def test_another_judge_decides_what_is_shown_and_quoted(advised):
    def cause_only(inquiry):
        assert inquiry.found.document.traces[0].error.startswith("widgets.ChecksumDriftError")
        [one] = [one for one in inquiry.found.candidates if one.thread.number == 2]
        return Judgement(
            [Verdict(one, "likely", 0.5, cause=one.answers[0], answer=one.answers[0])], [], None
        )

    advice = advised(crash(9), solved(1), solved(2), judge=cause_only)
    assert (numbers(advice.likely), advice.related) == ([2], ())
    assert [quote.label for quote in advice.quoted.quotes] == ["Cause:"]


def test_five_native_crashes(index, repository):
    threads = native_crashes.THREADS
    index.store.save_threads(repository.id, threads)
    advice = {t.number: advise(index, repository, t, Settings()) for t in threads}
    links = Links("https://github.com", repository.name)
    said = {number: render(one, links, Settings()) for number, one in advice.items()}

    assert not any(advice[number].likely or advice[number].silence for number in (3, 4, 5))
    assert all(words in said[3] for words in ("12", "内存不足", "分配", "减小"))
    assert "`targets.count()` 是 `9`" in said[4] and "`batchRows` 是 `64`" in said[4]
    assert not advice[4].related
    assert matched(advice[5])[0] == numbers(advice[5].related)[0] == 2
    shown, folded = said[5].split("<details>")
    assert "浮点异常" in shown and "issuecomment" not in shown
    assert all(
        words in folded for words in ("issuecomment-201", "issuecomment-202", "SteadyOptimizer")
    )
    assert not any("issues/1#" in comment for comment in said.values())
