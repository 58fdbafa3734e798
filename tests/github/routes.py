"""REST routes: those that the emulator lacks, and those whose writes the front must follow."""

import json
import re
from urllib.parse import unquote, urlencode

from tests.github.emulator import APP_ID, INSTALLATIONS
from tests.github.events import WEBHOOK_SECRET
from tests.github.repo import rest_comment
from tests.github.wire import Reply, problem, stamp

NOT_FOUND = problem(404, "Not Found")
FORBIDDEN = problem(403, "Resource not accessible by integration")
IN_REPOSITORY = re.compile(r"/(?:repos/([^/]+/[^/]+)|repositories/(\d+))(.*)")


def answer(hub, request, login):
    if found := IN_REPOSITORY.fullmatch(request.path):
        name, repository_id, rest = found.groups()
        repo = hub.find(name or int(repository_id), request)
        if repo is None:
            return NOT_FOUND
        if name and name.lower() != repo.name.lower():
            return redirect(request, repo, rest)
        if rest.startswith("/actions/workflows/"):
            runs = {"total_count": repo.runs_today, "workflow_runs": []}
            return Reply(200, runs) if "actions" in hub.permissions else FORBIDDEN
        if rest.startswith("/actions/caches"):
            return _about_caches(repo, request, rest)
        return _in_repository(repo, request, rest, login)
    if request.path == "/installation/repositories":
        listed = [repo.data for repo in hub.repos if hub.find(repo.id, request)]
        return _page(hub, request, listed, "repositories")
    return _about_app(hub, request)


def redirect(request, repo, rest):
    location = f"{repo.hub.url}/repositories/{repo.id}{rest}"
    return problem(301 if request.method == "GET" else 307, "Moved Permanently", Location=location)


def manifest_flow(hub, request):
    """Stand in for the page where an owner confirms a new App, and for the exchange of its code."""
    if request.path.endswith("/settings/apps/new"):
        hub.manifest = json.loads(request.body["manifest"])
        query = urlencode({"code": "fresh-code", "state": request.query["state"]})
        return Reply(302, headers={"Location": f"{hub.manifest['redirect_url']}?{query}"})
    if not hub.manifest or request.path != "/app-manifests/fresh-code/conversions":
        return NOT_FOUND
    hub.webhook_url = hub.manifest["hook_attributes"]["url"]
    secrets = {"pem": hub.emulator.private_key, "webhook_secret": WEBHOOK_SECRET}
    app = {"id": APP_ID, "slug": "wengu", "html_url": f"{hub.url}/apps/wengu"}
    return Reply(201, app | secrets | {"owner": {"login": "acme"}})


def _forward(hub, request, path):
    return Reply(*hub.emulator.request(request.method, path, request.body, request.token))


def _about_app(hub, request):
    if not request.path.startswith("/app/hook/"):
        reply = _forward(hub, request, request.path)
        if minted := re.fullmatch(r"/app/installations/(\d+)/access_tokens", request.path):
            if int(minted[1]) not in hub.installations:
                return NOT_FOUND
            hub.installation_tokens[reply.data["token"]] = int(minted[1])
        if request.path == "/app":
            reply.data["permissions"] = hub.permissions
        if request.path == "/app/installations":
            reply.data = [
                _installation(hub, it) for it in reply.data if it["id"] in hub.installations
            ]
        return reply
    if request.path == "/app/hook/config":
        return Reply(200, {"url": hub.webhook_url, "content_type": "json", "secret": "********"})
    if request.path == "/app/hook/deliveries":
        listed = [
            {
                "id": number,
                "guid": event.guid,
                "event": event.name,
                "delivered_at": stamp(at),
                "status_code": status,
            }
            for number, (event, at, status) in enumerate(hub.attempts, 1)
        ]
        return _page(hub, request, listed[::-1])
    return problem(404, "Not Found")


def _installation(hub, item):
    return item | {"created_at": stamp(hub.installed_at), "permissions": hub.permissions}


def _page(hub, request, items, key=None):
    parameter = "page" if key else "cursor"
    page, size = int(request.query.get(parameter, 1)), int(request.query.get("per_page", 30))
    following = f'<{hub.url}{request.path}?per_page={size}&{parameter}={page + 1}>; rel="next"'
    shown = items[(page - 1) * size : page * size]
    headers = {"Link": following} if page * size < len(items) else {}
    return Reply(200, {"total_count": len(items), key: shown} if key else shown, headers)


