"""Fetching and assembling the default models, from a hub on loopback."""

import hashlib
import os
import subprocess
import sys
import threading
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path

import pytest
from huggingface_hub import hf_hub_download
from msgspec.structs import replace

from corpus.errors import WenguError
from index.encoder import DEFAULT_MODEL, Encoder
from index.models import download
from index.models.plan import Source, shipped_plans

DATA = bytes(range(256)) * 2000
SOURCE = Source("model.safetensors", len(DATA), hashlib.sha256(DATA).hexdigest())
PLAN = replace(shipped_plans()[0], name="acme/model", revision="a" * 40)


class Handler(BaseHTTPRequestHandler):
    """Follows the server's `script`, one step a request, and then serves its files."""

    def do_GET(self):
        self.server.requests.append((self.path, dict(self.headers)))
        step = self.server.script.pop(0) if self.server.script else None
        data = self.server.files.get(self.path.rpartition("/")[2], DATA)
        start = 0 if step == "whole" else int(self.headers.get("Range", "bytes=0-")[6:-1])
        moved = str(step).startswith("http")
        body = b"" if moved or isinstance(step, int) else data[start:]
        self.send_response(
            302 if moved else step if isinstance(step, int) else 206 if start else 200
        )
        self.send_header("Content-Length", str(len(body)))
        self.send_header(*(("Location", step) if moved else ("Retry-After", "0")))
        self.end_headers()
        self.wfile.write(
            {"cut": body[: len(body) // 2], "stall": b"", "wrong": body[::-1]}.get(step, body)
        )

    def log_message(self, *_):
        pass


@pytest.fixture
def serve():
    servers = []

    def start():
        server = ThreadingHTTPServer(("127.0.0.1", 0), Handler)
        server.script, server.requests, server.files = [], [], {}
        server.url = f"http://127.0.0.1:{server.server_port}"
        threading.Thread(target=server.serve_forever, args=(0.01,), daemon=True).start()
        servers.append(server)
        return server

    yield start
    for server in servers:
        server.shutdown()


@pytest.fixture
def hub(serve, monkeypatch):
    server = serve()
    monkeypatch.setenv("HF_ENDPOINT", f"{server.url}/")
    monkeypatch.setenv("HF_TOKEN", "made-up")
    monkeypatch.delenv("HF_HUB_OFFLINE", raising=False)
    monkeypatch.setattr(download.RETRY, "backoff_factor", 0)
    return server


@pytest.mark.parametrize("script", [[], [429, 429, 503], ["cut", "cut", 429], ["cut", "whole"]])
def test_it_waits_out_limits_and_goes_on_after_a_break(hub, tmp_path, script, capsys):
    hub.script = list(script)
    assert download.fetch(PLAN, SOURCE, tmp_path).read_bytes() == DATA
    assert {path for path, _ in hub.requests} == {f"/acme/model/resolve/{'a' * 40}/{SOURCE.name}"}
    assert ("Range" in hub.requests[-1][1]) == ("cut" in script)
    assert "100%" in capsys.readouterr().err


def test_a_later_run_resumes(hub, tmp_path):
    hub.script = ["cut", "stall", "stall", "stall"]
    with pytest.raises(WenguError, match="run it again to resume"):
        download.fetch(PLAN, SOURCE, tmp_path)
    assert download.fetch(PLAN, SOURCE, tmp_path).read_bytes() == DATA
    assert hub.requests[-1][1]["Range"] != "bytes=0-"


def test_the_token_is_not_sent_on_to_another_host(hub, serve, tmp_path):
    storage = serve()
    hub.script = [f"{storage.url}/blob"]
    download.fetch(PLAN, SOURCE, tmp_path)
    assert hub.requests[0][1]["Authorization"] == "Bearer made-up"
    assert "Authorization" not in storage.requests[0][1]


@pytest.mark.parametrize(
    ("script", "cause"),
    [
        (["wrong"], "pinned hash"),
        ([401], "HF_TOKEN"),
        ([404], "lacks this revision"),
        ([429] * 8, "429"),
    ],
)
def test_each_failure_names_its_cause_and_the_next_try_works(hub, tmp_path, script, cause):
    hub.script = list(script)
    with pytest.raises(WenguError, match=cause):
        download.fetch(PLAN, SOURCE, tmp_path)
    assert download.fetch(PLAN, SOURCE, tmp_path).read_bytes() == DATA


@pytest.mark.parametrize(
    ("name", "value", "cause"),
    [
        ("HF_ENDPOINT", "http://127.0.0.1:9", "127.0.0.1 cannot be reached"),
        ("HF_ENDPOINT", "127.0.0.1", "not an address"),
        ("HF_HUB_OFFLINE", "1", "HF_HUB_OFFLINE"),
    ],
)
def test_a_bad_setting_is_named(hub, tmp_path, monkeypatch, name, value, cause):
    monkeypatch.setenv(name, value)
    with pytest.raises(WenguError, match=cause):
        download.fetch(PLAN, SOURCE, tmp_path)


@pytest.fixture(scope="module")
def originals():
    [plan] = (one for one in shipped_plans() if one.name == DEFAULT_MODEL)
    return {
        one.name: Path(hf_hub_download(plan.name, one.name, revision=plan.revision))
        for one in plan.sources
    }


def test_a_first_run_needs_no_torch_and_keeps_no_download(originals, hub, index, tmp_path):
    hub.files = {path.name: path.read_bytes() for path in originals.values()}
    script = (
        "import sys; sys.modules.update(torch=None, onnx=None, transformers=None); "
        "from wengu.wiring import encoders; print(encoders()[0].encode('text')[0])"
    )
    empty = {"WENGU_CACHE": str(tmp_path), "HF_HUB_CACHE": str(tmp_path / "hub")}
    done = subprocess.run(
        [sys.executable, "-c", script], env=os.environ | empty, capture_output=True, check=True
    )
    assert float(done.stdout) == pytest.approx(index.encoder.encode("text")[0], abs=1e-6)
    assert len(hub.requests) == len(originals)
    assert not list(tmp_path.glob("models/*.download"))


def test_a_folder_with_a_default_model_needs_no_torch_either(originals, index, tmp_path):
    for name, path in originals.items():
        (link := tmp_path / "model" / name).parent.mkdir(parents=True, exist_ok=True)
        link.symlink_to(path)
    encoder = Encoder(str(tmp_path / "model"), tmp_path)
    assert not encoder.needs_torch
    assert (encoder.encode("text") == index.encoder.encode("text")).all()
