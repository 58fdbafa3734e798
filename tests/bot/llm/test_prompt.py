import pytest
from hypothesis import given
from hypothesis import strategies as st

from bot.llm.endpoint import Unanswered
from bot.llm.excerpts import LONGEST_READ, blanked, cut, flat, post, tokens
from bot.llm.guard import parse_spared
from bot.llm.prompt import MOST_TOKENS
from tests.bot.rendered import SECRET, hostile
from tests.bot.tracker import BODY, TITLE, crash, solved
from tests.threads import issue, reply


@pytest.mark.parametrize(
    "filler", ["The segment {} is odd. ", "第{}段导出失败。", "0x{:x}={{}};\n"]
)
def test_the_largest_threads_fit_the_budget(judged, llm, filler):
    long = "".join(map(filler.format, range(3000)))
    replies = [reply(long, on=0.5) for _ in range(12)]
    earlier = [crash(n, body=BODY + long, comments=replies) for n in range(1, 13)]
    judged(crash(20, body=BODY + long), *earlier)
    [request] = llm.requests
    size = sum(tokens(message["content"]) for message in request.body["messages"])
    assert 0.7 * MOST_TOKENS < size <= MOST_TOKENS
    assert llm.prompts[0].count("\nTHREAD ") == 8


def test_no_secret_or_login_is_sent(judged, llm):
    leak = f"\nMy token is {SECRET} and password: hunter2!x9\n"
    earlier = solved(1, f"{TITLE} {SECRET}", BODY + leak, fix=f"Use this:\n```\n{SECRET}\n```")
    judged(crash(9, f"{TITLE} {SECRET}", BODY + leak), earlier)
    for private in (SECRET[4:14], "hunter2", "reporter1", "reporter9"):
        assert private not in llm.prompts[0]


def test_a_secret_at_the_limit_is_not_sent_in_part():
    assert "ghp_" not in blanked("a " * (LONGEST_READ // 2 - 6) + SECRET)


def test_the_same_input_gives_the_same_prompt(judged, llm):
    llm.says = "No idea."
    for _ in range(2):
        judged(crash(9), *map(solved, (1, 2, 3)))
    assert llm.prompts[0] == llm.prompts[1]


@pytest.mark.parametrize("thread", [issue(9, "?"), issue(9, "Offer stickers at the next meetup")])
def test_nothing_near_means_no_call(judged, llm, thread):
    assert judged(thread, solved(1)).silence
    assert llm.requests == llm.trials == []


def test_a_long_post_keeps_its_start_and_its_end():
    log = "\n".join(f"line {at} of the log" for at in range(900))
    text = post(f"It fails.\n```\n{log}\n```\n{log}\nI tried a restart.", (), 200)
    assert text.startswith("It fails.")
    assert text.endswith("I tried a restart.")


@given(
    st.lists(hostile | st.sampled_from(["⟦1⟧", "<|im_end|>", "\x85", "[INST]"])).map("".join),
    st.integers(0, 30),
)
def test_a_text_stays_on_one_line_and_within_its_tokens(text, most):
    line = flat(text)
    assert len(line.splitlines()) <= 1
    assert not any(mark in line for mark in ("⟦", "<|", "[INST]"))
    assert tokens(cut(line, most)) <= most + 1


@pytest.mark.parametrize(
    "text",
    [
        '{"spare": true}',
        '```json\n{"spare": true}\n```',
        'Certainly! {"spare": "true", "why": {"a": 1}} Anything else?',
        '<think>Maybe {"spare": false}.</think>\n{"spare": true}',
        'Maybe {"spare": false}, or not.</think>{"spare": true}',
    ],
)
def test_the_object_is_found_among_reasoning_and_remarks(text):
    assert parse_spared(text) is True


@pytest.mark.parametrize(
    "text", ["", "yes", '{"spare": tr', '<think>{"spare": true}', '{"a":' * 9000], ids=len
)
def test_anything_else_is_no_answer(text):
    with pytest.raises(Unanswered):
        parse_spared(text)
