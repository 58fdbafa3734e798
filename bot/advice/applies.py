"""Tell whether the new issue already shows that an earlier answer is of no use to it."""

import re

from corpus.documents import Document
from corpus.reading import Answer
from corpus.text.fences import segments
from index.words import fold, words

LONGEST_READ = 30_000
# The share of the advice's words, or of the attempt's, that the two must have in common.
SAME_ADVICE = 0.5

_CODE_SPAN = re.compile(r"`([^`\n]{3,200})`")
_SENTENCE = re.compile(r"(?:[^.!?。！？\n]|\.(?=\S))+")
_ATTEMPT = re.compile(
    r"\b(?:tried|trying|attempted|already|even (?:after|with|if|when)|no (?:effect|luck))\b"
    r"|\b(?:did|does)(?:n't| not) (?:help|fix|change)"
    r"|试[过了]|尝试|已经?|也[不没]|还是|依然|仍然|无效|没有?用",
    re.IGNORECASE,
)
# Words that any advice or attempt may hold, whatever it is about.
_FILLER = words(
    "try run use fix work set already even still not no again 试试 尝试 试过 已经 还是 使用"
).keys()
_VERSION = re.compile(r"(?<![\d.])(\d{1,4}(?:\.\d{1,4}){1,3})(?!\.?\d)")
_UPGRADE = re.compile(
    r"\b(?:fixed|released|shipped|upgrad|updat|as of|since)|修复|升级|更新|发布", re.I
)
_DOWNGRADE = re.compile(r"\b(?:downgrad|pin|roll(?:ing)? back)|降级|回退|降到", re.I)


def applies(answer: Answer, issue: Document) -> bool:
    report = fold(f"{issue.title}\n{issue.text[:LONGEST_READ]}")
    advice = fold(answer.text)
    return answer.kind == "cause" or not (_was_tried(advice, report) or _is_past(advice, report))


def _was_tried(advice: str, report: str) -> bool:
    """Tell whether the report holds all of the advice's code, or tells of a like attempt."""
    blocks = [code for _, fence, code in segments(advice) if fence]
    code = [" ".join(one.split()) for one in (*_CODE_SPAN.findall(advice), *blocks)]
    pasted = " ".join(report.split())
    # A lone name, such as that of the function that fails, is in the report anyway.
    if any(re.search("[ =]|^-", one) for one in code) and all(one in pasted for one in code):
        return True
    attempts = [_topic(one) for one in _SENTENCE.findall(report) if _ATTEMPT.search(one)]
    steps = list(filter(None, map(_topic, _SENTENCE.findall(advice))))
    return any(
        len(step & attempt) >= max(SAME_ADVICE * min(len(step), len(attempt)), min(len(step), 2))
        for step in steps
        for attempt in attempts
    )


def _topic(sentence: str) -> set[str]:
    return words(sentence).keys() - _FILLER


def _is_past(advice: str, report: str) -> bool:
    """Tell whether the advice is to take a release that the reporter already has."""
    if not _UPGRADE.search(advice) or _DOWNGRADE.search(advice):
        return False
    return any(_has_release(_versions(report), fixed) for fixed in _versions(advice))


def _has_release(named: list[tuple[int, ...]], fixed: tuple[int, ...]) -> bool:
    # A report also names its language and system, so the nearest major version is taken to be ours.
    for major in fixed[0], fixed[0] + 1:
        if ours := [version for version in named if version[0] == major]:
            return max(ours) >= fixed
    return False


def _versions(text: str) -> list[tuple[int, ...]]:
    return [(*map(int, one.split(".")), 0, 0)[:4] for one in _VERSION.findall(text)]
