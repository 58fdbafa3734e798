"""The front: credentials, the record of requests, faults, the clock and deliveries."""

import re
import threading
import time
import traceback
from datetime import UTC, datetime, timedelta
from itertools import count

from corpus.github import GitHub
from corpus.github.manifest import PERMISSIONS
from tests.github import emulator as seeded
from tests.github import graph, routes
from tests.github.events import WEBHOOK_SECRET, Webhook, user
from tests.github.published import rest_problems
from tests.github.repo import Repo
from tests.github.wire import Fault, Reply, problem, serve, stamp

LOGINS = {seeded.TOKEN: seeded.TOKEN_LOGIN, seeded.ACTIONS_TOKEN: seeded.ACTIONS_LOGIN}


class Clock:
    """GitHub's time, in whole seconds. It runs with the real clock until `set` stops it."""

    def __init__(self):
        self._stopped_at, self._ahead = None, timedelta()

    def now(self):
        return ((self._stopped_at or datetime.now(UTC)) + self._ahead).replace(microsecond=0)

    def set(self, moment):
        self._stopped_at, self._ahead = moment, timedelta()

    def advance(self, **span):
        self._ahead += timedelta(**span)


class Hub:
    """One GitHub, empty at first. Any number of threads and processes may call it."""

    def __init__(self, emulator):
        emulator.reset()
        self.emulator, self.clock, self.lock = emulator, Clock(), threading.RLock()
        self.repos, self.requests, self.violations = [], [], []
        # Events yet to be delivered, and each attempt as (event, time, status).
        self.events, self.attempts = [], []
        # Called with each Request before it is answered. It may change things, or return a Fault.
        self.intercept = lambda request: None
        self.webhook_url, self.manifest, self.as_app = "", None, False
        self.installations = set(seeded.INSTALLATIONS.values())
        self.installed_at = self.clock.now() - timedelta(minutes=1)
        self.permissions = PERMISSIONS | {"single_file": "read"}
        # Clearing this revokes the tokens.
        self.installation_tokens = {}
        # GraphQL fields and arguments to do without, as an older Enterprise Server does.
        self.missing_fields = set()
        # What is left of an hourly limit of 1,000 GraphQL points. None means no limit.
        self.points = None
        self.comment_ids = count(2**32)
        self._faults = []
        # Replies by path, or functions of the request, for what people have attached.
        self.uploads = {}
        self._server = serve(self._answer, self.clock)
        self.url = f"http://127.0.0.1:{self._server.server_port}"

    def __enter__(self):
        return self

    def __exit__(self, *_):
        self._server.shutdown()
        self._server.server_close()
        with self.lock:
            # Connections that are still open must not reach the next test's emulator.
            self.emulator = None

    def environment(self, *, app=False):
        """Return the variables that point Wengu here."""
        key = self.emulator.private_key
        as_app = {"GITHUB_APP_ID": str(seeded.APP_ID), "GITHUB_APP_PRIVATE_KEY": key}
        common = {"GITHUB_API_URL": self.url, "GITHUB_WEBHOOK_SECRET": WEBHOOK_SECRET}
        return common | (as_app if app else {"GITHUB_TOKEN": seeded.TOKEN})

    def client(self, *, app=False):
        return GitHub.from_environment(self.environment(app=app))

    def repository(self, name, *, private=False):
        """Create a repository of `acme` or `other`."""
        with self.lock:
            self.repos.append(repo := Repo(self, name, private))
        return repo

    @property
    def writes(self):
        return [request for request in self.requests if request.writes]

    def upload(self, data, name=None):
        """Store bytes, a Reply or a function as an attachment, and return its address."""
        number = len(self.uploads) + 1
        path = (
            f"/user-attachments/files/{number}/{name}"
            if name
            else f"/user-attachments/assets/a{number:07}"
        )
        self.uploads[path] = Reply(200, data) if isinstance(data, bytes) else data
        return self.url + path

    def fail(self, kind, method=None, path="", *, times=1, **options):
        """Answer the next requests that match a method and a pattern with a `wire.Fault`."""
        self._faults += [(method, path, Fault(kind, **options))] * times

    def queue(self, name, action, *, repo=None, by="maintainer", **fields):
        """Queue an event. It names an installation only when `as_app` is set."""
        payload = {"action": action, "sender": user(by)}
        if repo:
            payload["repository"] = repo.data
            if self.as_app:
                payload["installation"] = {"id": repo.installation_id}
        self.events.append(event := Webhook(name, payload | fields))
        return event

    def announce_installation(self, owner="acme", action="created"):
        """Queue an `installation` event, and for "deleted" or "suspend" take the access away."""
        number = seeded.INSTALLATIONS[owner]
        gone = action in ("deleted", "suspend")
        (self.installations.discard if gone else self.installations.add)(number)
        made = {"id": number, "account": {"login": owner}, "created_at": stamp(self.installed_at)}
        covered = [repo.data for repo in self.repos if repo.installation_id == number]
        return self.queue("installation", action, installation=made, repositories=covered)

    def take_events(self):
        with self.lock:
            taken, self.events = self.events, []
        return taken

    def deliver(self, url, events=None):
        """Send events, by default all that are queued, and return the statuses."""
        self.webhook_url, statuses = url, []
        for event in self.take_events() if events is None else events:
            statuses.append(event.send(url))
            self.attempts.append((event, self.clock.now(), statuses[-1]))
        return statuses

    def miss(self, events=None):
        """Log events as timed out, as when the receiver is down."""
        missed = self.take_events() if events is None else events
        self.attempts += [(event, self.clock.now(), 0) for event in missed]

    def find(self, key, request):
        """Return the repository with this id, name or former name, if the caller may see it."""
        key = key.lower() if isinstance(key, str) else key
        found = [repo for repo in self.repos if key in (repo.id, repo.name.lower())]
        found += [repo for repo in self.repos if key in repo.old_names]
        installation = self.installation_tokens.get(request.token)
        return found[0] if found and installation in (None, found[0].installation_id) else None

    def _answer(self, request):
        try:
            with self.lock:
                self.requests.append(request)
                fault = self.intercept(request) or self._next_fault(request)
                reply = None if fault and not fault.after_write else self._route(request)
            if fault:
                reply = self._failure(fault, request)
        except Exception:
            self.violations.append(traceback.format_exc())
            reply = problem(500, "The test server failed")
        request.status = reply and reply.status
        return reply

    def _next_fault(self, request):
        for place, (method, path, _) in enumerate(self._faults):
            if method in (None, request.method) and re.search(path, request.path):
                return self._faults.pop(place)[2]
        return None

    def _failure(self, fault, request):
        reset = int(self.clock.now().timestamp() + fault.seconds)
        spent = {"X-RateLimit-Remaining": 0, "X-RateLimit-Reset": reset}
        match fault.kind:
            case Reply():
                return fault.kind
            case "cut":
                return Reply(
                    200, b'{"data": {"repos', {"Content-Length": 999, "Connection": "close"}
                )
            case "timeout":
                return time.sleep(fault.seconds)
            case "spent" if request.path == "/graphql":
                return Reply(200, {"errors": [{"type": "RATE_LIMITED", "message": "Spent"}]}, spent)
            case "spent":
                return problem(403, "API rate limit exceeded", **spent)
            case 403 | 429:
                wait = {"Retry-After": int(fault.seconds)}
                return problem(fault.kind, "You have exceeded a secondary rate limit", **wait)
            case 307:
                found = routes.IN_REPOSITORY.fullmatch(request.path)
                repo = found and self.find(found[1] or int(found[2]), request)
                if repo and found[1]:
                    return routes.redirect(request, repo, found[3])
                return problem(503, "Server Error")
        return problem(fault.kind, "Server Error")

    def _route(self, request):
        if request.path.startswith("/user-attachments/"):
            found = self.uploads.get(request.path, problem(404, "Not Found"))
            return found(request) if callable(found) else found
        if self.emulator is None:
            return None
        if request.path.endswith("/settings/apps/new"):
            return routes.manifest_flow(self, request)
        if request.path != "/graphql" and (problems := rest_problems(request)):
            self.violations += [f"{request.method} {request.path}: {it}" for it in problems]
            return problem(422, "Validation Failed")
        if request.path.startswith("/app-manifests/"):
            return routes.manifest_flow(self, request)
        if not (login := self._login(request)):
            return problem(401, "Bad credentials")
        return (graph if request.path == "/graphql" else routes).answer(self, request, login)

    def _login(self, request):
        if request.path.startswith("/app") or request.path.endswith("/installation"):
            status, _ = self.emulator.request("GET", "/app", token=request.token)
            return seeded.APP_LOGIN if status == 200 else None
        if self.installation_tokens.get(request.token) in self.installations:
            return seeded.APP_LOGIN
        return LOGINS.get(request.token)
