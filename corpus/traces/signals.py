"""The many ways in which a fatal signal is reported."""

import re

SIGNALS = {
    "Segmentation fault": "SIGSEGV",
    "段错误": "SIGSEGV",
    "Floating point exception": "SIGFPE",
    "Erroneous arithmetic operation": "SIGFPE",
    "浮点数例外": "SIGFPE",
    "Illegal instruction": "SIGILL",
    "illegal hardware instruction": "SIGILL",
    "segmentation fault": "SIGSEGV",
    "Abort trap": "SIGABRT",
    "非法指令": "SIGILL",
    "Bus error": "SIGBUS",
    "Access to an undefined portion of a memory object": "SIGBUS",
    "Aborted": "SIGABRT",
    "Process abort signal": "SIGABRT",
    "已放弃": "SIGABRT",
    "Termination signal": "SIGTERM",
    "Killed": "SIGKILL",
    "已杀死": "SIGKILL",
}

_NAME = r"SIG(?:SEGV|ABRT|FPE|ILL|BUS|TERM|KILL|TRAP|SYS|PIPE)"
_WORDS = "|".join(SIGNALS)
_ANY_WORDS = re.compile(_WORDS)
_NAMED = re.compile(
    rf"EXC_[A-Z_]+ \({_NAME}\)|(?:(?<=stop reason = )|(?<=\d: ))EXC_[A-Z_]+"  # macOS and Xcode
    rf"|(?<=signal ){_NAME}(?:, [A-Z][a-z ]+)?"  # gdb
    rf"|{_NAME}(?= \((?:@|0x|Addr))|(?<=Got a ){_NAME}"  # glog and Mono
    rf"|(?<=\d \(){_NAME}(?=\))|(?<=\d, ){_NAME}(?=:)"  # Android and Cargo
    rf"|^{_NAME}(?=: [a-z]| / )|\bEXCEPTION_(?:ACCESS|STACK|ILLEGAL|BREAK)[A-Z_]+"  # Go and Windows
)
_DESCRIBED = re.compile(
    rf"FatalError: `?({_WORDS})`? is detected by the operating system"
    rf"|(?:^|\d +)({_WORDS})(?:: \d+|$|  +\S| (?:python|\./))"
    rf"|({_WORDS}) ?\((?:core dumped|核心已转储|吐核)\)"
    r"|(Segmentation fault|Illegal instruction)"
)


def reported_signal(line: str) -> str:
    """Return the signal that a line reports, by name and in the line's own words."""
    if ("SIG" in line or "EXC" in line) and (named := _NAMED.search(line)):
        return named[0]
    if _ANY_WORDS.search(line) and (found := _DESCRIBED.search(line)):
        words = next(filter(None, found.groups()))
        return f"{found[0] if found[1] else words} ({SIGNALS[words]})"
    return ""
