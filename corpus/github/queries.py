"""The GraphQL that reads issues. REST has no duplicate links and needs a request per thread."""

from collections.abc import Iterable

_MORE = "pageInfo { hasNextPage endCursor }"
_WHO = "{ __typename login }"
_VOTES = "reactionGroups { content reactors { totalCount } }"
_HOME = "repository { databaseId }"
_AN_ISSUE = f"{{ ... on Issue {{ number {_HOME} }} }}"
_PULL_REQUEST = f"number url state mergedAt {_HOME}"
_ACT = f"createdAt actor {_WHO}"
_MARK = f"{_ACT} canonical {_AN_ISSUE} duplicate {_AN_ISSUE}"

_COMMENT = f"""
  fullDatabaseId author {_WHO} authorAssociation createdAt body {_VOTES}
  lastEditedAt editor {_WHO} isMinimized minimizedReason
"""
_EVENT_TYPES = """itemTypes: [
  LABELED_EVENT, UNLABELED_EVENT, CLOSED_EVENT, REOPENED_EVENT, TRANSFERRED_EVENT,
  MARKED_AS_DUPLICATE_EVENT, UNMARKED_AS_DUPLICATE_EVENT, COMMENT_DELETED_EVENT
]"""
_EVENT = f"""
  __typename
  ... on LabeledEvent {{ {_ACT} label {{ name }} }}
  ... on UnlabeledEvent {{ {_ACT} label {{ name }} }}
  ... on ReopenedEvent {{ {_ACT} }}
  ... on TransferredEvent {{ {_ACT} }}
  ... on MarkedAsDuplicateEvent {{ {_MARK} }}
  ... on UnmarkedAsDuplicateEvent {{ {_MARK} }}
  ... on CommentDeletedEvent {{ {_ACT} deletedCommentAuthor {_WHO} }}
  ... on ClosedEvent {{
    {_ACT}
    closer {{ ... on PullRequest {{ {_PULL_REQUEST} }} ... on Commit {{ url {_HOME} }} }}
  }}
"""

# The lists of an issue that can outgrow a page: their own arguments, and the fields of an item.
LONG_LISTS = {
    "comments": ("", _COMMENT),
    "timelineItems": (_EVENT_TYPES, _EVENT),
    "closedByPullRequestsReferences": ("includeClosedPrs: true", _PULL_REQUEST),
}
# Fields that an older Enterprise Server lacks, and that a thread can do without.
NEWER_FIELDS = {"issueType": "{ name }", "duplicateOf": f"{{ number {_HOME} }}"}
# Enterprise Server 3.17 reports a close as duplicate only if given this argument. Older servers
# lack it, and github.com is to drop it.
DUPLICATE_ARGUMENT = "enableDuplicate"
OPTIONAL = frozenset((*NEWER_FIELDS, DUPLICATE_ARGUMENT))
LIST_SIZE = 100


def one_issue(missing_fields: frozenset[str], *, latest_comments: bool = False) -> str:
    fields = _issue(LIST_SIZE, missing_fields, latest_comments=latest_comments)
    return _query("$number: Int!", f"issue(number: $number) {{ {fields} }}")


def whole_issues(missing_fields: frozenset[str]) -> str:
    # GitHub charges for the comments asked for, not those returned, and few threads have thirty.
    return _issues(_issue(30, missing_fields))


def issue_numbers(_missing_fields: frozenset[str]) -> str:
    return _issues("number updatedAt")


def rest_of(name: str) -> str:
    listed = _long_list(name, f"first: {LIST_SIZE}, after: $after")
    return _query("$number: Int!, $after: String", f"issue(number: $number) {{ {listed} }}")


def presence(numbers: Iterable[int]) -> str:
    return _query("", " ".join(f"n{n}: issue(number: {n}) {{ number {_HOME} }}" for n in numbers))


def _query(variables: str, fields: str) -> str:
    return f"""query($owner: String!, $name: String!, {variables}) {{
      repository(owner: $owner, name: $name) {{
        databaseId nameWithOwner isPrivate hasIssuesEnabled {fields}
      }}
    }}"""


def _issues(fields: str) -> str:
    # Unlike the order of update, that of creation does not shift while it is paged through.
    return _query(
        "$size: Int!, $since: DateTime, $after: String",
        f"""issues(
          first: $size, after: $after, filterBy: {{ since: $since }},
          orderBy: {{ field: CREATED_AT, direction: DESC }}
        ) {{ totalCount {_MORE} nodes {{ {fields} }} }}""",
    )


def _issue(list_size: int, missing_fields: frozenset[str], *, latest_comments: bool = False) -> str:
    lists = {name: _long_list(name, f"first: {list_size}") for name in LONG_LISTS}
    if latest_comments:
        lists["comments"] = f"comments(last: {list_size}) {{ totalCount nodes {{ {_COMMENT} }} }}"
    duplicates = "" if DUPLICATE_ARGUMENT in missing_fields else f"({DUPLICATE_ARGUMENT}: true)"
    newer = (f"{name} {of}" for name, of in NEWER_FIELDS.items() if name not in missing_fields)
    return f"""
      number title body author {_WHO} authorAssociation {_HOME}
      createdAt updatedAt lastEditedAt closedAt state stateReason{duplicates}
      locked isPinned {_VOTES} activeLockReason milestone {{ title }}
      labels(first: 100) {{ nodes {{ name }} }}
      assignees(first: 10) {{ nodes {{ login }} }}
      {" ".join(lists.values())} {" ".join(newer)}
    """


def _long_list(name: str, paging: str) -> str:
    arguments, fields = LONG_LISTS[name]
    return f"{name}({paging}, {arguments}) {{ {_MORE} nodes {{ {fields} }} }}"
