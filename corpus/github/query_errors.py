"""What the errors in a GraphQL answer mean. Some leave the rest of the answer usable."""

from contextlib import suppress

from corpus.github.errors import BadCursor, GitHubError, Overloaded, Refused, Unreadable
from corpus.github.nodes import UNKNOWN_TYPE, Node
from corpus.github.queries import OPTIONAL

_PULL_REQUEST_LINKS = ("closer", "closedByPullRequestsReferences")
# Fields that can lead to what the credentials may not read, such as a private pull request.
LINKS = frozenset((*_PULL_REQUEST_LINKS, "canonical", "duplicate", "duplicateOf", "issueType"))


def undefined(errors: list[Node]) -> frozenset[str]:
    """Return the optional fields and arguments that the server does not know."""
    details = [error.get("extensions") or {} for error in errors]
    return OPTIONAL & {it.get(key) for it in details for key in ("fieldName", "argumentName")}


def failure(error: Node, repository_name: str) -> GitHubError | None:
    """Return what to raise, or None for a missing repository or issue or an unreadable link."""
    kind, path = error.get("type"), error.get("path") or []
    withheld = kind in ("NOT_FOUND", "FORBIDDEN")
    if (kind == "NOT_FOUND" and 0 < len(path) <= 2) or (withheld and LINKS.intersection(path)):
        return None
    reason = " ".join(error.get("message", "").split()).rstrip(".")
    if withheld and len(path) >= 2 and path[1:] != ["issues"]:
        return Unreadable(
            f"An issue of {repository_name} cannot be read whole ({reason}); "
            "if none can, allow Issues."
        )
    if kind in ("FORBIDDEN", "INSUFFICIENT_SCOPES"):
        return Refused(f"The issues of {repository_name} cannot be read ({reason}); allow Issues.")
    if kind == "INVALID_CURSOR_ARGUMENTS":
        return BadCursor(f"GitHub lost its place in a list ({reason}); try again.")
    return Overloaded(f"GitHub could not finish a query ({reason}); try again later.")


def mark_withheld_types(data: Node, errors: list[Node]) -> None:
    """Keep an issue whose type is withheld from passing for one that has none."""
    for path in (error.get("path") or [] for error in errors):
        if "issueType" in path:
            # Another error may have nulled the whole issue.
            with suppress(TypeError, LookupError):
                issue = data
                for step in path[: path.index("issueType")]:
                    issue = issue[step]
                issue["issueType"] = {"name": UNKNOWN_TYPE}
