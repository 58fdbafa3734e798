"""The phrase book: all that Wengu says, in either language, as plain text."""

import tomllib
from functools import cache
from pathlib import Path
from typing import Any

from corpus.text.prose import Language


def say(language: Language, phrase: str, /, **values: object) -> str:
    """Fill in a phrase. One from a table of the book is named like `report.title`."""
    table, _, name = phrase.rpartition(".")
    forms: str | list[str] = (phrases(language)[table] if table else phrases(language))[name]
    return (forms if isinstance(forms, str) else forms[values["n"] != 1]).format(**values)


@cache
def phrases(language: Language) -> dict[str, Any]:
    return tomllib.loads(
        (Path(__file__).parent / "phrases" / f"{language}.toml").read_text("utf-8")
    )
