"""Rust: panics in their old and new forms, and the compiler's internal errors."""

import re
from collections.abc import Iterator

from corpus.traces.stacks import Finding, Stack, find_stacks, make_trace
from corpus.traces.symbols import MOST_SYMBOLS, readable, without_templates

# The compiler's notes, and often its version, stand between a panic and its frames.
REACH = 60

_FRAME = re.compile(
    r"\d+: +(?:0x[\da-f]+ - (?P<name>.+)|(?P<short>[\w<]\S*::.+|rust_\w+|_\w+|main|<unknown>)$)"
)
_PANIC = re.compile(
    r"(?:thread|task) '[^']*'(?: \(\d+\))? "
    r"(?:(?:panicked|failed) at (?P<text>.*)|has overflowed its stack)"
)
_QUOTED = re.compile(r"'(.*?)(?:', \S+:\d+.*|',?)?$")
_INTERNAL = re.compile(r"internal compiler error: (?!unexpected (?:panic|failure)\b)")
_SOURCE = re.compile(r"(?<=error: )\S+\.rs:\d+(?::\d+)?: ")
_IMPL = re.compile(r"^<&?(?:mut )?([\w:]+).*>(?=::\w+(?:::<.*)?$)")
_PLUMBING = re.compile(
    r"(?:(?:std|core|rustrt)::)?(?:(?:rt|sys|sys_common)::(?:backtrace|unwind)|backtrace|panicking|panic::|failure::"
    r"|unwind::|(?:option|result)::(?:expect|unwrap)_failed)|_*rust_(?:begin|fail|panic|try)|__rustc::|<unknown>"
    r"|rustc_errors::|.*(?:::|^)(?:span_|opt_span_)?bug(?:_fmt)?$|.*(?:Handler|Session)::(?:span_)?(?:fatal|unimpl)"
    r"|.*ty::context::tls::|diagnostic::|_$|core::fmt::write|std::io::Write::write_fmt"
)


def parse(lines: list[str]) -> Iterator[Finding]:
    """Yield each panic with the backtrace that follows it."""
    stacks = list(find_stacks(lines, _FRAME.match, ends_at=lambda line: "backtrace:" in line))
    read_to = 0
    for index, error in _errors(lines):
        if index < read_to:
            continue
        stack = next((stack for stack in stacks if index < stack.start <= index + REACH), None)
        read_to = stack.end if stack else index + 1
        yield Finding(index, read_to, (make_trace("rust", error, _names(stack) if stack else ()),))
    if stacks and not read_to and "backtrace:" in lines[stacks[0].start - 1]:
        yield Finding(stacks[0].start, stacks[0].end, (make_trace("rust", "", _names(stacks[0])),))


def _errors(lines: list[str]) -> Iterator[tuple[int, str]]:
    explained = False
    for index, line in enumerate(lines):
        if "compiler error" in line and (found := _INTERNAL.search(line)):
            explained = True
            yield index, _SOURCE.sub("", line[found.start() :])
        elif "' " in line and (found := _PANIC.search(line)):
            message = _message(found, lines[index + 1 : index + 4])
            # After reporting an internal error, rustc panics with a `Box<Any>` that adds nothing.
            if not (explained and message.startswith("Box<")):
                yield index, message


def _message(panic: re.Match[str], following: list[str]) -> str:
    if panic["text"] is None:
        return "thread has overflowed its stack"
    if quoted := _QUOTED.match(panic["text"]):
        return quoted[1]
    values = [line for line in following[1:] if line.startswith(("left:", "right:"))]
    return " ".join(following[:1] + values)


def _names(stack: Stack) -> list[str]:
    symbols = (readable(frame["name"] or frame["short"]) for frame in stack.frames[:MOST_SYMBOLS])
    names = (without_templates(_IMPL.sub(r"\1", symbol)).strip(":") for symbol in symbols)
    return [name for name in names if not _PLUMBING.match(name)]
