"""Paddle's enforce messages, which both its Python and its C++ traces carry."""

import re

from corpus.traces.repairs import FENCE

SUMMARY = "Error Message Summary"
OLD_STACK = "PaddlePaddle Call Stacks"
# Old versions print two whole stacks between the exception's type and its message.
REACH = 200

_POINTS_ON = re.compile(
    r"[\w.]+: ?(?:In (?:user|transformed) code:?|Invoke operator \w+ error.*|-*)$"
    r"|[\w.]*EnforceNotMet$"
)
_CATEGORY = re.compile(r"(?:[A-Z]\w*)?Error: |\([A-Z][A-Za-z]+\) ")
_OPENING = re.compile(r"EnforceNotMet: |C\+\+ Callstacks:|what\(\): ")
_HINT = re.compile(r"\[(?:Hint|operator <)|\(at \S+:\d+\)")
_ONLY_A_TYPE = re.compile(r"[\w.]+ ?: ?$")
_SENTENCE = re.compile(r"(?!Traceback|File |During )[A-Za-z(\[]\S* [ -~]{8}")
_LOCATED = re.compile(r"\bat [\[(]\S+:\d+[\])]")


def enforce_message(lines: list[str], index: int, error: str) -> tuple[int, str] | None:
    """For an exception whose message is printed further down, return its end line and text."""
    if not _POINTS_ON.match(error):
        return None
    kind = error.partition(":")[0]
    for at in range(index + 1, min(index + REACH, len(lines))):
        if lines[at].startswith("Traceback ("):
            break
        if lines[at].startswith((SUMMARY, "C++ Callstacks")):
            end, message = summary(lines, at)
            return end, f"{kind}: {message}"
        if lines[at].startswith("PaddleCheckError: "):
            return with_hints(lines, at + 1, f"{kind}: {lines[at]}")
        if " code" in error and _CATEGORY.match(lines[at]):
            return with_hints(lines, at + 1, lines[at])
    return (index + 1, error) if kind.endswith("EnforceNotMet") else None


def summary(lines: list[str], index: int) -> tuple[int, str]:
    """Return the end and the text of the message under a section's heading."""
    rest = [lines[index].partition(":")[2], *lines[index + 1 : index + 4]]
    for offset, line in enumerate(rest):
        if (message := line.strip("-= ")) and message != FENCE:
            return with_hints(lines, index + offset + 1, message)
    return index + 1, ""


def old_message(lines: list[str], index: int) -> tuple[int, str]:
    """Return the start and the text of the message that ends above the old stack's heading."""
    above = reversed(range(max(0, index - 6), index))
    start = next((at for at in above if _OPENING.search(lines[at])), index - 1)
    return start, _OPENING.split(" ".join(lines[start:index]))[-1]


def with_hints(lines: list[str], end: int, error: str) -> tuple[int, str]:
    """Add the following lines that belong to a message: up to its C++ location, and its hints."""
    if _ONLY_A_TYPE.match(error):
        end, error = _message_below(lines, end, error)
    if not _LOCATED.search(error):
        for offset, line in enumerate(lines[end : end + 12]):
            if line.startswith((FENCE, "Traceback", "File ", "terminate ")) or "Error: " in line:
                break
            if _LOCATED.search(line):
                error = " ".join([error, *lines[end : end + offset + 1]])
                end += offset + 1
                break
    while end < len(lines) and _HINT.match(lines[end]) and len(error) < 2000:
        error, end = f"{error} {lines[end]}", end + 1
    return end, error


def _message_below(lines: list[str], end: int, kind: str) -> tuple[int, str]:
    """Add the sentence under an exception's type, even past a separator line such as `----`."""
    for at in range(end, min(end + 2, len(lines))):
        if _SENTENCE.match(lines[at]):
            return at + 1, f"{kind} {lines[at]}"
        if lines[at].strip("*=- "):
            break
    return end, kind
