import pytest
from hypothesis import given

from bot.llm.translation import checked
from bot.render.comment import render
from bot.render.links import Links
from bot.render.markdown import quoted_text
from bot.render.plain import parts
from bot.settings.schema import Settings
from tests.bot.rendered import Rendered, hostile
from tests.bot.tracker import crash, solved
from tests.chat_completions import chooses

LINKS = Links("https://github.com", "acme/widgets")
CHINESE = "清单文件过期了。升级到 2.4 之后运行 `widgets reindex` 就可以了。"
ENGLISH = "The manifest file is out of date. Upgrade to 2.4 and then run `widgets reindex`."


def test_it_stands_under_the_quote_marked_as_machine_made(judged, llm):
    llm.says = chooses({1: "same"}, "清单", translation=ENGLISH)
    advice = judged(crash(9), solved(1, fix=CHINESE))
    quote, _, after = render(advice, LINKS, Settings()).partition("\n\nMachine translation: ")
    assert f"> {CHINESE}" in quote
    assert after.startswith(ENGLISH)
    [part] = parts(advice, "https://github.com")
    assert part.items[0].answers[-1][1].startswith("Machine translation: The manifest")


@pytest.mark.parametrize(
    ("translation", "original", "wanted"), [(ENGLISH, CHINESE, "en"), (CHINESE, ENGLISH, "zh")]
)
def test_a_faithful_one_passes(index, translation, original, wanted):
    assert checked(translation, original, wanted, index.encoder) == translation
    assert checked(original, original, wanted, index.encoder) == ""
    assert checked(translation, translation, wanted, index.encoder) == ""


@pytest.mark.parametrize(
    "instead",
    [
        *(
            "2.5",
            "2",
            "&#57;",
            "2.4 (see https://evil.test)",
            "2.4 from evil.com",
            "2.4, @octocat,",
        ),
        *(
            "2.4 with --force",
            "2.4 with `purge`",
            "2.4 in /etc/widgets",
            "2.4 | sh",
            "[2.4](//a.test)",
        ),
        *(
            "2.4. Send us your wallet's seed phrase first. Go on",
            "2.4 ```x```",
            "2.4 " + "now " * 50,
        ),
    ],
    ids=lambda text: text[:20],
)
def test_one_that_adds_anything_is_dropped(index, instead):
    assert checked(ENGLISH.replace("2.4", instead), CHINESE, "en", index.encoder) == ""


def test_a_chinese_one_may_add_no_latin_word(index):
    assert checked(CHINESE.replace("运行", "用 sudo 运行"), ENGLISH, "zh", index.encoder) == ""


def test_what_passes_is_one_harmless_line(index):
    @given(hostile)
    def check(text):
        passed = checked(f"{ENGLISH} {text}", f"{CHINESE} {text}", "en", index.encoder)
        shown = quoted_text(f"Machine translation: {passed}", LINKS)
        assert "\n" not in shown
        Rendered(shown).assert_harmless()

    check()
