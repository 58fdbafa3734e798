"""One repository: its settings file, roles and Actions caches, and the writes to its issues."""

from base64 import b64decode
from collections.abc import Callable
from contextlib import suppress
from datetime import datetime
from typing import Literal, NamedTuple, get_args
from urllib.parse import quote, urlencode

from corpus.github.api import Api, server_url
from corpus.github.errors import Gone, Refused
from corpus.github.reader import Reader
from corpus.github.remote import Remote
from corpus.thread import Repository

SETTINGS_PATH = ".github/wengu.yml"
SYMBOLIC_LINK = "120000"

_RENDERED = """
query($owner: String!, $name: String!, $number: Int!) {
  repository(owner: $owner, name: $name) {
    databaseId nameWithOwner isPrivate hasIssuesEnabled
    issue(number: $number) { bodyHTML comments(first: 20) { nodes { bodyHTML } } }
  }
}"""

Permission = Literal["admin", "maintain", "write", "triage", "read", "none"]
MAINTAINING = ("admin", "maintain", "write", "triage")


class File(NamedTuple):
    path: str
    sha: str
    size: int


class Tracker(Reader):
    """One repository's issues. Any call may raise RateLimited, Unavailable, Refused or Gone."""

    def __init__(self, api: Api, repository: Repository, login: Callable[[], str]) -> None:
        super().__init__(Remote(api, repository))
        self._api, self._login = api, login
        self.server_url, self.token = server_url(api.url), api.token

    @property
    def login(self) -> str:
        """The author of what Wengu writes, as `Comment.author` gives it."""
        return self._login()

    def sibling(self, repository: Repository) -> "Tracker":
        """Open another repository with the same credential."""
        return Tracker(self._api, repository, self._login)

    def settings_text(self) -> str | None:
        """Return the settings file on the default branch. None means that there surely is none."""
        before, name = self.requests, self.repository().name
        just_seen = self.requests > before
        try:
            file = self._remote.rest("GET", f"/contents/{SETTINGS_PATH}")
        except Gone:
            # A repository that is no longer visible gives the same 404; this call raises if so.
            self._remote.repository(afresh=not just_seen)
            return None
        except Refused as refusal:
            if refusal.status != 403:
                raise
            raise Refused(
                f"{SETTINGS_PATH} in {name} cannot be read; give Wengu read access to Contents, "
                "or to that single file."
            ) from refusal
        if isinstance(file, dict) and file.get("encoding") == "base64":
            with suppress(UnicodeDecodeError):
                return b64decode(file["content"]).decode("utf-8-sig")
        raise Refused(
            f"{SETTINGS_PATH} in {name} must be a UTF-8 file under 1 MB; save it so.", 422
        )

    def files(self) -> list[File]:
        """Return the default branch's files. Of a huge repository, GitHub lists only 100,000."""
        branch = quote(self._remote.rest("GET", "")["default_branch"], safe="")
        tree = self._remote.rest("GET", f"/git/trees/{branch}?recursive=1")["tree"]
        plain = (one for one in tree if one["type"] == "blob" and one["mode"] != SYMBOLIC_LINK)
        return [File(one["path"], one["sha"], one.get("size", 0)) for one in plain]

    def blob(self, sha: str) -> bytes:
        return b64decode(self._remote.rest("GET", f"/git/blobs/{sha}")["content"])

    def rendered(self, number: int) -> list[str]:
        """Return an issue's body and first comments as HTML, with signed addresses for pictures."""
        found = self._remote.graphql(lambda _: _RENDERED, number=number)["issue"]
        posts = [found, *found["comments"]["nodes"]] if found else []
        return [post["bodyHTML"] for post in posts if post]

    def permission(self, login: str) -> Permission | None:
        """Return someone's real role, which `author_association` hides for private members.

        None means that GitHub will not say, as it does not to an account without Write.
        """
        try:
            found = self._remote.rest("GET", f"/collaborators/{quote(login, safe='')}/permission")
        except Gone:
            return "none"
        except Refused as refusal:
            if refusal.status != 403:
                raise
            return None
        # A custom role has a name of its own, and the permission of the role that it extends.
        named = found.get("role_name") in get_args(Permission)
        role: Permission = found["role_name" if named else "permission"]
        return role

    def caches(self, prefix: str, ref: str) -> list[int]:
        """Return the ids of a branch's newest hundred Actions caches by key, newest first."""
        query = urlencode({"key": prefix, "ref": ref, "sort": "created_at", "per_page": 100})
        found = self._remote.rest("GET", f"/actions/caches?{query}&direction=desc")
        return [one["id"] for one in found["actions_caches"] if one["key"].startswith(prefix)]

    def delete_cache(self, cache_id: int) -> None:
        with suppress(Gone):
            self._remote.rest("DELETE", f"/actions/caches/{cache_id}")

    def runs_since(self, workflow: str, event: str, since: datetime) -> int:
        """Count the runs of a workflow, named by its file, that one kind of event started."""
        query = urlencode({"event": event, "created": f">={since.isoformat()}", "per_page": 1})
        path = f"/actions/workflows/{quote(workflow, safe='')}/runs?{query}"
        return int(self._remote.rest("GET", path)["total_count"])

    def post_comment(self, number: int, body: str) -> int:
        """Comment and return the comment's id. After Unclear, look for it before trying again."""
        return int(self._remote.rest("POST", f"/issues/{number}/comments", {"body": body})["id"])

    def edit_comment(self, comment_id: int, body: str) -> None:
        """Rewrite a comment, or raise Gone if someone has deleted it."""
        self._remote.rest("PATCH", f"/issues/comments/{comment_id}", {"body": body})

    def delete_comment(self, comment_id: int) -> None:
        with suppress(Gone):
            self._remote.rest("DELETE", f"/issues/comments/{comment_id}")

    def react(self, comment_id: int, content: str = "eyes") -> None:
        self._remote.rest("POST", f"/issues/comments/{comment_id}/reactions", {"content": content})

    def add_label(self, number: int, label: str) -> None:
        self._remote.rest("POST", f"/issues/{number}/labels", {"labels": [label]})

    def remove_label(self, number: int, label: str) -> None:
        with suppress(Gone):
            self._remote.rest("DELETE", f"/issues/{number}/labels/{quote(label, safe='')}")

    def close(self, number: int, reason: Literal["completed", "not_planned"]) -> None:
        self._remote.rest("PATCH", f"/issues/{number}", {"state": "closed", "state_reason": reason})

    def reopen(self, number: int) -> None:
        self._remote.rest("PATCH", f"/issues/{number}", {"state": "open"})
