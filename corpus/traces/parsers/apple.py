"""The JSON crash report of macOS and iOS. The text report is read as a native trace."""

import re
from collections.abc import Iterator

from corpus.traces.stacks import Finding, make_trace
from corpus.traces.symbols import telling_functions

_FIELD = re.compile(r'"(type|signal|faultingThread)" ?: ?"?(EXC_\w+|SIG\w+|\d{1,4})')
_SYMBOL = re.compile(r'"symbol" ?: ?"([^"]*)"')


def parse(lines: list[str]) -> Iterator[Finding]:
    """Yield the faulting thread. Pasted reports are usually cut short, so no JSON is decoded."""
    report = "".join(lines)
    fields = dict(reversed(_FIELD.findall(report)))
    threads = re.split(r'"frames" ?:', report.partition('"threads"')[2])[1:]
    faulting = fields.get("faultingThread", "")
    if "type" in fields and faulting.isdigit():
        symbols = _SYMBOL.findall("".join(threads[int(faulting) :][:1]))
        error = f"{fields['type']} ({fields['signal']})" if "signal" in fields else fields["type"]
        start = next((at for at, line in enumerate(lines) if "EXC_" in line), len(lines) - 1)
        yield Finding(start, start + 1, (make_trace("native", error, telling_functions(symbols)),))
