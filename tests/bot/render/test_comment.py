from functools import partial

import pytest
from hypothesis import given
from hypothesis import strategies as st
from msgspec.structs import replace

from bot.advice.cards import card
from bot.advice.judge import Verdict
from bot.advice.suggestions import Suggestion
from bot.diagnoses import Diagnosis
from bot.render import sandbox
from bot.render.comment import render
from bot.render.links import Links
from bot.reply import Reply
from bot.settings.schema import TEMPLATE_VALUES, Settings, Translated
from corpus.documents import issue_ref
from corpus.reading import Answer, Reading
from corpus.thread import Change, Repository
from corpus.traces import Trace
from index.match import CERTAIN, Evidence, Match
from tests.bot.rendered import Rendered, hostile
from tests.bot.tracker import closed
from tests.threads import day, issue

LINKS = Links("https://github.com", "acme/widgets")
URL = "https://redirect.github.com/acme/widgets"
TRACE = Trace("native", "SIGFPE", ("Layer::backward",))
DIAGNOSIS = Diagnosis(
    "x", TRACE, {"en": "It overflowed.", "zh": "溢出了。"}, {"en": "Clip it.", "zh": "请裁剪。"}
)


def suggestion(number, title, cause=None, fix=None, *, confirmed=True, words=(), **fields):
    said = partial(Answer, written_at=day(number))
    answers = [
        said(comment_id=1, kind="cause", text=cause, author="m", role="maintainer"),
        said(comment_id=2, kind="fix", text=fix, author="r", role="reporter", confirmed=confirmed),
    ]
    done = bool(cause or fix or fields)
    thread = issue(number, title, **(closed(number) if done else {}), **fields)
    reading = Reading(
        outcome="solved" if done else "open", answers=tuple(a for a in answers if a.text)
    )
    evidence = Evidence(words=words) if words else Evidence(error="same", frames=3)
    match = Match(ref=issue_ref(1, number), confidence=0.9, relevance=1, evidence=evidence)
    return Suggestion(
        repository=Repository(id=1, name="acme/widgets"),
        matched=thread,
        thread=thread,
        reading=reading,
        match=match,
        group=frozenset({number}),
    )


def comment(language="en", template=None, likely=(), related=(), confidence=0.9, **parts):
    def judged(one):
        cause, fix = one.answers
        return card(Verdict(one, "likely", confidence, cause, fix, fix or cause), language)

    likely, related = tuple(map(judged, likely)), tuple(map(judged, related))
    quoted = likely[0] if likely and confidence >= CERTAIN else None
    reply = Reply(
        thread=issue(50), language=language, likely=likely, related=related, quoted=quoted, **parts
    )
    return render(reply, LINKS, Settings(template=template))


FULL = {
    "trace": TRACE,
    "diagnosis": DIAGNOSIS,
    "likely": (
        suggestion(8, "Training dies", "The rate is too high.", "Clipping fixed it."),
        suggestion(9, "浮点异常"),
    ),
    "related": (suggestion(3, "Scoring dies", "A class is empty.", "Drop the class."),),
    "missing": ("version", "reproduction"),
}


def test_the_whole_comment():
    expected = f"""\
**Error** `SIGFPE` in `Layer::backward`

**Likely cause**
It overflowed. *(from the error itself)*
Clip it.

**What worked before**, in ✅ [\\#8 Training dies]({URL}/issues/8) · solved · same error, same top 3 frames
> Clipping fixed it.
>
> — [confirmed in #8]({URL}/issues/8#issuecomment-2) · 2025-01-09

<details><summary>More from there</summary>

> The rate is too high.
>
> — [a maintainer, in #8]({URL}/issues/8#issuecomment-1) · 2025-01-09

</details>

**Similar threads**

🟢 [\\#9 浮点异常]({URL}/issues/9) · open · same error, same top 3 frames

<details><summary>1 more that may be related</summary>

✅ [\\#3 Scoring dies]({URL}/issues/3) · solved · same error, same top 3 frames

The cause there, which may not be yours:
> A class is empty.
>
> — [a maintainer, in #3]({URL}/issues/3#issuecomment-1) · 2025-01-04

What worked there:
> Drop the class.
>
> — [confirmed in #3]({URL}/issues/3#issuecomment-2) · 2025-01-04

</details>

**To help the maintainers**, please add the version you are running and a way to reproduce it.

<sub>Found automatically. 👍 or 👎 tells us whether it helped.</sub>"""
    assert comment(**FULL).replace("\u2060", "") == expected


def test_an_answer_is_folded_and_no_likeness_claimed_for_a_thread_that_is_only_useful():
    likely = (suggestion(8, "Dies", "The rate is too high.", "Clip it."),)
    text = comment(likely=likely, confidence=0.2)
    assert text.startswith("**May be related**")
    assert Rendered(text).outer == ["p", "p", "details", "p"]
    assert "The rate is too high." in text and "Clip it." in text


