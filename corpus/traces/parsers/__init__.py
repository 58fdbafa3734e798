"""One module per runtime. Each has `parse(lines) -> Iterator[Finding]`, over repaired lines."""

from corpus.traces import untyped

# A parser is loaded and run only for a text that contains one of its signs, the substrings below.
# Where two read the same lines, the earlier one wins.
PARSERS = {
    "python": ('File "', "File &", "Traceback", ".py:", "<ipython"),
    "jvm": ("\nat ", ".java:"),
    "dotnet": ("\nat ", "\n在 "),
    "javascript": ("\nat ", ".js", "@http"),
    "go": (".go:", "panic: ", "fatal error: "),
    "rust": ("panicked at", "' failed at", "compiler error", "backtrace:", "overflowed its"),
    "dart": (".dart",),
    "ruby": (":in ",),
    "php": (".php",),
    "apple": ('"faultingThread"',),
    "native": (
        *("0x", "SIG", "Check failed", "\nF0", "\nF1", "\nF2"),
        *("terminat", "ssertion", "Summary", "Call Stacks"),
        *(f"\n#{digit}" for digit in range(10)),
        *("C++", "fault", "dumped", "Killed", "llegal ", "point exception", "Bus error"),
        *("Abort", "Sanitizer", "free", "malloc()", "smashing", "段错误", "已杀死", "非法指令"),
        *("ASSERTION", "EXCEPTION_", "MOZ_CRASH", "xul.", "XUL", "Unwound", "cpp, line ", ".dll!"),
    ),
    "builds": ("rror", "ERR", "错误", "ndefined ", "***"),
    "lone": (
        *("rror", "ERROR", "xception", "EnforceNotMet", "atal", "not found", "ndefined sym"),
        *(".cc:", ".cu:", ".h:", "dependency f"),
        *untyped.SIGNS,
    ),
}
# The signs of the formats that `corpus.traces.reports` reads.
REPORTS = ("What went wrong", "FAILED TO START", "╰─▶")
