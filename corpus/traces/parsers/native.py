"""Compiled code: glog, Paddle, c10, gdb, lldb, sanitizers, Android and macOS reports."""

import re
from collections.abc import Iterator
from itertools import islice

from msgspec import Struct

from corpus.traces.paddle import OLD_STACK, SUMMARY, old_message, summary, with_hints
from corpus.traces.prefixes import GLOG
from corpus.traces.signals import reported_signal
from corpus.traces.stacks import Finding, Stack, find_stacks, make_trace
from corpus.traces.symbols import SIGNAL_FRAME, telling_functions

# Registers, memory maps and idle threads can stand between an error and its stack.
REACH = 300
MOST_REPORTS = 100

# What stands before the symbol in each kind of frame.
_LEADS = (
    r"@ +(?:0x[\da-f]+|[\dA-F]{16}) *",  # glog
    r"frame #\d+: (?:0x[\da-f]+ [^`]*`?)?",  # lldb and c10
    r"#\d+ +pc [\da-f]+ +[^(]*(?:\(offset \w+\) )?\(?",  # Android
    r"#\d+\s+0x[\da-fA-F]+ +(?:in )?",  # gdb, Xcode and sanitizers
    r"#\d+ +(?=<signal|(?:[\w:~./-]|\(\*\w+\))++(?:<|\[abi| ?\((?:\)|\w+=|.*\) at )))",
    r"#\d+ (?=.* \(\S+\+0x[\da-f]+\))",  # ThreadSanitizer
    r"\d+ +0x[\da-f]+p *",  # Paddle
    r"\d+ +(?=(?:void |std::string )?(?:paddle|paddle_infer|phi|egr|pir|common|std)::)",
    r"\d+\s+\S.{0,50}?\s(?:0x[\da-f]{6,}\s+|\.\.\. |… )",  # macOS
    r"#\d\d: ",  # Mozilla's debug builds
    r"\d+\s+(?:[\w.+-]+\.(?:dll|exe|so[.\d]*|dylib)|XUL)\s+",  # Mozilla's crash reports
    r"(?=[\w:~]++ +\[[^\[\]]+, line \d+\]$|[\w:~]++\(.*\)\+0x[\dA-F]+ \[)",  # and its older ones
    r"(?:[\da-f`]++ +){0,5}(?:[\w.-]+\.(?:dll|exe)!|\w++!(?=[\w:~]++\+0x))",  # Windows debuggers
    r"[CV] +\[[^\[\]]+\+0x[\da-f]+\] *",  # the JVM's fatal error log
    r"0x[\da-f]+\) \[0x[\da-f]+\]:|\d+ +0x[\da-f]+ (?=.* \+ 0x)",  # Easylogging++
    r"(?:at|by) 0x[\dA-F]+: ",  # Valgrind
    r"[^\s:]++:(?=.*\+0x[\da-f]+ \[0x)|[./][^\s:]++:(?=[a-z]\w*+::\w)",  # libunwind
    r"[^\s(]++\((?=(?:[\w.]*\+0x[\da-f]+)?\) ?\[0x)",  # glibc
)
_FRAME = re.compile(f"(?:{'|'.join(_LEADS)})(?P<name>.*)")
_FIRST_FRAME = re.compile(r"(?:frame )?#?0+[:\s]")
_MESSAGE = re.compile(
    rf"F{GLOG} *(?P<fatal>.+)|what\(\): *(?P<what>.+)|Check failed: .+|Abort message: .+"
    r"|(?:terminate called|terminating) (?:after|with|due) .+|Terminating app due to .+"
    r"|(?:Address|Leak|Thread|Memory)Sanitizer: (?!DEADLY).+?(?= on | \(pid| /|$)"
    r"|Assertion [`'\"].+ failed|Assertion failed: .+|Assertion at \S+ condition .+"
    r"|^Invalid (?:(?:read|write) of size \d+|free\(.*)|^Conditional jump or move depends.*"
    r"|^(?:Use of uninitialised value|Syscall param|Mismatched free|Source and destination overl).*"
    r"|^[\d,]+ .{0,50}blocks are (?:definitely|possibly) lost|(?<=\d: )Fatal error: .+"
    r"|(?:double free or corruption|(?:free|malloc|realloc|munmap_chunk)\(\): )[\w ()!]*"
    r"|stack smashing detected|^Exception: \w+::.+"
    r"|Assertion failure: .+|(?<=!!! )(?:ASSERTION|ABORT): .+|MOZ_(?:CRASH|RELEASE_ASSERT)\(.+",
    re.ASCII,
)
_SIGN = re.compile(
    r"\] |\(\):|ailed|erminat|Sanitizer|Assertion|Abort m|free|smash|Invalid |jump|^Exc|!!! |MOZ_"
    r"|uninitial|Syscall|overlap| lost|Fatal e"
)
_THROWN = re.compile(r"(?:instance of '|of type )([\w:]+)")
_VAGUE = re.compile(r"(?i)\b(?:\w*exception|\w*error|fatal):.{8}")
_HANDLED = re.compile("(?i)sig(?:segv|abrt|ill|fpe|bus)")
_THREAD = re.compile(r"Thread \d+(?P<crashed> Crashed)?(?::| name:| \((?:Thread|LWP|process) )")