def test_a_template_of_ones_own_still_gets_the_cause_and_the_fix():
    text = comment(template="{{ cause.quote }}\n\n{{ fix.quote }}", **FULL)
    assert "The rate is too high." in text and "Clipping fixed it." in text


def test_both_languages_have_the_same_shape():
    english, chinese = (Rendered(comment(language, **FULL)) for language in ("en", "zh"))
    assert (english.tags, english.links) == (chinese.tags, chinese.links)
    assert "请补充所用的版本，以及复现步骤。" in chinese.text


def test_empty_sections_are_left_out():
    assert Rendered(comment(likely=(suggestion(9, "Dies"),))).outer == ["p", "p", "p"]


def test_an_unconfirmed_fix_is_not_said_to_have_worked():
    guess = (suggestion(8, "Dies", fix="Clip it.", confirmed=False),)
    assert "What was said before" in comment(likely=guess)
    assert "Clip it" not in comment(related=guess)


def test_a_merged_fix_says_when_and_warns_of_a_regression():
    change = Change(url="https://github.com/acme/widgets/pull/11", number=11, merged_at=day(8))
    shown = Rendered(comment(likely=(suggestion(8, "Dies", closing_change=change),)))
    assert "Fixed by pull request #11 on 2025-01-09. If your version is older" in shown.text
    assert f"{URL}/pull/11" in shown.links
    later = replace(change, merged_at=day(60))
    assert "regression" not in comment(likely=(suggestion(8, "Dies", closing_change=later),))


@given(hostile, hostile, hostile, st.sampled_from(["en", "zh"]))
def test_nothing_that_people_wrote_gets_out_of_its_place(title, answer, error, language):
    one = suggestion(8, title, f"cause {answer}", f"fix {answer}", words=(error,))
    trace = Trace("native", f"E {error}", (title,))
    text = comment(language, trace=trace, likely=(one,), related=(one,))
    shown = Rendered(text)
    shown.assert_harmless()
    assert shown.outer == ["p", "p", "blockquote", "details", "details", "p"]
    assert "duplicate of" not in text.lower()


@pytest.mark.parametrize("filler", ["`", "<", "http://a ", "a\n\n", "@a", "[a](http://a)", "`a` "])
@pytest.mark.parametrize("length", [1490, 260_000])
def test_the_comment_fits_github_whatever_it_quotes(filler, length):
    text = (filler * length)[:length]
    three = (suggestion(8, text, f"a {text}", f"b {text}"),) * 3
    trace = Trace("native", text, (text,))
    assert len(comment(trace=trace, known_answer="x" * 8000, likely=three, related=three)) < 65_000


def test_a_repository_can_replace_the_template_of_one_language():
    own = Translated(en="{% for t in likely %}Duplicate of {{ t.title }}? {% endfor %}")
    likely = (suggestion(8, "@all *now*"),)
    assert comment("en", own, likely=likely) == "Duplicate\u00a0of @\u2060all \\*now\\*?"
    assert "相似的问题" in comment("zh", own, likely=likely)


def test_every_value_that_settings_allow_is_given():
    template = "".join(f"{{{{ '+' if {name} else '-' }}}}" for name in TEMPLATE_VALUES)
    assert comment(template=template) == "-" * len(TEMPLATE_VALUES)


@pytest.mark.parametrize(
    "template",
    [
        "{{ error.__class__.__mro__ }}",
        "{{ diagnosis.nothing }}",
        "{% for letter in error %}{{ letter }}{% endfor %}",
        "{% for a in likely %}{% for b in likely %}"
        + "{{ likely }}" * 100
        + "{% endfor %}{% endfor %}",
        "{% if known_answer %}{{ known_answer }}{% endif %}",
    ],
    ids=["escape", "undefined", "not a list", "too long", "empty"],
)
def test_a_template_that_fails_gives_way_to_the_built_in_one(template):
    assert comment(template=template, **FULL) == comment(**FULL)


@pytest.mark.parametrize(
    "template",
    [
        "{{ 'a' * 10000000000 }}",
        "{{ '%9999999999d' % 1 }}",
        "{{ 'a' | center(9999999999) }}",
        "{{ 'a'.ljust(9999999999) }}",
        "{% for n in range(99999) %}{% endfor %}",
        "{% for n in [1, 2] %}{% endfor %}",
        "{% set a = error ~ error %}",
        "{% macro m() %}{{ m() }}{% endmacro %}",
        "{% include 'comment.en.md' %}",
        "{% for a in likely %}" * 3 + "{% endfor %}" * 3,
        pytest.param("{{ " + "(" * 3000 + "1" + ")" * 3000 + " }}", id="deep"),
    ],
)
def test_a_template_that_could_run_away_is_refused(template):
    with pytest.raises(sandbox.BadTemplate):
        sandbox.names(template)


def test_the_top_of_an_unnamed_script_is_not_given_as_the_place():
    said = comment(trace=Trace("python", "OSError: no", ("<module>",)), diagnosis=DIAGNOSIS)
    assert said.startswith("**Error** `OSError: no`\n")
