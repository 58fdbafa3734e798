"""Choose the few sentences of a comment that are worth quoting."""

import re
from collections.abc import Sequence
from typing import Literal

from corpus.reading.model import Act, Model
from corpus.reading.remarks import POINTS, POSSIBLE, Remark
from corpus.reading.sentences import LONGEST_SENTENCE, Sentence
from corpus.text.chinese import simplified_characters
from corpus.text.prose import IMAGE

Kind = Literal["cause", "fix"]

# In UTF-8 bytes, so that a Chinese character, which says more, counts as three letters.
QUOTE_SIZE = 480
SHORTEST: dict[Kind, int] = {"cause": 20, "fix": 40}

# A longer code block is left out of quotes, since blocks are never cut.
LONGEST_BLOCK = 1600
# The chance above which an earlier sentence is preferred to a likelier one.
CLEAR = 0.6

_HEADING = re.compile(r"#+ \w{1,12}\W*")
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
# A number alone tells a reader nothing; the thread that it names is followed instead.
_BARE_NUMBER = re.compile(r"(?:#\d+|\W)*+")


def quotes(remark: Remark, model: Model) -> dict[Kind, str]:
    """Return a comment's cause or its fix, or both if each makes sense alone.

    A quote is one unbroken run of sentences, so that it never says what its writer did not.
    """
    sentences = remark.sentences
    read = [remark.only(sentence, model) for sentence in sentences]
    usable = [at for at, sentence in enumerate(sentences) if _fits(sentence)]
    if not usable:
        return {}
    spoken = [at for at in usable if not sentences[at].block] or usable
    fix = _best(read, spoken, "fix", "suggestion", "fixed", "pointer")
    cause = _best(read, spoken, "cause", "decline")
    gives_fix = remark.may_say("fix", "fixed") or remark.says("suggestion", "pointer")
    found: dict[Kind, str]
    if not gives_fix and remark.may_say("cause", "decline"):
        found = {"cause": _quote(read, cause)}
    elif cause < fix and read[cause].may_say("cause") and _part(sentences, fix):
        found = {"fix": _quote(read[fix:], 0), "cause": _quote(read[:fix], cause)}
    else:
        found = {"fix": _quote(read, fix)}
    return {kind: text for kind, text in found.items() if not _BARE_NUMBER.fullmatch(text)}


def _best(read: Sequence[Remark], among: Sequence[int], *acts: Act) -> int:
    """Return the first sentence that does one of these things, or else the likeliest to."""
    return max(among, key=lambda at: min(read[at].chance(*acts), CLEAR))


def _size(sentence: Sentence) -> int:
    """Return a sentence's length in bytes, without URLs. Code blocks have a separate limit."""
    return len(sentence.said.encode())


def _fits(sentence: Sentence) -> bool:
    longest = LONGEST_BLOCK if sentence.block else LONGEST_SENTENCE
    return len(sentence.text) <= longest and not _HEADING.fullmatch(sentence.text)


def _part(sentences: Sequence[Sentence], fix: int) -> bool:
    """Tell whether cause and fix each make sense alone, as "my bad" and "rename it" do not."""
    sizes = [len(sentence.text.encode()) for sentence in sentences]
    return sum(sizes[:fix]) >= SHORTEST["cause"] and sum(sizes[fix:]) >= SHORTEST["fix"]


def _quote(read: Sequence[Remark], point: int) -> str:
    """Quote the sentence at `point`, with as much of what follows and precedes it as fits."""
    sentences = [one.sentences[0] for one in read]
    start, end = point, point + 1
    room, block_room = QUOTE_SIZE - _size(sentences[point]), LONGEST_BLOCK
    for following in sentences[end:]:
        block_room -= len(following.text) * following.block
        if block_room < 0 or _size(following) > max(room, 0) or len(following.text) > LONGEST_BLOCK:
            break
        room -= _size(following)
        end += 1
    # Do not end on a sign-off, or on a colon, since what it introduces was cut.
    while end > point + 1 and (_is_aside(read[end - 1]) or sentences[end - 1].said.endswith(":")):
        end -= 1
    while start and _size(sentences[start - 1]) <= room and _fits(sentences[start - 1]):
        # Include a block above only if the text refers to it, as "this should work" does.
        if sentences[start - 1].block and not _ABOUT_BLOCK.match(sentences[start].said):
            break
        start -= 1
        room -= _size(sentences[start])
    while start < point and _is_aside(read[start]):
        start += 1
    return _tidy(sentences[start:end])


def _is_aside(one: Remark) -> bool:
    """Tell whether a sentence is thanks, a request or other talk that a later reader can skip."""
    if one.sentences[0].block or one.shows("CODE", "LINK", "CHANGE", "ISSUE"):
        return False
    aside = one.chance("thanks", "request", "will_try", "me_too", "promise", "stale")
    return aside > max(one.chance(*POINTS), POSSIBLE)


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
