"""Read untrusted YAML into Structs, and say in one sentence what is wrong with it."""

import re
from collections.abc import Collection
from difflib import get_close_matches
from typing import Any, TypeVar

import msgspec
import yaml
from msgspec import inspect

from bot.render.blocks import one_line
from corpus.errors import WenguError

T = TypeVar("T")

LARGEST_FILE = 64_000
DEEPEST = 10
MOST_LISTED = 16

_TYPES = {
    "bool": "true or false",
    "int": "a whole number",
    "float": "a number",
    "str": "text",
    "array": "a list",
    "object": "keys with values",
    "null": "nothing",
}


class _Loader(yaml.SafeLoader):
    """Refuses aliases and deep nesting, which can exhaust memory, and repeated keys."""

    depth = 0

    def compose_node(self, parent: Any, index: Any) -> Any:
        if self.check_event(yaml.AliasEvent):
            raise self._refusal("aliases (*name) are not allowed")
        if self.depth > DEEPEST:
            raise self._refusal("it is nested too deeply")
        self.depth += 1
        node = super().compose_node(parent, index)
        self.depth -= 1
        return node

    def construct_mapping(self, node: Any, deep: bool = False) -> Any:
        mapping = super().construct_mapping(node, deep)
        seen = set()
        for key, _ in node.value:
            if key.value in seen:
                raise self._refusal(f"`{key.value}` is given twice", key.start_mark)
            seen.add(key.value)
        return {str(key): value for key, value in mapping.items()}

    def _refusal(self, problem: str, mark: Any = None) -> yaml.YAMLError:
        return yaml.MarkedYAMLError(problem=problem, problem_mark=mark or self.get_mark())


def load(text: str, kind: type[T], name: str) -> T:
    """Decode the file called `name`. An empty file gives the defaults."""
    if len(text) > LARGEST_FILE:
        raise WenguError(f"{name} is longer than {LARGEST_FILE:,} characters; shorten it.")
    try:
        document = yaml.load(text, _Loader)
    except (yaml.YAMLError, ValueError, LookupError, AttributeError) as error:
        # PyYAML lets plain errors out for values such as the date 2025-13-01.
        mark = getattr(error, "problem_mark", None)
        where = f" at line {mark.line + 1}" if mark else ""
        problem = one_line(getattr(error, "problem", None) or str(error), 120)
        raise WenguError(f"Mend the YAML of {name}{where}: {problem}.") from error
    if isinstance(document, dict):
        # A section whose lines are all commented out keeps its defaults.
        keys = _choices(inspect.type_info(kind), [])
        document = {k: v for k, v in document.items() if v is not None or k not in keys}
    try:
        return msgspec.convert({} if document is None else document, kind)
    except (msgspec.ValidationError, UnicodeError) as error:
        raise WenguError(one_line(_explain(str(error), kind, name), 400)) from error


def hint(given: str, choices: Collection[str]) -> str:
    """Return the end of a sentence about a name that is not among the choices."""
    if close := get_close_matches(given[:60].lower(), choices, n=1):
        return f"did you mean `{close[0]}`?"
    if len(choices) > MOST_LISTED:
        return "see docs/settings.md for the choices."
    return f"use one of {', '.join(choices)}."


def _explain(message: str, kind: type, name: str) -> str:
    problem, _, path = message.partition(" - at `$")
    path = path.strip("`.")
    choices = _choices(inspect.type_info(kind), re.findall(r"[a-z][\w-]*", path))
    if unknown := re.fullmatch(r"Object contains unknown field `(.*)`", problem, re.DOTALL):
        key = f"{path}.{unknown[1][:60]}".lstrip(".")
        return f"{name} has an unknown key `{key}`; {hint(unknown[1], choices)}"
    place = f"`{path}` in {name}" if path else name
    if invalid := re.fullmatch(r"Invalid enum value '(.*)'", problem):
        return f"{place} cannot be `{invalid[1][:60]}`; {hint(invalid[1], choices)}"
    problem = re.sub(r"`([a-z |]+)`", _type_in_words, problem.removeprefix("Object "))
    if choices and problem.startswith("Expected text,"):
        problem = f"use one of {', '.join(choices)}"
    sentence = f"Mend {place}: {problem[:1].lower()}{problem[1:]}"
    return sentence if sentence.endswith((".", "?")) else f"{sentence}."


def _type_in_words(found: re.Match[str]) -> str:
    names = found[1].replace(" | null", "").split(" | ")
    return " or ".join(_TYPES.get(name, f"`{name}`") for name in names)


def _choices(kind: inspect.Type, path: list[str]) -> list[str]:
    """Return the keys, or the fixed values, that are allowed at a path."""
    match kind:
        case inspect.Metadata():
            return _choices(kind.type, path)
        case inspect.CollectionType():
            return _choices(kind.item_type, path)
        case inspect.UnionType():
            return [choice for member in kind.types for choice in _choices(member, path)]
        case inspect.LiteralType():
            return [str(value) for value in kind.values]
        case inspect.StructType():
            fields = {field.encode_name: field.type for field in kind.fields}
            return _choices(fields[path[0]], path[1:]) if path else list(fields)
    return []
