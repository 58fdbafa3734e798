"""Java and Kotlin, as printed by the JVM, logcat, Spring and the Play Console."""

import re
from collections.abc import Iterator

from corpus.traces.stacks import MOST_LINKS, Finding, Stack, find_stacks, heading, make_trace
from corpus.traces.trace import Trace

_FRAME = re.compile(
    r"(?:at )?(?:[\w.@-]*+/{1,2})?(?P<name>[\w$]++\.[\w$.<>/-]++) ?\("
    r"(?:[\w$ -]+\.(?:java|kt|scala|groovy|clj|gradle)\b|Native ?Method|Unknown Source|SourceFile"
    r"|[\w$-]*:\d+\)|<generated>)"
)
_ERROR = re.compile(
    r"(?<![\w.$])(?:[a-z]\w*+\.)++[A-Z][\w$]*?"
    r"(?:Exception|Error|Throwable|Failure|(?=: ))(?![\w.(])"
)
_ANY_ERROR = re.compile(r"(?<![\w.$])[\w.$]*(?:Exception|Error)\b(?![.(])|(?<=^Caused by: ).")
_NESTED = re.compile(r"nested exception is |: (?=(?:[a-z]\w*\.){2,}[A-Z]\w*(?:Exception|Error)\b)")
_GENERATED = re.compile(
    r"\$\$(?:Lambda|Enhancer|FastClass)[^.]*|(?<=\$)\d+|(?<=Accessor)\d+|(?<=Proxy)\d+"
)
_PLUMBING = re.compile(
    r"(?:sun|jdk\.internal|java\.lang)\.reflect\.|java\.lang\.(?:Throwable\.|Thread\.(?:get|dump)Stack)"
    r"|(?:org\.junit|junit\.framework|org\.testng)\.(?:jupiter\.api\.)?Assert"
)


def parse(lines: list[str]) -> Iterator[Finding]:
    """Yield each exception with its causes, which are printed after it."""
    chain: list[Trace] = []
    start = end = 0
    for stack in find_stacks(lines, _FRAME.match, ends_at=_ends_stack):
        at, error = _heading(lines, stack)
        if not error and (len(stack.frames) < 3 or chain):
            continue
        if "JavaProxyThrowable" in error:
            continue  # It carries a .NET exception across Java's frames.
        if "Suppressed: " in lines[at]:
            end = stack.end
            continue
        if chain and not _is_cause(lines[at]):
            yield Finding(start, end, tuple(reversed(chain[-MOST_LINKS:])))
            chain = []
        start, end = start if chain else at, stack.end
        names = (_GENERATED.sub("", name) for name in stack.names)
        frames = [name for name in names if not _PLUMBING.match(name)]
        chain.append(make_trace("jvm", _last_link(error), frames))
        if cause := _frameless_cause(lines, stack):
            chain.append(make_trace("jvm", _last_link(cause), frames))
    if chain:
        yield Finding(start, end, tuple(reversed(chain[-MOST_LINKS:])))


def _heading(lines: list[str], stack: Stack) -> tuple[int, str]:
    at, error = heading(lines, stack, _ERROR, reach=15)
    return (at, error) if error else heading(lines, stack, _ANY_ERROR, reach=3)


def _ends_stack(line: str) -> object:
    return _is_cause(line) or _ERROR.search(line)


def _is_cause(line: str) -> bool:
    return line.lower().startswith("caused by")


def _frameless_cause(lines: list[str], stack: Stack) -> str:
    """Return a cause whose frames were all elided or cut off."""
    after = [line for line in lines[stack.end : stack.end + 8] if not line.startswith("...")]
    if after and _is_cause(after[0]) and not any(map(_FRAME.match, after)):
        return after[0].partition(":")[2]
    return ""


def _last_link(error: str) -> str:
    return _NESTED.split(error)[-1]
