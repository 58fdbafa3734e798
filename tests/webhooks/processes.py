"""The Procfile's processes, started as a host starts them."""

import json
import os
import subprocess
import sys
import time
from contextlib import suppress
from itertools import count
from pathlib import Path

import psutil
import requests
from honcho.environ import parse_procfile

from tests.postgres import free_port

PROCFILE = parse_procfile((Path(__file__).parents[2] / "Procfile").read_text()).processes


def wait_for(condition, seconds=120):
    deadline = time.monotonic() + seconds
    while not (found := condition()):
        assert time.monotonic() < deadline, "Gave up waiting."
        time.sleep(0.05)
    return found


class Process:
    def __init__(self, name, log, variables):
        self.port = variables.get("PORT") or free_port()
        self.url = f"http://127.0.0.1:{self.port}"
        self.hook = f"{self.url}/webhooks/github"
        self.log = log
        path = f"{Path(sys.executable).parent}{os.pathsep}{os.environ['PATH']}"
        given = variables | {"PATH": path, "PORT": str(self.port), "WENGU_HOST": "127.0.0.1"}
        with log.open("w") as output:
            self.popen = subprocess.Popen(
                ["sh", "-c", f"exec {PROCFILE[name]}"],
                env=os.environ | given,
                stdout=output,
                stderr=output,
                start_new_session=True,
            )

    def status(self, path):
        assert self.popen.poll() is None, self.log.read_text()
        with suppress(requests.ConnectionError):
            return requests.get(self.url + path, timeout=30).status_code

    def wait_until(self, path):
        wait_for(lambda: self.status(path) == 200)
        return self

    def children(self):
        return psutil.Process(self.popen.pid).children(recursive=True)

    def lines(self):
        return [json.loads(line) for line in self.log.read_text().splitlines()]

    def stop(self):
        self.popen.terminate()
        return self.popen.wait(60)

    def kill(self):
        """Kill it with all its descendants, of which the worker is in another process group."""
        if self.popen.poll() is None:
            for process in [psutil.Process(self.popen.pid), *self.children()]:
                with suppress(psutil.NoSuchProcess):
                    process.kill()
            self.popen.wait()


class Host:
    def __init__(self, folder):
        self.logs = (folder / f"process-{number}.log" for number in count())
        self.processes = []

    def start(self, name, **variables):
        self.processes.append(Process(name, next(self.logs), variables))
        return self.processes[-1]

    def close(self):
        for process in self.processes:
            process.kill()
