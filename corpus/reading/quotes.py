"""Choose the passage of a comment that is worth quoting."""

import re
from collections.abc import Sequence

from corpus.reading.model import Act, Model
from corpus.reading.remarks import POINTS, POSSIBLE, Remark
from corpus.reading.result import Kind
from corpus.reading.sentences import LONGEST_SENTENCE, Sentence
from corpus.text.chinese import simplified_characters
from corpus.text.prose import IMAGE

# In UTF-8 bytes, so that a Chinese character, which says more, counts as three letters.
QUOTE_SIZE = 560
# Words this brief are taken to be about whatever picture or block comes with them.
CAPTION_SIZE = 45

# A longer code block is left out of quotes, since blocks are never cut.
LONGEST_BLOCK = 900
# A line of a block counts as at least this many characters, which limits its height too.
LINE_SIZE = 40
# The chance above which an earlier sentence is preferred to a likelier one.
CLEAR = 0.6
SIGN_OFFS: tuple[Act, ...] = ("thanks", "request", "will_try", "me_too", "promise", "stale")
ACTS_OF: dict[Kind, tuple[Act, ...]] = {
    "cause": ("cause", "decline"),
    "fix": ("fix", "suggestion", "fixed", "pointer"),
}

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
_ABOUT_BLOCK = re.compile(r"^(?:this|that) (?:should|will|works|fixe)|above|这[样个]|以上|上面")
# A number alone tells a reader nothing; the thread that it names is followed instead.
_BARE_NUMBER = re.compile(r"(?:#\d+|\W)*+")


def kind_of(remark: Remark) -> Kind:
    """A comment that gives both a cause and a fix is quoted once, as a fix."""
    gives_fix = remark.may_say("fix", "fixed") or remark.says("suggestion", "pointer")
    return "cause" if not gives_fix and remark.may_say(*ACTS_OF["cause"]) else "fix"


def passage(remark: Remark, model: Model) -> str:
    """Return a short comment whole, and of a long one the part around its point.

    It is one unbroken run of sentences, so that it never says what its writer did not. It is
    empty if it would make no sense alone.
    """
    sentences = remark.sentences
    if not any(map(fits, sentences)):
        return ""
    if _is_short(sentences):
        start, end = 0, len(sentences)
    else:
        start, end = _around(sentences, _point(remark, model))

    quoted = _trimmed(sentences[start:end], remark, model)
    text = joined(quoted)
    return "" if _is_caption(quoted, remark) or _BARE_NUMBER.fullmatch(text) else text


def _trimmed(run: Sequence[Sentence], remark: Remark, model: Model) -> Sequence[Sentence]:
    """Drop thanks from the start and sign-offs from the end, but never the last of the words."""

    def is_aside(at: int, *acts: Act) -> bool:
        return sum(not one.block for one in run) > 1 and _is_aside(
            remark.only(run[at], model), acts
        )

    # What a closing colon introduces was cut.
    while len(run) > 1 and (run[-1].said.endswith(":") or is_aside(-1, *SIGN_OFFS)):
        run = run[:-1]
    # An opening question stays, since "if not, delete it" may hang on it.
    while len(run) > 1 and not run[1].block and (not fits(run[0]) or is_aside(0, "thanks")):
        run = run[1:]
    return run


def _is_short(sentences: Sequence[Sentence]) -> bool:
    pasted = sum(map(_block_size, sentences))
    spoken = (sentence for sentence in sentences if not sentence.block)
    fitting = all(len(sentence.text) <= LONGEST_SENTENCE for sentence in spoken)
    return fitting and pasted <= LONGEST_BLOCK and sum(map(_size, sentences)) <= QUOTE_SIZE


def _point(remark: Remark, model: Model) -> int:
    """Return the first sentence that makes the comment's point, or else the likeliest to."""
    sentences, acts = remark.sentences, ACTS_OF[kind_of(remark)]
    usable = [at for at, sentence in enumerate(sentences) if fits(sentence)]
    chances = {}
    for at in [at for at in usable if not sentences[at].block] or usable:
        chances[at] = remark.only(sentences[at], model).chance(*acts)
        if chances[at] >= CLEAR:
            break
    return max(chances, key=chances.__getitem__)


def _is_caption(quoted: Sequence[Sentence], remark: Remark) -> bool:
    """Tell whether the words only point at a picture or a block that the quote cannot hold."""
    has_more = remark.shows("IMAGE") or any(sentence.block for sentence in remark.sentences)
    concrete = any(one.block or re.search("CODE|LINK|CHANGE", one.said) for one in quoted)
    brief = not concrete and sum(map(_size, quoted)) <= CAPTION_SIZE
    return has_more and (brief or quoted[-1].said.endswith(":"))


def _size(sentence: Sentence) -> int:
    """Return a sentence's length in bytes, without URLs. Code blocks have a separate limit."""
    return len(sentence.said.encode())


def _block_size(sentence: Sentence) -> int:
    return sentence.block * max(len(sentence.text), LINE_SIZE * sentence.text.count("\n"))


def fits(sentence: Sentence) -> bool:
    if sentence.block:
        return _block_size(sentence) <= LONGEST_BLOCK
    return len(sentence.text) <= LONGEST_SENTENCE and not _HEADING.fullmatch(sentence.text)


def _around(sentences: Sequence[Sentence], point: int) -> tuple[int, int]:
    """Return the bounds of the sentence at `point`, with what fits on either side."""
    # The sentence just before often holds the condition under which the advice applies.
    start = point - (point > 0 and fits(sentences[point - 1]) and not sentences[point - 1].block)
    end = point + 1
    room, block_room = QUOTE_SIZE - sum(map(_size, sentences[start:end])), LONGEST_BLOCK
    for following in sentences[end:]:
        too_long = _size(following) > max(room, 0) or len(following.text) > LONGEST_BLOCK
        if too_long or _block_size(following) > block_room:
            break
        room -= _size(following)
        block_room -= _block_size(following)
        end += 1
    while start and _size(sentences[start - 1]) <= room and fits(sentences[start - 1]):
        # Include a block above only if the text refers to it, as "this should work" does.
        if sentences[start - 1].block and not _ABOUT_BLOCK.search(sentences[start].said):
            break
        if (block_room := block_room - _block_size(sentences[start - 1])) < 0:
            break
        start -= 1
        room -= _size(sentences[start])
    return start, end


def _is_aside(one: Remark, acts: Sequence[Act]) -> bool:
    """Tell whether a sentence only does one of these things, so that a later reader can skip it."""
    if one.sentences[0].block or one.shows("CODE", "LINK", "CHANGE", "ISSUE"):
        return False
    return one.chance(*acts) > max(one.chance(*POINTS), POSSIBLE)


def joined(sentences: Sequence[Sentence]) -> str:
    """Return sentences as one text, without pictures, greetings and closing thanks."""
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
