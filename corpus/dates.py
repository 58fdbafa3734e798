"""Parse timestamps in the formats that people and export tools write."""

import re
from datetime import UTC, datetime

from dateutil import parser


class _Words(parser.parserinfo):
    # Skip "GMT" so that GMT+8 means UTC+8, as people intend; dateutil would read it as UTC-8.
    UTCZONE = []  # noqa: RUF012
    JUMP = [*parser.parserinfo.JUMP, "gmt", "utc", "z", "年", "月", "日"]  # noqa: RUF012


def parse_time(value: object) -> datetime:
    """Return a time in UTC, the default zone. Raise ValueError if ambiguous, as 01/02/2024 is."""
    text = str(value).strip()
    if len(whole := text.partition(".")[0]) in (10, 13) and whole.isdecimal():
        return datetime.fromtimestamp(float(text) / 10 ** (len(whole) - 10), UTC)
    try:
        moment = datetime.fromisoformat(text)
    except ValueError:
        moment = _spelled_out(text.partition("(")[0].lower())
    return moment.astimezone(UTC) if moment.tzinfo else moment.replace(tzinfo=UTC)


def _spelled_out(text: str) -> datetime:
    # Parse twice with different defaults: the results agree only if dateutil guessed nothing.
    day_first = not re.match(r"\d{4}\D", text)
    guesses = {datetime(2000, 1, 1, tzinfo=UTC): False, datetime(2004, 3, 3, tzinfo=UTC): day_first}
    try:
        [moment] = {parser.parse(text, _Words(day), default=at) for at, day in guesses.items()}
    except (ValueError, OverflowError) as error:
        raise ValueError(
            f"{text!r} is ambiguous or no time; write it as 2024-02-01T08:00:00Z"
        ) from error
    return moment
