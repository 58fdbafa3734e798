"""Blank out what people paste by accident, so that Wengu never repeats it.

A secret is known by its shape, by its label, by its place in an address, a command or a table,
or by its looks together with a word for credentials nearby.
Every pattern either reads a bounded stretch or consumes what it reads, which keeps the time linear.
"""

from corpus.text.secrets import labels, layouts, nearby, personal, places, shapes
from corpus.text.secrets.values import BLANK, Span

__all__ = ["BLANK", "redact", "secret_spans"]

_FINDERS = (shapes.find, places.find, labels.find, layouts.find, nearby.find, personal.find)
_MOST_ROUNDS = 8


def redact(text: str) -> str:
    """Blank tokens, keys, passwords and personal details. A second call changes nothing."""
    # A blank changes what stands next to its neighbours, which can expose another secret.
    for _ in range(_MOST_ROUNDS):
        blanked = _blank_once(text)
        if blanked == text:
            return text
        text = blanked
    # Only a text built for the purpose gets here, and following it would take quadratic time.
    return BLANK


def secret_spans(text: str) -> list[Span]:
    """Return where the secrets stand, in order and without overlaps."""
    # Searching a lower-case copy is several times faster than ignoring case. The dotted capital
    # is the one letter that grows when lowered, which would shift every position after it.
    lowered = text.replace("İ", "I").lower()
    spans: list[Span] = []
    for start, end in sorted(span for find in _FINDERS for span in find(text, lowered)):
        if spans and start <= spans[-1][1]:
            spans[-1] = spans[-1][0], max(spans[-1][1], end)
        else:
            spans.append((start, end))
    return spans


def _blank_once(text: str) -> str:
    kept, position = [], 0
    for start, end in secret_spans(text):
        kept.append(text[position:start])
        position = end
    return BLANK.join([*kept, text[position:]])
