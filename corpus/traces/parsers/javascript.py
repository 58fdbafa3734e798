"""JavaScript, as printed by Node, Chrome, Firefox and Safari."""

import re
from collections.abc import Iterator

from corpus.traces.stacks import Finding, find_stacks, heading, make_trace

_PLACE = r"(?:[^()]{0,300}?(?::\d+:\d+|\.(?:[cm]?[jt]sx?|vue|html)(?:\?[^():]*)?:\d+))"
_LOCATION = rf"(?:\(\w+\))?{_PLACE}|<anonymous>|native\)|eval at "
_FRAMES = (
    re.compile(rf"at (?:async |new )?(?P<name>[^\s()]++)(?: \[as [^\]]+\])? ?\((?:{_LOCATION})"),
    re.compile(rf"at (?P<name>){_PLACE}"),
    re.compile(rf"(?P<name>[\w$./<>]*+) ?@ ?(?:{_PLACE}$|\[native code\])"),
    # Firefox's console, and V8 when it aborts, print no `at`.
    re.compile(r"(?:async )?(?:(?P<name>[\w$./<>]++) \(?)?(?:\S+\.js|node:\S+|\w+):\d+:\d+\)?$"),
)
_ERROR = re.compile(r"(?<![\w.])(?:[A-Z]\w*?)?(?:Error|Exception|Failure)(?: \[\w+\])?(?::|$)")
_ANY_ERROR = re.compile(
    r"(?i)(?:^|(?<=\s))(?:uncaught|\S*error|\S*exception|(?:^\w+ )?(?:failed|cannot))\b"
)
_CODE = re.compile(r"code: '([A-Z_]+)'")
_RECEIVER = re.compile(
    r"^(?:Object|Function|Module|exports|module\.exports)\.(?!<)|^.*<anonymous>$|/<.*"
)
_PLUMBING = re.compile(r"Error\b|NodeError|captureLargerStackTrace|\w*[eE]rrnoException")


def parse(lines: list[str]) -> Iterator[Finding]:
    """Yield each error, after its cause if it has one."""
    findings: list[Finding] = []
    for stack in find_stacks(lines, _frame, ends_at=_ERROR.search, gap=2):
        start, error = heading(lines, stack, _ERROR, reach=12)
        if not error:
            start, error = heading(lines, stack, _ANY_ERROR, reach=3)
        if not error and (len(stack.frames) < 3 or not lines[stack.start].startswith("at ")):
            continue
        if error.count('"') % 2:
            error = error.rstrip('"')  # Vue quotes the error inside its warning.
        code = _CODE.search(" ".join(lines[stack.end : stack.end + 3]))
        if code and code[1] not in error:
            error = f"{error} ({code[1]})"
        names = (_RECEIVER.sub("", name) for name in stack.names)
        frames = [name for name in names if not _PLUMBING.match(name)]
        traces = (make_trace("javascript", error, frames),)
        if findings and lines[start].startswith(("[cause]", "cause:", "Caused by")):
            outer = findings.pop()
            findings.append(Finding(outer.start, stack.end, traces + outer.traces[:3]))
        else:
            yield from findings
            findings = [Finding(start, stack.end, traces)]
    yield from findings


def _frame(line: str) -> re.Match[str] | None:
    if line.startswith("at "):
        return _FRAMES[0].match(line) or _FRAMES[1].match(line)
    return _FRAMES[2].match(line) if "@" in line else _FRAMES[3].match(line)
