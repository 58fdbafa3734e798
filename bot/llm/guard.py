"""The question that a model is asked before an inactive issue is warned."""

from collections.abc import Container

from msgspec import Struct

from bot.llm.endpoint import Prompt
from bot.llm.excerpts import blanked, cut, flat, post
from bot.llm.parsing import last_object
from bot.llm.prompt import ISSUE_TOKENS, ROLES, instructions, opening
from corpus.reading.people import maintainers, role_of, visible_comments
from corpus.thread import Thread

# How a thread ends matters most, so of a long one the first few and the last replies are read.
FIRST, LAST = 3, 15
REPLIES_TOKENS = 4200


class _Said(Struct):
    spare: bool


def guard_prompt(thread: Thread, boilerplate: Container[str]) -> Prompt:
    lines = ["ISSUE", *opening(thread, (), post(thread.body, boilerplate, ISSUE_TOKENS))]
    lines.append(f"Labels: {cut(flat(blanked(', '.join(thread.labels))), 100) or 'none'}")
    replies, maintaining = visible_comments(thread), maintainers(thread)
    left_out = range(FIRST, len(replies) - LAST)
    for at, reply in enumerate(replies):
        if at not in left_out:
            text = post(reply.body, (), REPLIES_TOKENS // (len(replies) - len(left_out)))
            role = ROLES[role_of(reply, thread, maintaining)]
            lines.append(f"Reply by {role}, {reply.created_at:%Y-%m-%d}: {text}")
        elif at == left_out.start:
            lines.append(f"({len(left_out)} replies are left out)")
    return Prompt(instructions("sweep"), "\n".join(lines))


def parse_spared(text: str) -> bool:
    return last_object(text, _Said).spare
