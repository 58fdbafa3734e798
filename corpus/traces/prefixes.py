"""Remove what loggers, launchers and Markdown put before each line."""

import re

GLOG = r"\d{4} \d\d:\d\d:\d\d[.\d]* +\w+ [\w./-]+:\d+\]"
MPI = r"[A-Z][a-z]{2} [A-Z][a-z]{2} +\d+ [\d:]{8} \d{4}\[\d+,\d+\]"

_LEVEL = r"(?:TRACE|DEBUG|INFO|WARN(?:ING)?|ERROR|FATAL|CRITICAL|critical)\b"
_MEANINGFUL = r"Hint|cause\]|Errno|WinError|SignalInfo|TimeInfo|operator <|0x"
_LAYERS = (
    r"[\s>|│┃╭╰─]++",  # quotes, gutters and boxes
    r"(?:\#+|[-+*×•]) ",  # headings and bullets
    rf"(?:{MPI}|\[\d+,\d+\])<std\w+>:",
    rf"[IWE]{GLOG}",
    r"(?:(?:\d{4}[-/])?\d\d[-/]\d\d[ T]|[A-Z][a-z]{2} +\d+ |\d\d-\w{3}-\d{4} )?\d\d:\d\d:\d\d"
    rf"(?:[.,:]\d+)?(?:Z|[+-]\d\d:?\d\d)?:?(?:[ -]+{_LEVEL}:?)?",
    r"(?:\d+-\d+/\S+ )?[VDIWEAF]/[\w.$ -]{1,40}(?:\( *\d+\))?[:﹕]",  # logcat
    r"\d+ +\d+ [VDIWEAF] [^:]{1,40}:",
    r"\d+-\d+ +\S+ +\S+ +[VDIWEAF]  ",
    r"(?:[\w.-]{1,40} )?[\w.-]{1,40}\[\d+(?::\w+)?\]:? (?!\*\*\*|=)(?:critical:)?",  # syslog
    rf"\[(?!{_MEANINGFUL})[^\[\]]{{1,80}}\]:?(?![(.,])",
    rf"{_LEVEL}(?: +(?=\[|- )|\s+\S+\s+\S+\.\w+:\d+\s)",
    r"==\d+==",  # sanitizers and Valgrind
    r"[a-zA-Z][\w.…-]{1,60} +(?:\|(?: |$)|│ (?=\[))",  # Docker and Kubernetes
    r"\([\w.:<> -]{0,60}pid=\d+[^()]{0,40}\)",  # Ray
    # Turborepo and Lerna
    r"(?:@[\w.-]+/)?[a-z][\w-]*:(?:build|dev|test|lint|start|check|type)[\w:-]*?:(?: |$)",
    r"@[\w.-]+/[\w.-]+: ",
    r"npm (?:ERR!|error)(?! code )|gyp ERR!(?: stack)?",
    r"\d{1,3}>|(?:[^:]{0,200}:){1,2} error MSB4018:",  # MSBuild
)
_PREFIX = re.compile(f"(?:{'|'.join(_LAYERS)})++")
_RANK = re.compile(r"\[(?:rank|\d+,|default)(\d+)\]|\bpid=(\d+)[,)]")


def strip_prefixes(line: str) -> str:
    """Return a line without any of its layers of prefixes, or the edge of a box."""
    prefix = _PREFIX.match(line)
    return (line[prefix.end() :] if prefix else line).rstrip(" \t│┃╮╯─")


def group_ranks(lines: list[str]) -> list[str]:
    """Bring together the lines of each process, where several wrote at once."""
    first_line: dict[str, int] = {}
    places = []
    for index, line in enumerate(lines):
        rank = _RANK.search(line, 0, 80)
        places.append(first_line.setdefault(rank[0], index) if rank else index)
    return [lines[index] for index in sorted(range(len(lines)), key=places.__getitem__)]