def _in_repository(repo, request, rest, login):
    hub, as_app = repo.hub, request.token in repo.hub.installation_tokens
    if as_app and request.writes and hub.permissions.get("issues") != "write":
        return FORBIDDEN
    if request.writes and len((request.body or {}).get("body", "")) > 65536:
        return problem(422, "Body is too long (maximum is 65536 characters)")
    if found := re.fullmatch(r"/issues/(\d+)(.*)", rest):
        return _about_issue(repo, request, int(found[1]), found[2], login)
    if found := re.fullmatch(r"/issues/comments/(\d+)(.*)", rest):
        return _about_comment(repo, request, int(found[1]), found[2], login)
    if found := re.fullmatch(r"/collaborators/(.+)/permission", rest):
        if repo.roles.get(login) in ("triage", "read"):
            return problem(403, "Must have push access to view collaborator permission.")
        role = repo.roles.get(who := unquote(found[1]))
        role = role or ("admin" if who.startswith("maintainer") else "read")
        folded = {"admin": "admin", "triage": "read", "read": "read"}.get(role, "write")
        return Reply(200, {"permission": folded, "role_name": role})
    if rest == "/installation":
        reply = _forward(hub, request, f"/repos/{repo.name}{rest}")
        installed = INSTALLATIONS[repo.name.split("/")[0]] in hub.installations
        return Reply(200, _installation(hub, reply.data)) if installed else NOT_FOUND
    if rest.startswith(("/contents/", "/git/")):
        enough = {"contents"} if rest.startswith("/git/") else {"contents", "single_file"}
        if as_app and repo.data["private"] and not hub.permissions.keys() & enough:
            return FORBIDDEN
        # The emulator knows nothing of access to a single file.
        path = f"/repos/{repo.name}{rest}?{urlencode(request.query)}"
        return Reply(*hub.emulator.request("GET", path))
    return _forward(hub, request, f"/repos/{repo.name}{rest}")


def _about_caches(repo, request, rest):
    if request.method == "DELETE":
        if repo.hub.permissions.get("actions") != "write":
            return FORBIDDEN
        return Reply(204) if repo.caches.pop(int(rest.rpartition("/")[2]), None) else NOT_FOUND
    query = request.query
    assert (query["sort"], query["direction"]) == ("created_at", "desc")
    listed = [
        {"id": number, "key": key, "ref": ref}
        for number, (key, ref) in reversed(repo.caches.items())
        if key.startswith(query.get("key", "")) and query.get("ref", ref) == ref
    ]
    return _page(repo.hub, request, listed, "actions_caches")


def _about_issue(repo, request, number, rest, login):
    if number in repo.transferred:
        home, new = repo.transferred[number]
        return redirect(request, home, f"/issues/{new}{rest}")
    if number in repo.pull_requests:
        return Reply(200, {"number": number, "pull_request": {}})
    if number not in repo.threads:
        return problem(410, "This issue was deleted") if number in repo.deleted else NOT_FOUND
    if rest == "/comments" and repo.threads[number].locked:
        return problem(403, "Unable to create comment because issue is locked.")
    path = f"/repos/{repo.name}/issues/{repo.copy(number)['number']}"
    if request.method == "DELETE":
        if unquote(rest.removeprefix("/labels/")) not in repo.threads[number].labels:
            return problem(404, "Label does not exist")
        repo.hub.emulator.must("POST", f"{path}/labels", {"labels": [unquote(rest[8:])]})
    reply = _forward(repo.hub, request, path + rest)
    return reply if reply.status >= 300 else _follow(repo, request, number, rest, login, reply)


def _follow(repo, request, number, rest, login, reply):
    """Do to the thread what the emulator has just accepted for its copy."""
    body = request.body
    match request.method, rest:
        case "POST", "/comments":
            comment_id = repo.comment(number, reply.data["body"], author=login)
            return Reply(201, reply.data | rest_comment(repo.find_comment(comment_id)[1]))
        case "POST", "/labels":
            for label in body["labels"]:
                repo.label(number, label, by=login)
            return reply
        case "DELETE", _:
            repo.unlabel(number, unquote(rest.removeprefix("/labels/")), by=login)
            return reply
        case "PATCH", "" if body["state"] == "closed":
            repo.close(number, reply.data["state_reason"], by=login)
        case "PATCH", "":
            repo.reopen(number, by=login)
    return Reply(200, repo.rest_issue(number))


def _about_comment(repo, request, comment_id, rest, login):
    if repo.find_comment(comment_id)[1] is None:
        return NOT_FOUND
    if rest == "/reactions":
        known = request.body["content"] in repo.reactions[comment_id]
        repo.reactions[comment_id].add(request.body["content"])
        return Reply(200 if known else 201, {"id": 1, **request.body})
    path = f"/repos/{repo.name}/issues/comments/{repo.comment_copy(comment_id)['id']}"
    reply = _forward(repo.hub, request, path)
    if reply.status < 300 and request.method == "PATCH":
        repo.edit_comment(comment_id, reply.data["body"], by=login)
        reply.data |= rest_comment(repo.find_comment(comment_id)[1])
    if reply.status < 300 and request.method == "DELETE":
        repo.delete_comment(comment_id, by=login)
    return reply
