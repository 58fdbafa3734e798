"""Turn the signals behind a match into reasons to show, such as "same error"."""

import numpy as np

from index.entry import Field, IndexedDocument, term, unpack
from index.match import Evidence
from index.repository import RepositoryIndex
from index.signals import Signals
from index.words import fold, spellings

LEAST_RARITY = 0.3
SIMILAR_ERROR = 0.6
SIMILAR_TITLE = 0.5
SIMILAR_MEANING = 0.5


def telling_words(index: RepositoryIndex, title: str) -> dict[int, str]:
    """Return a title's rare words by term, rarest first. A body's rare words might be secrets."""
    typed = {term(Field.TEXT, word): seen for word, seen in spellings(fold(title)).items()}
    rarity = dict(zip(typed, index.rarity(np.array(list(typed), np.uint32)), strict=True))
    rarest = sorted(typed, key=lambda one: (-rarity[one], -len(typed[one])))
    return {one: typed[one] for one in rarest if rarity[one] >= LEAST_RARITY}


def evidence(signals: Signals, at: int, other: IndexedDocument, words: dict[int, str]) -> Evidence:
    similar_error = signals["both_errors"][at] and signals["error"][at] >= SIMILAR_ERROR
    shared = np.isin(np.array(list(words), np.uint32), unpack([other])[0])
    return Evidence(
        error="same" if signals["same_error"][at] else "similar" if similar_error else None,
        frames=int(signals["same_frames"][at]),
        title=bool(signals["title"][at] >= SIMILAR_TITLE),
        description=bool(signals["meaning"][at] >= SIMILAR_MEANING),
        words=tuple(word for word, held in zip(words.values(), shared, strict=True) if held)[:3],
    )
