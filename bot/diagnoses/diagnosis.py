"""Pick the diagnosis for an issue's root error, and fill in its values."""

from collections.abc import Container, Sequence
from string import Template

from msgspec import Struct

from bot.diagnoses.catalogue import known_errors
from bot.render.markdown import code
from corpus.text.prose import Language
from corpus.traces import Trace


class Diagnosis(Struct, frozen=True):
    """What an error means and what to try, as Markdown that is safe to post."""

    id: str
    trace: Trace
    cause: dict[Language, str]
    step: dict[Language, str]


def diagnose(traces: Sequence[Trace], *, disabled: Container[str] = ()) -> Diagnosis | None:
    """Explain the root error, which comes first, or return None if it is not a well-known one.

    Later errors are ignored: they tend to be its consequences, or unrelated.
    """
    if not traces or (root := traces[0]).doubtful or _is_only_named(root):
        return None
    for name, known in known_errors().items():
        if (values := known.recognise(root)) is None:
            continue
        # Whoever switched off the best explanation does not want a vaguer one in its place.
        if name in disabled:
            return None
        return Diagnosis(name, root, _fill(known.cause, values), _fill(known.step, values))
    return None


def _is_only_named(trace: Trace) -> bool:
    """Tell whether there is just an error's name, as in a sentence that may only mention it."""
    return not trace.frames and " " not in trace.error


def _fill(sentences: dict[Language, str], values: dict[str, str]) -> dict[Language, str]:
    spans = {name: code(value) for name, value in values.items()}
    return {language: Template(text).substitute(spans) for language, text in sentences.items()}
