"""GitHub's rate limits: when one has been reached, and when it ends."""

import threading
from collections import deque
from collections.abc import Mapping
from datetime import UTC, datetime, timedelta
from email.utils import parsedate_to_datetime

from corpus.github.errors import RateLimited

MINUTE = timedelta(minutes=1)
# How many comments, reactions and the like GitHub's own servers take in a span of time.
CONTENT_LIMITS = ((80, MINUTE), (500, 60 * MINUTE))
# The share of the hourly limit that bulk reads leave for answering new issues.
RESERVE = 0.2
# A secondary limit that comes back within this span of its end is waited out twice as long.
RELAPSE = 5 * MINUTE
LONGEST_BACK_OFF = 30 * MINUTE


class Limits:
    """What one credential may still send. The hourly limits of REST and GraphQL are separate."""

    def __init__(self, *, hosted: bool) -> None:
        self._hosted = hosted
        self._back_off = timedelta()
        self._lock = threading.Lock()
        self._until: dict[str, datetime] = {}
        self._created: deque[datetime] = deque(maxlen=500 if hosted else 0)

    def admit(self, resource: str, *, creates: bool, now: datetime) -> None:
        """Raise RateLimited if the request must wait: pressing on can get an App banned."""
        with self._lock:
            ends = [self._until.get(name, now) for name in (resource, "secondary")]
            if creates:
                created = self._created
                ends += [created[-n] + span for n, span in CONTENT_LIMITS if len(created) >= n]
            if max(ends) > now:
                raise RateLimited(max(ends))
            if creates:
                self._created.append(now)

    def reached(self, resource: str, headers: Mapping[str, str], now: datetime) -> RateLimited:
        """Remember the limit that a response reports, and return it as an error."""
        if (seconds := headers.get("retry-after", "")).isdecimal():
            resource, wait = "secondary", timedelta(seconds=int(seconds))
        elif is_spent(headers):
            wait = _time_to_reset(headers, now)
        else:
            resource, wait = "secondary", MINUTE
        with self._lock:
            if resource == "secondary" and self._hosted:
                wait = self._backed_off(wait, now)
            self._until[resource] = now + wait
        return RateLimited(now + wait)

    def _backed_off(self, asked: timedelta, now: datetime) -> timedelta:
        ended = self._until.get("secondary")
        if ended and now < ended:
            # The request was already on its way when the limit was first reported.
            return max(asked, ended - now)
        doubled = 2 * self._back_off if ended and now - ended < RELAPSE else timedelta()
        self._back_off = max(asked, min(doubled, LONGEST_BACK_OFF))
        return self._back_off


def is_spent(headers: Mapping[str, str]) -> bool:
    return headers.get("x-ratelimit-remaining") == "0" and "x-ratelimit-reset" in headers


def remaining(headers: Mapping[str, str]) -> int | None:
    left = headers.get("x-ratelimit-remaining", "")
    return int(left) if left.isdecimal() else None


def low_until(headers: Mapping[str, str], now: datetime) -> datetime | None:
    """Return when the hourly limit is renewed, if no more than the reserve is left of it."""
    limit, left = headers.get("x-ratelimit-limit"), headers.get("x-ratelimit-remaining")
    if limit and left and "x-ratelimit-reset" in headers and float(left) <= RESERVE * float(limit):
        return now + _time_to_reset(headers, now)
    return None


def is_limit(status: int, headers: Mapping[str, str], message: str) -> bool:
    """Tell whether an error response is a rate limit. Other refusals use the same statuses."""
    if status == 403:
        return "retry-after" in headers or is_spent(headers) or "rate limit" in message.lower()
    return status == 429 or (status == 422 and "submitted too quickly" in message)


def server_time(headers: Mapping[str, str], now: datetime) -> datetime:
    """Return the time by GitHub's clock, from which ours may differ."""
    return parsedate_to_datetime(headers["date"]) if "date" in headers else now


def _time_to_reset(headers: Mapping[str, str], now: datetime) -> timedelta:
    reset = datetime.fromtimestamp(float(headers["x-ratelimit-reset"]), UTC)
    return max(reset - server_time(headers, now), timedelta(seconds=1))
