import gzip
import io
import json
import lzma
import random
import zipfile
from datetime import UTC, datetime

import pytest
from hypothesis import given
from hypothesis import strategies as st

from corpus.dates import parse_time
from corpus.errors import WenguError
from corpus.files import read_text, read_threads, write_threads
from corpus.thread import Change, Event
from tests.threads import day, issue, reply

FULL = issue(
    7,
    "崩溃 \u2028 crash",
    "line\r\nline\x00",
    comments=[reply("fixed", on=8, upvotes=2), reply("beep", on=9, author="ci[bot]", by_bot=True)],
    closed_at=day(10),
    state="closed",
    state_reason="completed",
    labels=("bug",),
    duplicate_of=(3,),
    author_association="MEMBER",
    edited_at=day(8),
    closing_change=Change(url="https://github.com/a/b/pull/9", number=9, merged_at=day(10)),
    open_pull_requests=(11,),
    upvotes=3,
    assignees=("maintainer",),
    milestone="v2",
    issue_type="Bug",
    locked=True,
    pinned=True,
    events=(Event(kind="labeled", at=day(8), actor="maintainer", label="bug"),),
)
LINE = '{"number": 1, "title": "t", "created_at": "2025-01-01T00:00:00Z"}'
OTHER_ENCODINGS = ["utf-16", "utf-16-le", "utf-16-be", "gb18030"]
LOG = "加载模型失败，请检查配置文件\nValueError: 找不到字体 SimHei\n"


def written(threads):
    out = io.BytesIO()
    write_threads(threads, out)
    return out.getvalue()


def read(folder, data, *stored):
    path = folder / "issues.jsonl"
    path.write_bytes(data if isinstance(data, bytes) else data.encode())
    return read_threads(str(path), *stored)


def text_of(folder, data, errors="strict"):
    (folder / "log").write_bytes(data)
    return read_text(str(folder / "log"), errors)


def zipped(text):
    out = io.BytesIO()
    with zipfile.ZipFile(out, "w") as archive:
        archive.writestr("log", text)
    return out.getvalue()


def as_array(data):
    return json.dumps([json.loads(line) for line in data.split(b"\n") if line], indent=2)


@pytest.mark.parametrize(
    "save",
    [
        lambda data: data,
        lambda data: b"\xef\xbb\xbf" + data,
        lambda data: data.replace(b"\n", b"\r\n"),
        lambda data: b"\n \n" + data.replace(b"\n", b"\n\n"),
        lambda data: data.rstrip(),
        lambda data: data + b"\xef\xbb\xbf" + data,
        as_array,
        lambda data: json.dumps([[record] for record in json.loads(as_array(data))] + [[]]),
        *(lambda data, name=name: data.decode().encode(name) for name in OTHER_ENCODINGS),
    ],
)
def test_a_file_reads_the_same_however_it_was_saved(tmp_path, save):
    threads = [FULL, issue(8, "second")]
    assert read(tmp_path, save(written(threads))) == threads


@given(title=st.text(), body=st.text(), comment=st.text())
def test_any_text_makes_the_round_trip(tmp_path_factory, title, body, comment):
    thread = issue(1, title, body, comments=[reply(comment, on=2)])
    assert read(tmp_path_factory.mktemp("trip"), written([thread])) == [thread]


@pytest.mark.parametrize("encoding", OTHER_ENCODINGS)
@pytest.mark.parametrize(
    "text",
    [
        LOG,
        "KeyError: 'a'",
        "template: 你好\n",
        f"\x1b[31mERROR\x1b[0m {LOG}",
        LOG + "ok\n" * 500_000 + LOG,
    ],
    ids=["log", "line", "setting", "coloured", "long"],
)
def test_text_is_read_in_the_encodings_of_windows(tmp_path, text, encoding):
    assert text_of(tmp_path, text.encode(encoding)) == text


@pytest.mark.parametrize("encoding", ["gbk", "utf-16"])
@pytest.mark.parametrize("text", ["报错", "显存不足", "乱码\n"])
def test_a_word_is_enough(tmp_path, text, encoding):
    assert text_of(tmp_path, text.encode(encoding)) == text


@given(text=st.text(st.characters(codec="utf-8", exclude_characters="\0\ufeff")))
def test_valid_utf8_is_read_as_that(tmp_path_factory, text):
    assert text_of(tmp_path_factory.mktemp("utf8"), text.encode()) == text


@pytest.mark.parametrize("stray", [b"\0", b"\xff", b"\xe9", b"\xe4\xb8", "错误".encode("gbk")])
@pytest.mark.parametrize("log", [LOG, f"\x1b[31m{LOG}\x1b[0m 1/2\b\b\b2/2\n"])
def test_stray_bytes_leave_the_rest_of_a_log_alone(tmp_path, log, stray):
    assert text_of(tmp_path, log.encode() + stray + log.encode(), "replace").count(log) == 2


@pytest.mark.parametrize(
    "data",
    [
        gzip.compress(LINE.encode(), mtime=0),
        gzip.compress(written([FULL]), mtime=0),
        lzma.compress(LINE.encode()),
        zipped(LOG * 50),
        b"\x89PNG\r\n\x1a\n\0\0\0\rIHDR\0\0\0\1\0\0\0\1\x08\x06\0\0\0",
        random.Random(1).randbytes(500),
        bytes(500),
    ],
    ids=["small gzip", "gzip", "xz", "zip", "png", "random", "zeros"],
)
@pytest.mark.parametrize("errors", ["strict", "replace"])
def test_what_is_no_text_is_called_so(tmp_path, data, errors):
    with pytest.raises(WenguError, match="log is binary data, not text"):
        text_of(tmp_path, data, errors)


