"""Turn the symbols of compiled code into plain function names."""

import re
from collections.abc import Iterable
from itertools import islice

MOST_SYMBOLS = 80
LONGEST_SYMBOL = 800
SIGNAL_FRAME = "<signal handler called>"

_MANGLED = re.compile(r"_?_Z(?:NK?|L)?(St)?(?=\d)")
_LENGTH = re.compile(r"\d{1,3}")
_HASH = re.compile(
    r"::h[\da-f]{16}\w*|::v\d+\.\d[\w.-]*|\[[\da-f]{8,16}\]"
    r"|::\{\{?closure[^:]*|::closure\.\d+|\.\d+$"
)
_ESCAPES = {
    "_$LT$": "<",
    "$LT$": "<",
    "$GT$": ">",
    "$u20$": " ",
    "$RF$": "&",
    "$C$": ",",
    "..": "::",
}
_BRACKET = re.compile(r"([<>])")
_DECORATION = re.compile(
    r"\(anonymous namespace\)::|\[abi:\w+\]|\[clone [^\]]*\]|non-virtual thunk to |^\w+!"
)
_OPERATOR = re.compile(r"operator ?(?:\(\)|\[\]|[-+*/<>=!]{1,3}|new|delete)")
_NAME_ENDS = re.compile(
    r"\(| \+ ?\d|\+0x| at | from | in | /| \[|@|\.(?:isra|part|cold|constprop)"
    r"|\t| [\w.:-]++/| Line "
)
_OBJECTIVE_C = re.compile(r"(?:__\d+)?([-+]\[[^\]]*\]?)")
# A Go package's path, or what Swift says before a function's name.
_LEAD_IN = re.compile(r"^(?:[\w.-]++/)++(?=[\w-]+\.)|^(?:closure #\d+ in |specialized |@objc )+")
_GO_RECEIVER = re.compile(r"\.\(\*(\w+)\)\.")
_FUNCTION = re.compile(r"[A-Za-z_~][\w:~.$]*")
# Signal and throw handlers. These frames and those above them only printed the trace.
_HANDLER = re.compile(
    r"<signal|_*(?:sigtramp|restore_rt|cxa_throw)$|.*(?:[sS]ignal_?[hH]andler?|sigsegv|altstack_handle)"
)
_PLUMBING = re.compile(
    r"_*(?:GI_+)?(?:raise|abort|gsignal|t?g?kill(?:pg)?|pthread_kill\w*|assert\w*|libc_message|kernel_vsyscall"
    r"|cxa_\w+|cxxabiv1.*|gnu_cxx::__verbose.*|gxx_personality\w*|Unwind_\w+|abort_message|objc_exception_throw|exceptionPreprocess"
    r"|(?:asan|ubsan|tsan|sanitizer|interceptor|wrap___cxa)[_:].*|libc_start\w*|start|start_thread|clone3?|mono_handle_native\w*)$"
    r"|google::|std::(?:_*terminate|rethrow_exc|__throw)|c10::(?:Error::|detail::torch\w+Fail)|llvm::sys::"
    r"|<signal|mozalloc_abort|NS_DebugBreak|MOZ_Crash|mozilla::detail::InvalidArrayIndex"
    r"|.*(?:EnforceNotMet|TraceBackString|ThrowOnError|throw_on_error)|(?:monoeg_)?g_(?:log|assert)"
    r"|monoeg_assert|mono_log_write|log_callback$|structured_log_adapter"
    r"|_?Py(?:Eval|Run|Object|CFunction|Function|Method)?_|pybind11::|std::_Function_"
    r"|[-+]\[NS(?:Exception|AssertionHandler) |_*(?:interposition_\w+_)?abort_with"
    r"|.*doesNotRecognizeSelector|_*(?:CF_)?forwarding|_*objc_(?:msgSend|terminate)|_*swift_|_CFThrow"
    r"|_*assertionFailure|_*fatalErrorMessage"
    r"|(?:malloc|calloc|realloc|free|operator ?(?:new|delete))$"
    r"|runtime\.(?:raise|dieFrom|sig|crash|fatal|throw|go[pP]anic|panic|systemstack|abort)"
)


def telling_functions(symbols: Iterable[str]) -> list[str]:
    """Return the functions, innermost first, without handlers, aborts or an interpreter's loop."""
    names = [
        symbol if symbol.startswith(SIGNAL_FRAME) else function_name(symbol)
        for symbol in islice(symbols, MOST_SYMBOLS)
    ]
    handlers = [index for index, name in enumerate(names[:10]) if _HANDLER.match(name)]
    below = names[handlers[-1] + 1 :] if handlers else names
    return [name for name in below if name and not _PLUMBING.match(name)]


def function_name(symbol: str) -> str:
    """Return a function's qualified name, without return type, templates or arguments."""
    if method := _OBJECTIVE_C.match(symbol):
        return method[1]
    symbol = _GO_RECEIVER.sub(r".\1.", _LEAD_IN.sub("", symbol))
    symbol = _DECORATION.sub("", readable(symbol))
    operator = _OPERATOR.search(symbol)
    untemplated = without_templates(symbol[: operator.start()] if operator else symbol)
    head, *arguments = _NAME_ENDS.split(untemplated, 1)
    name = head.strip().rpartition(" ")[2].lstrip("*&_" if " " in head.strip() else "*&")
    if operator and not arguments:
        return name + operator[0]
    return name if _FUNCTION.fullmatch(name) else ""


def without_templates(symbol: str) -> str:
    """Remove whatever is in angle brackets, however deeply nested."""
    if "<" not in symbol:
        return symbol
    kept, depth = [], 0
    for part in _BRACKET.split(symbol, 200):
        if part == "<":
            depth += 1
        elif part == ">":
            depth = max(0, depth - 1)
        elif not depth:
            kept.append(part)
    return "".join(kept).replace("::::", "::")


def readable(symbol: str) -> str:
    """Return a symbol demangled, and without the hashes and escapes that Rust adds."""
    symbol = _demangled(symbol[:LONGEST_SYMBOL])
    if "$" in symbol:
        for escape, character in _ESCAPES.items():
            symbol = symbol.replace(escape, character)
    return _HASH.sub("", symbol)


def _demangled(symbol: str) -> str:
    """Return the qualified name in a mangled symbol. Its types are not needed, so not decoded."""
    if not (mangled := _MANGLED.match(symbol)):
        return symbol
    parts = ["std"] if mangled[1] else []
    at = mangled.end()
    while length := _LENGTH.match(symbol, at):
        at = length.end() + int(length[0])
        parts.append(symbol[length.end() : at])
    return "::".join(parts)
