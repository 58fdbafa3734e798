"""Send deliveries at a steady rate, from a process of their own, and time the answers."""

import gc
import http.client
import json
import sys
import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing
from pathlib import Path

from benchmarks.measure import percentile
from tests.github.events import Webhook

RATE = 200
DELIVERIES = 3000


def send(port: int, body: bytes, headers: dict[str, str], due: float) -> tuple[float, int]:
    """Count from when it was due, so that a sender that is held up hides nothing."""
    with closing(http.client.HTTPConnection("127.0.0.1", port)) as connection:
        connection.request("POST", "/webhooks/github", body, headers)
        status = connection.getresponse().status
    return time.perf_counter() - due, status


def main(port: int, payload: Path) -> None:
    hooks = [Webhook("issues", json.loads(payload.read_bytes())) for _ in range(DELIVERIES)]
    signed = [(hook.body, hook.headers) for hook in hooks]
    gc.disable()  # A pause of the sender's own would be charged to the server.
    with ThreadPoolExecutor(64) as pool:
        start, sent = time.perf_counter(), []
        for at, (body, headers) in enumerate(signed):
            due = start + at / RATE
            time.sleep(max(due - time.perf_counter(), 0))
            sent.append(pool.submit(send, port, body, headers, due))
    times, statuses = zip(*(one.result() for one in sent), strict=True)
    dropped = sum(status != 202 for status in statuses)
    print(json.dumps({"p99": percentile(times, 99), "dropped": dropped, "sent": len(sent)}))


if __name__ == "__main__":
    main(int(sys.argv[1]), Path(sys.argv[2]))
