"""What can go wrong with a request, sorted by what the caller should do about it."""

from datetime import datetime

from corpus.errors import WenguError


class GitHubError(WenguError):
    """Any failed request."""


class RateLimited(GitHubError):
    """Nothing was done. Try again at `until`; until then the client sends nothing."""

    def __init__(self, until: datetime) -> None:
        super().__init__(f"GitHub's rate limit is reached; try again after {until:%H:%M:%S} UTC.")
        self.until = until


class Unavailable(GitHubError):
    """GitHub gave no proper answer. Try again later."""


class Overloaded(Unavailable):
    """GitHub gave up on a read, or took too long. Asking for less may work."""


class BadCursor(Unavailable):
    """GitHub no longer knows a place in a list. Start the list again."""


class Unclear(Unavailable):
    """A write failed and may have happened all the same. Look before trying it again."""


class Refused(GitHubError):
    """Nothing was done, and retrying will not help until the cause is fixed."""

    def __init__(self, message: str, status: int = 403) -> None:
        super().__init__(message)
        self.status = status


class Unreadable(Refused):
    """GitHub withholds part of one issue. The rest would mislead, so it is not returned."""


class IssuesOff(Refused):
    """The repository has no tracker, as forks have none at first."""

    def __init__(self, name: str) -> None:
        super().__init__(f"{name} has its issues switched off; switch them on.", 410)


class Gone(Refused):
    """The repository, issue or comment is deleted, moved or not visible to the credentials."""

    def __init__(self, message: str, status: int = 404) -> None:
        super().__init__(message, status)


class Moved(Gone):
    """A redirect. It may lead to another repository, so the caller checks it before following."""

    def __init__(self, location: str) -> None:
        super().__init__("GitHub answered with a redirect; check GITHUB_API_URL.", 301)
        self.location = location
