"""Tell whether an error is what an issue is about, or was only met on the way."""

import re

from corpus.text.chinese import simplified_characters
from corpus.traces import Trace

# With no more words than this, a post has no room for any subject but its error.
FEW_WORDS = 15

_FAILURE = re.compile(
    r"""error|exception|fail|crash|\bbroke|\babort|\bpanic|\bstop(?:s|ped)\b|\bdie[sd]\b|\bkilled
    |\bcan(?:no|['’]|\ no)?t\b|\bcould(?:n['’]t|\ not)|\bunable\b|\bwon['’]t\b|\bmissing\b
    |(?:\bnot|n['’]t)\ (?:work|run|start|build|compil|install|load|launch|open|found)
    |\b(?:problem|issue|trouble)s?\b|\bhelp\b
    |错|失败|异常|崩|闪退|退出|问题|[无没]法|不能|不了|不成功|[跑行动打连找装]不|原因|求助""",
    re.VERBOSE,
)
_REPORTS_ERROR = re.compile("[报出]错|报如下|错误如下")
_ERROR_NAME = re.compile(r"\b[A-Z][A-Za-z]{2,60}(?:Error|Exception)\b")
_WORD = re.compile(r"[a-z0-9_]{3,}")
# Folders in a message are named after the project, as most titles are.
_FOLDERS = re.compile(r"(?<!\S)\S*[/\\]")
_COMMON = frozenset({"the", "and", "for", "not", "from", "with", "has", "was", "file", "python"})


def is_subject(trace: Trace, title: str, prose: str, *, words: int) -> bool:
    """Tell whether an issue is about a trace. `words` is the length of its `prose`."""
    named = _ERROR_NAME.findall(title)
    title, error = simplified_characters(title.lower()), _FOLDERS.sub("", trace.error.lower())
    if len(set(_WORD.findall(title)) & set(_WORD.findall(error)) - _COMMON) >= 2:
        return True
    if named and not any(name.lower() in error for name in named):
        return False
    # Chinese titles often name only the task, and leave the failure to the post.
    complains = _FAILURE.search(title) or _REPORTS_ERROR.search(simplified_characters(prose))
    return words <= FEW_WORDS or bool(complains)
