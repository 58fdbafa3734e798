from pathlib import Path

import msgspec
import pytest
from hypothesis import given
from hypothesis import strategies as st
from msgspec.structs import replace

from corpus.reading import human_comments, read_thread
from corpus.reading.model import BUILT_IN
from corpus.reading.remarks import MOST_COMMENTS, read_remarks
from corpus.thread import Change, Event, Thread, as_of
from tests import native_crashes
from tests.corpus.reading.threads import ADVICE, WARNING, answers, closed, talk
from tests.threads import day


def quote(body):
    return read_thread(closed(f"maintainer: {body}", "reporter: That worked!")).answers[0].text


@pytest.mark.parametrize(
    ("lines", "fields", "outcome"),
    [
        (["maintainer: Fixed in #40."], {}, "solved"),
        ([], {"closing_change": Change(url="https://example.com/pull/2", number=2)}, "solved"),
        (["maintainer: Duplicate of #7"], {}, "duplicate"),
        (["maintainer: 和 #7 同样的问题，这里先关掉了"], {}, "duplicate"),
        ([], {"state_reason": "duplicate"}, "duplicate"),
        (["maintainer: We have no plans to do this."], {}, "declined"),
        (["maintainer: 目前不支持这种格式"], {}, "declined"),
        (["maintainer: Too niche."], {"state_reason": "not_planned"}, "declined"),
        (["maintainer: Which version is this?"], {"state_reason": "not_planned"}, "abandoned"),
        (["maintainer: 请提供日志", "maintainer: 长时间没有回复，先关闭了"], {}, "abandoned"),
        ([f"maintainer: {ADVICE}", "reporter: Still crashes."], {}, "abandoned"),
        ([], {"state_reason": "completed"}, "abandoned"),
    ],
)
def test_outcomes(lines, fields, outcome):
    assert read_thread(closed(*lines, **fields)).outcome == outcome


def test_an_open_thread_can_have_a_confirmed_answer():
    thread = talk(f"maintainer: {ADVICE}", "reporter: That worked, thanks!")
    assert read_thread(thread).outcome == "open"
    assert answers(thread) == [(1, "fix", True)]


def test_a_short_comment_is_quoted_whole_and_once():
    said = "This happens when the cache is stale. Run `widgets clean --all` and build again."
    reading = read_thread(closed(f"maintainer: Hi @reporter, {said} Thanks!"))
    assert [(answer.kind, answer.text) for answer in reading.answers] == [("fix", said)]


def test_words_that_point_at_a_block_or_a_picture_are_never_quoted_without_it():
    assert quote("```\nworkers = 1\n```\n改成这个") == "```\nworkers = 1\n```\n改成这个"
    for shown in "![](https://example.com/1.png)", "```\n" + "a = 1\n" * 40 + "```":
        assert answers(closed(f"maintainer: 改成这样就行\n{shown}", "reporter: 可以了")) == []


def test_the_reporters_own_fix_comes_before_a_guess():
    thread = closed("maintainer: 可以试试重装驱动", "reporter: 把 batch_size 改成 8 就好了，谢谢")
    (answer,) = read_thread(thread).answers
    assert (answer.text, answer.role, answer.confirmed) == (
        "把 batch_size 改成 8 就好了",
        "reporter",
        True,
    )


@pytest.mark.parametrize(
    "dispute",
    [
        "reporter: That didn't help.",
        "reporter: 試過了，還是報錯",
        "reporter: Thanks, but it doesn't work.",
        "reporter: Tried it, same thing.",
        "reporter: That only made it worse.",
        "reporter: It is set already.",
        "reporter: 我用的就是这个配置",
        "reporter: 改了，结果一样",
        "reporter: 设置了，没起作用",
        "reporter: But that is what I have.",
        "visitor: Still happening with that setting.",
    ],
)
def test_a_disputed_fix_is_never_offered(dispute):
    assert answers(closed(f"maintainer: {ADVICE}", dispute, state_reason="completed")) == []


def test_advice_is_disputed_across_a_clarification():
    lines = [f"maintainer: {ADVICE}", "reporter: Where is it?", "maintainer: At the top."]
    assert answers(closed(*lines, "reporter: Still crashes.", state_reason="completed")) == []


def test_the_last_word_counts():
    advice = f"maintainer: {ADVICE}"
    assert answers(closed(advice, "reporter: 还是报错", "reporter: 解决了")) == [(1, "fix", True)]
    assert answers(closed(advice, "reporter: 解决了", "reporter: 还是报错")) == []


def test_a_verdict_falls_on_the_advice_that_it_follows():
    thread = closed(
        "maintainer: Try `--safe`.",
        "reporter: No luck.",
        f"maintainer: {ADVICE}",
        "reporter: > Try `--safe`.\n\nThat worked.",
    )
    assert answers(thread) == [(3, "fix", True)]


