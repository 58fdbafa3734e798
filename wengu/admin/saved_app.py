"""The App's secrets on disk: NAME=VALUE lines, as `docker run --env-file` reads them."""

import os
from collections.abc import Mapping
from functools import partial
from pathlib import Path

from corpus.errors import WenguError


def save_variables(path: Path, variables: Mapping[str, str]) -> None:
    """Write a new file, created with permissions that let only its owner read it."""
    lines = (f"{name}={value.strip()}".replace("\n", "\\n") for name, value in variables.items())
    with open(path, "x", encoding="utf-8", opener=partial(os.open, mode=0o600)) as file:
        file.writelines(f"{line}\n" for line in lines)


def saved_variables(path: Path, environment: Mapping[str, str]) -> dict[str, str]:
    """Return what a saved file adds to the environment, whose own values win.

    It adds nothing when the environment names another App or another server.
    """
    try:
        lines = path.read_text(encoding="utf-8-sig").splitlines()
    except (FileNotFoundError, NotADirectoryError):
        return {}
    except UnicodeError as error:
        raise WenguError(f"{path} is not UTF-8 text; save it as that.") from error
    saved = {}
    for number, line in enumerate(lines, 1):
        name, equals, value = (part.strip() for part in line.partition("="))
        if equals and name.isidentifier():
            saved[name] = value
        elif name and not name.startswith("#"):
            raise WenguError(f"Line {number} of {path} is not NAME=VALUE; mend it.")
    for name in ("GITHUB_APP_ID", "GITHUB_API_URL"):
        if environment.get(name, "").strip().rstrip("/") not in ("", saved.get(name)):
            return {}
    return {name: value for name, value in saved.items() if not environment.get(name)}