def test_half_an_emoji_is_replaced_and_a_whole_one_kept(tmp_path):
    title = r'"\ud83d\ude00 \\ud83d \ude00\ud83d"'
    [thread] = read(tmp_path, LINE.replace('"t"', title))
    assert thread.title == "😀 \\ud83d \ufffd\ufffd"


def gh_comments(folder, *extras):
    comments = [
        {"id": n, "body": "text", "createdAt": day(n).isoformat()} | extra
        for n, extra in enumerate(extras, 1)
    ]
    return read(folder, json.dumps([json.loads(LINE) | {"comments": comments}]))[0].comments


@pytest.mark.parametrize(
    ("minimized", "reason", "hidden"),
    [
        (True, "SPAM", "spam"),
        (True, "OFF_TOPIC", "off-topic"),
        (True, "", "hidden"),
        (False, "", None),
    ],
)
def test_a_comment_that_gh_calls_minimized_is_hidden(tmp_path, minimized, reason, hidden):
    [comment] = gh_comments(tmp_path, {"isMinimized": minimized, "minimizedReason": reason})
    assert comment.hidden == hidden


def test_an_edit_that_gh_does_not_date_is_taken_to_be_as_late_as_the_last_reply(tmp_path):
    comments = gh_comments(tmp_path, {"includesCreatedEdit": True}, {"includesCreatedEdit": False})
    assert [comment.edited_at for comment in comments] == [day(2), None]


def test_output_of_gh_is_read(tmp_path):
    record = {
        "number": 4,
        "title": "Crash",
        "body": "text",
        "author": {"login": "app/helper", "is_bot": True},
        "createdAt": "2025-01-05T00:00:00Z",
        "closedAt": None,
        "state": "OPEN",
        "stateReason": "",
        "labels": [{"name": "bug", "color": "fff"}],
        "milestone": {"number": 1, "title": "v2"},
        "isPinned": True,
        "reactionGroups": [{"content": "THUMBS_UP", "users": {"totalCount": 2}}],
        "comments": [
            {
                "id": "IC_kwDO",
                "author": {"login": "maintainer"},
                "authorAssociation": "MEMBER",
                "body": "hello",
                "createdAt": "2025-01-06T00:00:00Z",
                "url": "https://github.com/a/b/issues/4#issuecomment-5000000000",
            }
        ],
    }
    comments = [reply("hello", on=5, id=5_000_000_000)]
    expected = issue(
        4,
        "Crash",
        "text",
        author="app/helper",
        comments=comments,
        labels=("bug",),
        by_bot=True,
        milestone="v2",
        pinned=True,
        upvotes=2,
    )
    assert read(tmp_path, json.dumps([record])) == [expected]


def test_spaces_around_a_login_make_no_other_person(tmp_path):
    assert read(tmp_path, LINE[:-1] + ', "author": " ann "}')[0].author == "ann"


def test_pull_requests_are_left_out(tmp_path):
    assert read(tmp_path, LINE[:-1] + ', "pull_request": {"url": "x"}}') == []


def test_a_partial_record_keeps_what_is_stored(tmp_path):
    partial = '{"number": 7, "title": "renamed", "createdAt": "2025-01-08T00:00:00Z"}'
    [thread] = read(tmp_path, partial, {7: FULL}.get)
    assert (thread.title, thread.body, thread.comments) == ("renamed", FULL.body, FULL.comments)


@pytest.mark.parametrize(
    ("bad", "cause"),
    [
        (LINE[:-9], "not valid JSON"),
        (LINE[:-1], "not valid JSON"),
        ("number,title", "not valid JSON"),
        ("[" * 100_000, "not valid JSON"),
        ('"text"', "expected an object"),
        ('{"number": 2, "title": "t"}', "`created_at` is missing"),
        (LINE.replace(": 1,", ": -4,"), "`number` must be"),
        (LINE.replace('"t"', '"other"'), "issue 1 is here twice"),
        (LINE.replace("2025-01-01T00:00:00Z", "01/02/2025"), "ambiguous"),
        (LINE[:-1] + ', "state": "maybe"}', r"\$\.state"),
        (LINE[:-1] + ', "comments": [{"id": 1}]}', "comment's `created_at`"),
        (b'{"title": "\xff"}', "damaged or in another encoding"),
    ],
    ids=lambda value: str(value)[:30],
)
def test_a_bad_line_is_named(tmp_path, bad, cause):
    data = b"\n".join(
        [LINE.encode(), b"", bad if isinstance(bad, bytes) else bad.encode(), LINE.encode()]
    )
    with pytest.raises(WenguError, match=rf"issues\.jsonl, line [34]: .*{cause}"):
        read(tmp_path, data)


@pytest.mark.parametrize(
    "spelling",
    [
        "2024-03-04T08:30:00Z",
        "2024-03-04 08:30:00",
        "2024-03-04T16:30:00.000+08:00",
        "2024-03-04 08:30:00 UTC",
        "2024/3/4 8:30",
        "2024年3月4日 08:30",
        "Mon, 04 Mar 2024 08:30:00 GMT",
        "March 4, 2024 8:30 AM",
        "2024-03-04 16:30 UTC+8",
        "Mon Mar 04 2024 16:30:00 GMT+0800 (中国标准时间)",
        1709541000,
        1709541000000,
    ],
)
def test_times_are_read_as_people_spell_them(spelling):
    assert parse_time(spelling) == datetime(2024, 3, 4, 8, 30, tzinfo=UTC)


@pytest.mark.parametrize(
    "spelling", ["03/04/2024", "March 4", "2024-03-04 08:30 CST", "202403040830", "soon", ""]
)
def test_a_time_is_never_guessed(spelling):
    with pytest.raises(ValueError, match="write it as"):
        parse_time(spelling)
