"""Requests, replies and faults, and the HTTP server that carries them."""

import json
import threading
from contextlib import suppress
from dataclasses import dataclass, field
from email.utils import format_datetime
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from urllib.parse import parse_qsl, urlsplit


@dataclass
class Request:
    """`path` has no Enterprise Server prefix. `status` is None if the connection was dropped."""

    method: str
    path: str
    query: dict
    body: dict | None
    token: str
    status: int | None = None

    @property
    def writes(self):
        return self.method != "GET" and not self.path.endswith(("/graphql", "/access_tokens"))


@dataclass
class Reply:
    status: int
    data: object = None
    headers: dict = field(default_factory=dict)


@dataclass
class Fault:
    """A failure in place of the reply. With `after_write`, the request takes effect first.

    `kind` is a status (403 and 429 are secondary limits, 307 points at the repository's id),
    "spent" for the hourly limit, "timeout" for a connection that is dropped without a reply, "cut"
    for one that is dropped in the middle of it, or a Reply. `seconds` is how long a limit lasts,
    or how long a timeout hangs.
    """

    kind: int | str | Reply
    after_write: bool = False
    seconds: float = 0


def problem(status, message, **headers):
    return Reply(status, {"message": message}, headers)


def stamp(moment):
    return moment and moment.strftime("%Y-%m-%dT%H:%M:%SZ")


def serve(answer, clock):
    """Start a server on a free port. `answer` returns a Reply, or None to drop the connection."""

    class Handler(BaseHTTPRequestHandler):
        protocol_version = "HTTP/1.1"
        disable_nagle_algorithm = True
        wbufsize = -1

        def handle(self):
            with suppress(ConnectionError):
                super().handle()

        def finish(self):
            with suppress(ConnectionError):
                super().finish()

        def respond(self):
            length = int(self.headers.get("Content-Length", 0))
            raw = self.rfile.read(length)
            reply = answer(_request(self, raw)) if len(raw) == length else None
            if reply is None:
                self.close_connection = True
                return
            body = reply.data if isinstance(reply.data, bytes) else json.dumps(reply.data).encode()
            body = b"" if reply.data is None else body
            self.send_response_only(reply.status)
            headers = {
                "Date": format_datetime(clock.now(), usegmt=True),
                "Content-Type": "application/json; charset=utf-8",
                "Content-Length": len(body),
            }
            for name, value in (headers | reply.headers).items():
                self.send_header(name, str(value))
            self.end_headers()
            self.wfile.write(body)

        do_GET = do_POST = do_PATCH = do_PUT = do_DELETE = respond  # noqa: N815

    class Server(ThreadingHTTPServer):
        request_queue_size = 128

    server = Server(("127.0.0.1", 0), Handler)
    threading.Thread(target=server.serve_forever, args=(0.01,), daemon=True).start()
    return server


def _request(handler, raw):
    url = urlsplit(handler.path)
    is_form = "urlencoded" in handler.headers.get("Content-Type", "")
    return Request(
        method=handler.command,
        path=url.path.removeprefix("/api/v3").replace("/api/graphql", "/graphql"),
        query=dict(parse_qsl(url.query)),
        body=dict(parse_qsl(raw.decode())) if is_form else json.loads(raw or "null"),
        token=handler.headers.get("Authorization", "").partition(" ")[2],
    )
