"""Tell whether the reporter has already said what a diagnosis would, or has got further."""

import re

from bot.diagnoses.catalogue import known_errors
from bot.diagnoses.diagnosis import Diagnosis
from corpus.text.chinese import simplified_characters

# Stricter than the patterns for replies: in a report, "because" and "worked" rarely mark a fix.
_EXPLAINED = re.compile(
    r"解决(?:办法|方法|方案)(?:[:：是]|如下)|(?:问题|错误|报错)?原因(?:[:：]|是(?!什么|啥))"
    r"|(?:发现|原来)是|(?:检查|排查|调试)后?发现"
    r"|(?<![没未])(?:成功|已经?|[后即就]可?以?)解决(?![不吗么])"
    r"|[就才](?:好|行|可以|正常)了|(?:改为|改成|换成|降级?到)[^，,。\n]{1,40}(?:即可|就可以)"
    r"|\b(?:the|root) (?:reason|cause) (?:is|was)\b"
    r"|\b(?:found|turns out) (?:that )?it(?:'s| is| was)"
    r"|\b(?:fixed|solved|resolved) (?:it |this )?by\b|\b(?:fixe[sd]|solve[sd]) (?:it|the problem)\b"
    r"|\b(?:the|my) (?:fix|solution|workaround) (?:is|was)\b|\bthis is (?:due to|caused by)"
    r"|^\W{0,2}(?:解决|solved|fixed|solution|workaround)[:：\]】]|可以(?:安装|降级|回退)[^，,]{0,20}版本"
)
_DOUBTED = re.compile(
    r"[?？吗]|请问|什么|是否|没有?用|无效|依然|仍然|还是|\b(?:not|still|what|why|how)\b|n't"
)
_SENTENCE = re.compile(r"[^。！!?？\n]+[?？]?")

# A post of more words than this is usually an analysis.
MANY_WORDS = 100

_TITLE_EXPLAINS = re.compile(
    r"\b(?:if|unless|because|due to|caus(?:es|ed|ing)|breaks|incompatible with|should)\b"
    r"|导致|由于|不兼容"
)
_LINK_TO_CODE = re.compile(r"/(?:pull|commit)/[0-9a-f]|#L\d")
_SIGNS_OF_STUDY = tuple(
    map(
        re.compile,
        (
            r"(?<!n't )(?<!not )\b(?:work(?:s|ed)|succeeds)\b",
            r"\bshould\b(?! i\b)",
            r"\bregress|\bused to\b|\bbroke",
            r"\b(?:because|due to|caused by)\b",
            r"\bi (?:think|believe|guess|suspect|assume)|\b(?:seems|looks like|appears|probably)\b",
            r"\bwork-?around\b",
        ),
    )
)


def reporter_knows(diagnosis: Diagnosis, words: str) -> bool:
    """Tell whether the reporter's own `words` give a cause or a fix, or state this diagnosis."""
    error = diagnosis.trace.error.lower()
    words = simplified_characters(words.lower())
    phrases = (phrase.lower() for phrase in known_errors()[diagnosis.id].unless_told)
    # A phrase that is part of the error does not count: the reporter may only have pasted it.
    if any(phrase in words and phrase not in error for phrase in phrases):
        return True
    return any(
        _EXPLAINED.search(sentence) and not _DOUBTED.search(sentence)
        for sentence in _SENTENCE.findall(words)
    )


def has_investigated(title: str, body: str, prose: str, *, words: int) -> bool:
    """Tell whether the reporter has got past the error's meaning, and is making a case for a bug.

    Someone who is only puzzled may also guess or compare once, so it takes two such signs.
    """
    title = simplified_characters(title.lower())
    if _TITLE_EXPLAINS.search(title) or _LINK_TO_CODE.search(body):
        return True
    written = f"{title}\n{prose.lower()}"
    return (words > MANY_WORDS) + sum(bool(sign.search(written)) for sign in _SIGNS_OF_STUDY) >= 2
