"""Check a machine translation, which is the only text of a model's that a reader may see."""

import re
import unicodedata

from bot.render.blocks import blocks, clean, plain
from corpus.text.hazards import addresses, has_risky_command
from corpus.text.prose import Language, language, prose
from index.encoder import Encoder

# The least cosine between a sentence of the translation and some part of the original.
SAME_MEANING = 0.66
MOST_GROWTH = 2

# Numbers, mentions, code, options, paths and identifiers.
_LITERAL = re.compile(
    r"`([^`]+)`|(@[\w-]+|(?<![\w-])--?[A-Za-z][\w-]*|\d+(?:\.\d+)*"
    r"|[\w~$]*(?:[./\\_=]\w+)+|\b[a-z]+[A-Z]\w*|[$|<>{}]|&&)",
    re.ASCII,
)
_LATIN = re.compile("[a-z]+")
_SENTENCE_END = re.compile(r"(?<=[。！？；\n])|(?<=[.!?;])\s")


def checked(translation: str, original: str, wanted: Language, encoder: Encoder) -> str:
    """Return a translation as one line of Markdown, unless it is needless or adds anything."""
    text, said = " ".join(clean(translation).split()), prose(original)
    if not text or not said or language("", said) == wanted:
        return ""
    if (
        language("", text) != wanted
        or len(text.encode()) > MOST_GROWTH * len(original.encode()) + 40
    ):
        return ""
    # Markdown can hide a digit or a link in an entity, so what is shown is checked as well.
    forms = text, plain(text)
    if (
        "```" in text
        or len(blocks(text)) != 1
        or any(_adds(one, original, wanted) for one in forms)
    ):
        return ""
    return text if _means_the_same(text, plain(original), encoder) else ""


def _adds(translation: str, original: str, wanted: Language) -> bool:
    if not addresses(translation) <= addresses(original):
        return True
    if has_risky_command(translation) and not has_risky_command(original):
        return True
    translation, original = (unicodedata.normalize("NFKC", one) for one in (translation, original))
    digits = re.compile(r"\d+(?:\.\d+)*")
    mentions = re.compile(r"@[\w-]+", re.ASCII)
    if any(
        set(one.findall(translation)) - set(one.findall(original)) for one in (digits, mentions)
    ):
        return True
    literals = {code or bare for code, bare in _LITERAL.findall(translation)} - {"e.g", "i.e"}
    # In Chinese, any word in Latin letters is a name or code.
    names = _LATIN.findall(translation.lower()) if wanted == "zh" else []
    return any(one.lower() not in original.lower() for one in (*literals, *names))


def _means_the_same(translation: str, original: str, encoder: Encoder) -> bool:
    """The model also read the new issue, whose author may have told it to write something else."""
    parts = [encoder.encode(one) for one in (original, *_sentences(original))]
    return all(
        max(float(encoder.encode(sentence) @ part) for part in parts) >= SAME_MEANING
        for sentence in _sentences(translation)
    )


def _sentences(text: str) -> list[str]:
    return [one.strip() for one in _SENTENCE_END.split(text) if one.strip()]
