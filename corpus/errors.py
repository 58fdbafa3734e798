"""The base classes of the errors that are shown to users."""

from datetime import datetime


class WenguError(Exception):
    """A problem that the user can fix. The message is one sentence that says how."""


class RetryLater(WenguError):
    """Nothing is wrong, but the work can go on only at `until`."""

    def __init__(self, until: datetime, reason: str) -> None:
        super().__init__(reason)
        self.until = until
