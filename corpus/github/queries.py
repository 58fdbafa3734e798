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


def one_issue(missing_fields: frozenset[str]) -> str:
    return _query("$number: Int!", f"issue(number: $number) {{ {_issue(100, missing_fields)} }}")


def updated_issues(missing_fields: frozenset[str]) -> str:
    # GitHub charges for the comments asked for, not those returned, and few threads have thirty.
    return _query(
        "$size: Int!, $since: DateTime, $after: String",
        f"""issues(
          first: $size, after: $after, filterBy: {{ since: $since }},
          orderBy: {{ field: UPDATED_AT, direction: ASC }}
        ) {{ totalCount {_MORE} nodes {{ {_issue(30, missing_fields)} }} }}""",
    )


def rest_of(name: str) -> str:
    listed = _long_list(name, "first: 100, after: $after")
    return _query("$number: Int!, $after: String", f"issue(number: $number) {{ {listed} }}")


def presence(numbers: Iterable[int]) -> str:
    return _query("", " ".join(f"n{n}: issue(number: {n}) {{ number {_HOME} }}" for n in numbers))


def _query(variables: str, fields: str) -> str:
    return f"""query($owner: String!, $name: String!, {variables}) {{
      repository(owner: $owner, name: $name) {{
        databaseId nameWithOwner isPrivate hasIssuesEnabled {fields}
      }}
    }}"""


def _issue(list_size: int, missing_fields: frozenset[str]) -> str:
    lists = (_long_list(name, f"first: {list_size}") for name in LONG_LISTS)
    newer = (f"{name} {of}" for name, of in NEWER_FIELDS.items() if name not in missing_fields)
    return f"""
      number title body author {_WHO} authorAssociation {_HOME}
      createdAt updatedAt lastEditedAt closedAt state stateReason locked isPinned {_VOTES}
      activeLockReason milestone {{ title }}
      labels(first: 100) {{ nodes {{ name }} }}
      assignees(first: 10) {{ nodes {{ login }} }}
      {" ".join(lists)} {" ".join(newer)}
    """


def _long_list(name: str, paging: str) -> str:
    arguments, fields = LONG_LISTS[name]
    return f"{name}({paging}, {arguments}) {{ {_MORE} nodes {{ {fields} }} }}"
