"""Look up Wengu's plain-text phrases, in English or Chinese, in `phrases/`."""

import tomllib
from functools import cache
from pathlib import Path
from typing import Any

from corpus.text.prose import Language


def say(language: Language, phrase: str, /, **values: object) -> str:
    """Fill in a phrase. One inside a TOML table has a dotted name, such as `report.title`."""
    table, _, name = phrase.rpartition(".")
    forms: str | list[str] = (phrases(language)[table] if table else phrases(language))[name]
    return (forms if isinstance(forms, str) else forms[values["n"] != 1]).format(**values)


@cache
def phrases(language: Language) -> dict[str, Any]:
    path = Path(__file__).parent / "phrases" / f"{language}.toml"
    return tomllib.loads(path.read_text("utf-8"))
