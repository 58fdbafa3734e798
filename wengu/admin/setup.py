"""Create the GitHub App: a local page sends the browser to GitHub, which redirects it back."""

import hmac
import json
import re
import secrets
import socket
import threading
from collections.abc import Callable
from concurrent.futures import Future
from pathlib import Path

from flask import Flask, abort, redirect, render_template_string, request
from msgspec import Struct
from werkzeug import Response
from werkzeug.serving import WSGIRequestHandler, make_server

from corpus.errors import WenguError
from corpus.github.manifest import NewApp, collect, creation_page, manifest
from wengu.admin.saved_app import save_variables

WEBHOOK_PATH = "/webhooks/github"
# GitHub wants the whole flow to end within an hour.
PATIENCE_SECONDS = 3600
PAGE = """<!doctype html><meta charset="utf-8"><title>Wengu</title>
<form method="post" action="{{ action }}">
  <input type="hidden" name="manifest" value="{{ manifest }}">
  <p>GitHub will ask you to confirm the App's name.</p>
  <button>Create the GitHub App</button>
</form>"""


class AppRequest(Struct, frozen=True, kw_only=True):
    """The App that the operator asks for. `guests` are owners to serve besides its own."""

    api_url: str
    webhook_url: str
    name: str
    organization: str | None
    guests: tuple[str, ...]
    read_contents: bool


def webhook_url(public_url: str) -> str:
    """Return where GitHub should deliver, given the server's address with or without the path."""
    if not re.fullmatch(r"https?://[\w.:-]+(/[\w./~-]*)?", public_url):
        raise WenguError("Give the address at which GitHub can reach Wengu, as https://HOST.")
    return public_url.rstrip("/").removesuffix(WEBHOOK_PATH) + WEBHOOK_PATH


def register(
    wanted: AppRequest, path: Path, address: tuple[str, int], show: Callable[[str], None]
) -> NewApp:
    """Call `show` with the page to open, wait for the App, and save its secrets at `path`."""
    if path.exists():
        raise WenguError(f"An App is already saved in {path}; move that file to create another.")
    try:
        listener = socket.create_server(address)
    except OSError as error:
        raise WenguError(
            f"Cannot listen on port {address[1]} ({error.strerror}); change --host or --port."
        ) from error
    state, created = secrets.token_urlsafe(), Future[NewApp]()
    pages = _pages(wanted, path, state, created)
    with listener:
        server = make_server(
            *address, pages, threaded=True, request_handler=_Quiet, fd=listener.fileno()
        )
        threading.Thread(target=server.serve_forever, daemon=True).start()
        try:
            show(f"http://127.0.0.1:{listener.getsockname()[1]}/?state={state}")
            return created.result(PATIENCE_SECONDS)
        except TimeoutError as error:
            raise WenguError("No App was created within an hour; run this again.") from error
        finally:
            server.shutdown()


def _pages(wanted: AppRequest, path: Path, state: str, created: Future[NewApp]) -> Flask:
    pages = Flask(__name__, static_folder=None)

    @pages.before_request
    def check_state() -> None:
        # Without this, any web page could hand over the code of an App that a stranger owns.
        if not hmac.compare_digest(request.args.get("state", "").encode(), state.encode()):
            abort(403, "Open the address that `wengu setup` printed.")

    @pages.get("/")
    def start() -> str:
        described = manifest(
            name=wanted.name,
            webhook_url=wanted.webhook_url,
            redirect_url=f"{request.host_url}created",
            public=bool(wanted.guests),
            read_contents=wanted.read_contents,
        )
        action = creation_page(wanted.api_url, wanted.organization, state)
        return render_template_string(PAGE, action=action, manifest=json.dumps(described))

    @pages.get("/created")
    def finish() -> Response:
        try:
            app = collect(wanted.api_url, request.args["code"])
            save_variables(path, _variables(wanted, app))
        except (WenguError, OSError) as error:
            # The command keeps waiting, so that a temporary failure does not orphan the App.
            abort(502, f"{error} Reload this page to try again.")
        response = redirect(f"{app.html_url}/installations/new")
        response.call_on_close(lambda: created.set_result(app))
        return response

    return pages


def _variables(wanted: AppRequest, app: NewApp) -> dict[str, str]:
    return {
        "GITHUB_API_URL": wanted.api_url,
        "GITHUB_APP_ID": str(app.id),
        "GITHUB_APP_PRIVATE_KEY": app.pem,
        "GITHUB_WEBHOOK_SECRET": app.webhook_secret,
        "WENGU_ALLOWED_OWNERS": ",".join(filter(None, (app.owner.login, *wanted.guests))),
    }


class _Quiet(WSGIRequestHandler):
    def log_request(self, *_: object) -> None:
        """Keep the code, which can be exchanged for the secrets, off the terminal."""
