"""The page, in a real browser."""

import os
import re
import shutil
import string

import pytest
from msgspec.structs import replace
from playwright.sync_api import sync_playwright

from bot.render.wording import phrases
from bot.report import page
from bot.report.html import UNNAMED
from bot.report.page import write_page
from bot.settings.schema import Settings, parse_settings
from tests.bot.report import tracker
from tests.threads import issue, reply

QUIET = [
    *("--disable-gpu", "--disable-quic", "--no-first-run", "--disable-sync"),
    *("--disable-background-networking", "--disable-component-update"),
]
TOKEN = "ghp_" + "a1B2" * 9
MARKUP = (
    "</details><script>document.title='ran'</script><img src=http://127.0.0.1:9/a.png>"
    " ![x](http://127.0.0.1:9/b.png) <sub>low</sub> [y](javascript:alert(1))"
)


@pytest.fixture(scope="module")
def browser():
    if not (chromium := shutil.which("chromium")):
        (pytest.fail if os.environ.get("CI") else pytest.skip)("Chromium is not on PATH.")
    root = hasattr(os, "geteuid") and os.geteuid() == 0
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(
            executable_path=chromium, args=QUIET, chromium_sandbox=not root
        )


@pytest.fixture
def show(browser, tmp_path):
    """Open a report. The test fails if the page asks for anything, or breaks its own policy."""
    noise = []

    def opened(report, language="en", **options):
        path = tmp_path / "report.html"
        path.write_bytes(write_page(report, language).encode())
        tab = browser.new_page(offline=True, **options)
        tab.on("console", lambda message: noise.append(message.text))
        tab.on("request", lambda sent: sent.url == path.as_uri() or noise.append(sent.url))
        tab.goto(path.as_uri())
        return tab

    yield opened
    for context in browser.contexts:
        context.close()
    assert noise == []


def unfold(tab):
    tab.evaluate("document.querySelectorAll('details').forEach(one => one.open = true)")


def test_the_first_screen_has_the_figures_and_each_section_its_content(show, report_on):
    tab = show(report_on(tracker.threads()), viewport={"width": 1280, "height": 720})
    assert tab.locator("nav .figure").all_inner_texts() == ["2 / 6", "1 / 1", "1", "3"]
    assert tab.locator("#comments").bounding_box()["y"] < 720
    duplicate = tab.locator(".case", has=tab.locator("h3", has_text="#90"))
    assert "Delete the folder .glyphs" in duplicate.locator(".said blockquote").last.inner_text()
    assert "👍" in duplicate.locator(".said sub").inner_text()
    assert "duplicate of #1" in duplicate.locator(".happened").inner_text()
    assert "cannot be told" in tab.inner_text("header")
    assert "lower bound" in tab.locator("#accuracy .note").inner_text()
    assert "The ruler vanishes" in tab.locator("#warned").inner_text()
    assert parse_settings(tab.locator(".setting:visible").input_value()).min_confidence


def test_a_missed_original_is_named_and_a_titles_code_is_rendered(show, report_on):
    changes = {"duplicate_of": (5,), "comments": (), "title": "`<b>` is lost"}
    threads = [replace(one, **changes) if one.number == 90 else one for one in tracker.threads()]
    tab = show(report_on(threads))
    card = tab.locator(".case", has=tab.locator("h3", has_text="#90"))
    assert card.locator(".verdict").inner_text().endswith("tied this to: #5")
    assert card.locator("h3 code").inner_text() == "<b>"


def test_the_drafts_download(show, report_on):
    tab = show(report_on(tracker.threads()), "zh")
    saved = {}
    for link in tab.locator("a[download]").all():
        with tab.expect_download() as download:
            link.click()
        saved[download.value.suggested_filename] = download.value.path().read_text("utf-8")
    assert saved["FAQ.md"].startswith("# 常见报错")
    assert "glyphs" in parse_settings(saved["known-answers.yml"]).known_answers[0].reply


@pytest.mark.parametrize("language", ["en", "zh"])
def test_it_fits_a_phone_in_both_themes(show, report_on, language):
    threads = [replace(one, title=f"{one.title} {'W' * 90}") for one in tracker.threads()]
    report = report_on(threads)
    red = {}
    for theme in ("light", "dark"):
        tab = show(report, language, viewport={"width": 340, "height": 700}, color_scheme=theme)
        unfold(tab)
        assert tab.evaluate("document.documentElement.scrollWidth") <= 340
        colour = tab.evaluate("getComputedStyle(document.body).backgroundColor")
        red[theme] = int(re.findall(r"\d+", colour)[0])
    assert red["dark"] < 50 < 200 < red["light"]
    assert ("no likely" in tab.inner_text("body").lower()) == (language == "en")


