"""Go: panics, fatal errors, and the stacks that loggers attach to an error."""

import re
from collections.abc import Iterator

from corpus.traces.stacks import Finding, Stack, find_stacks, heading, make_trace

_PLACE = re.compile(r"\S+\.(?:go|s):\d+(?: \+0x[\da-f]+)?(?: fp=.*)?$")
_CALL = re.compile(
    r"(?:^|\s)(?P<name>[\w./%-]++(?:\(\*?[\w.\[\]]+\)\.[\w.-]++)?)(?:\[\.\.\.\])?(?:\([^()]*\))?$"
)
_PANIC = re.compile(r"\b(?:panic|fatal error): |WARNING: DATA RACE|^SIG[A-Z]+: ")
_ERROR_FIELD = re.compile(
    r"(?i)\b(?:error|err|panic ?error)\"?(?:: ?\"?|=\"?| )(?P<text>[^\"]{4,})"
)
_PLUMBING = re.compile(
    r"panic$|runtime\.(?:go[pP]anic|panic|sigpanic|throw|fatal|goexit|cgocall)|debug\.(?:Print)?Stack"
    r"|(?:log|zap|zapr|zapcore|logrus|klog|glog|errors)\.|testing\.tRunner\.func"
    r"|.*[lL]ogger\w*\.|.*\.(?:panic|log|print)(?:[A-Z]\w*)?$"
)


def parse(lines: list[str]) -> Iterator[Finding]:
    """Yield each failing goroutine. The idle ones that follow it have no heading."""
    read_to = 0
    for stack in find_stacks(lines, _PLACE.match, ends_at=_ends_stack):
        if lines[max(stack.start - 1, 0)].startswith("#"):
            continue  # These are gdb's frames, which the native parser reads.
        start, error = heading(lines, stack, _PANIC, reach=12)
        if not error and len(stack.frames) > 1:
            start, error = _logged_error(lines, stack)
        frames = _names(lines, stack)
        if error or (len(frames) > 1 and not read_to):
            read_to = stack.end
            error = error.removesuffix(" [recovered]").partition(" [signal ")[0]
            yield Finding(start, stack.end, (make_trace("go", error, frames),))
    for index in range(read_to, len(lines)):
        if lines[index].startswith(("panic: ", "fatal error: concurrent", "fatal error: all gor")):
            yield Finding(index, index + 2, (make_trace("go", lines[index]),))


def _ends_stack(line: str) -> bool:
    return line.startswith(("goroutine ", "panic: ", "created by "))


def _logged_error(lines: list[str], stack: Stack) -> tuple[int, str]:
    above = range(max(stack.floor, stack.start - 16), stack.start - 1)
    for index in reversed(above):
        if fields := _ERROR_FIELD.findall(lines[index]):
            return index, re.split(r"(?i) stack_?trace", fields[-1])[0]
    if above and not _ends_stack(lines[above[-1]]) and not stack.floor:
        return above[-1], lines[above[-1]].strip("`")
    return stack.start, ""


def _names(lines: list[str], stack: Stack) -> list[str]:
    """Return the function above each `file.go:line`, as `package.Type.method`."""
    names: list[str] = []
    for index in range(max(stack.start, 1), stack.end):
        if _PLACE.match(lines[index]) and (call := _CALL.search(lines[index - 1])):
            name = re.sub(r"[(*)]|\[.*\]", "", call["name"].rpartition("/")[2])
            if name in ("panic", "runtime.gopanic"):
                names.clear()  # Earlier frames are the deferred code that recovered.
            elif "." in name:
                names.append(name)
    return [name for name in names if not _PLUMBING.match(name)]
