"""GraphQL, executed against GitHub's schema. A value is a dict, and a field with arguments a function."""

import json
from base64 import b64decode, b64encode
from bisect import bisect_right
from datetime import datetime
from functools import partial

import graphql

from corpus.thread import Event
from tests.github.published import checked_query, schema
from tests.github.wire import Reply, stamp

EVENT_TYPES = {
    "labeled": "LabeledEvent",
    "unlabeled": "UnlabeledEvent",
    "closed": "ClosedEvent",
    "reopened": "ReopenedEvent",
    "transferred": "TransferredEvent",
    "comment_deleted": "CommentDeletedEvent",
    "duplicated": "MarkedAsDuplicateEvent",
}


class TypedError(Exception):
    """An error with one of GitHub's types, such as NOT_FOUND. As a field's value, it is raised."""

    def __init__(self, kind, message):
        super().__init__(message)
        self.kind = kind


FORBIDDEN = TypedError("FORBIDDEN", "Resource not accessible by integration")
# As a field's value, this fails every query that asks for the field, without saying where.
BROKEN = TypedError(None, "Something went wrong while executing your query.")


def answer(hub, request, login):
    text = request.body["query"]
    document, problems = checked_query(text)
    hub.violations += [f"GraphQL: {problem}" for problem in problems]
    errors = [{"message": problem} for problem in problems]
    errors += [_undefined(name) for name in hub.missing_fields if name in text]
    if errors:
        return Reply(200, {"errors": errors})

    def repository(_info, owner, name, **_):
        repo = hub.find(f"{owner}/{name}", request)
        return _repository(repo) if repo else TypedError("NOT_FOUND", "No such repository.")

    root = {"repository": repository, "viewer": {"login": login}}
    result = graphql.execute_sync(
        schema(), document, root, variable_values=request.body.get("variables")
    )
    headers = _charge(hub, request)
    for error in result.errors or ():
        if error.original_error is BROKEN:
            return Reply(200, {"data": None, "errors": [{"message": error.message}]}, headers)
        kind = getattr(error.original_error, "kind", None)
        hub.violations += [] if kind else [f"GraphQL: {error.message}"]
        errors.append({"type": kind, "path": error.path, "message": error.message})
    return Reply(200, {"data": result.data} | ({"errors": errors} if errors else {}), headers)


def _undefined(name):
    where = {"argumentName" if name == "enableDuplicate" else "fieldName": name}
    return {"message": f"'{name}' doesn't exist", "extensions": where}


def _charge(hub, request):
    """Take a query's points, if they are counted. A whole issue on a page costs 0.36."""
    if hub.points is None:
        return {}
    size = request.body["variables"].get("size", 0) if "comments" in request.body["query"] else 0
    hub.points -= max(round(0.36 * size), 1)
    reset = int(hub.clock.now().timestamp()) + 3600
    return {
        "X-RateLimit-Limit": 1000,
        "X-RateLimit-Remaining": hub.points,
        "X-RateLimit-Reset": reset,
    }


def connection(items, render=lambda item: item, keys=None):
    """Page through items. As on GitHub, a cursor is the sort key of the last item given."""

    def resolve(_info, first=None, after=None, last=None, **_):
        assert 1 <= (first or last) <= 100, "A connection gives 1 to 100 items."
        order = keys or [(place,) for place in range(len(items))]
        try:
            start = bisect_right(order, tuple(json.loads(b64decode(after)))) if after else 0
        except ValueError:
            return TypedError("INVALID_CURSOR_ARGUMENTS", f"`{after}` is not a valid cursor.")
        start = max(len(items) - last, start) if last else start
        end = min(start + (first or last), len(items))
        cursor = b64encode(json.dumps(order[end - 1]).encode()).decode() if end > start else None
        return {
            "totalCount": len(items),
            "pageInfo": {"hasNextPage": end < len(items), "endCursor": cursor},
            "nodes": [render(item) for item in items[start:end]],
        }

    return resolve


def _repository(repo):
    def issue(_info, number):
        known = number in repo.threads
        return _issue(repo, number) if known else TypedError("NOT_FOUND", "No such issue.")

    def issues(info, **arguments):
        assert arguments["orderBy"] == {"field": "CREATED_AT", "direction": "DESC"}
        since = datetime.fromisoformat(arguments["filterBy"].get("since") or "1970-01-01T00:00Z")
        changed = (repo.threads[n] for n, at in repo.updated.items() if at >= since)
        keys = sorted((-thread.created_at.timestamp(), -thread.number) for thread in changed)
        return connection(keys, lambda key: _issue(repo, -key[1]), keys)(info, **arguments)

    return {
        "databaseId": repo.id,
        "nameWithOwner": repo.name,
        "isPrivate": repo.data["private"],
        "hasIssuesEnabled": repo.data["has_issues"],
        "issue": issue,
        "issues": issues,
    }


