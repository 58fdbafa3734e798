"""Reduce an error to what stays the same on another day and another machine."""

import re
from functools import lru_cache

# Windows translates these sentences, so one failure would otherwise have two keys.
SYSTEM_MESSAGES = {
    "找不到指定的模块": "The specified module could not be found",
    "找不到指定的程序": "The specified procedure could not be found",
    "系统找不到指定的文件": "The system cannot find the file specified",
    "系统找不到指定的路径": "The system cannot find the path specified",
    "拒绝访问": "Access is denied",
    "不是有效的 Win32 应用程序": "is not a valid Win32 application",
    "动态链接库(DLL)初始化例程失败": "A dynamic link library (DLL) initialization routine failed",
    "页面文件太小,无法完成操作": "The paging file is too small for this operation to complete",
    "另一个程序正在使用此文件,进程无法访问": (
        "The process cannot access the file because it is being used by another process"
    ),
    "由于目标计算机积极拒绝,无法连接": (
        "No connection could be made because the target machine actively refused it"
    ),
    "远程主机强迫关闭了一个现有的连接": (
        "An existing connection was forcibly closed by the remote host"
    ),
    "未将对象引用设置到对象的实例": "Object reference not set to an instance of an object",
    "无法解析的外部符号": "unresolved external symbol",
}

_SIGNAL = re.compile(r"(?:FatalError: |Fatal Python error: |EXC_)?[\w` .-]{0,80}\(?\b(SIG[A-Z]+)\b")
# The key ends after these: what follows is version-specific advice or the reporter's words.
_COMPLETE = re.compile(
    r"(?:has no attribute|no module named|unexpected keyword argument) ['\"`]?[\w.]*\w"
    r"|cannot import name \S+(?: from '[\w.]+')?|name '\w+' is not defined",
    re.ASCII,
)
_PLACE = re.compile(r"\(at [\w.]+:\d+\)|(?<=[a-z]):\d+(?::\d+)?\b|,? \(?line:? \d+\)?")
_PATH = re.compile(
    r"(?<![\w.~/\\-])(?!\\[ux][\da-f]{2})"
    r"(?:\w+://[^\s'\"]+|(?:[a-z]:)?[\w.~@+-]*+(?:[/\\]++[\w.~@+-]++)++[/\\]?"
    r"|[\w-]++\.(?:wav|mp[34]|jpe?g|png|txt|csv|json|ya?ml|log|tmp|zip|pkl|np[yz])\b)"
)
_LIBRARY = re.compile(r"[^/\\]+\.(?:so[.\d]*|dll|dylib|h|hpp)$")
# A slash between plain words, as in a JVM class, a package or `I/O`, makes no file path.
_NAME = re.compile(r"@?[a-z][\w-]*(?:\.(?:com|org|io))?(?:/[\w-]+)+")
_VARYING = re.compile(
    r"(?P<code>(?:errno|error|code|status|signal|hresult|version)[ :=(]{1,3}-?(?:0x)?[\da-f.]+\b"
    r"|\(\d{1,3} vs\. 0\)|\(0 vs\. \d{1,3}\)|\.so[.\d]+|[=<>]=\d+\.[\d.]+|[a-z]_\d+\.\d[\d.]*)"
    r"|\b[\da-f]{8}-[\da-f-]{27}\b|\b0x[\da-f]+|\b(?=[a-f]*\d)[\da-f]{7,}\b"
    r"|(?<=\w@)[\da-f]+\b|(?<![a-z\d])-?\d+(?:\.\d+)*"
)
_MISREAD = re.compile(r"[\W\d_ilo]+")
_LOOK_ALIKES = str.maketrans("1i0", "llo", " _")
_TOKEN = re.compile(r"[\w.+-]*\w|[=<>!]=|[<>]")


@lru_cache(maxsize=4096)
def error_key(error: str) -> str:
    """Return an error's words, symbols and codes, in lower case and without punctuation."""
    if signal := _SIGNAL.match(error):
        return signal[1]
    if not error.isascii():
        for chinese, english in SYSTEM_MESSAGES.items():
            error = error.replace(chinese, english)
    # Python 3.6 gave a missing module an exception of its own.
    key = error.lower().replace("modulenotfounderror", "importerror")
    if complete := _COMPLETE.search(key):
        key = key[: complete.end()]
    key = _PATH.sub(_path_key, _PLACE.sub("", key))
    key = _VARYING.sub(lambda found: found["code"] or "N", key)
    return " ".join(_TOKEN.findall(key))


def loose_key(error: str) -> str:
    """Return a key that survives OCR: no spaces, digits, or letters that look like digits."""
    return _MISREAD.sub("", error_key(error).replace("PATH", "").replace("N", ""))[:120]


def loose_name(function: str) -> str:
    """Return a function's name without the differences that OCR is blind to."""
    return function.lower().translate(_LOOK_ALIKES)


def _path_key(path: re.Match[str]) -> str:
    if library := _LIBRARY.match(path[0].replace("\\", "/").rpartition("/")[2]):
        return library[0]
    is_name = _NAME.fullmatch(path[0]) and "no such file" not in path.string
    return path[0] if is_name else "PATH"
