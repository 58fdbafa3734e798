"""Python: plain and chained tracebacks, groups, IPython, rich, pytest and faulthandler."""

import re
from collections.abc import Iterator

from corpus.traces.paddle import enforce_message, with_hints
from corpus.traces.repairs import FENCE
from corpus.traces.stacks import Finding, Stack, find_stacks, heading, make_trace

# IPython and rich show this many lines of source between two frames.
SOURCE_LINES = 24

_PLAIN = re.compile(r'File "(?P<path>[^"]*)", line \d+(?P<comma>,)?(?: in ?(?P<name>[\w<>.]*))?')
_PATH_AND_LINE = re.compile(
    r"(?:File )?(?P<path>\S.{0,250}?\.pyx?c?):\d+,?"
    r"(?: in ?(?P<name>[\w<>.]*)|: in (?P<test>\S+)$|$)"
)
_PATH_ONLY = re.compile(r"(?P<path>\S.{0,250}?\.py[cx]?|<[^<>]+>) in (?P<name>[\w<>.]+)(?:\(|$)")
_CELL = re.compile(r"(?P<path>Cell|Input) In ?\[\d*\](?:, line \d+|,? in <)(?:, in (?P<name>\w+))?")
_ENDING = r"(?:Error|Exception|ExceptionGroup|NotMet|Interrupt|Exit|Warning)"
_TYPE = rf"(?<![\w.\"'])(?:[A-Za-z_]\w*\.)*+(?:[A-Z_]\w*?)?{_ENDING}"
_SIGN = re.compile(_ENDING)
_BARE_TYPE = re.compile(f"{_TYPE}$")
_ERROR = re.compile(rf"(?<!raise )(?<!except )(?<!import )(?<!, ){_TYPE}(?: ?:(?!:)|$)")
_OTHER_ERROR = re.compile(
    r"(?:[a-z_]\w*\.)+(?:[A-Z]\w+(?::|$)|(?:\w*error|timeout):)|(?:[A-Z][a-z]+){2,}(?::|$)|error: "
)
_SECTION = re.compile(r"Traceback \(|During handling|The above exc|(?:Current t|T)hread 0x|C\+\+ ")
_FATAL = re.compile(r"Fatal Python error: |Windows fatal exception: ")
_PYTEST_PLACE = re.compile(r"(?P<path>\S+\.py):\d+:(?: (?P<type>[A-Z]\w+))?$")
_PYTEST_FUNCTION = re.compile(r"(?:async )?def (\w+)\(|_{3,} (?:\w+\.)?(\w+)\S* _{3,}")
_PLUMBING = re.compile(r"<frozen importlib|PyInstaller|[/\\]importlib[/\\]|[/\\]six\.py$")
_LISTED = re.compile(r"Exception (Type|Message|Value):\W*(.+)")
_UNFINISHED = re.compile(r"(?::|,|\b(?:the|a|of|to|is|and|but))$")


def parse(lines: list[str]) -> Iterator[Finding]:
    """Yield each traceback. A cause is printed before its effect, so a chain needs no sorting."""
    read_to = 0
    for stack in find_stacks(lines, _frame, ends_at=_ends_stack, gap=SOURCE_LINES):
        if stack.start >= read_to and (finding := _traceback(lines, stack)):
            read_to = finding.end
            yield finding
    yield from _pytest_failures(lines)


def _frame(line: str) -> re.Match[str] | None:
    if line.startswith('File "'):
        return _PLAIN.match(line)
    if ".py" in line or line.startswith(("<", "Cell", "Input")):
        return _PATH_AND_LINE.match(line) or _PATH_ONLY.match(line) or _CELL.match(line)
    return None


def _ends_stack(line: str) -> object:
    return _SECTION.match(line) or _error_in(line)


def _error_in(line: str) -> str:
    if line.startswith("E  "):
        line = line[1:].lstrip()
        return f"AssertionError: {line}" if line.startswith("assert ") else line
    if line[0].isdigit() or line.startswith(("--", "❱", "except")):
        return ""
    if _SIGN.search(line) and (found := _ERROR.search(line)):
        return line[found.start() :]
    return line if _OTHER_ERROR.match(line) else ""