def _issue(repo, number):
    thread = repo.threads[number]
    pulls = [pull_request(repo, n) for n in thread.open_pull_requests]
    return {
        **reference(repo, number),
        **_writing(thread),
        "title": thread.title,
        "updatedAt": stamp(repo.updated[number]),
        "lastEditedAt": stamp(thread.edited_at),
        "closedAt": stamp(thread.closed_at),
        "state": thread.state.upper(),
        "stateReason": partial(_state_reason, repo.hub, thread),
        "locked": thread.locked,
        "activeLockReason": thread.lock_reason and thread.lock_reason.upper(),
        "isPinned": thread.pinned,
        "milestone": thread.milestone and {"title": thread.milestone},
        "issueType": thread.issue_type and {"name": thread.issue_type},
        "duplicateOf": reference(repo, thread.duplicate_of[-1]) if thread.duplicate_of else None,
        "labels": connection(thread.labels, lambda name: {"name": name}),
        "assignees": connection(thread.assignees, lambda login: {"login": login}),
        "comments": connection(thread.comments, comment),
        "timelineItems": connection(_timeline(repo, thread)),
        "closedByPullRequestsReferences": connection(pulls),
    } | repo.overrides.get(number, {})


def _state_reason(hub, thread, _info, **arguments):
    """A server from before `duplicateOf` names a duplicate only when asked to."""
    hidden = "duplicateOf" in hub.missing_fields and not arguments["enableDuplicate"]
    if hidden and thread.state_reason == "duplicate":
        return "NOT_PLANNED"
    return thread.state_reason and thread.state_reason.upper()


def comment(it):
    return _writing(it) | {
        "fullDatabaseId": str(it.id),
        "lastEditedAt": stamp(it.edited_at),
        "editor": it.editor and _actor(it.editor, False),
        "isMinimized": bool(it.hidden),
        "minimizedReason": it.hidden,
    }


def reference(repo, number):
    return {"__typename": "Issue", "number": number, "repository": {"databaseId": repo.id}}


def pull_request(repo, number, merged_at=None):
    return reference(repo, number) | {
        "__typename": "PullRequest",
        "url": f"{repo.hub.url}/{repo.name}/pull/{number}",
        "state": "MERGED" if merged_at else "OPEN",
        "mergedAt": stamp(merged_at),
    }


def _timeline(repo, thread):
    events, change, closer = list(thread.events), thread.closing_change, None
    if change:
        closer = pull_request(repo, change.number, change.merged_at) | {"url": change.url}
        closer["__typename"] = "PullRequest" if change.number else "Commit"
        if not any(event.kind == "closed" for event in events):
            events.append(Event(kind="closed", at=thread.closed_at, actor="maintainer"))
    this = reference(repo, thread.number)
    marks = [
        {
            "__typename": "MarkedAsDuplicateEvent",
            "createdAt": stamp(thread.created_at),
            "canonical": reference(repo, original),
            "duplicate": this,
        }
        for original in thread.duplicate_of[:-1]
    ]
    return marks + [
        {
            "__typename": EVENT_TYPES[event.kind],
            "createdAt": stamp(event.at),
            "actor": _actor(event.actor, event.by_bot),
            "label": {"name": event.label},
            "closer": closer,
            "deletedCommentAuthor": event.comment_author and _actor(event.comment_author, False),
            "canonical": this,
        }
        for event in events
    ]


def _writing(it):
    votes = {"THUMBS_UP": it.upvotes, "THUMBS_DOWN": getattr(it, "downvotes", 0)}
    return {
        "author": _actor(it.author, it.by_bot),
        "authorAssociation": it.author_association,
        "createdAt": stamp(it.created_at),
        "body": it.body,
        "reactionGroups": [
            {"content": content, "reactors": {"totalCount": count}}
            for content, count in votes.items()
            if count
        ],
    }


def _actor(login, by_bot):
    """GraphQL gives a bot's login without its suffix, and no author for a deleted account."""
    kind = "Bot" if by_bot or login.endswith("[bot]") else "User"
    return None if login == "ghost" else {"__typename": kind, "login": login.removesuffix("[bot]")}
