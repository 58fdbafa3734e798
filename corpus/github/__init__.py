"""The GitHub client. May import `corpus.thread` and `corpus.errors`.

    github = GitHub.from_environment()     # one for the process; threads may share it
    tracker = github.tracker(repository)   # a stored Repository or "OWNER/REPO"; one for each job
    thread = tracker.thread(12)

`client` has the credentials, `app` the calls that only an App can make, `reader` the reads of one
repository's issues, `tracker` its other calls, `queries` and `nodes` the GraphQL, and `api` the
requests themselves.

No rate limit is waited out: only `pace` sleeps, to space out writes and bulk reads. No write is
sent twice unless GitHub said that it did not take it. Every failure is one of the errors in
`errors`, which says what the caller can do next. PyGithub is imported at the first request.
"""

from corpus.github.app import App
from corpus.github.client import GitHub
from corpus.github.errors import (
    GitHubError,
    Gone,
    IssuesOff,
    RateLimited,
    Refused,
    Unavailable,
    Unclear,
    Unreadable,
)
from corpus.github.nodes import UNKNOWN_TYPE
from corpus.github.tracker import SETTINGS_PATH, Tracker

__all__ = [
    "SETTINGS_PATH", "UNKNOWN_TYPE", "App", "GitHub", "GitHubError", "Gone", "IssuesOff",
    "RateLimited", "Refused", "Tracker", "Unavailable", "Unclear", "Unreadable",
]  # fmt: skip
