"""Parse each human comment into a remark: its author's role, mentions, sentences and acts."""

import re
from collections.abc import Mapping, Sequence

from msgspec import Struct
from msgspec.structs import replace

from corpus.reading.model import ACTS, Act, Model
from corpus.reading.people import human_comments, is_translation, maintainers, role_of
from corpus.reading.result import Role
from corpus.reading.sentences import Sentence, read_sentences
from corpus.text.fences import has_code_block
from corpus.thread import SIMILAR_COMMAND, Comment, Thread

# The acts that make a comment a possible answer.
POINTS: tuple[Act, ...] = ("cause", "fix", "suggestion", "fixed", "pointer")
LIKELY = 0.5
# The chance at which an act counts as a reason for caution.
POSSIBLE = 0.25
# Of a longer thread, the ends are read, then the reporter's comments, then the best voted.
MOST_COMMENTS, FIRST, LAST = 120, 20, 50

_BOT_SUFFIX = re.compile(r"(?:[-_]?\[?bot\]?)+$")
_NAME = re.compile(r"[a-z\d-]+|机器人")
_MENTION = re.compile(r"(?<![\w.`])@([\w-]+)", re.ASCII)
# Bot commands, such as `/assign` and `+resolved`.
_COMMAND = re.compile(r"^[ \t]*[/+][a-z-]{3,20}(?: [@\w/-]+)?[ \t\r]*$", re.M)
_SIMILAR = re.compile(rf"^[ \t]*{SIMILAR_COMMAND.pattern}", SIMILAR_COMMAND.flags | re.M)


class Remark(Struct, frozen=True, kw_only=True):
    """A parsed comment. `chances` are the tagger's outputs, and `mentions` are lower case."""

    comment: Comment
    role: Role
    sentences: tuple[Sentence, ...]
    chances: Mapping[str, float]
    mentions: frozenset[str]
    commands: tuple[str, ...]
    # It names a bot that gave advice, or directly follows one, so "that worked" may be for the bot.
    to_bot: bool = False

    @property
    def login(self) -> str:
        return self.comment.author.lower()

    @property
    def by_insider(self) -> bool:
        """Tell whether a maintainer wrote this, or a contributor, who may be a private member."""
        return self.role == "maintainer" or self.comment.author_association == "CONTRIBUTOR"

    @property
    def asks(self) -> bool:
        return any(sentence.question for sentence in self.sentences)

    @property
    def understood(self) -> bool:
        return self.says(*ACTS) and not (self.says("worked") and self.may_say("failed"))

    def edited_since(self, reply: "Remark") -> bool:
        return bool(self.comment.edited_at and self.comment.edited_at >= reply.comment.created_at)

    def only(self, sentence: Sentence, model: Model) -> "Remark":
        """Return the remark as it would read if it were this one sentence."""
        chances = model.tag(said([sentence]), self.role == "reporter")
        return replace(self, sentences=(sentence,), chances=chances)

    def chance(self, *acts: Act) -> float:
        return max(self.chances[act] for act in acts)

    def says(self, *acts: Act) -> bool:
        return self.chance(*acts) >= LIKELY

    def may_say(self, *acts: Act) -> bool:
        return self.chance(*acts) >= POSSIBLE

    def shows(self, *things: str) -> bool:
        """Tell whether a sentence holds CODE, an IMAGE, an ISSUE, a CHANGE or a LINK."""
        return any(thing in sentence.said for sentence in self.sentences for thing in things)


def said(sentences: Sequence[Sentence]) -> str:
    """Return sentences as the tagger reads them."""
    return " ".join("CODE" if sentence.block else sentence.said for sentence in sentences)


def read_remarks(thread: Thread, model: Model) -> list[Remark]:
    """Parse a thread's human comments, leaving out those that read as a program's."""
    maintaining = maintainers(thread)
    human = set(human_comments(thread))
    remarks: list[Remark] = []
    after_bot = False
    bots: set[str] = set()
    for comment in _within_limit(thread.comments, thread.author) if human else ():
        remark = _read(comment, role_of(comment, thread, maintaining), model)
        if comment in human and _is_personal(remark):
            remarks.append(replace(remark, to_bot=after_bot or _names_bot(comment.body, bots)))
            after_bot &= not remark.says(*POINTS)
        elif not is_translation(comment) and (remark.may_say(*POINTS) or remark.shows("CODE")):
            after_bot = True
            bots.add(_BOT_SUFFIX.sub("", remark.login))
    return remarks


def _names_bot(body: str, bots: set[str]) -> bool:
    words = set(_NAME.findall(body.lower())) if bots else set()
    return not words.isdisjoint({*bots, "bot", "机器人"})


def _within_limit(comments: Sequence[Comment], reporter: str) -> list[Comment]:
    def worth(at: int) -> tuple[bool, bool, int]:
        at_an_end = not FIRST <= at < len(comments) - LAST
        return at_an_end, comments[at].author == reporter, comments[at].upvotes

    chosen = sorted(range(len(comments)), key=worth)[-MOST_COMMENTS:]
    return [comments[at] for at in sorted(chosen)]


def _is_personal(remark: Remark) -> bool:
    # Whatever the reporter writes counts, and a stale notice shows how the thread ended.
    program = remark.role != "reporter" and remark.says("bot") and not remark.says("stale")
    return bool(remark.sentences or remark.commands) and not program


def _read(comment: Comment, role: Role, model: Model) -> Remark:
    # What follows `/similar` is a query, and `/wengu` is for Wengu alone.
    body = _SIMILAR.split(comment.body, 1)[0]
    body = re.sub(r"(?im)^ {0,3}/wengu\b.*", "", body)
    commands = tuple(command.strip() for command in _COMMAND.findall(body))
    if commands and not has_code_block(body):
        body = _COMMAND.sub("", body)
    sentences = read_sentences(body)
    spoken = "".join(sentence.text for sentence in sentences if not sentence.block)
    return Remark(
        comment=comment,
        role=role,
        sentences=sentences,
        chances=model.tag(said(sentences), role == "reporter"),
        mentions=frozenset(_MENTION.findall(spoken.lower()) if "@" in spoken else ()),
        commands=commands,
    )
