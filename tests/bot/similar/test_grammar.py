import pytest
from hypothesis import given

from bot.similar.grammar import Query, find_command, parse_query
from tests.bot.rendered import hostile


@pytest.mark.parametrize(
    ("arguments", "query"),
    [
        ("", Query()),
        ("12", Query(number=12)),
        ("#12 solved", Query(number=12, state="solved")),
        ("已解决", Query(state="solved")),
        ("IS:Open repo:Acme/Widgets 12", Query(number=12, state="open", repository="acme/widgets")),
        ("acme/widgets#12", Query(number=12, home="acme/widgets")),
        ("https://github.com/a/b/issues/12#issuecomment-3", Query(number=12, home="a/b")),
        ("12\n\nThanks!", Query(number=12)),
        ("open fails on 12 files", Query(text="open fails on 12 files")),
        ("导出失败 is：已解决", Query(text="导出失败", state="solved")),
        ("is:solved\nError: repo:x is:gone", Query(text="Error: repo:x is:gone", state="solved")),
        ("--fast is ignored", Query(text="--fast is ignored")),
    ],
)
def test_the_grammar(arguments, query):
    assert parse_query(arguments) == query


@pytest.mark.parametrize(
    "arguments",
    [
        "help",
        "帮助",
        "--help",
        "#x",
        "is:closed 1",
        "is:open solved",
        "repo:a repo:b x",
        "https://a.test/b/c/pull/1",
    ],
)
def test_bad_usage(arguments):
    assert parse_query(arguments) is None


@pytest.mark.parametrize("text", ["-bash:找不到命令", "#导出时崩溃", "https://a.test/b打不开"])
def test_a_sentence_with_no_spaces_is_text_however_it_starts(text):
    assert parse_query(text) == Query(text=text)


@pytest.mark.parametrize(
    ("comment", "arguments"),
    [
        ("/similar", ""),
        ("\ufeff/Similar  #12 \r\n", "#12"),
        ("Let me look.\r\n/similar is:open", "is:open"),
        ("> /similar 1\n\n/similar 2", "2"),
        ("```\n/similar 1\n```\n/similar 2", "2"),
        ("/similar\n```\nboom\n```", "\n```\nboom\n```"),
        ("/similar导出失败", "导出失败"),
        ("/similar\n\nOn Monday, Ann wrote:\n> boom", ""),
        ("/similar 4\n\n> the earlier comment", "4\n\n> the earlier comment"),
        ("/similar\n\n> the earlier comment", ""),
        ("/similar\n\nSent from my phone", ""),
    ],
)
def test_the_command_is_found_at_the_start_of_a_line(comment, arguments):
    assert find_command(comment) == arguments


@pytest.mark.parametrize(
    "comment",
    [
        "try /similar",
        "/similarity is low",
        "/similar/path.py failed",
        "`/similar`",
        "`a\n/similar`",
        "    /similar",
        "```\n/similar",
        "~~~\n/similar\n~~~",
        "> /similar",
        "> you can type\n/similar",
        "- /similar",
        "# /similar",
        "<!--\n\n/similar\n\n-->",
        "<pre>\n/similar\n</pre>",
        "<blockquote>\n\n/similar\n\n</blockquote>",
        "Thanks\n\n-----Original Message-----\n\n/similar",
        "收到\n\n------------------&nbsp;原始邮件&nbsp;------------------\n\n/similar",
        "Thanks\n\nFrom: Ann\nSent: Monday\n\n/similar",
        "好的\n\n在 2025年1月1日，Ann 写道：\n\n/similar",
    ],
)
def test_the_command_does_not_count_in_code_quotes_or_mail(comment):
    assert find_command(comment) is None


@given(hostile)
def test_whatever_is_quoted_holds_no_command(text):
    lines = f"{text}\n/similar".replace("\r", "\n").split("\n")
    assert find_command("\n".join(f"> {line}" for line in lines)) is None
    assert find_command(f"/similar 7\n\n{text}").startswith("7")
