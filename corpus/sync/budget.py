"""When a long read must stop for now."""

from time import monotonic

from corpus.github import Tracker


class Budget:
    """Spent after so many requests or seconds, or when only `keep_points` are left this hour."""

    def __init__(
        self, tracker: Tracker, requests: int | None, seconds: float | None, keep_points: int | None
    ) -> None:
        self._tracker, self._keep_points = tracker, keep_points
        self._last_request = None if requests is None else tracker.requests + requests
        self._deadline = None if seconds is None else monotonic() + seconds

    def is_spent(self) -> bool:
        """Raise RateLimited while a fifth of the hourly limit is left, to hold up no comment."""
        self._tracker.keep_reserve()
        left = self._tracker.points_left
        return (
            (self._last_request is not None and self._tracker.requests >= self._last_request)
            or (self._deadline is not None and monotonic() >= self._deadline)
            or (self._keep_points is not None and left is not None and left <= self._keep_points)
        )
