"""Find the issues that a text cites."""

import re

from corpus.text.fences import segments
from corpus.text.prose import HTML_COMMENT

_CODE = re.compile(rf"`+[^`\n]*`+|{HTML_COMMENT}")
_NAME = r"[\w.-]{1,40}/[\w.-]{1,100}"

# `#12`, unless it is an entity, a colour, a stack frame or the number of something else.
SHORT = r"""(?<![\w&/#=])(?<!comment\ )(?<!frame\ )(?<!thread\ )(?<!line\ )(?<!color:\ )
    (?<!step\ )(?<!build\ )\#(?P<short>[1-9]\d{0,6})
    (?![\w;]|[.-]\d|:?\ +(?:0x|pc\ |SMP\b|/[\w.]
        |[\w:<>~.]{1,200}\ ?\([^()\n]{0,200}\)\ (?:at|from)\ ))"""

_CITATION = re.compile(
    rf"""://[^/\s]{{1,100}}/(?P<linked>{_NAME})/issues/(?P<in_link>[1-9]\d{{0,8}})(?!\d)
    |(?<![\w./-])(?P<named>{_NAME})\#(?P<after_name>[1-9]\d{{0,8}})(?!\w)
    |{SHORT}""",
    re.ASCII | re.IGNORECASE | re.VERBOSE,
)


def cited_numbers(text: str, repository_name: str | None = None) -> set[int]:
    """Return the numbers of the repository's issues that a text cites outside code.

    Without the repository's name, every link to an issue is taken to be one of its own.
    """
    if "#" not in text and "/issues/" not in text:
        return set()
    ours = (repository_name or "").lower()
    numbers = set()
    unfenced = " ".join(written for written, fence, _ in segments(text) if not fence)
    for cited in _CITATION.finditer(_CODE.sub(" ", unfenced)):
        name = cited["linked"] or cited["named"]
        if not name or name.lower() == ours or (cited["linked"] and not ours):
            numbers.add(int(cited["short"] or cited["in_link"] or cited["after_name"]))
    return numbers
