"""Cut runs of Chinese characters into words with jieba, and make Traditional ones Simplified."""

import io
import re
import threading
import warnings
from bisect import bisect_left
from functools import cache, lru_cache
from typing import Any

HAN = "\u3400-\u9fff"
HAN_RUN = re.compile(f"[{HAN}]+")
# Software terms that jieba's newspaper dictionary lacks: it cuts 启动时报错 as 启动/时报/错.
TRADE_WORDS = "报错 显存 预训练 数据集 自定义 多卡 单卡 闪退 白屏 卡死 源码 依赖 部署 微调"
TRADE_FREQUENCY = 20_000
# The sum of the dictionary's counts.
DICTIONARY_TOTAL = 60_101_967

_lock = threading.Lock()


class _Segmenter:
    """jieba with a lazy dictionary: a word is loaded when its first character is first seen.

    jieba's own `initialize` reads all 350,000, which takes nine times as long at each start.
    """

    def __init__(self) -> None:
        # Its source has old escape sequences, which Python warns of when it first compiles them.
        with warnings.catch_warnings(action="ignore"):
            import jieba

        self._jieba = jieba.Tokenizer()
        self._jieba.total, self._jieba.initialized = DICTIONARY_TOTAL, True
        with self._jieba.get_dict_file() as file:
            self._lines = sorted(file.read().splitlines())
        self._met: set[str] = set()

    def cut(self, run: str) -> tuple[str, ...]:
        for character in set(run) - self._met:
            start = character.encode()
            first, last = (bisect_left(self._lines, key) for key in (start, start + b"\xff"))
            own = [f"{w} {TRADE_FREQUENCY}" for w in TRADE_WORDS.split() if w[0] == character]
            lines = io.BytesIO(b"\n".join([*self._lines[first:last], *map(str.encode, own)]))
            self._jieba.FREQ |= self._jieba.gen_pfdict(lines)[0]
            self._met.add(character)
        return tuple(self._jieba.cut(run, HMM=False))


@lru_cache(maxsize=2000)
def cut(run: str) -> tuple[str, ...]:
    with _lock:
        return _segmenter().cut(run)


def simplified(text: str) -> str:
    """Make a text Simplified. In Traditional text, Taiwan's terms (記憶體) are mapped too."""
    return text if text.isascii() else HAN_RUN.sub(lambda run: _converted(run[0], "tw2sp"), text)


def simplified_characters(text: str) -> str:
    """Convert character for character, so that a position in the result holds in the original."""
    return text if text.isascii() else HAN_RUN.sub(lambda run: _converted(run[0], "t2s"), text)


@lru_cache(maxsize=4000)
def _converted(run: str, rules: str) -> str:
    return run if _converter("t2s").convert(run) == run else str(_converter(rules).convert(run))


@cache
def _segmenter() -> _Segmenter:
    return _Segmenter()


@cache
def _converter(name: str) -> Any:
    from opencc import OpenCC

    return OpenCC(name)
