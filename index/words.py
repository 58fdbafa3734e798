"""Split text into what is searched: stems, identifiers and their parts, and Chinese words."""

import re
import threading
import unicodedata
from collections import Counter
from functools import lru_cache

import Stemmer

from corpus.text.chinese import HAN_RUN, cut, simplified

STOP_WORDS = frozenset(
    """a about after all also am an and any are as at be been but by can could did do does for
    from get got had has have hello help hi how i if in into is it its just me my of on or our
    please should so some than thank thanks that the their them then there these they this to us
    was we were what when where which while who why will with would you your
    的 了 是 在 我 有 和 就 都 也 吗 呢 啊 吧 呀 这 那 个 请 请问 你好 您好 谢谢 感谢 一下 一个
    这个 那个 什么 怎么 如何 为什么 是否 是不是 有没有 可以 我们 你们 如下 如题 大佬 麻烦 关于
    bug error errors issue problem question
    时候 但是 然后 还是 或者 以及 进行 报错 出错 错误 问题 求助 请教""".split()  # noqa: SIM905
)

_LATIN = re.compile(r"[^\W\d_\u3400-\u9fff][^\W\u3400-\u9fff]{1,79}|\b[A-Z]?\d{3,5}\b")
_PART = re.compile(r"[A-Z]+(?![a-z])|[A-Z]?[a-z]+|\d{2,}")
_HEX = re.compile(r"x?(?=.*\d)[0-9a-f]{6,}")
_stemming = threading.Lock()
_stemmer = Stemmer.Stemmer("english", 0)


def fold(text: str) -> str:
    """Make full-width forms plain, and Traditional characters Simplified."""
    return simplified(unicodedata.normalize("NFKC", text))


def words(folded: str) -> Counter[str]:
    """Count the words of a text that has been through `fold`."""
    found = [word for token in _LATIN.findall(folded) for word in forms(token)]
    if not folded.isascii():
        found += [
            word for run in HAN_RUN.findall(folded) for word in cut(run) if word not in STOP_WORDS
        ]
    return Counter(found)


def spellings(folded: str) -> dict[str, str]:
    """Map searched words back to what the writer typed, leaving out mere parts of identifiers."""
    typed = {forms(one)[0]: one.strip("_") for one in _LATIN.findall(folded) if forms(one)}
    for run in HAN_RUN.findall(folded):
        typed |= {word: word for word in cut(run) if len(word) > 1 and word not in STOP_WORDS}
    return typed


@lru_cache(maxsize=50_000)
def forms(token: str) -> tuple[str, ...]:
    """Return a token's stem and, if it is an identifier, the stems of its parts."""
    whole = token.lower()
    if whole in STOP_WORDS or _HEX.fullmatch(whole):
        return ()
    parts = [part.lower() for part in _PART.findall(token)] if token.isascii() else []
    kept = [part for part in parts if len(part) > 1 and part != whole and part not in STOP_WORDS]
    with _stemming:
        return tuple(_stemmer.stemWords([whole, *kept]))
