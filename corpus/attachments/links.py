"""Find the links to a GitHub server's own attachments. No other address is ever fetched."""

import re
from collections.abc import Iterable
from functools import cache
from typing import Literal, NamedTuple

# Any attachment's address holds one of these.
SIGNS = ("/assets/", "/files/", "user-images.")

# No part of a path can be `..`, or hide a slash.
_PART = r"(?:[\w+-]|%(?!2[eEfF5]|5[cC])[\dA-Fa-f]{2})(?:[\w.+-]|%(?!2[eEfF5]|5[cC])[\dA-Fa-f]{2})*"
_KINDS: dict[str, Literal["picture", "log"]] = {
    **dict.fromkeys(("", "png", "jpg", "jpeg", "gif", "webp"), "picture"),
    **dict.fromkeys(("log", "txt"), "log"),
}


class Link(NamedTuple):
    url: str
    kind: Literal["picture", "log"]


def attachment_links(texts: Iterable[str], server_url: str, repository_name: str) -> list[Link]:
    found = (url for text in texts for url in _pattern(server_url, repository_name).findall(text))
    links = []
    for url in dict.fromkeys(one.rstrip(".") for one in found):
        name = url.partition("?")[0].rpartition("/")[2]
        if kind := _KINDS.get(name.rpartition(".")[2].lower() if "." in name else ""):
            links.append(Link(url, kind))
    return links


@cache
def _pattern(server_url: str, repository_name: str) -> re.Pattern[str]:
    scheme, _, host = map(re.escape, server_url.partition("://"))
    places = [
        rf"{host}/(?:user-attachments|(?i:{re.escape(repository_name)}))/(?:assets|files)",
        # Enterprise Server, without and with subdomain isolation.
        rf"(?:{host}/storage|media\.{host})/user/\d+/files",
    ]
    if server_url == "https://github.com":
        places.append(r"(?:(?:private-)?user-images|cloud)\.githubusercontent\.com")
    return re.compile(
        rf"(?<![\w/]){scheme}://(?:{'|'.join(places)})(?:/{_PART}){{1,4}}(?![\w/%+-])(?:\?jwt=[\w.-]+)?",
        re.ASCII,
    )
