"""Clean an error message for display, and tell whether it is too generic to identify a failure."""

import re

LONGEST = 480

_NOISE = re.compile(
    r"(?: at| @|(?: on| at) (?:unknown )?address| pc| bp| sp)? ?"
    r"(?<!\w)(?<!rror: )(?<!rror )(?<!ode )(?<!ode: )(?<!ULT: )(?<!tion \()0x[\da-fA-F]{6,}\b"
    r"|\(?\b(?:pid|PID|tid|TID)(?:\(s\))?[ :=]+\d+\)?|(?<=[Pp]rocess) \d{3,}|\(TaskId:\d+\)"
    r"|\b\d{4}[-/]\d\d[-/]\d\d[ T_]\d\d:\d\d:\d\d[.,\d]*Z?|\b\d\d:\d\d:\d\d[.,\d]*"
)
_HOME = re.compile(r"(?:/home/|/Users/|\b[A-Za-z]:[\\/]+Users[\\/]+)[^\\/\s'\"]+|/root(?=/)")
_SOURCE = re.compile(r"\(?at [\[(]?[^\s\[\]()]*[/\\](\w+\.(?:cc|cu|h|cpp)(?:\.h)?:\d+)[\])]")
_CHINESE_CLAUSE = re.compile(r"(?<![/\\'\"])[^\x00-\x7f][^。'\"/\\]{0,40}")
_REPORTER_WORDS = re.compile(
    "请问|请教|怎么|怎样|如何|什么|为何|为啥|咋|求助|求解|我|这个|这是|这样|报错|的错误|问题|谢谢|麻烦|大佬|吗|呢"
)
_ONLY_A_HEADING = re.compile(
    r"(?i)\W*(?:(?:error|exception|full|the)\W+)*"
    r"(?:stack ?trace|(?:back|call ?)(?:trace|stack)|traceback)\W*"
)
_WRAPPER = re.compile(
    r"ChildFailedError|CalledProcessError|ExceptionGroup|ProcessExitedException|ProcessRaised"
    r"|DataLoader worker\(\d+\) caught|managers\.RemoteError|returned a result with an e"
    r"|Invoke operator \w+ error\.?$|pip's dependency resolver does not|ERROR: Exception"
    r"|Blocking queue is killed|in DataLoader worker process|RemoteTraceback|KeyboardInterrupt"
    r"|^SystemExit|^StopIteration$|^_?[qQ]ueue\.Empty|InvocationTargetException$"
    r"|One or more errors occurred|thrown by the target of an invocation"
    r"|error: unexpected (?:panic|failure)\b|subprocess-exited-with-error"
    r"|metadata-generation-failed"
    r"|legacy-install-failure|Failed (?:building wheel|to build)|Could not build wheels"
    r"|[Cc]ommand .{0,200}(?:failed with|errored out|exited with)|failed with exit code"
    r"|(?:ld|command) (?:returned \d+ exit|failed)|^g?make\S*: \*\*\*|code (?:ELIFECYCLE|\d+)"
    r"|linking with \S+ failed|reader raises an exception|reader thread raised an exception"
    r"|DataLoader \d+ workers exit|returned NULL without setting"
    r"|terminated with the following"
    r"|aborting due to|[Cc]ould not compile|In (?:user|transformed) code:?$"
    r"|A failure occurred while executing|finished with non-zero exit|completed with exit code"
    r"|^Call to `[\w.:]+` failed|^Execution failed for task \S+$|^BUILD FAILED"
)
_POINTER = re.compile(
    r"\b(?:see|check|refer to|look at|scroll)\b[\w' ]{0,40}\b(?:above|earlier|previous|preceding)\b"
    r"|\b(?:failed|exited|died|crashed|occurred)\W{1,3}"
    r"(?:please )?(?:see|check) (?:the |\w+ ){0,2}(?:logs?|output)\b"
    r"|\b(?:due to|because of) (?:the )?(?:\d+ )?(?:previous|earlier|above) (?:errors?|failures?)"
    r"|(?:详见|参见|请?查看|见)(?:上[方面文述]|以上|前面|日志)",
    re.IGNORECASE,
)
# Unlike a segmentation fault, these have only a few causes.
_RARE_SIGNAL = re.compile("SIG(?:FPE|ILL|SYS|PIPE)")
_STOCK = re.compile(
    r"^[\w.$]+:?$|SIG(?:SEGV|ABRT|TERM|KILL|BUS)\b|nil pointer dereference|explicit panic"
    r"|Object reference not set|未将对象引用|on a `?None`? value|overflowed its stack"
    r"|^terminat\w+ (?:called|with)|^EXCEPTION_[A-Z_]+$|Box<(?:dyn )?Any>"
)


def tidy(error: str) -> str:
    """Return an error on one line, without what is private, random or the reporter's own words."""
    if len(error) > 4 * LONGEST:
        error = error[: 2 * LONGEST] + error[-2 * LONGEST :]
    error = _without_question(" ".join(error.split()))
    error = _SOURCE.sub(r"(at \1)", _HOME.sub("~", _NOISE.sub("", error)))
    error = " ".join(error.split()).rstrip(" ,;:*")
    if _ONLY_A_HEADING.fullmatch(error):
        return ""
    if error.count("`") % 2 and "'" not in error:
        error = error.strip("` ")
    if len(error) > LONGEST:
        # Keep the end too, since hints and the compared values come last.
        return f"{error[: LONGEST - 183]} … {error[-180:]}"
    return error


def is_stock(error: str) -> bool:
    """Tell whether an error has the same words whatever its cause, as a null dereference has."""
    return bool(_STOCK.search(error)) and not _RARE_SIGNAL.fullmatch(error)


def points_elsewhere(error: str) -> bool:
    """Tell whether an error only says where to look for the real one."""
    return bool(_POINTER.search(error))


def is_generic(error: str, *, has_frames: bool) -> bool:
    """Tell whether an error only wraps another, or is a stock phrase with no frames."""
    return not error or is_wrapper(error) or (not has_frames and bool(_STOCK.search(error)))


def is_wrapper(error: str) -> bool:
    """Tell whether an error only reports that something else failed."""
    return bool(_WRAPPER.search(error)) or points_elsewhere(error)


def _without_question(error: str) -> str:
    if not error.isascii():
        for clause in _CHINESE_CLAUSE.finditer(error, 1):
            if _REPORTER_WORDS.search(clause[0]):
                return error[: clause.start()]
    return error
