"""Choose the few sentences of a comment that are worth quoting."""

import re
from collections.abc import Sequence
from typing import Literal

from corpus.reading.cues import Cue
from corpus.reading.remarks import LONGEST_BLOCK, POINTS, Remark
from corpus.reading.sentences import Sentence
from corpus.text.chinese import simplified_characters
from corpus.text.prose import IMAGE

Kind = Literal["cause", "fix"]

# In UTF-8 bytes, so that a Chinese character, which says more, counts as three letters.
QUOTE_SIZE = 480
SHORTEST: dict[Kind, int] = {"cause": 20, "fix": 40}

_FIXES: frozenset[Cue] = frozenset(("fix", "suggestion", "fixed", "pointer"))
_OWN_FIXES: frozenset[Cue] = frozenset(("changed", "fix", "fixed"))

_NAME = r"@[\w/-]+"
_THANKS = r"(?:谢{2}|多谢|感谢)"
_OPENING = re.compile(
    rf"""(?:{_NAME}(?![\w/-]|'s|\ (?:and|is|was|has|said|told|wrote|\w\w+[^e\W]ed)\b)
    |\#+\ |[\s,，:：、!！~]
    |(?:hi|hello|hey|dear)\b(?:\ there|\ all|\ [\w-]+(?=,))?|[你您]好
    |(?:thanks|thank\ you|sorry)(?:\ {_NAME}|[,!])
    |(?:{_THANKS}(?:反馈|大家)?|抱歉|不好意思|好的|[恩嗯哦额]+)(?=[，,\ ！!]))*""",
    re.ASCII | re.IGNORECASE | re.VERBOSE,
)
_ENDING = re.compile(
    rf"""[\s,，](?:(?:非常|十分)?{_THANKS}(?:理解|支持|大家|您|你)?|辛苦了
    |thanks|thank\ you|thx|(?:cc\ )?{_NAME})[\s.。!！~]*$""",
    re.ASCII | re.IGNORECASE | re.VERBOSE,
)
_ABOUT_BLOCK = re.compile(r"(?:this|that) (?:should|will|works|fixe)|这样|以上|上面")
_STEP = re.compile(r"[-*+] |\d{1,2}[.、)]")
# A number alone tells a reader nothing; the thread that it names is followed instead.
_BARE_NUMBER = re.compile(r"(?:#\d+|\W)*+")


def size(sentence: Sentence) -> int:
    """Return a sentence's length in bytes, without URLs. Code blocks have a separate limit."""
    return len(sentence.said.encode())


def quotes(remark: Remark) -> dict[Kind, str]:
    """Return a comment's cause or its fix, or both if each makes sense alone."""
    sentences = remark.substance
    fixing = _OWN_FIXES if remark.role == "reporter" or remark.says("worked") else _FIXES
    fixes = [i for i, s in enumerate(sentences) if not fixing.isdisjoint(s.cues)]
    causes = [i for i, s in enumerate(sentences) if "cause" in s.cues and i not in fixes]
    found: dict[Kind, str]
    if causes and fixes and causes[0] < fixes[0] and _part(sentences, fixes[0]):
        before, after = sentences[: fixes[0]], sentences[fixes[0] :]
        found = {"fix": _quote(after, 0), "cause": _quote(before, causes[0])}
    elif fixes:
        found = {"fix": _quote(sentences, fixes[0])}
    elif remark.says("cause", "limitation", "decline") and not remark.says("worked"):
        found = {"cause": _quote(sentences, causes[0] if causes else 0)}
    else:
        found = {"fix": _quote(sentences, 0)}
    return {kind: text for kind, text in found.items() if not _BARE_NUMBER.fullmatch(text)}


def _part(sentences: Sequence[Sentence], fix: int) -> bool:
    """Tell whether cause and fix each make sense alone, as "my bad" and "rename it" do not."""
    sizes = [len(sentence.text.encode()) for sentence in sentences]
    return sum(sizes[:fix]) >= SHORTEST["cause"] and sum(sizes[fix:]) >= SHORTEST["fix"]


def _quote(sentences: Sequence[Sentence], point: int) -> str:
    """Quote the sentence at `point`, with as much of what follows and precedes it as fits."""
    if not sentences:
        return ""
    start, end = point, point + 1
    room, block_room = QUOTE_SIZE - size(sentences[point]), LONGEST_BLOCK
    while end < len(sentences) and _carries_on(sentences, point, end):
        following = sentences[end]
        if following.block:
            block_room -= len(following.text)
        if block_room < 0 or size(following) > max(room, 0):
            break
        room -= size(following)
        end += 1
    # Do not end on a sentence with a colon, since what it introduces was cut.
    while end > point + 1 and sentences[end - 1].said.endswith(":"):
        end -= 1
    while start and size(sentences[start - 1]) <= room:
        # Include a block above only if the text refers to it, as "this should work" does.
        if sentences[start - 1].block and not _ABOUT_BLOCK.match(sentences[start].said):
            break
        start -= 1
        room -= size(sentences[start])
    return _tidy(sentences[start:end])


def _carries_on(sentences: Sequence[Sentence], point: int, index: int) -> bool:
    """Tell whether a sentence continues the point, rather than signing off or changing subject."""
    made, before, this = sentences[point], sentences[index - 1], sentences[index]
    if before.said.endswith((":", ",")) or not POINTS.isdisjoint(this.cues):
        return True
    if index == point + 1 and {"worked", "found"} & set(made.cues) and "changed" not in made.cues:
        # "Figured it out." only announces the answer.
        return True
    if "promise" in this.cues or "proposal" in this.cues:
        return False
    if not before.text.endswith("\n") or POINTS.isdisjoint(made.cues):
        return True
    if made.cues == ("fixed",):
        # What follows "Fixed in 2.1" is bookkeeping.
        return this.said in ("LINK", "CHANGE")
    introduces = index + 1 < len(sentences) and sentences[index + 1].block
    return this.block or introduces or not before.block or bool(_STEP.match(this.text))


def _tidy(sentences: Sequence[Sentence]) -> str:
    text = ""
    for sentence in sentences:
        if sentence.block:
            text = text.rstrip() + sentence.text
        else:
            written = IMAGE.sub("", sentence.text)
            greeting = text[-1:] in "\n" and _OPENING.match(simplified_characters(written))
            text += written[greeting.end() :] if greeting else written
    text = text.strip()
    while ending := _ENDING.search(simplified_characters(text), max(0, len(text) - 60)):
        text = text[: ending.start()].rstrip(" ,，\n")
    return text
