"""Build links to a GitHub server that, where possible, leave no backlink on the linked issue."""

import re
from urllib.parse import quote

from msgspec import Struct

from corpus.thread import Repository

_REDIRECT = "https://redirect.github.com"
_GITHUB = re.compile(r"https?://(?:www\.|redirect\.)?github\.com(?=/|$)", re.IGNORECASE)


class Links(Struct, frozen=True):
    """Links into one repository. `server_url` is the site's address, not the API's."""

    server_url: str
    repository_name: str

    def address(self, number: int) -> str:
        """Return an issue's own address, for use outside GitHub."""
        return f"{self.server_url.rstrip('/')}/{self.repository_name}/issues/{number}"

    def thread(self, number: int) -> str:
        return self.quiet(self.address(number))

    def comment(self, number: int, comment_id: int) -> str:
        return f"{self.thread(number)}#issuecomment-{comment_id}"

    def page(self, path: str, anchor: str) -> str:
        url = f"{self.server_url.rstrip('/')}/{self.repository_name}/blob/HEAD/{quote(path)}"
        return f"{url}#{quote(anchor)}" if anchor else url

    def to(self, repository: Repository) -> "Links":
        return Links(self.server_url, repository.name)

    def quiet(self, url: str) -> str:
        """Send a link through the redirect host, which only github.com has."""
        return _GITHUB.sub(_REDIRECT, url, count=1) if _GITHUB.match(self.server_url) else url

    def direct(self, text: str) -> str:
        """Undo `quiet` in a text that is to be read outside GitHub."""
        return text.replace(f"{_REDIRECT}/", "https://github.com/")

    def leaves_backlink(self, url: str) -> bool:
        """Tell whether a link could show up in the timeline of what it points to."""
        host = self.server_url.partition("://")[2].strip("/").removeprefix("www.").lower()
        site = url.partition("://")[2].partition("/")[0].lower()
        return host in site and not url.startswith(_REDIRECT + "/")
