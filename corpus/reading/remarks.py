"""Parse each human comment into a remark: its author's role, mentions, sentences and cues."""

import re

from msgspec import Struct
from msgspec.structs import replace

from corpus.reading.cues import Cue
from corpus.reading.people import human_comments, maintainers, role_of
from corpus.reading.result import Role
from corpus.reading.sentences import LONGEST_SENTENCE, Sentence, read_sentences
from corpus.text.fences import has_code_block
from corpus.thread import SIMILAR_COMMAND, Comment, Thread

# A longer code block is left out of quotes, since blocks are never cut.
LONGEST_BLOCK = 1600

# The cues that mark a sentence as a possible answer.
POINTS: frozenset[Cue] = frozenset(("cause", "fix", "suggestion", "fixed", "limitation", "pointer"))
_ASIDES: frozenset[Cue] = frozenset(("request", "handoff", "will_try", "closing", "closable"))
_COURTESIES: frozenset[Cue] = frozenset(("thanks", "pleasantry"))

_WORD = re.compile(r"[^\W\dA-Z_]|\d|CODE|ISSUE|CHANGE|LINK")
_HEADING = re.compile(r"#+ \w{1,12}\W*")
_ABOUT_THREAD = re.compile(r"issue|\bclos|reopen|inactivity|heard|from bot|关|回复|反馈")
_MENTION = re.compile(r"(?<![\w.`])@([\w-]+)", re.ASCII)
# Bot commands, such as `/assign` and `+resolved`.
_COMMAND = re.compile(r"^[ \t]*[/+][a-z-]{3,20}(?: [@\w/-]+)?[ \t\r]*$", re.M)
_SIMILAR = re.compile(rf"^[ \t]*{SIMILAR_COMMAND.pattern}", SIMILAR_COMMAND.flags | re.M)


class Remark(Struct, frozen=True, kw_only=True):
    """A parsed comment. `substance` is its informative sentences; `mentions` are lower case."""

    comment: Comment
    role: Role
    sentences: tuple[Sentence, ...]
    substance: tuple[Sentence, ...]
    cues: tuple[Cue, ...]
    mentions: frozenset[str]
    commands: tuple[str, ...]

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
    def in_trouble(self) -> bool:
        """Tell whether a third party raises their own problem, which replies may then be about."""
        asking = self.asks and not self.says("request", "suggestion", "fix", "guess")
        passer_by = self.role == "other" and not self.by_insider
        return passer_by and (asking or self.says("me_too", "failed"))

    @property
    def shows_how(self) -> bool:
        """Tell whether a helper gives code or a link, which can answer a question by itself."""
        given = self.shows("CODE") or self.shows("LINK") or any(s.block for s in self.substance)
        return given and self.role != "reporter" and not self.in_trouble

    @property
    def gives_up(self) -> bool:
        """Tell whether this closes the thread for silence or for want of information."""
        return self.says("stale") or (self.says("closing") and self.says("request", "unreproduced"))

    def edited_since(self, reply: "Remark") -> bool:
        return bool(self.comment.edited_at and self.comment.edited_at >= reply.comment.created_at)

    def says(self, *cues: Cue) -> bool:
        return any(map(self.cues.__contains__, cues))

    def last_of(self, *cues: Cue) -> Cue | None:
        """Return whichever of the cues comes last, since it overrides the earlier ones."""
        return next((cue for cue in reversed(self.cues) if cue in cues), None)

    def shows(self, thing: str) -> bool:
        """Tell whether a sentence holds CODE, an IMAGE, an ISSUE, a CHANGE or a LINK."""
        return any(thing in sentence.said for sentence in self.substance)


def read_remarks(thread: Thread) -> list[Remark]:
    """Parse a thread's human comments, leaving out canned replies."""
    maintaining = maintainers(thread)
    remarks = (_read(c, role_of(c, thread, maintaining)) for c in human_comments(thread))
    return [r for r in remarks if (r.sentences or r.commands) and not r.says("canned")]


def _read(comment: Comment, role: Role) -> Remark:
    # What follows `/similar` is a query, which says nothing about the thread.
    body = _SIMILAR.split(comment.body, 1)[0]
    commands = tuple(command.strip() for command in _COMMAND.findall(body))
    if commands and not has_code_block(body):
        body = _COMMAND.sub("", body)
    sentences = _in_context(read_sentences(body), role)
    spoken = "".join(sentence.text for sentence in sentences if not sentence.block)
    return Remark(
        comment=comment,
        role=role,
        sentences=sentences,
        substance=tuple(filter(_tells, sentences)),
        cues=tuple(cue for sentence in sentences for cue in sentence.cues),
        mentions=frozenset(_MENTION.findall(spoken.lower()) if "@" in spoken else ()),
        commands=commands,
    )


def _in_context(sentences: tuple[Sentence, ...], role: Role) -> tuple[Sentence, ...]:
    """Resolve the cues whose meaning depends on the author's role or the rest of the comment."""
    meaning: dict[Cue, Cue] = (
        {"done": "changed"} if role == "reporter" else {"done": "fixed", "will_try": "promise"}
    )
    if any("stale" in sentence.cues for sentence in sentences):
        # "No response for a long time" may describe a server rather than the thread.
        about_thread = any(_ABOUT_THREAD.search(sentence.said) for sentence in sentences)
        meaning["stale"] = "stale" if about_thread else "explains"
    return tuple(
        replace(sentence, cues=tuple(meaning.get(cue, cue) for cue in sentence.cues))
        for sentence in sentences
    )


def _tells(sentence: Sentence) -> bool:
    if len(sentence.text) > (LONGEST_BLOCK if sentence.block else LONGEST_SENTENCE):
        return False
    if _HEADING.fullmatch(sentence.text):
        return False
    cues = set(sentence.cues)
    if sentence.question:
        return "suggestion" in cues or ("request" not in cues and "cause" in cues)
    if "pleasantry" in cues and sentence.said.startswith(("if ", "如", "若")):
        return False
    if sentence.block or cues & (POINTS - {"cause"}) or cues >= {"worked", "changed"}:
        return True
    if cues & {"stale", "me_too", "triage"} or (cues & _ASIDES and "cause" not in cues):
        return False
    return bool(_WORD.search(sentence.said)) and not (
        cues & _COURTESIES and len(sentence.said.encode()) < 80 and "cause" not in cues
    )