def test_success_is_not_credited_to_one_of_several_helpers():
    lines = [f"ada: {ADVICE}", "bob: Run `widgets clean` first."]
    assert not any(sure for *_, sure in answers(closed(*lines, "reporter: Works now, thanks")))
    assert answers(closed(*lines, "reporter: @ada works now, thanks")) == [(1, "fix", True)]


def test_reopening_undoes_a_fix():
    thread = talk("maintainer: Fixed in #40.")
    reopened = replace(thread, events=(Event(kind="reopened", at=day(9), actor="reporter"),))
    assert answers(thread)
    assert not answers(reopened)
    assert read_thread(reopened).waiting_on == "maintainers"


@pytest.mark.parametrize(
    "line",
    [
        "visitor: Same problem here, because I also use `--fast`.",
        "visitor: 我也遇到了，请问解决了吗",
        "visitor: It looks like I'm affected by this too. I've fixed my script to avoid `--fast`.",
        "maintainer: Here is a smaller test case: `widgets export empty.csv`",
        "maintainer: Very similar to #12, which crashes on `--fast`.",
        "maintainer: We could change the writer so that you can pass `--fast` instead.",
        "maintainer: 我们可以考虑把默认值改成 `--fast`",
        "maintainer: I thought this was fixed in 2.0. Edit: still not fixed.",
        "maintainer: #12",
        "visitor: 这是来自QQ邮箱的假期自动回复邮件。\n\n可以使用 `--fast` 即可",
        "visitor: 收到\n\n------------------ 原始邮件 ------------------\n请使用 `--fast` 即可",
        "visitor: Ok\n\nOn Mon, 3 Mar 2025, Ada <ada@example.com> wrote:\nUse `--fast` instead.",
        "maintainer: Closing due to inactivity. You can try `--fast` and reopen.",
        "maintainer: 感谢关注，维护人力有限，可以尝试自己解决",
        "maintainer: /similar you should use `--fast`",
        f"helper[bot]: {ADVICE}",
        f"maintainer: <!-- wengu:advice -->\n{ADVICE}",
    ],
)
def test_what_is_never_an_answer(line):
    assert answers(closed(line, state_reason="completed")) == []


@pytest.mark.parametrize(
    ("fix", "success"),
    [
        ("把 `workers` 改成 1 试试", "改了之后正常了"),
        (
            "Fixed in 2.1.",
            "Verified on 2.1 with the attached project on both machines, it is fixed.",
        ),
    ],
)
def test_a_report_of_success_confirms_the_fix_and_does_not_replace_it(fix, success):
    assert answers(closed(f"maintainer: {fix}", f"reporter: {success}")) == [(1, "fix", True)]


def test_a_quote_reads_as_a_whole():
    assert quote(f"## Solution\n{ADVICE}") == ADVICE
    assert quote("@ada said that you can pass `--safe`.").startswith("@ada said")
    assert "widgets clean" in quote("```\nwidgets clean\n```\nThis should work on Windows.")


def test_the_demo_has_its_answers():
    demo = Path(__file__).parents[3] / "wengu" / "demo.jsonl"
    threads = {t.number: t for t in msgspec.json.Decoder(Thread).decode_lines(demo.read_bytes())}
    for number, option in (2, "--font"), (5, "--scale 2"):
        fix = read_thread(threads[number]).answers[0]
        assert fix.kind == "fix" and fix.confirmed and option in fix.text


def test_a_silent_server_is_not_a_stale_notice():
    assert answers(closed("ada: 服务长时间没有响应是因为线程不够，把 `workers` 改成 8 即可"))


def test_votes_count():
    thread = closed(f"ada: {ADVICE}", "bob: Run `widgets clean` and build again.")

    def best(**votes):
        comments = (thread.comments[0], replace(thread.comments[1], **votes))
        return [answer[0] for answer in answers(replace(thread, comments=comments))]

    assert best(upvotes=60)[0] == 2
    assert best(downvotes=2) == [1]


def test_a_workaround_outlives_a_release_that_does_not_help_but_not_its_own_failure():
    own = "reporter: I set `workers = 1` and it works for me now."
    assert answers(talk(own, "reporter: Version 2.2 still has the bug.")) == [(1, "fix", True)]
    assert answers(talk(own, "reporter: Never mind, it crashed again.")) == []


def test_a_quote_never_skips_a_sentence():
    middle = "Did you back up first? If not, stop here."
    assert middle in quote(f"{ADVICE} {middle} Then run `widgets clean`.")
    assert quote(f"{middle} Otherwise run `widgets clean`.").startswith(middle)


def test_a_fix_that_was_taken_back_solves_nothing():
    thread = closed(
        "ada: Pinning `lxml` fixed it for me.", "ada: Sorry, spoke too soon. It is back."
    )
    assert (read_thread(thread).outcome, answers(thread)) == ("abandoned", [])


def test_a_huge_thread_is_read_by_its_ends_and_its_best_voted():
    thread = closed(*(f"user{n}: Same here." for n in range(1000)))
    fix = replace(thread.comments[500], body=ADVICE, upvotes=40)
    thread = replace(thread, comments=(*thread.comments[:500], fix, *thread.comments[501:]))
    assert len(read_remarks(thread, BUILT_IN)) == MOST_COMMENTS
    assert answers(thread) == [(501, "fix", False)]


