"""Reports of a failure over several lines. Their layout matters, so they are read unrepaired."""

import re
from collections.abc import Iterator
from itertools import islice

from corpus.traces.stacks import make_trace
from corpus.traces.trace import Trace

MOST_REPORTS = 3

_GRADLE = re.compile(r"What went wrong:\W*?\n((?:(?!\W*Try:|```).*\n?){1,40})")
_GRADLE_CAUSE = re.compile(r"(?m)^[ \t]*> (?!Task |Configure )(.+)")
_SPRING = re.compile(r"APPLICATION FAILED TO START[\s*\\]*Description:\s*(.+)")
# As drawn by miette, for uv and others: a headline, then each cause after an arrow.
_DRAWN = re.compile(
    r"× (.+(?:\n[ \t]*│ .*){0,6})((?:\n[ \t]*[├│].*){0,40})\n[ \t]*╰─▶ (.+(?:\n {4,}\S.*){0,6})"
)
# As printed by cargo, uv and anyhow.
_CAUSED = re.compile(
    r"(?m)^[ \t>]*([Ee]rror: .+)((?:\s{1,12}Caused by:\s{1,12}.+(?:\n +\d: .+){0,9}){1,9})"
)


def reported(text: str) -> Iterator[Trace]:
    """Yield what each report gives as the cause."""
    for block in _found(_GRADLE, "What went wrong", text):
        causes = _GRADLE_CAUSE.findall(block[1]) or block[1].strip().splitlines()[:1]
        yield from (make_trace("build", cause) for cause in causes[-1:])
    for description in _found(_SPRING, "FAILED TO START", text):
        yield make_trace("jvm", description[1])
    for drawn in _found(_DRAWN, "╰─▶", text):
        yield _chain(drawn[1].replace("│", ""), drawn[3])
    for caused in _found(_CAUSED, "Caused by:", text):
        yield _chain(caused[1], re.split(r"Caused by:\s*(?:\d: )?|\n +\d: ", caused[2])[-1])


def _found(pattern: re.Pattern[str], sign: str, text: str) -> Iterator[re.Match[str]]:
    return islice(pattern.finditer(text), MOST_REPORTS if sign in text else 0)


def _chain(headline: str, cause: str) -> Trace:
    """Keep both ends of a chain, as a cause such as "permission denied" says little alone."""
    trace = make_trace("other", f"{headline.strip().rstrip(':')}: {cause}")
    return make_trace("other", cause) if trace.generic else trace
