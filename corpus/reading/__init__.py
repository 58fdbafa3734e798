"""Read a thread as a maintainer does: how it ended, what answered it, and whose turn it is.

Takes values and returns values. May import the rest of `corpus`, but not the store.
"""

from corpus.reading.people import human_comments
from corpus.reading.reader import read_thread
from corpus.reading.references import cited_numbers
from corpus.reading.result import Answer, Kind, Outcome, Reading, Request, Turn

__all__ = [
    "Answer", "Kind", "Outcome", "Reading", "Request", "Turn",
    "cited_numbers", "human_comments", "read_thread",
]  # fmt: skip
