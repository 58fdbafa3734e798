"""Dart and Flutter."""

import re
from collections.abc import Iterator

from corpus.traces.stacks import Finding, find_stacks, heading, make_trace

_FRAME = re.compile(
    r"#\d+ +(?:new )?(?P<name>[\w$.<> =\[\]]+?) \((?P<place>dart:|package:|file:)\S*\.dart\b"
)
_ERROR = re.compile(
    r"(?i:(?<=unhandled exception: )\S|^unhandled exception:)"
    r"|^The following .* was thrown|^\w*(?:Error|Exception)\b"
)
_INTRODUCTION = re.compile(r"(?i)^(?:unhandled exception|The following .{1,200}? was thrown.*?): ")


def parse(lines: list[str]) -> Iterator[Finding]:
    """Yield each exception, without the frames of Dart's own libraries."""
    for stack in find_stacks(lines, _FRAME.match, ends_at=_ERROR.search):
        start, error = heading(lines, stack, _ERROR, reach=15)
        own = (frame["name"] for frame in stack.frames if frame["place"] != "dart:")
        frames = (name.replace(".<anonymous closure>", "") for name in own)
        yield Finding(start, stack.end, (make_trace("dart", _INTRODUCTION.sub("", error), frames),))
