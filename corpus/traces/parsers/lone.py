"""An error line with no frames: in a title, inside a sentence, or in a test summary."""

import re
from collections.abc import Iterator

from corpus.traces.paddle import enforce_message, with_hints
from corpus.traces.sentences import is_code, out_of_sentence
from corpus.traces.stacks import Finding, make_trace
from corpus.traces.untyped import untyped_messages

_TYPED = re.compile(
    r"(?<![\w.])(?:(?P<type>(?:[A-Za-z_]\w*+\.)*+[A-Z][A-Za-z\d]*?(?:Error|Exception|NotMet))"
    r"(?: \[\w+\])? ?:(?!:) ?(?P<message>\S..)?"
    r"|(?P<bare>(?:java|android|System)\.[\w.]+(?:Error|Exception))(?![\w.(]))",
    re.ASCII,
)
_PLAIN = re.compile(
    r"(?<![\w.])(?:Error|Exception|[Ff]atal(?: Python)?(?: error)?|(?:FATAL|LLVM) ERROR|FATAL)"
    r": ?[\w(\[\"'].{7}"
    r"|^lib\w+ error: |rpc error: code = |OMP: Error #|\$'\S{1,40}': command not found"
    r"|Error response from daemon: |dependency failed to start: "  # Docker and Compose
    r"|error while loading shared libraries: |undefined symbol: \S"
    r"|(?<![\w.+-])[\w.+-]++: (?:cannot open shared object file|command not found)"
    r"|version [`']?[A-Z]+_[\d.]+' not found|(?:CUDA|CUDNN|cuDNN|NCCL|cuda runtime) error ?[:(]"
    r"|\([A-Z][A-Za-z]+\) (?=.{8,500}\(at \S+\.(?:cc|cu|h):\d+\))",  # Paddle, caught and printed
    re.ASCII,
)
_SIGN = re.compile(
    "rror|xception|NotMet|atal|ERROR|FATAL|not found|cannot open|undefined s|dependency f|\\(at "
)
_WARNING = re.compile(r"\w*[wW]arning\b|WARN")
_JAVASCRIPT = re.compile(
    r"Uncaught|ReferenceError|RangeError|Cannot (?:read|find module)|is not a function"
    r"|Can't find variable|is (?:undefined|null|not an object)\b|(?:chrome|resource)://|JavaScript"
)


def parse(lines: list[str]) -> Iterator[Finding]:
    """Yield each line that states an error, unless it is code that would raise or catch one."""
    messages = untyped_messages(lines)
    for index, line in enumerate(lines):
        if not (index in messages or _SIGN.search(line)):
            continue
        typed = ("Error" in line or "Exception" in line or "NotMet" in line) and _TYPED.search(line)
        if typed and typed["type"] and not typed["message"] and typed[0] != line:
            continue
        untyped = None if typed else messages.get(index)
        if not (found := typed or untyped or _PLAIN.search(line)):
            continue
        before = line[: found.start()]
        if is_code(before) or _WARNING.search(before) or line.endswith(("{", ");")):
            continue
        error = (typed and typed["bare"]) or out_of_sentence(line, found.start())
        runtime = _runtime(typed["type"] or typed["bare"], line) if typed else "other"
        if untyped:
            runtime, error = "python", f"{untyped.lastgroup}: {error[: len(untyped[0])]}"
        end, error = enforce_message(lines, index, error) or with_hints(lines, index + 1, error)
        if not (typed and error.endswith(":") and " " not in error):
            yield Finding(index, end, (make_trace(runtime, error),))


def _runtime(kind: str, line: str) -> str:
    if kind.startswith(("java.", "javax.", "android.", "org.", "com.", "io.")):
        return "jvm"
    if kind.endswith("Exception") and kind[0].isupper():
        return "dotnet" if "." in kind else "other"
    return "javascript" if _JAVASCRIPT.search(line) else "python"