def test_whoever_labels_an_issue_is_a_maintainer():
    labelled = Event(kind="labeled", at=day(2), actor="ada", label="usage")
    assert read_thread(closed(f"ada: {ADVICE}", events=(labelled,))).answers[0].role == "maintainer"


@pytest.mark.parametrize(
    "block",
    [
        "```sh\n# Why? Because.\n\n>>> widgets clean\n```",
        "```diff\nFrom: ada@example.com\n-- \n+fast = 1\n```",
    ],
)
def test_a_quote_keeps_its_block_whole(block):
    assert (
        quote(f"@reporter Hello! Apply this:\r\n{block}\r\nLet me know.") == f"Apply this:\n{block}"
    )


def test_a_block_is_closed_if_left_open_and_left_out_if_huge():
    assert quote("Run this:\n```\nwidgets clean") == "Run this:\n```\nwidgets clean\n```"
    assert quote(ADVICE + "\n```\n" + "log line\n" * 500 + "```") == ADVICE


def test_a_long_comment_is_cut_to_its_point():
    text = quote("The design has a long history. " * 30 + ADVICE + " It has more to it." * 25)
    assert ADVICE in text
    assert len(text) < 700


@pytest.mark.parametrize(
    ("body", "requests"),
    [
        ("Which version are you on? Please attach the full stack trace.", {"version", "trace"}),
        ("请贴一下文本，不要截图", {"text"}),
        ("Please provide:\n- a minimal example\n- your version", {"reproduction", "version"}),
        ("This version logs every example.", set()),
    ],
)
def test_requests(body, requests):
    assert read_thread(talk(f"maintainer: {body}")).requests == requests


def test_links_to_other_issues():
    def links(*lines):
        reading = read_thread(talk(*lines), repository_name="acme/widgets")
        return reading.duplicate_of, reading.refers_to

    assert links("maintainer: Duplicate of https://github.com/acme/widgets/issues/7") == ((7,), ())
    assert links("maintainer: Duplicate of https://github.com/acme/gadgets/issues/7") == ((), ())
    assert links("maintainer: Duplicate of #7", "reporter: It is not a duplicate.") == ((), ())
    assert links("maintainer: 参考 #7") == ((), (7,))
    assert links("maintainer: See #7", "reporter: That didn't help.") == ((), ())
    assert links("maintainer: See #1") == ((), ())


@pytest.mark.parametrize("reason", ["completed", "not_planned"])
@pytest.mark.parametrize("by_bot", [True, False])
@pytest.mark.parametrize(
    ("line", "outcome"),
    [(ADVICE, "solved"), ("Which version is this?", "abandoned"), ("Three replicas.", "abandoned")],
)
def test_wengus_own_warning_and_close_are_no_evidence(line, outcome, by_bot, reason):
    before = talk(f"maintainer: {line}")
    after = closed(
        f"maintainer: {line}",
        f"operator: {WARNING}",
        state_reason=reason,
        events=(Event(kind="closed", at=day(90), actor="operator", by_bot=by_bot),),
    )
    assert read_thread(after).answers == read_thread(before).answers
    assert read_thread(after).outcome == outcome


def test_human_comments():
    thread = talk(
        "ada: 自动回复功能坏了",
        "bob: I am currently out of the office.",
        "triage-bot: Hello",
        f"operator: {WARNING}",
        "eve: > 您的邮件已收到\n\n请关掉这个",
    )
    assert [comment.author for comment in human_comments(thread)] == ["ada", "eve"]


PIECES = [
    ADVICE,
    "\n```\n",
    "\n> ",
    "\n",
    "`",
    "@ada ",
    "#7 ",
    "还是报错",
    "解决了",
    "？",
    "<!--",
    "    x;",
    "谢谢",
]
bodies = st.lists(st.sampled_from(PIECES) | st.text(max_size=8), max_size=8).map("".join)


@given(
    st.lists(st.tuples(st.sampled_from(["reporter", "maintainer", "visitor"]), bodies), max_size=5)
)
def test_any_thread_is_read_and_line_ends_do_not_matter(said):
    lines = [f"{author}: {body.replace(chr(13), '')}" for author, body in said]
    reading = read_thread(closed(*lines))
    assert all(answer.text.strip() for answer in reading.answers)
    assert read_thread(closed(*(x.replace("\n", "\r\n") for x in lines))).answers == reading.answers


def test_a_disputed_guess_and_a_reporters_own_fix():
    first, second, *_ = native_crashes.THREADS
    assert (read_thread(first).outcome, answers(first)) == ("abandoned", [])
    assert read_thread(as_of(first, first.comments[-1].created_at)).waiting_on == "maintainers"
    assert read_thread(second).outcome == "solved"
    assert answers(second) == [(202, "fix", True), (201, "cause", False)]
