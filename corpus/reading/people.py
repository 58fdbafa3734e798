"""Tell people from bots, and maintainers from other commenters."""

import re

from corpus.reading.result import Role
from corpus.text.chinese import simplified_characters
from corpus.thread import MARKER_PREFIX, Comment, Thread

# Both the warning and the closing note begin with this marker.
STALE_WARNING = f"{MARKER_PREFIX}stale"

_MAINTAINING = ("OWNER", "MEMBER", "COLLABORATOR")
# The word must end the label, so that "spam-filter" is a component.
_SPAM_LABEL = re.compile(
    r"(?i)(?<![a-z])(?<!anti.)(?:spam|scam|abuse|phishing|malware|malicious)\W*$|垃圾(?!回收)|[广廣]告$"
)
_INVALID_LABEL = re.compile(r"(?i)(?<![a-z])invalid\W*$|[无無]效")
_AUTO_REPLY = re.compile(
    r"""(?:邮箱|假期|休假|系统|这是|此为).{0,16}自动回复(?!功能)
    |^\W*(?:自动回复|auto(?:matic|mated)?[-\ ]?(?:reply|response))\s*[:：\]】]
    |(?:邮件|来信|来件|信件).{0,6}(?:已|已经)收到|已收到.{0,6}(?:邮件|来信)
    |无法亲自回复
    |this\ is\ an\ auto(?:matic|mated)?[-\ ]?(?:reply|response|message)
    |\bi(?:'m|\ am|\ will\ be)\ (?:currently\ )?out\ of\ (?:the\ )?office
    |your\ (?:e-?mail|mail)\ has\ been\ received|i\ have\ received\ your\ e-?mail""",
    re.VERBOSE,
)
# Translation bots repeat a person's words, so only their first line gives them away.
_TRANSLATION = re.compile(
    r"""\W{0,8}(?:bot\ detected\b
    |(?:this\ (?:comment|message|issue)\ (?:was|is|has\ been)\ )?
        (?:auto(?:matic(?:ally)?|mated)?|machine)[-\ ]?translat\w+
        (?:\ (?:from|to|by)\b|\W*$|\W*[:(\]])
    |(?:以下[为是]|本条[为是]?)?(?:自动|机器)翻译(?:\W*$|[:：】\]（(]|自))""",
    re.IGNORECASE | re.VERBOSE | re.MULTILINE,
)
_HINT = re.compile("回复|收到|auto|office|received")


def human_comments(thread: Thread) -> list[Comment]:
    """Return the comments that a person wrote: no bots, no Wengu, no mail auto-replies."""
    return [
        comment
        for comment in thread.comments
        if not (comment.automatic or comment.hidden in ("spam", "abuse"))
        and not _is_auto_reply(comment.body)
        and not (is_translation(comment) and comment.author != thread.author)
    ]


def visible_comments(thread: Thread) -> list[Comment]:
    return [comment for comment in human_comments(thread) if not comment.hidden]


def is_translation(comment: Comment) -> bool:
    # Someone who quotes a translation adds a second ">" to its first line.
    return bool(_TRANSLATION.match(comment.body)) and comment.body[:8].count(">") < 2


def _is_auto_reply(body: str) -> bool:
    opening = simplified_characters(body[:200].lower())
    if not _HINT.search(opening):
        return False
    # Someone who quotes an auto-reply is a person.
    return any(_AUTO_REPLY.search(line) for line in opening.splitlines() if line[:1] != ">")


def maintainers(thread: Thread) -> set[str]:
    """Return the maintainers, also by their actions, since GitHub hides private members."""
    known = {c.author for c in thread.comments if c.author_association in _MAINTAINING}
    if thread.author_association in _MAINTAINING:
        known.add(thread.author)
    # The reporter's actions prove nothing: they can close it, and forms add labels in their name.
    triage = (e for e in thread.events if e.kind in ("labeled", "unlabeled", "closed"))
    acted = {event.actor for event in triage if not event.automatic}
    return (known | (acted - {thread.author})) - {"ghost"}


def is_spam(thread: Thread) -> bool:
    return thread.lock_reason == "spam" or any(map(_SPAM_LABEL.search, thread.labels))


def is_invalid(thread: Thread) -> bool:
    """Tell whether maintainers marked a thread so that nothing in it may be quoted."""
    return is_spam(thread) or any(map(_INVALID_LABEL.search, thread.labels))


def role_of(comment: Comment, thread: Thread, maintaining: set[str]) -> Role:
    """Return the role of a comment's author. Deleted accounts all share the login "ghost"."""
    if comment.author == thread.author and comment.author not in ("", "ghost"):
        return "reporter"
    return "maintainer" if comment.author in maintaining else "other"


def closed_by_program(thread: Thread) -> bool:
    """Tell whether a bot, or Wengu on a person's token, closed the issue with no linked fix."""
    if thread.state == "open" or thread.closing_change:
        return False
    closes = [event for event in thread.events if event.kind == "closed"]
    if closes and closes[-1].automatic:
        return True
    closed_at = closes[-1].at if closes else thread.closed_at
    warnings = [c.created_at for c in thread.comments if c.body.startswith(STALE_WARNING)]
    return bool(warnings) and not any(
        warnings[-1] < comment.created_at and (closed_at is None or comment.created_at <= closed_at)
        for comment in human_comments(thread)
    )


def reopened_after(comment: Comment, thread: Thread) -> bool:
    """Tell whether a person reopened the issue since, other than to undo a close for inactivity."""
    return any(
        event.kind == "reopened" and not event.automatic and event.at > comment.created_at
        for event in thread.events
    ) and not any(
        later.body.startswith(STALE_WARNING) and later.created_at > comment.created_at
        for later in thread.comments
    )
