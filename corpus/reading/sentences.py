"""Cut a comment into its writer's own sentences and the blocks that they pasted."""

import re
from collections.abc import Iterator
from itertools import islice
from textwrap import dedent

from msgspec import Struct

from corpus.reading.plain import URL, plain
from corpus.text.chinese import HAN
from corpus.text.fences import segments
from corpus.text.mail import without_mail_tail
from corpus.text.prose import HTML_COMMENT, prose

# Limits that bound the reading time. A comment usually makes its point well within them.
LONGEST_COMMENT = 20_000
LONGEST_SENTENCE = 700
MOST_SENTENCES = 60

_HIDDEN = re.compile(rf"{HTML_COMMENT}|<(s|del|strike)>.*?(?:</\1>|\Z)|~~(?<!~~~)[^~\n]+~~", re.S)
# A line that starts like prose: with Chinese, Markdown, an issue reference or plain words.
_SPEECH = re.compile(
    rf"""[-*+\d.)\s]{{0,6}}(?:
        [{HAN}@`\[]|!\[|https?:|\#+\ |\*\*
        |\#\d+(?:$|\ [a-z]+\b|\ ?[{HAN}])
        |(?!at\ |import\ |from\ \S+\ import)[A-Za-z']+
            (?:[.!?:]*$|[,.!]?\ (?:[A-Za-z']+(?:[\ ,.:：!?]|$)|[@\#`\[]|http))
    )""",
    re.VERBOSE,
)
_REACTION = re.compile(r"\+\d+(?:$|[ ,.!，])|(?::[\w+-]+:|[\U0001f300-\U0001faff?？ ])+$")
_SENTENCE = re.compile(
    rf"""(?:\d{{1,2}}\.\ )?(?:[^`\[h.!?。！？]+|`+[^`]*`+|\[[^\[\]]*\]\([^()\s]*\)|{URL}(?<![.!?])
    |[`\[h]|(?<=e\.g)\.|(?<=i\.e)\.|(?<=\bvs)\.|\.(?=\S)|[!?](?=[!-~]))*+[.!?。！？]*\s*""",
    re.VERBOSE,
)
_QUESTION = re.compile(r"(?:\?|[吗嘛呢]|(?<![什怎那这多要])么)\W*(?:NAME\W*)*$")


class Sentence(Struct, frozen=True, kw_only=True):
    """A sentence, or a block of code or output, as written and with the space that follows it.

    `said` is the normalised form that `plain.plain` gives. It is empty for a block.
    """

    text: str
    block: bool = False
    said: str = ""
    question: bool = False


def read_sentences(body: str) -> tuple[Sentence, ...]:
    """Return a comment's sentences, without quotes, hidden or struck text, or e-mail tails."""
    text = without_mail_tail(body[:LONGEST_COMMENT].replace("\r\n", "\n"))
    return tuple(islice(_sentences(text), MOST_SENTENCES))


def _sentences(text: str) -> Iterator[Sentence]:
    for written, fence, code in segments(text):
        if fence:
            opening = written[: written.find(code)] if code.startswith("\n") else fence
            block = "\n".join([opening.strip(), dedent(code).strip("\n"), fence])
            yield Sentence(text=f"\n{block}\n", block=True)
        else:
            yield from _unfenced(written)


def _unfenced(text: str) -> Iterator[Sentence]:
    pasted: list[str] = []
    for line in _HIDDEN.sub("", text).split("\n"):
        bare = line.strip()
        if not bare or bare.startswith(">"):
            continue
        if (pasted and line.startswith(("  ", "\t"))) or _is_pasted(line, bare):
            pasted.append(line.rstrip())
        else:
            yield from _as_block(pasted)
            pasted = []
            yield from _split_line(bare)
    yield from _as_block(pasted)


def _is_pasted(line: str, bare: str) -> bool:
    if bare.endswith(("{", "}", ");")) and bare.isascii() and "`" not in bare:
        return True
    if _SPEECH.match(bare) or _REACTION.match(bare) or bare.startswith(("- ", "* ")):
        return False
    return line.startswith(("    ", "\t", "|")) or not prose(bare)


def _as_block(lines: list[str]) -> Iterator[Sentence]:
    """Yield lines pasted without a fence as one block, fenced if their layout needs it."""
    if not lines:
        return
    code = dedent("\n".join(lines))
    if len(lines) > 1 or lines[0][0].isspace():
        fence = "````" if "```" in code else "```"
        code = f"{fence}\n{code}\n{fence}"
    yield Sentence(text=f"\n{code}\n", block=True)


def _split_line(line: str) -> Iterator[Sentence]:
    for sentence in _SENTENCE.findall(line + "\n"):
        if sentence.strip():
            said = plain(sentence[:LONGEST_SENTENCE])
            question = bool(_QUESTION.search(said[-60:])) or said.startswith("请问")
            yield Sentence(text=sentence, said=said, question=question)
