"""Tell what a thread is for from its labels, title and opening words."""

import re

from corpus.reading.people import maintainers
from corpus.text.chinese import simplified
from corpus.text.prose import prose
from corpus.thread import Thread

OPENING = 500

_WISH_LABEL = re.compile(r"feature|enhancement|proposal|suggestion|idea\b|rfc|需求|建议|功能", re.I)
_BUG_LABEL = re.compile(r"\b(?:bug|regression|upstream|confirmed)\b|缺陷|上游", re.I)
_WISH_TITLE = re.compile(
    r"""^\W*(?:feat|idea|request|add|allow|support|ability|improve|better|implement|expose|provide
        |consider|remove|document)\b
    |\b(?:feature.req\w*|enhancement|proposal|suggestion|rfc|tracking\ issue)\b|\bfeature(?:\]|:|$)
    |功能请求|新功能|需求|建议|希望|计划""",
    re.IGNORECASE | re.VERBOSE,
)
_WISHING = re.compile(
    r"please (?:add|support)|would be (?:nice|great|useful|good)|any plans?\b|your feature request"
    r"|(?:能否|是否|可否|能不能|请|考虑|希望|建议)(?:能|可以)?(?:支持|增加|添加)",
    re.IGNORECASE,
)
_QUESTION = re.compile(
    r"[?？吗]|如何|怎[么样]|请[问教]|是否|能否|疑问|咨询|\b(?:how|question)\b", re.IGNORECASE
)


def is_wish(thread: Thread) -> bool:
    """Tell whether a thread is a feature request."""
    return bool(
        _WISH_LABEL.search(_kinds(thread))
        or _WISH_TITLE.search(simplified(thread.title))
        or _WISHING.search(simplified(f"{thread.title}\n{prose(thread.body[:OPENING])}"))
    )


def is_bug(thread: Thread) -> bool:
    """Tell whether a label calls it a bug, which stays the maintainers' until it is fixed."""
    return bool(_BUG_LABEL.search(_kinds(thread)))


def is_task(thread: Thread) -> bool:
    """Tell whether a thread is work for the maintainers, which advice does not settle."""
    return thread.author in maintainers(thread) or is_wish(thread)


def is_question(thread: Thread) -> bool:
    """Tell whether a thread is a question, so that an explanation can answer it."""
    return bool(_QUESTION.search(f"{simplified(thread.title)}\n{_kinds(thread)}"))


def _kinds(thread: Thread) -> str:
    return simplified("\n".join((thread.issue_type or "", *thread.labels)))
