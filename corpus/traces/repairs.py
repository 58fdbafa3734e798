"""Substitutions on a whole text that remove markup and restore lost line breaks."""

import re

from msgspec import Struct

from corpus.traces.prefixes import GLOG, MPI

FENCE = "```"


class Repair(Struct, frozen=True):
    """A substitution, compiled and tried only if the text contains one of the `signs`."""

    signs: tuple[str, ...]
    pattern: str
    replacement: str


def apply(repairs: tuple[Repair, ...], text: str) -> str:
    for repair in repairs:
        if any(sign in text for sign in repair.signs):
            text = re.sub(repair.pattern, repair.replacement, text)
    return text


_ESCAPE_STAND_IN = r"(?:\\u001b|\\x1b|\\033|\^\[|[e�←␛])?"
_DUNDER = r"init|call|main|next|iter|webpack_require|\w{3,8}(?:attr|item)"
_JIRA_BLOCK = r"\{(?:code|noformat|quote|panel)(?::[^{}\n]{0,100})?\}"
_TRANSLATED_FRAME = r'文件 ?("[^"\n]{1,300}"),? ?第 ?(\d+) ?行,? ?(?:在|位于) ?'

MARKUP = (
    Repair(("<!--",), r"(?s)<!--(?:(?!<!--).)*?-->", ""),
    # Colour codes, with and without their escape byte.
    Repair(("\x1b",), r"\x1b\[[\d;?]*[A-Za-z]", ""),
    Repair(("[0", "[1", "[3", "[9"), _ESCAPE_STAND_IN + r"\[\d\d?(?:;\d{1,3}){0,5}m", ""),
    # Images, links, tags and fences.
    Repair(("![",), r"!\[[^\[\]\n]{0,200}\]\([^()\s]{0,500}\)", ""),
    Repair(("](",), r"\[([^\[\]\n]{1,300})\]\([\w-]+:[^()\s]{0,500}\)", r"\1"),
    Repair(("<br", "</"), r"<br ?/?>|</?(?:pre|code|details|summary|p|b)>", "\n"),
    Repair((FENCE,), r"```(?:[\w+#]{1,12}(?=[ \t]*\n))?`*", f"\n{FENCE}\n"),
    Repair(("{code", "{noformat", "{quote", "{panel"), _JIRA_BLOCK, f"\n{FENCE}\n"),
    Repair(("{color", "{{"), r"\{color(?::#?\w+)?\}|(?m:^[ \t]{0,8}\{\{|\}\}[ \t]{0,8}$)", ""),
    # Emphasis that Markdown read into a trace, and what people do to prevent it.
    Repair(("**",), rf"(?<=[/\\\s.])\*\*({_DUNDER})\*\*", r"__\1__"),
    Repair(("**",), r"(?<!\*)\*\*(?![* ,)])|(?<![* ])\*\*(?!\*)", ""),
    Repair(("_#", "#_"), r"_{0,2}#_{0,2}(\d{1,3})_{0,2}", r"#\1"),
    Repair(("\\_", "\\<"), r"\\(_)\\(_)|(?<= )\\([_<])|\\(>)", r"\1\2\3\4"),
    # Frames and errors that a translator, a mail program or an IDE rewrote.
    Repair(("文件",), _TRANSLATED_FRAME, r"File \1, line \2, in "),
    Repair(("at\n", "at \n", "File\n"), r"(?m)^([ \t]{0,8}(?:at|File)) ?\n", r"\1 "),
    Repair(("RemoteException(",), r"RemoteException\(([\w.$]{1,200})\)", r"RemoteException: \1"),
    Repair(("System.",), r"(\bSystem\.[\w.]{0,80}?Exception)(?=[A-Z][a-z]+ [a-z])", r"\1: "),
    Repair(("Error:(",), r"Error:\(\d+, ?\d+\) (?:error: )?", "error: "),
)

_AT_FRAME = (
    r"\(wrapper |[A-Za-z_$][\w$]*+\.[\w$<>`+/.,\[\]-]{1,300}+ ?\("
    r"|(?:new |async )?[\w$.<>]{1,100}+ \([^()\s]{1,300}:\d|\S{1,300}\.[cm]?[jt]s:\d"
)
_BANNERS = (
    *("Caused by:", "[cause]", "--- End of", "During handling of", "The above exception", "PC: @"),
    *("Stack trace:", "stack backtrace:", "note: ", "what():", "Error Message Summary", "C++ Call"),
)
_GO_PLACE = r"(?:[A-Z]:)?[\w/][^\s:]{0,300}\.go:\d+(?: \+0x[\da-f]+)?"


def _break_before(sign: str, start: str) -> Repair:
    return Repair((sign,), rf"[ \t](?={start})", "\n")


# These split a paste that lost its line breaks, and separate a frame from an unknown log prefix.
LINE_BREAKS = (
    _break_before('File "', r'File "[^"\n]{1,300}", line'),
    _break_before("at ", f"at (?:{_AT_FRAME})"),
    Repair((".java:",), r"(?<=[A-Za-z])at (?=[\w$.<>]{1,300}+\(\w+\.java:)", "\nat "),
    Repair(("java.",), r"(?<=[a-z.])java\.(?=[a-z]+\.\w{1,60}(?:Exception|Error)\b)", "\njava."),
    Repair(("NotMet: 0 ",), "NotMet: 0 ", "NotMet:\n0 "),
    _break_before("在 ", r"在 [\w.`<>+]{3,200}\("),
    _break_before("@ ", r"(?<!PC: )@ +0x"),
    _break_before("#", r"(?<!frame )(?:frame )?#\d+:? +(?:0x|pc |/|\{main|[\w:]+ ?\()"),
    _break_before(" 0x", r"\d+: +0x[\da-f]+ - |\d+ +0x[\da-f]+p "),
    _break_before(":in ", r"from \S{1,300}:\d+:in "),
    _break_before("ed at", r"(?:thread|task) '[^'\n]{1,60}' (?:panicked|failed)"),
    _break_before("---> ", "---> [A-Z]"),
    _break_before(" more", r"\.\.\. \d+ more"),
    _break_before("* ", r"(?<!Info: )\*+ (?:Aborted at|SIG|Check fail)"),
    _break_before("goroutine ", r"goroutine \d+ \["),
    Repair(_BANNERS, rf"[ \t](?={'|'.join(map(re.escape, _BANNERS))})", "\n"),
    Repair(("Traceback (",), r"(?<!C\+\+ )Traceback \(most recent call last\):?", "\n\\g<0>\n"),
    Repair(('", line',), r'(", line \d+,? in [\w<>.]+) +(?=\S)', "\\1\n"),
    Repair((".c", ".h:"), f"[IWEF]{GLOG}", "\n\\g<0>"),
    Repair(("<std",), MPI, "\n\\g<0>"),
    Repair((".go:",), rf'[ \t]({_GO_PLACE})(?=[ \n"]|$)', "\n\\1\n"),
    Repair(('"faultingThread"',), r'"(?:symbol|frames|threads)"', "\n\\g<0>"),
)
