"""Render Jinja templates, a repository's own among them, in bounded time and space.

Jinja's sandbox guards data but not resources. So templates get conditions, loops over the lists
they are given, and a few filters: nothing that can recurse, multiply or store a value.
"""

from collections.abc import Mapping
from functools import lru_cache

from jinja2 import StrictUndefined, Template, TemplateError, TemplateSyntaxError, meta, nodes
from jinja2.sandbox import ImmutableSandboxedEnvironment

LONGEST_OUTPUT = 60_000
DEEPEST_LOOP = 2

_FILTERS = ("default", "first", "last", "length")
_ALLOWED = (
    *(nodes.Output, nodes.TemplateData, nodes.If, nodes.For, nodes.CondExpr),
    *(nodes.Name, nodes.Const, nodes.Getattr, nodes.Getitem, nodes.Filter),
    *(nodes.Compare, nodes.Operand, nodes.And, nodes.Or, nodes.Not),
)


class BadTemplate(ValueError):
    """The message says what to change."""


def _listed(value: object) -> object:
    if not isinstance(value, list | tuple):
        raise BadTemplate("a loop must go over a list")
    return value


_JINJA = ImmutableSandboxedEnvironment(
    undefined=StrictUndefined, trim_blocks=True, lstrip_blocks=True, optimized=False
)
_JINJA.globals.clear()
_JINJA.filters = {name: _JINJA.filters[name] for name in _FILTERS} | {"listed": _listed}


def names(source: str) -> set[str]:
    """Return the values that a template asks for, or raise BadTemplate."""
    _compiled(source)
    return meta.find_undeclared_variables(_JINJA.parse(source))


def fill(source: str, values: Mapping[str, object]) -> str:
    """Render a template. The values must be escaped already."""
    pieces, size = [], 0
    try:
        for piece in _compiled(source).generate(values):
            pieces.append(piece)
            if (size := size + len(piece)) > LONGEST_OUTPUT:
                raise BadTemplate(f"it gives more than {LONGEST_OUTPUT:,} characters")
    except (TemplateError, TypeError, LookupError, ValueError) as error:
        raise BadTemplate(f"the template failed ({error})") from error
    return "".join(pieces).strip()


@lru_cache(maxsize=64)
def _compiled(source: str) -> Template:
    try:
        tree = _JINJA.parse(source)
        _restrict(tree, loops=0)
        return _JINJA.from_string(tree)
    except TemplateSyntaxError as error:
        problem = str(error.message).rstrip(".")
        raise BadTemplate(f"line {error.lineno} of the template is wrong ({problem})") from error
    except (RecursionError, SyntaxError) as error:
        raise BadTemplate("the template is nested too deeply") from error


def _restrict(parent: nodes.Node, loops: int) -> None:
    for node in parent.iter_child_nodes():
        if not isinstance(node, _ALLOWED):
            raise BadTemplate(
                f"line {node.lineno} of the template uses {type(node).__name__}, "
                "but only values, `if`, `for` and simple filters are allowed"
            )
        _restrict(node, loops + isinstance(node, nodes.For))
        if isinstance(node, nodes.For):
            if loops == DEEPEST_LOOP:
                raise BadTemplate(f"nest at most {DEEPEST_LOOP} loops in the template")
            node.iter = nodes.Filter(node.iter, "listed", [], [], None, None, lineno=node.lineno)