def _traceback(lines: list[str], stack: Stack) -> Finding | None:
    frames = _names(lines, stack)
    first = stack.frames[0].groupdict()
    if "comma" in first and first["name"] and not first["comma"]:
        # faulthandler alone omits that comma, and it prints the innermost frame first.
        start, error = heading(lines, stack, _FATAL)
        return Finding(start, stack.end, (make_trace("python", error, frames),)) if error else None
    frames.reverse()
    for index in range(stack.end, min(stack.end + SOURCE_LINES, len(lines))):
        if error := _error_in(lines[index]):
            end, error = _whole_message(lines, index, error)
            return Finding(stack.start, end, (make_trace("python", error, frames),))
        if _SECTION.match(lines[index]):
            break
    if listed := _listed_error(lines[max(stack.floor, stack.start - 12) : stack.start]):
        return Finding(stack.start, stack.end, (make_trace("python", listed, frames),))
    introduced = stack.start and "Traceback (" in lines[stack.start - 1]
    if not introduced and (len(frames) < 2 or "comma" not in first):
        return None
    # The paste was cut short, but IPython also names the type above its frames.
    _, error = heading(lines, stack, _BARE_TYPE, reach=2)
    return Finding(stack.start, stack.end, (make_trace("python", error, frames),))


def _listed_error(above: list[str]) -> str:
    """Read an exception that ComfyUI or Django lists by its type and message above the frames."""
    fields = {found[1]: found[2] for found in map(_LISTED.match, above) if found}
    return ": ".join(fields.values()) if len(fields) == 2 else ""


def _whole_message(lines: list[str], index: int, error: str) -> tuple[int, str]:
    if enforce := enforce_message(lines, index, error):
        return enforce
    end = index + 1
    for line in lines[end : end + 2]:
        boundary = line == FENCE or not line.strip("*=- ") or _SECTION.match(line)
        if not _UNFINISHED.search(error[-5:]) or boundary or _frame(line):
            break
        error, end = f"{error} {line}", end + 1
    return with_hints(lines, end, error)


def _names(lines: list[str], stack: Stack) -> list[str]:
    names = []
    for frame in stack.frames:
        name = frame["name"] or frame.groupdict().get("test")
        if frame["name"] == "" and "comma" not in frame.groupdict():
            # A narrow rich box wraps the function onto the next line.
            below = lines.index(frame.string, stack.start) + 1
            name = lines[below].partition(" ")[0] if below < len(lines) else ""
        if not _PLUMBING.search(frame["path"]):
            names.append(_frame_name(frame["path"], name))
    return names


def _frame_name(path: str, function: str | None) -> str:
    """Return `module.function`, which is the same wherever the file is installed."""
    function = (function or "<module>").rpartition(".")[2]
    if function.startswith("<cell"):
        function = "<module>"
    *folders, file = path.replace("\\", "/").split("/")
    module, _, extension = file.rpartition(".")
    if module.strip("_") in ("init", "main") and module != "main" and folders:
        module = folders[-1]
    # Notebook cells have random names.
    if not extension.startswith("py") or module.isdigit():
        return function
    return f"{module}.{function}"


def _pytest_failures(lines: list[str]) -> Iterator[Finding]:
    """Read pytest's long format, where `file.py:line` follows a frame's source and the error."""
    start, function, error = 0, "", ""
    frames: list[str] = []
    for index, line in enumerate(lines):
        if line.startswith(("def ", "async ", "___")) and (found := _PYTEST_FUNCTION.match(line)):
            function = found[1] or found[2]
        elif line.startswith("E  ") and not error:
            start, error = index, _error_in(line)
        elif ".py:" in line and (place := _PYTEST_PLACE.match(line)):
            frames.append(_frame_name(place["path"], function))
            if place["type"] and error:
                yield Finding(start, index + 1, (make_trace("python", error, reversed(frames)),))
                frames, error = [], ""
