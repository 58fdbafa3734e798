"""Search a repository's docs by section. They are few, so every section is scored."""

import hashlib
import json
import math
import re
from collections import Counter, defaultdict
from collections.abc import Iterable
from pathlib import Path
from typing import Any
from urllib.parse import unquote

import msgspec
import numpy as np
import sqlalchemy as sa
from msgspec import Struct

from corpus.documents import Document
from corpus.pages.sections import Section, sections
from corpus.store import Store
from corpus.tables import pages
from corpus.traces.keys import error_key
from index.encoder import Encoder
from index.match import RELATED
from index.models.compiled import Vector
from index.page_priors import priors
from index.ranker import weigh
from index.signals import Signals
from index.vector_stats import unit
from index.words import fold, words

# `training/pages.py` fits these.
WEIGHTS = Path(__file__).with_name("page_weights.json")
MOST_SECTIONS = 5000
MOST_FOUND, MOST_OF_A_PAGE = 5, 2
LONGEST_READ = 6000
# Few sections cannot tell what is rare or typical, so they count as having this many more.
PRIOR = 20
# The relevance of an FAQ's entry by its cosine with the issue, and of any other section.
COSINES, RELEVANCES = (0.87, 0.91, 0.93, 0.955), (0.1, 0.6, 0.8, 0.92)
SAME_ERROR = 0.8
SHORTEST_ERROR = 25
# Below both of these, a section has nothing to do with the query.
NEAR_COSINE, NEAR_WORDS = 0.85, 0.12

_MARKUP = re.compile(r"<[^<>]+>|\]\([^()]*\)|\[")
_CODE = re.compile(r"--[a-z][\w-]+|\b[A-Z]{2,}_[A-Z_]+|\b[a-z]++(?:[-.][a-z]++)+\b")
_ADDRESS = re.compile(r"https?://[^\s/()<>]+((?:/[^\s()<>#?]*)?)#([\w%-]+)")
_ENDING = re.compile(r"(?i)(?:(?:^|/)(?:index|readme))?(?:\.\w+)?/?$")


class PageMatch(Struct, frozen=True):
    """`relevance` is the chance that a link is useful. One not `near` is never shown."""

    section: Section
    relevance: float
    near: bool


