"""The issues that are left alone however long they are silent."""

import re

from bot.inactivity.labels import by_maintainer, labelling, names
from bot.inactivity.turn import needs_info_labels
from bot.settings.schema import Inactive, Spared
from corpus.dates import parse_time
from corpus.github import UNKNOWN_TYPE
from corpus.reading.commands import is_told
from corpus.thread import Thread

_SECURITY = re.compile(r"security|vulnerab|\bcve\b|\bghsa\b|安全|漏洞", re.IGNORECASE)
_KEPT = re.compile(r"\b(?:pinned|frozen|keep.?(?:open|alive)|(?:no|not|never).?stale)\b|置顶")
_CONFIRMED = re.compile(
    r"(?<!not.)\b(?:confirmed|accepted|reproduced|help.wanted|good.first.issue)\b|已确认|已复现"
)
_BUG = re.compile(r"(?<!not.)(?<!not.a.)\b(?:bug|regression)\b|缺陷")


def exemption(thread: Thread, settings: Inactive) -> str | None:
    """Return why an issue is spared, or None if it is not."""
    labels = names(thread.labels)
    kinds: dict[Spared, object] = {
        "pinned": thread.pinned or any(map(_KEPT.search, labels)),
        "upvoted": thread.upvotes,
        "security": any(map(_SECURITY.search, (*labels, thread.title, thread.issue_type or ""))),
        "confirmed": any(map(_CONFIRMED.search, labels)) or _is_triaged_bug(thread, settings),
        "pull-request": thread.open_pull_requests,
    }
    spared = {kind for kind in settings.spare if kinds[kind]}
    assignees, milestone = names(thread.assignees), names([thread.milestone or ""])
    types = names(settings.only_issue_types)
    any_of = names(settings.any_of_labels)
    reasons = {
        "it is locked": thread.locked,
        "a maintainer has told Wengu to be quiet": is_told(thread, "quiet"),
        "its type cannot be read": thread.issue_type == UNKNOWN_TYPE,
        "it is pinned": "pinned" in spared,
        "it is upvoted": "upvoted" in spared,
        "it concerns security": "security" in spared,
        "the maintainers have confirmed it": "confirmed" in spared,
        "it has an open pull request": "pull-request" in spared,
        "it has an exempt label": labels & names(settings.exempt_issue_labels),
        "it is assigned": (assignees and settings.exempt_all_assignees)
        or assignees & names(settings.exempt_assignees),
        "it is in a milestone": (milestone and settings.exempt_all_milestones)
        or milestone & names(settings.exempt_milestones),
        "it was opened before `start-date`": settings.start_date is not None
        and thread.created_at < parse_time(settings.start_date),
        "it lacks one of `only-labels`": names(settings.only_labels) - labels,
        "it has none of `any-of-labels`": any_of and not any_of & labels,
        "it is not of `only-issue-types`": types and not types & names([thread.issue_type or ""]),
    }
    return next((reason for reason, applies in reasons.items() if applies), None)


def _is_triaged_bug(thread: Thread, settings: Inactive) -> bool:
    """Tell whether a maintainer labelled it a bug and it has no needs-info label."""
    events = (labelling(thread, label) for label in names(thread.labels) if _BUG.search(label))
    called = any(event and by_maintainer(event, thread) for event in events)
    return called and not needs_info_labels(thread, settings)
