"""Turn a decoded JSON record from Wengu's export, `gh` or the REST API into a thread."""

import re
from collections.abc import Callable
from functools import lru_cache
from typing import Annotated, Any

import msgspec

from corpus.dates import parse_time
from corpus.thread import Thread, hiding_reason

Record = dict[str, Any]
IssueNumber = Annotated[int, msgspec.Meta(gt=0, lt=2**31)]

REQUIRED = ("number", "title", "created_at")
# Defaults for the fields that neither the record nor a stored thread supplies.
BLANK: Record = {"body": "", "author": "ghost", "state": "open", "closed_at": None}
BLANK |= {"state_reason": None, "labels": (), "duplicate_of": (), "comments": ()}
RENAMED = {"user": "author", "is_pinned": "pinned", "active_lock_reason": "lock_reason"}


def to_thread(raw: object, stored: Callable[[int], Thread | None]) -> Thread:
    """Raise ValueError naming the field that is wrong.

    A record with only some of the fields updates the stored thread instead of emptying the rest.
    """
    record = _post(raw)
    if missing := [name for name in REQUIRED if record.get(name) is None]:
        raise ValueError(f"`{missing[0]}` is missing")
    try:
        record["number"] = msgspec.convert(record["number"], IssueNumber, strict=False)
    except msgspec.ValidationError as error:
        raise ValueError(f"`number` must be an issue number ({error})") from error
    _flatten(record)
    _read_comments(record)
    if not record.keys() >= BLANK.keys():
        closed = {"state": "closed"} if record.get("closed_at") else {}
        record = BLANK | (msgspec.to_builtins(stored(record["number"])) or {}) | closed | record
    record |= {name: blank for name, blank in BLANK.items() if record[name] in (None, "")}
    return msgspec.convert(record, Thread, strict=False)


def _flatten(record: Record) -> None:
    for name in ("state", "state_reason", "lock_reason"):
        if isinstance(record.get(name), str):
            record[name] = record[name].strip().lower()
    for name in ("labels", "assignees"):
        if isinstance(record.get(name), list):
            record[name] = [_name(item) for item in record[name]]
    for name in ("milestone", "issue_type"):
        if name in record:
            record[name] = _name(record[name])
    if isinstance(record.get("events"), list):
        record["events"] = [_fields(event) for event in record["events"]]
    if record.get("closing_change"):
        record["closing_change"] = _fields(record["closing_change"])


def _read_comments(record: Record) -> None:
    # The REST API gives only the number of comments.
    if isinstance(record.get("comments"), int):
        del record["comments"]
    elif isinstance(record.get("comments"), list):
        comments = map(_comment, record["comments"])
        record["comments"] = sorted(comments, key=lambda comment: comment["created_at"])
        for comment in record["comments"]:
            # `gh` says only that a comment was edited, so assume that it was after every reply.
            if comment.get("includes_created_edit") and not comment.get("edited_at"):
                comment["edited_at"] = record["comments"][-1]["created_at"]


def _comment(raw: object) -> Record:
    comment = _post(raw)
    if not comment.get("created_at"):
        raise ValueError("a comment's `created_at` is missing")
    # `gh` gives a GraphQL node id, but links need the numeric id, which is in the URL.
    if linked := re.search(r"#issuecomment-(\d+)$", str(comment.get("url"))):
        comment["id"] = int(linked[1])
    if reason := hiding_reason(comment.get("is_minimized"), comment.get("minimized_reason")):
        comment["hidden"] = reason
    if comment.get("updated_at") not in (None, "", comment["created_at"]):
        comment.setdefault("edited_at", comment["updated_at"])
    blank = {"author": "ghost", "author_association": "NONE", "body": ""}
    return comment | {name: value for name, value in blank.items() if not comment.get(name)}


def _post(raw: object) -> Record:
    """Read what issues and comments have in common."""
    post = _fields(raw)
    if isinstance(author := post.get("author"), dict):
        post["author"] = _name(author)
        post["by_bot"] = bool(author.get("is_bot")) or author.get("type") == "Bot"
    elif isinstance(author, str):
        post["author"] = author.strip()
    for group in post.get("reaction_groups") or ():
        if votes := {"THUMBS_UP": "upvotes", "THUMBS_DOWN": "downvotes"}.get(group["content"]):
            post[votes] = group["users"]["totalCount"]
    return post


def _fields(raw: object) -> Record:
    if not isinstance(raw, dict):
        raise ValueError(f"expected an object, not {type(raw).__name__}")
    fields = {_key(key): value for key, value in raw.items()}
    for name in ("created_at", "closed_at", "edited_at", "updated_at", "merged_at", "at"):
        if fields.get(name):
            try:
                fields[name] = parse_time(fields[name])
            except (ValueError, OverflowError) as error:
                raise ValueError(f"`{name}`: {error}") from error
    return fields


def _name(value: object) -> object:
    if isinstance(value, dict):
        return value.get("login") or value.get("name") or value.get("title")
    return value


@lru_cache(maxsize=1000)
def _key(key: str) -> str:
    snake = re.sub(r"(?<=[a-z])(?=[A-Z])", "_", key.strip()).lower()
    return RENAMED.get(snake, snake)