class PageIndex:
    """The sections of one repository's pages, as they were at `versions`. It never changes."""

    def __init__(self, store: Store, encoder: Encoder, repository_id: int) -> None:
        self.encoder = encoder
        self.versions: dict[str, str] = {}
        self.sections: list[Section] = []
        vectors: list[bytes] = []
        query = sa.select(pages).filter_by(repository_id=repository_id)
        with store.reading() as connection:
            rows = sorted(
                connection.execute(query), key=lambda row: (row.path.count("/"), row.path)
            )
        for row in rows:
            found = sections(row.path, row.text)[: MOST_SECTIONS - len(self.sections)]
            self.versions[row.path] = row.version
            self.sections += found
            vectors += self._vectors(store, row, [text for one in found for text in _texts(one)])
        size = len(encoder.manifest.centre)
        both = np.frombuffer(b"".join(vectors), np.float16).astype(np.float32).reshape(-1, 2, size)
        self._whole, self._headings = both[:, 0], both[:, 1]
        total = self._whole.sum(axis=0) + PRIOR * np.array(encoder.manifest.centre, np.float32)
        self._centre = total / (len(self.sections) + PRIOR)
        self._centred = unit(self._whole - self._centre)
        self._priors = priors(self.sections)
        self._weights = json.loads(WEIGHTS.read_bytes())
        self._index_words()

    def search(
        self, query: Document, passage: str, links: Iterable[tuple[str, float, float]]
    ) -> list[PageMatch]:
        """Return the nearest sections. `passage` is the query as the encoder reads it.

        `links` are maintainers' replies in like threads, each with its confidence and relevance.
        """
        if not self.sections:
            return []
        signals = self.signals(query, passage, links)
        scores = weigh(self._weights, signals)
        vector, title = self.encoder.encode(passage), self.encoder.encode(query.title or passage)
        cosines = np.maximum(self._whole @ vector, self._headings @ title)
        relevance = np.maximum(self._as_questions(query, cosines), signals["answered"])
        near = (cosines >= NEAR_COSINE) | (signals["text"] >= NEAR_WORDS) | (signals["linked"] > 0)
        found, of_page = [], Counter[str]()
        for at in np.lexsort((-scores, -relevance * (relevance >= RELATED))).tolist():
            section = self.sections[at]
            of_page[section.path] += 1
            if of_page[section.path] <= MOST_OF_A_PAGE:
                found.append(PageMatch(section, float(relevance[at]), bool(near[at])))
            if len(found) == MOST_FOUND:
                break
        return found

    def signals(
        self, query: Document, passage: str, links: Iterable[tuple[str, float, float]]
    ) -> Signals:
        linked, answered = np.zeros((2, len(self.sections)))
        for reply, same, related in links:
            for at in self.linked(reply):
                linked[at], answered[at] = max(linked[at], related), max(answered[at], same)
        twice = f"{query.title}\n{query.title}\n"
        return self._priors | {
            "meaning": self._centred @ unit(self.encoder.encode(passage) - self._centre),
            "text": self._overlap(twice + query.text[:LONGEST_READ]),
            "prose": self._overlap(twice + query.prose[: LONGEST_READ // 2]),
            "code": self._shared_code(twice + query.text[:LONGEST_READ]),
            "linked": linked,
            "answered": answered,
        }

    def _as_questions(self, query: Document, cosines: Vector) -> Vector:
        """Only an FAQ's entry can be sure. Prose that resembles an issue is seldom news to it."""
        chances = np.interp(cosines, COSINES, RELEVANCES).astype(np.float32)
        error = next((one.error_key for one in query.traces[:1] if one.telling), "")
        for at, text in self._questions.items() if len(error) >= SHORTEST_ERROR else ():
            chances[at] = max(chances[at], SAME_ERROR * (error in text))
        return np.where(
            [at in self._questions for at in range(len(chances))], chances, RELEVANCES[0]
        )

    def _vectors(
        self, store: Store, row: sa.Row[*tuple[Any, ...]], texts: list[str]
    ) -> list[bytes]:
        """Encode only the texts that the page's stored vectors lack."""
        identity = self.encoder.manifest.identity
        keys = [hashlib.sha256(f"{identity}{text}".encode()).digest()[:12] for text in texts]
        kept: dict[bytes, bytes] = msgspec.msgpack.decode(row.vectors) if row.vectors else {}
        new = {k: self.encoder.start(t) for k, t in zip(keys, texts, strict=True) if k not in kept}
        if new:
            kept |= {key: one.result().astype(np.float16).tobytes() for key, one in new.items()}
            update = sa.update(pages).filter_by(repository_id=row.repository_id, path=row.path)
            with store.writing() as connection:
                connection.execute(
                    update, {"vectors": msgspec.msgpack.encode({k: kept[k] for k in keys})}
                )
        return [kept[key] for key in keys]

    def _index_words(self) -> None:
        counts = [
            words(fold(f"{_texts(one)[1]}\n" * 2 + one.text[:LONGEST_READ]))
            for one in self.sections
        ]
        holding = Counter(word for count in counts for word in count)
        self._rarity = {word: math.log((len(counts) + PRIOR) / n) for word, n in holding.items()}
        postings = defaultdict(list)
        for at, count in enumerate(counts):
            for word, weight in self._weighted(count).items():
                postings[word].append((at, weight))
        self._postings = {word: np.array(found, np.float32).T for word, found in postings.items()}
        self._code = [
            set(_CODE.findall(f"{one.heading} {one.text[:LONGEST_READ]}")) for one in self.sections
        ]
        self._code_counts = Counter(name for names in self._code for name in names)
        self._questions = {
            at: " ".join(map(error_key, f"{one.heading}\n{one.text[:LONGEST_READ]}".splitlines()))
            for at, one in enumerate(self.sections)
            if one.is_question
        }

    def _weighted(self, count: Counter[str]) -> dict[str, float]:
        known = {
            w: (1 + math.log(n)) * self._rarity[w] for w, n in count.items() if w in self._rarity
        }
        # One more rare word is assumed, so that two very short texts cannot match fully.
        length = math.hypot(*known.values(), math.log(len(self.sections) + PRIOR))
        return {word: weight / length for word, weight in known.items()}

    def _overlap(self, text: str) -> Vector:
        scores = np.zeros(len(self.sections), np.float32)
        for word, weight in self._weighted(words(fold(text))).items():
            places, weights = self._postings[word]
            scores[places.astype(int)] += weight * weights
        return scores

    def _shared_code(self, text: str) -> Vector:
        """Score the options and settings that a text shares with each section, rare ones most."""
        asked, size = set(_CODE.findall(text)), len(self.sections)
        shared = (
            sum(math.log(size / self._code_counts[one]) for one in asked & names)
            / math.sqrt(len(names) + 4)
            for names in self._code
        )
        return np.log1p(np.fromiter(shared, np.float32))

    def linked(self, reply: str) -> list[int]:
        """Return the sections that a text links, on GitHub or on whatever site publishes them."""
        found = []
        for path, anchor in _ADDRESS.findall(reply):
            page, anchor = _ENDING.sub("", path).rpartition("/")[2].lower(), unquote(anchor).lower()
            stems = {
                _ENDING.sub("", one.path).rpartition("/")[2].lower(): at
                for at, one in reversed(list(enumerate(self.sections)))
                if one.anchor == anchor
            }
            # The README has no name of its own in an address.
            found += [stems[stem] for stem in (page, "") if stem in stems][:1]
        return found


def _texts(section: Section) -> tuple[str, str]:
    """Return what is encoded: the section under its headings, and its own heading or question."""
    text = " ".join(_MARKUP.sub("", section.text[:LONGEST_READ]).split())[:1500]
    title = " › ".join((*section.trail[-2:], section.heading))
    return f"{title}\n{text}", section.heading
