"""The report's sentences, in either language. They are plain text."""

import tomllib
from functools import cache
from pathlib import Path
from typing import Any

from corpus.text.prose import Language

TEMPLATES = Path(__file__).with_name("templates")


def say(language: Language, phrase: str, **values: object) -> str:
    """Fill in a phrase. One with a singular and a plural is chosen by the value `n`."""
    forms: str | list[str] = phrases(language)[phrase]
    text = forms if isinstance(forms, str) else forms[values["n"] != 1]
    return text.format(**values)


def reason(language: Language, silence: str) -> str:
    """Translate a reason for silence, which advice gives in English."""
    translations: dict[str, str] = phrases(language).get("reasons", {})
    return translations.get(silence) or silence[0].upper() + silence[1:]


@cache
def phrases(language: Language) -> dict[str, Any]:
    return tomllib.loads((TEMPLATES / f"{language}.toml").read_text(encoding="utf-8"))
