"""Cut a long text down to the parts near errors, which bounds the parsing time."""

from corpus.traces.parsers import PARSERS, REPORTS

# GitHub's own limit on a body, so nothing that was typed into it is cut for its length.
MOST_CHARACTERS = 65_536
MOST_LINES = 1500
PIECE = 2048
BLOCK_LINES = 20
END = 6000

# A sign is a substring that triggers a parser. Log prefixes are still on, so it may be anywhere.
_SIGNS = sorted({sign.lstrip("\n") for signs in (*PARSERS.values(), REPORTS) for sign in signs})


def excerpt(text: str) -> str:
    """Return the text, nothing if no parser would read it, or a huge log's parts near errors."""
    if len(text) <= MOST_CHARACTERS:
        return text if any(sign in text for sign in _SIGNS) else ""
    return _pieces_near_signs(text, MOST_CHARACTERS)


def shortened(text: str, most: int) -> str:
    """Return a log within `most` characters: its parts near errors, and its end."""
    if len(text) <= most:
        return text
    return f"{_pieces_near_signs(text[: -most // 2], most // 2)}{text[-most // 2 :]}"


def _pieces_near_signs(text: str, most: int) -> str:
    pieces = [text[start : start + PIECE] for start in range(0, len(text), PIECE)]
    return "".join(_near_signs(pieces, 1, most // PIECE))


def ends(text: str) -> str:
    """Return a text, or the whole lines at each end of a long one, where failures are told."""
    if len(text) <= 2 * END:
        return text
    head, tail = text[:END].rpartition("\n")[0], text[-END:].partition("\n")[2]
    # The part that is left out may open or close a code block.
    crossed = text.count("```", len(head), len(text) - len(tail)) % 2
    return "\n".join([head, "```" * crossed, tail])


def telling_lines(text: str) -> list[str]:
    """Return the non-blank lines or, if there are too many, only those near an error."""
    lines = [line for line in text.split("\n") if line and not line.isspace()]
    return lines if len(lines) <= MOST_LINES else _near_signs(lines, BLOCK_LINES, MOST_LINES)


def _near_signs(parts: list[str], size: int, most: int) -> list[str]:
    """Keep `most` parts, in blocks of `size`. Rare signs go first, as common ones are log noise."""
    blocks = ["".join(parts[start : start + size]) for start in range(0, len(parts), size)]
    hits = ([at for at, block in enumerate(blocks) if sign in block] for sign in _SIGNS)
    kept: set[int] = set()
    for found in sorted(hits, key=len):
        near = sorted({at + step for at in found for step in (-1, 0, 1)} - kept - {-1, len(blocks)})
        half = (most // size - len(kept)) // 2
        kept.update(near[:half], near[::-1][:half])
    return [part for at in sorted(kept) for part in parts[at * size : (at + 1) * size]]
