"""Compilers, linkers, CMake, MSBuild, pip and npm. These have no frames."""

import re
from collections.abc import Iterator

from corpus.traces.sentences import is_code, out_of_sentence
from corpus.traces.stacks import Finding, continued, make_trace

# One mistake sets off many errors, and only the first few are about it.
MOST_ERRORS = 3

_ERRORS = (
    r"(?<=[\d)]: )(?:fatal error|error|致命错误|错误): ?.+",  # gcc, clang and javac
    r"(?<=\d )error: .+|^error\[E\d+\]: .+",  # rustc
    r"\b(?:fatal )?(?:[Ee]rror|错误)\s+[A-Z]{1,7}\d{3,5}(?: ?:|\t).+",  # MSVC, MSBuild and tsc
    r"(?<=: )[Ee]rror : .+",
    r"(?<=ld: )(?:cannot find|library not found|symbol).+",
    r"^(?:ERROR|error|fatal error): .{8,}",  # pip and tools at large
    r"(?<=[\w+]: )(?:fatal |Syntax )?error: .{8,}",
    r"^g?make(?:\[\d+\])?: \*\*\* .+",
)
_ERROR = re.compile("|".join(_ERRORS))
_UNDEFINED = re.compile(
    r"undefined reference to [`']?([\w:~]+)|对'?([\w:~]{1,200}+).{0,200}未定义的引用"
    r'|^"([^"(]++).*", referenced from'
)
_CMAKE = re.compile(r"CMake Error(?: at \S+ \(\w+\)| in \S+)?:(.*)")
_CMAKE_ENDS = re.compile(r"Call Stack|CMake |--|```")
_NPM = re.compile(r"npm (?:ERR!|error) code \w+")
_NPM_FIELD = re.compile(r"(?:errno|syscall|path|dest) ")
_CELLS = re.compile(r"^(\w+)\t(\w+)\t")
_PROJECT = re.compile(r" \[[^\[\]]+proj\]$|\t.*|,该符号在函数.*| referenced in function .*")


def parse(lines: list[str]) -> Iterator[Finding]:
    """Yield the first few errors of a build, and the wrappers that report them."""
    told = 0
    for index, line in enumerate(lines):
        if error := _error(line, lines, index):
            trace = make_trace("build", error)
            told += not trace.generic
            yield Finding(index, index + 1, (trace,) if told <= MOST_ERRORS else ())


def _error(line: str, lines: list[str], index: int) -> str:
    if ("referenc" in line or "未定义的引用" in line) and (found := _UNDEFINED.search(line)):
        # Drop the arguments, but keep the cxx11 tag: it shows that two C++ ABIs were mixed.
        abi = "[abi:cxx11]" if "cxx11" in line[found.start() :] else ""
        return f"undefined reference to {next(filter(None, found.groups()))}{abi}"
    if not ("rror" in line or "ERR" in line or "错误" in line or "ld: " in line or "***" in line):
        return ""
    following = lines[index + 1 : index + 5]
    if found := _CMAKE.search(line):
        return f"CMake Error: {_paragraph(found[1], following)}"
    if found := _NPM.match(line):
        detail = [line for line in following if not _NPM_FIELD.match(line)][:1]
        return " ".join([found[0], *detail]).rstrip("`")
    found = _ERROR.search(line)
    if not found or is_code(line[: found.start()]):
        return ""
    error = _CELLS.sub(r"\1 \2: ", out_of_sentence(line, found.start()))
    error = _PROJECT.sub("", error)
    # No frame marks the end of this message, so the next line may be the reporter's own.
    return continued(error, following) if error.endswith(":") else error


def _paragraph(start: str, following: list[str]) -> str:
    """Join CMake's wrapped lines up to the end of the first sentence."""
    text = start
    for line in following:
        if text.endswith((".", ")")) or _CMAKE_ENDS.match(line):
            break
        text = f"{text} {line}"
    return text
