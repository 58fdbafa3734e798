"""A repository, and what people do to it. Each act but `seed` queues its webhook."""

from base64 import b64encode
from collections import defaultdict
from functools import wraps

from msgspec.structs import replace

from corpus.github import SETTINGS_PATH
from corpus.thread import Comment, Event, new_thread
from tests.github.emulator import INSTALLATIONS, TOKEN_LOGIN
from tests.github.events import user
from tests.github.wire import stamp


def locked(method):
    @wraps(method)
    def run(self, *arguments, **options):
        with self.hub.lock:
            return method(self, *arguments, **options)

    return run


class Repo:
    """`threads` is what GraphQL shows. The emulator gets its copy of an issue at first need."""

    def __init__(self, hub, name, private):
        self.hub = hub
        owner, short_name = name.split("/")
        made = {"name": short_name, "private": private, "auto_init": True}
        self.data = hub.emulator.must("POST", f"/orgs/{owner}/repos", made)
        self.id, self.installation_id = self.data["id"], INSTALLATIONS[owner]
        self.old_names = set()
        self.threads, self.updated = {}, {}
        self.pull_requests, self.deleted, self.transferred = set(), set(), {}
        # Roles by login, for people other than `maintainer…`, who are administrators.
        self.roles = {}
        # Actions caches as (key, ref) by id, oldest first.
        self.caches = {}
        self.runs_today = 0
        self.reactions = defaultdict(set)
        # GraphQL fields laid over an issue's own, by number, for what a Thread cannot say.
        self.overrides = defaultdict(dict)
        self._copies, self._comment_copies, self._last_number = {}, {}, 0

    @property
    def name(self):
        return self.data["full_name"]

    def thread(self, number):
        return self.threads[number]

    def bot_comments(self, number):
        return [c for c in self.threads[number].comments if c.automatic or c.author == TOKEN_LOGIN]

    @locked
    def seed(self, threads):
        """Add threads as they are. Each was last updated at the latest time that it carries."""
        for thread in threads:
            times = [thread.created_at, thread.edited_at, thread.closed_at]
            times += [c.created_at for c in thread.comments] + [e.at for e in thread.events]
            self.threads[thread.number] = thread
            self.updated[thread.number] = max(filter(None, times)).replace(microsecond=0)
            self._last_number = max(self._last_number, thread.number)

    @locked
    def open(self, title, body="", *, author="reporter", **fields):
        """Open an issue and return its number. `fields` are a Thread's."""
        number, now = self._last_number + 1, self.hub.clock.now()
        thread = new_thread(number=number, title=title, body=body, author=author, created_at=now)
        self.seed([replace(thread, by_bot=author.endswith("[bot]"), **fields)])
        self.announce("issues", "opened", number, author)
        return number

    @locked
    def open_pull_request(self):
        self._last_number += 1
        self.pull_requests.add(self._last_number)
        return self._last_number

    @locked
    def edit(self, number, *, by=None, action="edited", **fields):
        """Set any fields of a Thread, such as `body`, or `locked` with `action="locked"`."""
        changes = {
            name: {"from": getattr(self.threads[number], name)}
            for name in fields.keys() & {"title", "body"}
        }
        if "body" in fields:
            fields.setdefault("edited_at", self.hub.clock.now())
        self._change(number, **fields)
        self.announce("issues", action, number, by or self.threads[number].author, changes=changes)

    @locked
    def comment(self, number, body, *, author="maintainer", association=None, **fields):
        """Comment and return the comment's id. Authors called `maintainer…` are members."""
        comment = Comment(
            id=next(self.hub.comment_ids),
            author=author,
            by_bot=author.endswith("[bot]"),
            author_association=association or _association(author),
            created_at=self.hub.clock.now(),
            body=body,
            **fields,
        )
        self._change(number, comments=(*self.threads[number].comments, comment))
        self.announce("issue_comment", "created", number, author, comment=rest_comment(comment))
        return comment.id

    @locked
    def edit_comment(self, comment_id, body=None, *, by=None, **fields):
        """Set a comment's body or other fields, such as `upvotes`."""
        number, old = self.find_comment(comment_id)
        if body is not None:
            fields = {"edited_at": self.hub.clock.now(), "editor": by or old.author} | fields
        new = replace(old, body=old.body if body is None else body, **fields)
        comments = tuple(new if it is old else it for it in self.threads[number].comments)
        self._change(number, comments=comments)
        extra = {"comment": rest_comment(new), "changes": {"body": {"from": old.body}}}
        self.announce("issue_comment", "edited", number, new.author, **extra)

    @locked
    def hide_comment(self, comment_id, reason):
        """Hide a comment. GitHub sends no webhook for that, and the issue's time does not move."""
        number, old = self.find_comment(comment_id)
        comments = tuple(
            replace(it, hidden=reason) if it is old else it for it in self.threads[number].comments
        )
        self.threads[number] = replace(self.threads[number], comments=comments)

    @locked
    def delete_comment(self, comment_id, *, by="maintainer"):
        number, old = self.find_comment(comment_id)
        self._change(number, comments=tuple(c for c in self.threads[number].comments if c != old))
        if by != old.author:  # The timeline does not show people deleting their own comments.
            event = Event(
                kind="comment_deleted", at=self.hub.clock.now(), actor=by, comment_author=old.author
            )
            self._change(number, events=(*self.threads[number].events, event))
        self.announce("issue_comment", "deleted", number, by, comment=rest_comment(old))

    @locked
    def label(self, number, label, *, by="maintainer"):
        if label not in (labels := self.threads[number].labels):
            self._act(number, "labeled", by, label, labels=(*labels, label))

    @locked
    def unlabel(self, number, label, *, by="maintainer"):
        labels = tuple(name for name in self.threads[number].labels if name != label)
        self._act(number, "unlabeled", by, label, labels=labels)

    @locked
    def close(self, number, reason="completed", *, by="maintainer", **fields):
        closed = {"state": "closed", "state_reason": reason, "closed_at": self.hub.clock.now()}
        if self.threads[number].state == "open":
            self._act(number, "closed", by, **closed, **fields)

    @locked
    def reopen(self, number, *, by="maintainer"):
        if self.threads[number].state == "closed":
            self._act(number, "reopened", by, state="open", state_reason="reopened", closed_at=None)

    @locked
    def lock(self, number, reason=None):
        self._change(number, locked=True, lock_reason=reason)
        self.announce("issues", "locked", number, "maintainer")

    @locked
    def delete(self, number):
        self.announce("issues", "deleted", number, "maintainer")
        del self.threads[number], self.updated[number]
        self.deleted.add(number)

    @locked
    def transfer(self, number, to):
        """Move an issue to another Repo and return its number there."""
        new, old = to._last_number + 1, self.threads[number]
        moved = Event(kind="transferred", at=self.hub.clock.now(), actor="maintainer")
        to.seed([replace(old, number=new, events=(*old.events, moved))])
        there = {"new_issue": to.rest_issue(new), "new_repository": to.data}
        here = {"old_issue": self.rest_issue(number), "old_repository": self.data}
        self.announce("issues", "transferred", number, "maintainer", changes=there)
        to.announce("issues", "opened", new, old.author, changes=here)
        del self.threads[number], self.updated[number]
        self.transferred[number] = (to, new)
        return new

    @locked
    def rename(self, short_name):
        self.old_names.add(self.name.lower())
        changes = {"repository": {"name": {"from": self.data["name"]}}}
        self.configure("renamed", {"name": short_name}, changes=changes)

    def make_private(self):
        self.configure("privatized", {"private": True})

    @locked
    def configure(self, action, settings, **extra):
        self.data = self.hub.emulator.must("PATCH", f"/repos/{self.name}", settings)
        self.hub.queue("repository", action, repo=self, **extra)

    @locked
    def remove(self):
        self.hub.emulator.must("DELETE", f"/repos/{self.name}")
        self.hub.repos.remove(self)
        self.hub.queue("repository", "deleted", repo=self)

    @locked
    def write_settings(self, text):
        self.write_file(SETTINGS_PATH, text)

    def write_file(self, name, text):
        """Commit a file, from text or bytes."""
        path = f"/repos/{self.name}/contents/{name}"
        content = b64encode(text.encode() if isinstance(text, str) else text).decode()
        status, old = self.hub.emulator.request("GET", path)
        replaces = {"sha": old["sha"]} if status == 200 else {}
        self.hub.emulator.must("PUT", path, {"message": "Set up", "content": content, **replaces})

    def find_comment(self, comment_id):
        """Return the issue's number and the comment, or two Nones."""
        threads = reversed(self.threads.values())
        found = ((t.number, c) for t in threads for c in t.comments if c.id == comment_id)
        return next(found, (None, None))

    def copy(self, number):
        """Return the emulator's copy of an issue, which has a number of its own."""
        if number not in self._copies:
            made = self.hub.emulator.must("POST", f"/repos/{self.name}/issues", {"title": "Copy"})
            self._copies[number] = made
        return self._copies[number]

    def comment_copy(self, comment_id):
        if comment_id not in self._comment_copies:
            number, _ = self.find_comment(comment_id)
            path = f"/repos/{self.name}/issues/{self.copy(number)['number']}/comments"
            self._comment_copies[comment_id] = self.hub.emulator.must(
                "POST", path, {"body": "Copy"}
            )
        return self._comment_copies[comment_id]

    def rest_issue(self, number):
        thread = self.threads[number]
        return self.copy(number) | {
            "number": number,
            "html_url": f"{self.hub.url}/{self.name}/issues/{number}",
            "title": thread.title,
            "body": thread.body or None,
            "user": user(thread.author),
            "author_association": thread.author_association,
            "state": thread.state,
            "state_reason": thread.state_reason,
            "locked": thread.locked,
            "labels": [{"name": name} for name in thread.labels],
            "comments": len(thread.comments),
            "created_at": stamp(thread.created_at),
            "updated_at": stamp(self.updated[number]),
            "closed_at": stamp(thread.closed_at),
        }

    def announce(self, name, action, number, sender, **extra):
        self.hub.queue(name, action, repo=self, by=sender, issue=self.rest_issue(number), **extra)

    def _change(self, number, **fields):
        self.threads[number] = replace(self.threads[number], **fields)
        self.updated[number] = self.hub.clock.now()

    def _act(self, number, kind, by, label=None, **fields):
        now, by_bot = self.hub.clock.now(), by.endswith("[bot]")
        event = Event(kind=kind, at=now, actor=by, by_bot=by_bot, label=label)
        self._change(number, events=(*self.threads[number].events, event), **fields)
        self.announce("issues", kind, number, by, **({"label": {"name": label}} if label else {}))


def rest_comment(comment):
    return {
        "id": comment.id,
        "body": comment.body,
        "user": user(comment.author),
        "author_association": comment.author_association,
        "created_at": stamp(comment.created_at),
        "updated_at": stamp(comment.created_at),
    }


def _association(author):
    return "MEMBER" if author.startswith("maintainer") else "NONE"
