import pytest
from hypothesis import given
from hypothesis import strategies as st

from corpus.pages.mirror import chosen
from corpus.pages.sections import sections

ANSWER = "Turn it off and on again."


def outline(path, text):
    return [(one.line, *one.trail, one.heading, one.anchor) for one in sections(path, text)]


@pytest.mark.parametrize("ending", ["\n", "\r\n"])
def test_markdown_is_split_at_its_headings_and_not_inside_code(ending):
    text = f"---\ntitle: x\n---\n# The `loom` tool\n{ANSWER}\n```sh\n# a comment\n```\n## Use it!\n{ANSWER}\n\nUse it\n------\n{ANSWER}"
    assert outline("docs/a.md", text.replace("\n", ending)) == [
        (4, "The loom tool", "the-loom-tool"),
        (9, "The loom tool", "Use it!", "use-it"),
        (12, "The loom tool", "Use it", "use-it-1"),
    ]


def test_restructuredtext_takes_its_levels_from_its_underlines():
    text = f"====\nLoom\n====\n{ANSWER}\n\n安装\n~~~~\n{ANSWER}\n\nMore\n====\n{ANSWER}"
    assert outline("a.rst", text) == [
        (1, "Loom", "loom"),
        (6, "Loom", "安装", "安装"),
        (10, "Loom", "安装", "More", "more"),
    ]


@pytest.mark.parametrize(
    "form", ["**{}**", "Q: {}", "- **{}**", "<details><summary>{}</summary>", "问：{}"]
)
def test_an_faq_is_split_by_question(form):
    questions = "".join(
        f"{form.format(one)}\n\n{ANSWER}\n**Note**\n\n" for one in ("Why so slow?", "Is it safe?")
    )
    found = sections("README.md", f"# Loom\n{questions}## FAQ\n{questions}")
    assert [(one.heading, one.anchor) for one in found] == [
        ("Loom", "loom"),
        ("Why so slow?", "faq"),
        ("Is it safe?", "faq"),
    ]


@given(
    st.sampled_from(["faq.md", "a.rst"]),
    st.lists(
        st.sampled_from(["# A", "---", "===", "```", "", "Q: why not?", ANSWER, "  x", "\r"])
    ).map("\n".join),
)
def test_sections_are_in_order_and_of_the_page(path, text):
    found = sections(path, text)
    assert [one.line for one in found] == sorted(one.line for one in found)
    assert all(line in text for one in found for line in one.text.split("\n"))


def test_which_pages_are_chosen():
    paths = [
        "README.zh.md",
        "docs/a/b.rst",
        "docs/CHANGELOG.md",
        "docs/x.png",
        "wiki/FAQ.md",
        "src/notes.md",
        "node_modules/a/faq.md",
    ]
    assert chosen(paths, None) == ["README.zh.md", "wiki/FAQ.md", "docs/a/b.rst"]
    assert chosen(paths, ["src/", "docs/**/*.md"]) == ["docs/CHANGELOG.md", "src/notes.md"]
