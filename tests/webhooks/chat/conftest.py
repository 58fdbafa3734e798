import json
import threading

import pytest
from flask import Flask, request
from msgspec.structs import replace
from werkzeug.serving import WSGIRequestHandler, make_server

from corpus.sync import sync
from tests.webhooks.chat.clients import FEISHU, LOUD_FIX, LOUD_TITLE, SLACK_SECRET, TENANT_TOKEN
from tests.webhooks.stories import HISTORY


class Quiet(WSGIRequestHandler):
    def log(self, *_):
        pass


class Recorder:
    """Stands where Slack's reply addresses and Feishu's API would be."""

    def __init__(self):
        self.calls, self.failures = [], []
        app = Flask(__name__)
        app.post("/<path:path>")(self.take)
        self.server = make_server("127.0.0.1", 0, app, request_handler=Quiet)
        self.url = f"http://127.0.0.1:{self.server.port}"

    def take(self, path):
        self.calls.append((path, request.headers.get("Authorization"), json.loads(request.data)))
        if path.endswith("/internal"):
            return {"code": 0, "tenant_access_token": TENANT_TOKEN, "expire": 7200}
        return self.failures.pop(0) if self.failures else {"code": 0, "msg": "ok"}

    @property
    def replies(self):
        return [body for path, _, body in self.calls if not path.endswith("/internal")]


@pytest.fixture
def outside(clean_environment, monkeypatch):
    """Both services, configured and pointed at a recorder."""
    recorder = Recorder()
    threading.Thread(target=recorder.server.serve_forever, args=[0.01], daemon=True).start()
    for name, value in (FEISHU | {"SLACK_SIGNING_SECRET": SLACK_SECRET}).items():
        monkeypatch.setenv(name, value)
    monkeypatch.setenv("FEISHU_API_URL", recorder.url)
    yield recorder
    recorder.server.shutdown()
    recorder.server.server_close()


@pytest.fixture
def mirrored(github, widgets, store):
    """A public repository whose first issue is full of markup and mentions."""
    first, *rest = HISTORY
    comments = (replace(first.comments[0], body=LOUD_FIX), *first.comments[1:])
    widgets.seed([replace(first, title=LOUD_TITLE, comments=comments), *rest])
    sync(store, github.client().tracker(widgets.name))
    return widgets


@pytest.fixture
def chat(outside, mirrored, github, index):
    from tests.webhooks.conftest import Bot

    return Bot(github, index)
