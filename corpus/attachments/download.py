"""Fetch one attachment, within limits of size and time."""

from time import monotonic

import requests

from corpus.errors import WenguError

# GitHub's own limit on a picture.
MOST_BYTES = 10 * 2**20
SECONDS = 10


class Missing(WenguError):
    """The server has no such attachment, or will not show it."""


def download(url: str, token: str | None) -> bytes:
    """Return a file's bytes. A `requests` error means that a later try may work."""
    deadline, data = monotonic() + SECONDS, bytearray()
    headers = {"User-Agent": "wengu"} | ({"Authorization": f"Bearer {token}"} if token else {})
    # GitHub redirects to its storage. `requests` drops the token when the host or port changes.
    with requests.Session() as session:
        session.max_redirects = 3
        session.auth = lambda request: request  # Or it would add a login from ~/.netrc.
        with session.get(url, headers=headers, stream=True, timeout=SECONDS) as response:
            if 400 <= response.status_code < 500 and response.status_code != 429:
                raise Missing(f"Its server gave status {response.status_code}.")
            response.raise_for_status()
            if "text/html" in response.headers.get("Content-Type", ""):
                raise Missing("Its server sent a page, such as one to sign in on.")
            for block in response.iter_content(2**12):
                data += block
                if len(data) > MOST_BYTES:
                    raise WenguError(f"It is over {MOST_BYTES >> 20} MB.")
                if monotonic() > deadline:
                    raise requests.Timeout(f"It took over {SECONDS} seconds.")
    return bytes(data)
