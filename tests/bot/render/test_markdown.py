import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from bot.render.blocks import plain
from bot.render.links import Links
from bot.render.markdown import code, escape, link, quote
from tests.bot.rendered import SECRET, Rendered, hostile

PUBLIC = Links("https://github.com", "acme/widgets")
ENTERPRISE = Links("https://git.acme.test/", "acme/widgets")


@settings(max_examples=300)
@given(hostile)
def test_a_quotation_stays_one_harmless_quotation(text):
    shown = Rendered(f"before\n\n{quote(text, PUBLIC)}\n\nafter")
    shown.assert_harmless()
    assert shown.outer in (["p", "blockquote", "p"], ["p", "p"])
    assert shown.tags.count("blockquote") <= 1
    assert set(shown.tags) <= {"p", "blockquote", "code", "pre", "a", "ul", "ol", "li"}


@settings(max_examples=300)
@given(hostile)
def test_a_title_stays_inside_its_link(text):
    shown = Rendered(f"- {link('7 ' + escape(text), PUBLIC.thread(7))} after")
    shown.assert_harmless()
    assert [tag for tag in shown.tags if tag != "code"] == ["ul", "li", "a"]
    assert shown.links == ["https://redirect.github.com/acme/widgets/issues/7"]


@given(hostile)
def test_a_code_span_holds_all_of_its_text(text):
    shown = Rendered(f"before {code(text)} after")
    shown.assert_harmless()
    assert shown.loose.split() == ["before", "after"]


@given(st.text("ab1中 `*_[]()<>!\\|&$#+-.~=;", min_size=1, max_size=20))
def test_escaping_changes_nothing_that_a_reader_sees(text):
    assert Rendered(escape(text)).text.split() == text.split()


def test_a_quotation_keeps_its_steps_links_and_code():
    text = "## Do this\n\n1. Edit `a.cfg`, **then** __init__.py\n2. See [the guide](https://a.test/g)\n\n```sh\nmake  -j4 # @all\n```"
    assert quote(text, PUBLIC).split("\n>\n") == [
        "> Do this",
        r"> 1. Edit `a.cfg`, then \_\_init\_\_.py",
        "> 2. See the guide ([`https://a.test/g`](https://a.test/g))",
        "> ```\n> make  -j4 # @all\n> ```",
    ]


def test_a_command_in_prose_can_be_copied():
    command = "pip install widgets==1.2 -i https://mirror.test/simple --no-deps"
    assert Rendered(quote(command, PUBLIC)).text.strip() == command
    assert "\u2060" not in quote(command, PUBLIC)


def test_angle_brackets_that_are_no_layout_are_kept():
    assert (
        plain("Use vector<int><br>in <your folder><!-- hidden -->")
        == "Use vector<int> in <your folder> "
    )


def test_code_too_long_to_quote_is_left_out_rather_than_cut():
    assert plain("Run:\n```\n" + "rm -rf build/x\n" * 50 + "```") == "Run:\n…"


def test_a_secret_is_blanked_before_the_text_is_cut():
    assert code("x" * 10 + f" {SECRET}", 25) == "`xxxxxxxxxx ***`"


def test_only_github_com_has_the_redirect_host():
    assert (
        PUBLIC.comment(7, 9) == "https://redirect.github.com/acme/widgets/issues/7#issuecomment-9"
    )
    assert ENTERPRISE.thread(7) == "https://git.acme.test/acme/widgets/issues/7"
    assert Links("https://github.com.acme.test", "a/b").thread(1).startswith("https://github.com.")


@pytest.mark.parametrize("form", ["see {}", "see <{}>", "[see]({})"])
def test_without_a_redirect_host_a_quoted_link_to_the_server_becomes_code(form):
    url = "https://git.acme.test/acme/other/issues/3"
    shown = Rendered(quote(form.format(url), ENTERPRISE))
    assert shown.links == []
    assert url in shown.text