class CrashReport(Struct, frozen=True):
    """A message or a signal, on the lines from `start` up to `end`."""

    start: int
    end: int
    text: str
    is_signal: bool = False


def parse(lines: list[str]) -> Iterator[Finding]:
    """Yield each stack with the error that explains it, then the errors that have no stack."""
    reports = list(islice(_reports(lines), MOST_REPORTS))
    read_to = 0
    has_crashed_thread = any("Crashed:" in line or SIGNAL_FRAME in line for line in lines)
    for stack in _stacks(lines):
        if has_crashed_thread and _is_idle(lines, stack):
            continue
        above = [
            report
            for report in reports
            if max(read_to, stack.start - REACH) <= report.start < stack.start
            and "SIGKILL" not in report.text  # A killed process prints no stack.
        ]
        below = [report for report in reports if stack.end <= report.start < stack.end + REACH]
        inner_last = _prints_inner_last(lines, stack)
        near = below[:1] if inner_last and below else above or ([] if read_to else below[:1])
        if not near and (read_to or len(stack.frames) < 3):
            continue
        reports = [report for report in reports if report not in near]
        frames = telling_functions(reversed(stack.names) if inner_last else stack.names)
        error = _best(near) if near else _vague_error(lines, stack)
        read_to = stack.end
        yield Finding(stack.start, stack.end, (make_trace("native", error, frames),))
        # Claim the message's lines too, so that no later parser reports it again without frames.
        yield from (Finding(report.start, report.end, ()) for report in near[-3:])
    for report in reports:
        # A signal line such as "Aborted (core dumped)" adds nothing to an earlier report.
        if not (report.is_signal and read_to):
            read_to = report.end
            yield Finding(report.start, report.end, (make_trace("native", report.text),))


def _stacks(lines: list[str]) -> Iterator[Stack]:
    """Yield the stacks, cutting each one off where its frame numbers restart at 0."""
    for stack in find_stacks(lines, _FRAME.match, ends_at=_ends_stack):
        restarts = (i for i, f in enumerate(stack.frames) if i and _FIRST_FRAME.match(f.string))
        yield Stack(stack.floor, stack.start, stack.end, stack.frames[: next(restarts, None)])


def _ends_stack(line: str) -> bool:
    openings = "Thread ", "***", "PC: ", "Address 0x", "Previous ", "Uninitialised value", SUMMARY
    return line.startswith(openings) or "Check failed" in line


def _is_idle(lines: list[str], stack: Stack) -> bool:
    thread = _THREAD.match(lines[stack.start - 1]) if stack.start else None
    was_signalled = any(SIGNAL_FRAME in name for name in stack.names)
    return bool(thread and not thread["crashed"] and not was_signalled)


def _prints_inner_last(lines: list[str], stack: Stack) -> bool:
    return any("C++ Traceback" in line for line in lines[max(0, stack.start - 6) : stack.start])


def _reports(lines: list[str]) -> Iterator[CrashReport]:
    read_to = 0
    for index in range(len(lines)):
        if index >= read_to and (report := _report(lines, index)):
            read_to = report.end
            yield report


def _report(lines: list[str], index: int) -> CrashReport | None:
    line = lines[index]
    if line.startswith(SUMMARY):
        end, text = summary(lines, index)
        signal = reported_signal(text)
        return CrashReport(index, end, signal or text, bool(signal)) if text else None
    if line.startswith(OLD_STACK) and index:
        start, text = old_message(lines, index)
        return CrashReport(start, index + 1, text)
    if _SIGN.search(line) and (found := _MESSAGE.search(line)):
        text = found["fatal"] or found["what"] or found[0]
        if thrown := _THROWN.search(text):
            what = "".join(lines[index + 1 : index + 2]).partition("what():")[2]
            if what:
                return CrashReport(index, *with_hints(lines, index + 2, f"{thrown[1]}: {what}"))
        return CrashReport(index, index + 1, text)
    signal = reported_signal(line)
    return CrashReport(index, index + 1, signal, is_signal=True) if signal else None


def _best(reports: list[CrashReport]) -> str:
    """Prefer a message to the signal after it, and the commonest copy to a truncated one."""
    texts = [report.text for report in reports if not report.is_signal] or [reports[-1].text]
    return max(texts, key=lambda text: (texts.count(text), text.count("(") == text.count(")")))


def _vague_error(lines: list[str], stack: Stack) -> str:
    for line in reversed(lines[max(stack.floor, stack.start - 4) : stack.start]):
        if found := _VAGUE.search(line):
            return line[found.start() :]
    handler = _HANDLED.search(" ".join(stack.names[:6]))
    return handler[0].upper() if handler else ""
