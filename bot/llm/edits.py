"""Tell a trivial edit of an issue, such as a mended typo, from one that may change its answer."""

import re
import zlib

from msgspec import Struct

from corpus.text.chinese import HAN
from corpus.thread import Thread
from corpus.traces import thread_traces

# A replaced word counts as two changes, and a short issue is allowed fewer.
MOST_CHANGES = 4
WORDS_A_CHANGE = 10

_WORD = re.compile(rf"[{HAN}]|n't|\d+(?:\.\d+)*|[^\W\d_{HAN}]+?(?=n't|[\W\d_{HAN}]|$)")
# Changing any one of these can change what the issue says.
_DECISIVE = re.compile(r"\d.*|n't|not?|never|cannot|without|[不没沒无無未]")


class Fingerprint(Struct, frozen=True):
    """Hashes of an issue's words, and one of what must not change: its error and its numbers."""

    decisive: int
    words: frozenset[int]

    def is_like(self, other: "Fingerprint") -> bool:
        allowed = min(MOST_CHANGES, len(self.words) // WORDS_A_CHANGE)
        return self.decisive == other.decisive and len(self.words ^ other.words) <= allowed


def fingerprint(thread: Thread) -> Fingerprint:
    words = _WORD.findall(f"{thread.title}\n{thread.body}".lower())
    errors = [trace.error for trace in thread_traces(thread)[:1]]
    decisive = " ".join([*errors, *filter(_DECISIVE.fullmatch, words)])
    return Fingerprint(_hash(decisive), frozenset(map(_hash, set(words))))


def _hash(text: str) -> int:
    return zlib.crc32(text.encode(errors="replace"))
