"""Turn GraphQL's issues into threads. Whatever the credentials cannot see arrives as null."""

from datetime import datetime
from typing import Any, Literal

from corpus.thread import Change, Comment, Event, Thread, hiding_reason

Node = dict[str, Any]

# Stands for a linked pull request that is in another repository or cannot be read.
UNKNOWN_PULL_REQUEST = 0
# Stands for an issue type that the credentials may not read.
UNKNOWN_TYPE = "(unreadable)"

_KINDS: dict[str, Literal["labeled", "unlabeled", "closed", "reopened", "transferred"]] = {
    "LabeledEvent": "labeled",
    "UnlabeledEvent": "unlabeled",
    "ClosedEvent": "closed",
    "ReopenedEvent": "reopened",
    "TransferredEvent": "transferred",
}


def to_thread(issue: Node) -> Thread:
    """Convert an issue with all its pages fetched. Links to other repositories are left out."""
    closed = issue["state"] == "CLOSED"
    timeline = _items(issue["timelineItems"])
    author, by_bot = _who(issue["author"])
    return Thread(
        number=issue["number"],
        title=issue["title"],
        body=issue["body"],
        author=author,
        by_bot=by_bot,
        author_association=issue["authorAssociation"],
        created_at=datetime.fromisoformat(issue["createdAt"]),
        edited_at=_moment(issue["lastEditedAt"]),
        closed_at=_moment(issue["closedAt"]) if closed else None,
        state="closed" if closed else "open",
        state_reason=issue["stateReason"] and issue["stateReason"].lower(),
        labels=tuple(label["name"] for label in _items(issue["labels"])),
        duplicate_of=_originals(issue, timeline),
        comments=to_comments(issue["comments"]),
        closing_change=_closing_change(issue, timeline) if closed else None,
        open_pull_requests=_open_pull_requests(issue),
        upvotes=_votes(issue, "THUMBS_UP"),
        assignees=tuple(user["login"] for user in _items(issue["assignees"])),
        milestone=(issue["milestone"] or {}).get("title"),
        issue_type=(issue.get("issueType") or {}).get("name"),
        locked=issue["locked"],
        lock_reason=(issue.get("activeLockReason") or "").lower() or None,
        pinned=bool(issue["isPinned"]),
        events=tuple(filter(None, (_event(item, issue) for item in timeline))),
    )


def to_comments(connection: Node) -> tuple[Comment, ...]:
    return tuple(map(_comment, _items(connection)))


def _comment(node: Node) -> Comment:
    author, by_bot = _who(node["author"])
    return Comment(
        id=int(node["fullDatabaseId"]),
        author=author,
        by_bot=by_bot,
        author_association=node["authorAssociation"],
        created_at=datetime.fromisoformat(node["createdAt"]),
        body=node["body"],
        upvotes=_votes(node, "THUMBS_UP"),
        downvotes=_votes(node, "THUMBS_DOWN"),
        edited_at=_moment(node.get("lastEditedAt")),
        editor=_who(node["editor"])[0] if node.get("editor") else None,
        hidden=hiding_reason(node.get("isMinimized"), node["minimizedReason"]),
    )


def _event(item: Node, issue: Node) -> Event | None:
    actor, by_bot = _who(item["actor"])
    at = datetime.fromisoformat(item["createdAt"])
    if kind := _KINDS.get(item["__typename"]):
        label = (item.get("label") or {}).get("name")
        return Event(kind=kind, at=at, actor=actor, by_bot=by_bot, label=label)
    if item["__typename"] == "CommentDeletedEvent":
        author, _ = _who(item["deletedCommentAuthor"])
        return Event(
            kind="comment_deleted", at=at, actor=actor, by_bot=by_bot, comment_author=author
        )
    marked = item["__typename"] == "MarkedAsDuplicateEvent"
    if marked and _number(item["canonical"], issue) == issue["number"]:
        return Event(kind="duplicated", at=at, actor=actor, by_bot=by_bot)
    return None


def _originals(issue: Node, timeline: list[Node]) -> tuple[int, ...]:
    """Return the issues that this one duplicates. GitHub lists each mark on both issues."""
    marked = {
        _number(item["canonical"], issue): item["__typename"] == "MarkedAsDuplicateEvent"
        for item in timeline
        if "canonical" in item
    }
    marked[_number(issue.get("duplicateOf"), issue)] = True
    return tuple(n for n, stands in marked.items() if stands and n and n != issue["number"])


def _closing_change(issue: Node, timeline: list[Node]) -> Change | None:
    """Return what closed the issue last, or else a linked pull request that was merged."""
    closers = [item["closer"] for item in timeline if "closer" in item][-1:]
    linked = _items(issue["closedByPullRequestsReferences"])
    merged = sorted((pull for pull in linked if pull["mergedAt"]), key=lambda it: it["mergedAt"])
    fixed = issue["stateReason"] not in ("NOT_PLANNED", "DUPLICATE")
    for change in closers + (merged[::-1] if fixed else []):
        if _is_local(change, issue):
            merged_at = _moment(change.get("mergedAt"))
            return Change(url=change["url"], number=change.get("number"), merged_at=merged_at)
    return None


def _open_pull_requests(issue: Node) -> tuple[int, ...]:
    """Return the open linked pull requests. Unreadable ones count, to prevent a wrong close."""
    linked = (issue["closedByPullRequestsReferences"] or {"nodes": [None]})["nodes"]
    return tuple(
        _number(pull, issue) or UNKNOWN_PULL_REQUEST
        for pull in linked
        if pull is None or pull["state"] == "OPEN"
    )


def _is_local(node: Node | None, issue: Node) -> bool:
    return bool(node and node.get("repository") == issue["repository"])


def _number(node: Node | None, issue: Node) -> int | None:
    return node["number"] if node and _is_local(node, issue) else None


def _who(actor: Node | None) -> tuple[str, bool]:
    """Return the login as REST spells it, and whether it is a bot's."""
    if actor is None:
        return "ghost", False
    if actor["__typename"] == "Bot":
        return actor["login"].removesuffix("[bot]") + "[bot]", True
    return actor["login"], False


def _votes(node: Node, content: str) -> int:
    groups = node["reactionGroups"] or ()
    return sum(group["reactors"]["totalCount"] for group in groups if group["content"] == content)


def _items(connection: Node | None) -> list[Node]:
    return [node for node in connection["nodes"] if node] if connection else []


def _moment(text: str | None) -> datetime | None:
    return datetime.fromisoformat(text) if text else None
