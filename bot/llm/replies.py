"""Choose the replies that a model reads, and cut them into passages that it may quote."""

from collections.abc import Iterator, Sequence

from msgspec import Struct
from msgspec.structs import replace

from bot.llm.excerpts import blanked, cut, flat, tokens
from corpus.reading import Answer, Reading
from corpus.reading.answers import is_ruled_out
from corpus.reading.model import BUILT_IN
from corpus.reading.people import is_invalid
from corpus.reading.quotes import fits, joined, kind_of
from corpus.reading.remarks import POINTS, Remark, read_remarks
from corpus.reading.sentences import Sentence, read_sentences
from corpus.reading.verdicts import find_verdicts, is_endorsed
from corpus.thread import Thread
from index.words import fold, words

# In tokens. A passage ends at the first break after this size.
PASSAGE_SIZE = 40
# How much of a code block is shown. A quote has all of it.
BLOCK_SIZE = 60
# What a line costs besides its text.
OVERHEAD = 7
MOST_REPLIES = 10


class Passage(Struct, frozen=True):
    """Consecutive sentences of one reply, with secrets blanked."""

    sentences: tuple[Sentence, ...]

    @property
    def shown(self) -> str:
        parts = (
            cut(flat(one.text), BLOCK_SIZE) if one.block else flat(one.text)
            for one in self.sentences
        )
        return " ".join(parts)


class Excerpt(Struct, frozen=True):
    """The start of a reply. `answer` describes it, and lacks only the text."""

    answer: Answer
    passages: tuple[Passage, ...]
    whole: bool
    disputed: bool

    def quoted(self, start: int, end: int) -> Answer | None:
        """Return a run of passages as an answer, unless it must not be quoted."""
        sentences = [one for passage in self.passages[start:end] for one in passage.sentences]
        # What a closing colon introduces would be missing.
        while sentences and (sentences[-1].said.endswith(":") or not fits(sentences[-1])):
            sentences.pop()
        text = joined(sentences)
        usable = text and not self.disputed and all(fits(one) for one in sentences if one.block)
        return replace(self.answer, text=text) if usable else None


def excerpts(thread: Thread, reading: Reading, asked: set[str], room: int) -> list[Excerpt]:
    """Return the likeliest answers that fit in `room` tokens, in the order written.

    `asked` holds the new issue's words.
    """
    remarks, answers = read_remarks(thread, BUILT_IN), {one.comment_id for one in reading.answers}

    def promise(at: int) -> float:
        remark = remarks[at]
        said = words(fold(remark.comment.body[:1000])).keys()
        return (
            remark.chances["answer"]
            + remark.chance(*POINTS, "decline", "promise", "duplicate") / 2
            + (remark.comment.id in answers)
            + remark.by_insider / 4
            + len(asked & said) / (len(said) + 10)
        )

    chosen: dict[int, Excerpt] = {}
    ranked = sorted(_visible(thread, remarks), key=promise, reverse=True)[:MOST_REPLIES]
    for at in ranked:
        reply = _excerpt(thread, remarks, at)
        # One long reply leaves some room for the others.
        share = room if at == ranked[-1] else max(room * 2 // 3, min(room, 100))
        if shown := _first(reply.passages, share):
            room -= sum(map(_cost, shown))
            chosen[at] = replace(reply, passages=shown, whole=shown == reply.passages)
    return [chosen[at] for at in sorted(chosen)]


def whole_reply(thread: Thread, comment_id: int) -> Excerpt | None:
    remarks = read_remarks(thread, BUILT_IN)
    found = (at for at in _visible(thread, remarks) if remarks[at].comment.id == comment_id)
    return next((_excerpt(thread, remarks, at) for at in found), None)


def _visible(thread: Thread, remarks: Sequence[Remark]) -> list[int]:
    shown = [at for at, one in enumerate(remarks) if one.sentences and not one.comment.hidden]
    return [] if is_invalid(thread) else shown


def _excerpt(thread: Thread, remarks: Sequence[Remark], at: int) -> Excerpt:
    remark, verdict = remarks[at], find_verdicts(remarks).get(at)
    return Excerpt(
        _described(remark, verdict in ("confirmed", "own fix"), is_endorsed(remarks, at)),
        tuple(_passages(read_sentences(blanked(remark.comment.body)))),
        whole=True,
        disputed=verdict == "disputed" or is_ruled_out(remark, thread),
    )


def _described(remark: Remark, confirmed: bool, endorsed: bool) -> Answer:
    return Answer(
        comment_id=remark.comment.id,
        kind=kind_of(remark),
        text="",
        author=remark.comment.author,
        role=remark.role,
        written_at=remark.comment.created_at,
        confirmed=confirmed,
        endorsed=endorsed,
    )


def _passages(sentences: Sequence[Sentence]) -> Iterator[Passage]:
    """Group sentences, never parting a block from the words that introduce it."""
    run: list[Sentence] = []
    for sentence in sentences:
        size = tokens(Passage(tuple(run)).shown)
        attached = sentence.block or (run and run[-1].said.endswith(":"))
        new_line = bool(run) and run[-1].text.endswith("\n")
        if not attached and size >= (PASSAGE_SIZE // 2 if new_line else PASSAGE_SIZE):
            yield Passage(tuple(run))
            run = []
        run.append(sentence)
    if run:
        yield Passage(tuple(run))


def _first(passages: Sequence[Passage], room: int) -> tuple[Passage, ...]:
    for count, passage in enumerate(passages):
        if (room := room - _cost(passage)) < 0:
            return tuple(passages[:count])
    return tuple(passages)


def _cost(passage: Passage) -> int:
    return tokens(passage.shown) + OVERHEAD
