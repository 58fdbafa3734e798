"""Prepare people's text for a prompt: secrets blanked, on one line, within a number of tokens."""

import re
from collections.abc import Container, Iterator
from itertools import islice

from bot.render.blocks import clean
from corpus.text.fences import segments
from corpus.text.forms import without_empty_form
from corpus.text.prose import HTML_COMMENT, IMAGE, line_key

LONGEST_READ = 20_000
# Of a longer block of code or output, this many lines are kept from each end.
BLOCK_ENDS = 5
LINE_TOKENS = 120

# Each model has its own tokenizer. This count is a little above that of the common ones.
_TOKEN = re.compile(r"[A-Za-z][a-z]{0,7}|\d{1,2}|[^\w\s]{1,2}|\S", re.ASCII)
# Servers that run open models read these as the end of a message, even inside one.
_CONTROL = re.compile(r"<(?=[|｜]|/?(?:s|think|(?:start|end)_of_turn)>)|\[(?=/?INST\])")
# The prompt keeps these brackets for the numbers of passages.
_NUMBER_MARKS = str.maketrans("⟦⟧", "[]")
_LONG_ADDRESS = re.compile(r"(https?://[^\s)]{70})[^\s)]+")


def tokens(text: str) -> int:
    return len(_TOKEN.findall(text))


def cut(text: str, most: int) -> str:
    """Return the start of a text, within `most` tokens."""
    beyond = next(islice(_TOKEN.finditer(text), max(most, 0), None), None)
    return f"{text[: beyond.start()].rstrip()}…" if beyond else text


def blanked(text: str) -> str:
    """Blank secrets. Do this before any other cut, since half a secret is not recognised."""
    if len(text) > LONGEST_READ:
        text = text[:LONGEST_READ].rstrip("".join(map(chr, range(33, 127))))
    return clean(text)


def flat(text: str) -> str:
    """Put a text on one line, so that it cannot pass for the prompt's own lines."""
    text = _LONG_ADDRESS.sub(r"\1…", IMAGE.sub("(picture)", text)).translate(_NUMBER_MARKS)
    lines = (" ".join(line.split()) for line in _CONTROL.sub(r"\g<0> ", text).splitlines())
    return " ¶ ".join(filter(None, lines))


def post(body: str, boilerplate: Container[str], most: int) -> str:
    """Return an opening post without the issue form, and with long logs shortened."""
    text = re.sub(HTML_COMMENT, "", without_empty_form(_both_ends(body)))
    lines = dict.fromkeys(flat(one) for one in _lines(text) if line_key(one) not in boilerplate)
    kept = [cut(line, LINE_TOKENS if len(lines) > 3 else most) for line in lines if line]
    if tokens(whole := " ¶ ".join(kept)) <= most:
        return whole
    # People say at the end what they have tried, and what they are asking for.
    ending: list[str] = []
    while len(kept) > 1 and tokens(" ¶ ".join([kept[-1], *ending])) <= most // 4:
        ending.insert(0, kept.pop())
    tail = " ¶ ".join(ending)
    return f"{cut(' ¶ '.join(kept), most - tokens(tail))} {tail}".rstrip()


def _both_ends(body: str) -> str:
    if len(body) <= LONGEST_READ:
        return blanked(body)
    # More is blanked than is kept, since the cut may fall inside a secret.
    return f"{blanked(body)}\n{blanked(body[-LONGEST_READ:])[-LONGEST_READ // 4 :]}"


def _lines(text: str) -> Iterator[str]:
    for written, fence, code in segments(text):
        lines = [line for line in (code if fence else written).splitlines() if line.strip()]
        too_long = fence and len(lines) > 2 * BLOCK_ENDS + 1
        yield from [*lines[:BLOCK_ENDS], "…", *lines[-BLOCK_ENDS:]] if too_long else lines
