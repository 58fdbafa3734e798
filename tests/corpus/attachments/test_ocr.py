from io import BytesIO

import pytest
from PIL import Image

from corpus.attachments.layout import Box, lines_of
from corpus.attachments.ocr import read_picture
from corpus.errors import WenguError
from corpus.traces import find_traces
from corpus.traces.keys import loose_key, loose_name
from tests.bot.tracker import BODY
from tests.pictures import screenshot


def boxes(*rows):
    """Lay lines out as a terminal with cells of 10 by 20 does. A tab starts another box."""
    found = []
    for at, row in enumerate(rows):
        column = 0
        for part in row.split("\t"):
            left, column = column + len(part) - len(part.lstrip()), column + len(part) + 1
            found.append(Box(part.strip(), 10 * left, 20 * at, 10 * (column - 1), 20 * at + 18))
    return found[::-1]


def blank(*size):
    Image.new("1", size).save(file := BytesIO(), "PNG")
    return file.getvalue()


@pytest.mark.parametrize("options", [{}, {"dark": True, "kind": "JPEG", "size": 14}])
def test_a_pictured_trace_reads_as_its_text(options):
    read, [typed] = find_traces(read_picture(screenshot(BODY, **options)))[0], find_traces(BODY)
    assert loose_key(read.error) == loose_key(typed.error)
    assert loose_name(read.frames[0]) == loose_name(typed.frames[0])


def test_rows_indentation_and_wrapped_lines_are_restored():
    long = "ValueError: " + "the shelf is empty and " * 4
    assert lines_of(boxes("$ loom\trun", "    raise", long[:80], long[80:], "done")) == [
        "$ loom run",
        "    raise",
        long.strip(),
        "done",
    ]


def test_the_longest_line_is_not_joined_to_the_error_below_it():
    source = "    return self.take(shelf, " + "argument, " * 5 + "last)"
    assert lines_of(boxes("start", source, "KeyError: 'wool'"))[-1] == "KeyError: 'wool'"


def test_what_parsers_rely_on_is_repaired():
    read = boxes(
        "Traceback(most recent call 1ast):", 'Fi1e"shelf.py",1ine 4,in take', "KeyError:'wool'"
    )
    [trace] = find_traces("\n".join(lines_of(read)))
    assert (trace.error, trace.frames) == ("KeyError: 'wool'", ("shelf.take",))


def test_a_key_survives_look_alike_letters_and_lost_spaces():
    typed = loose_key("IndexError: list index 10 out of range")
    assert loose_key("IndexError:1ist index l0 out ofrange") == typed
    assert loose_key("IndexError: tuple index 10 out of range") != typed


@pytest.mark.parametrize("size", [(1, 1), (1, 9000), (9000, 2), (300, 300)])
def test_a_picture_without_text_gives_none(size):
    assert read_picture(blank(*size)) == ""


@pytest.mark.parametrize(
    "data", [b"", b"<svg/>", screenshot("text")[:90], blank(6000, 6000)], ids=len
)
def test_a_broken_or_huge_picture_is_refused(data):
    with pytest.raises(WenguError, match="picture"):
        read_picture(data)