def test_issue_text_stays_text_and_secrets_are_blanked(show, report_on):
    said = f"{TOKEN} {MARKUP}"
    threads = [
        replace(
            one,
            title=said,
            body=f"I ran it with {said}\n" + one.body.replace("overflow", f"overflow {said}"),
            comments=tuple(replace(c, body=f"{c.body} {said}") for c in one.comments),
        )
        for one in tracker.threads()
    ]
    tab = show(report_on(threads))
    unfold(tab)
    assert tab.locator(".case").count() and tab.locator(".problem").count()
    assert "<script>document.title='ran'</script>" in tab.locator(".case h3").first.inner_text()
    assert "<script>" in tab.locator(".said").first.inner_text()
    assert tab.locator("script, img, a[href^=javascript], sub:text-is('low')").count() == 0
    assert TOKEN not in tab.content()


def test_a_custom_comment_folds_but_cannot_fetch_or_break_out(show, report_on):
    template = f"<details><summary>More</summary>\n\nFolded\n</details></div></article>{MARKUP}"
    tab = show(report_on(tracker.threads(), settings=Settings(template=template)))
    comment = tab.locator(".case .said").first
    assert "Folded" not in comment.inner_text()
    comment.locator("summary").click()
    assert "Folded" in comment.inner_text()
    assert tab.locator(".case > .happened").count() == 2
    assert tab.locator("script, img").count() == 0


def test_the_marks_are_plotted_once_there_are_enough(show, report_on, monkeypatch):
    report = report_on(tracker.threads())
    assert show(report).locator("svg .confirmed").count() == 0
    monkeypatch.setattr(page, "FEWEST_MARKS", 1)
    tab = show(report)
    assert tab.locator("svg .confirmed circle").count() >= 1
    assert "1 / 2" in tab.locator("tr.current").inner_text()
    assert "lower bound" in tab.locator("#accuracy .note").inner_text()


@pytest.mark.parametrize("language", ["en", "zh"])
def test_a_tracker_with_nothing_to_find(show, report_on, language):
    tab = show(report_on([issue(1, "Hello", comments=[reply("Hi", on=1)])]), language)
    assert tab.locator("nav .figure").all_inner_texts()[:3] == ["0 / 1", "–", "0"]
    assert phrases(language)["report"]["no-marks"] in tab.inner_text("#accuracy")
    assert tab.locator("a[download], #accuracy svg").count() == 0
    assert phrases(language)["report"]["no-comments"] in tab.inner_text("#comments")


def test_a_file_of_unknown_origin_links_nowhere(show, report_on):
    assert show(report_on(tracker.threads(), UNNAMED)).locator("a[href^=http]").count() == 0


def test_both_languages_have_every_phrase_with_the_same_values():
    def values(language):
        return {
            key: {part[1] for part in string.Formatter().parse("".join(forms))} - {None}
            for key, forms in phrases(language)["report"].items()
            if key != "reasons"
        }

    assert values("en") == values("zh")


def test_a_card_shows_code_real_replies_and_a_guess_as_one(show, report_on):
    elsewhere = (
        "Duplicate of [this](https://github.com/acme/kiln/issues/1)\n```\nnpm i @acme/kiln\n```"
    )
    threads = tracker.threads()
    threads[3] = replace(
        threads[3],
        body=threads[3].body + "\nAnd more.\n" * 30,
        comments=(reply(elsewhere, on=90.5, id=77),),
    )
    card = show(report_on(threads)).locator(".case", has_text="#90").last
    assert "pack_atlas" in card.locator(".asked pre").inner_text()
    clipped = card.locator(".asked .markdown").bounding_box()["height"]
    card.locator(".asked summary").click()
    assert card.locator(".asked .markdown").bounding_box()["height"] > 2 * clipped
    assert re.search(r"#1 \d+%", card.locator(".sure").inner_text())
    assert card.locator(".reply pre").inner_text().strip() == "npm i @acme/kiln"
    mine, theirs = (one.get_attribute("href") for one in card.locator(".reply a").all())
    assert mine.endswith("/90#issuecomment-77") and theirs.endswith("acme/kiln/issues/1")
    assert "guess" in card.locator(".guess").inner_text()


def test_the_keyboard_chooses_a_threshold_and_reaches_its_line(show, report_on):
    tab = show(report_on(tracker.threads()))
    for row in tab.locator(".thresholds label").all():
        row.locator("input").check()
        tab.keyboard.press("Tab")
        assert (
            tab.evaluate("document.activeElement.value")
            == f"min-confidence: {row.inner_text().strip()}"
        )


def test_a_silent_row_has_its_reason_and_the_nearest_thread(show, report_on):
    tab = show(report_on(tracker.threads()))
    unfold(tab)
    row = tab.locator(".silent .row", has_text="Welsh").inner_text()
    assert re.search(r"no likely match.*\s+nearest: #\d+ .* \d+%", row)
    assert "#120" in tab.inner_text("#triage")


def test_with_comments_off_it_says_so_and_shows_them(show, report_on):
    tab = show(report_on(tracker.threads(), settings=Settings(comments=False)))
    assert "switch comments off" in tab.inner_text("header")
    assert tab.locator("nav .figure").first.inner_text() == "2 / 6"
