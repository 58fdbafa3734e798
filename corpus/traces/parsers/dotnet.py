""".NET and Mono, in English and Chinese."""

import re
from collections.abc import Iterator

from corpus.traces.signals import reported_signal
from corpus.traces.stacks import MOST_LINKS, Finding, Stack, find_stacks, heading, make_trace

_FRAME = re.compile(
    r"(?:at|在) (?:\(wrapper [\w-]+\) )?"
    r"(?P<name>[\w<][\w`<>+/$|,=\[\]-]*+[.:][\w`<>+/$|,.:=\[\]-]++) ?\("
    # Exclude Java and JavaScript frames, which have a file location between the parentheses.
    r"(?!\(|[^()]*(?::\d+|\.java|\.kt|Native Method|Unknown Source|native|<anonymous>)\))"
)
_ERROR = re.compile(r"(?<![\w.])(?:(?:[A-Z]\w*+\.)++\w*|\w+)Exception\b(?![.(]\w|[&,)])")
_ANY_ERROR = re.compile(r"(?i)(?:^|(?<=\s))(?:\S*error|\S*exception|assertion)\b.")
_ASSERTION = re.compile(r"Assertion(?: at |: )")
_EXPECTED = re.compile(r"^Expected\b")  # NUnit
_INNER_ENDS = re.compile(r"--- (?:End of inner|内部异常堆栈)")
_ASYNC = re.compile(r"(?:[+./]<>c\w*)?[+./]<+(\w+)>[\w|>]*(?:`\d)?(?:\.MoveNext)?")
_GENERICS = re.compile(r"`\d+|\[[^\[\]]*\]|<[^<>]*>")
_PLUMBING = re.compile(
    r"System\.(?:Runtime\.(?:ExceptionServices|CompilerServices)\.|ThrowHelper|Environment\.\w*StackTrace"
    r"|Threading\.Tasks\.Task\.Throw|IO\.__Error)|NUnit\.Framework\.Assert"
)


def parse(lines: list[str]) -> Iterator[Finding]:
    """Yield each exception. Inner ones follow an arrow, and their frames are printed first."""
    stacks = list(find_stacks(lines, _FRAME.match, ends_at=_ends_stack))
    while stacks:
        stack = stacks.pop(0)
        start, errors = _errors(lines, stack)
        if not errors and len(stack.frames) < 3:
            continue
        traces = [make_trace("dotnet", errors.pop() if errors else "", _names(stack))]
        while stacks and stacks[0].start - stack.end < 3 and _INNER_ENDS.match(lines[stack.end]):
            stack = stacks.pop(0)
            if errors:
                traces.append(make_trace("dotnet", errors.pop(), _names(stack)))
        yield Finding(start, stack.end, tuple(traces[:MOST_LINKS]))


def _ends_stack(line: str) -> object:
    return _INNER_ENDS.match(line) or ("Exception" in line and _ERROR.search(line))


def _errors(lines: list[str], stack: Stack) -> tuple[int, list[str]]:
    """Return where the heading starts, and its messages from the outermost in."""
    start, error = heading(lines, stack, _ERROR, reach=15)
    if not error:
        start, error = heading(lines, stack, _ANY_ERROR, reach=2)
    if not error and "Stacktrace:" in lines[max(0, stack.start - 2) : stack.start]:
        # When Mono itself crashes, it names the signal only at the end of its report.
        signals = map(reported_signal, lines[stack.end : stack.end + 100])
        error = heading(lines, stack, _ASSERTION, reach=5)[1] or next(filter(None, signals), "")
    if not error:
        start, _ = heading(lines, stack, _EXPECTED, reach=4)
        error = " ".join(lines[start : stack.start])
    errors = [error.removesuffix("' was thrown.")] if error else []
    while error and lines[start].startswith("--->") and len(errors) < MOST_LINKS:
        start, error = heading(lines, Stack(stack.floor, start, start, []), _ERROR)
        errors[:0] = [error] if error else []
    return start, errors


def _names(stack: Stack) -> list[str]:
    names = (_GENERICS.sub("", _ASYNC.sub(r".\1", name)).replace(":", ".") for name in stack.names)
    return [name for name in names if not _PLUMBING.match(name)]
