"""The protocol against `transformers serve`, with a real model that is too weak to judge."""

import os
import socket
import subprocess
import sys
import time
from pathlib import Path

import pytest
import requests

from bot.llm.calls import logged_calls
from bot.llm.endpoint import Prompt, complete, read_endpoint
from tests.bot.tracker import FIX, crash, solved

MODEL = "HuggingFaceTB/SmolLM2-135M-Instruct"


@pytest.fixture
def llm(clean_environment, monkeypatch, tmp_path):
    with socket.create_server(("127.0.0.1", 0)) as free:
        port = free.getsockname()[1]
    program, log = Path(sys.executable).with_name("transformers"), tmp_path / "server.log"
    options = f"--host 127.0.0.1 --port {port} --device cpu --dtype float32"
    command = [program, "serve", MODEL, *options.split()]
    monkeypatch.setenv("HF_HUB_DISABLE_UPDATE_CHECK", "1")
    with log.open("w") as output, subprocess.Popen(command, stdout=output, stderr=output) as server:
        try:
            while not is_up(port):
                assert server.poll() is None, log.read_text()
                time.sleep(0.2)
            monkeypatch.setenv("WENGU_LLM_URL", f"http://127.0.0.1:{port}/v1")
            monkeypatch.setenv("WENGU_LLM_MODEL", MODEL)
            monkeypatch.setenv("WENGU_LLM_TIMEOUT", "600")
            monkeypatch.setenv("WENGU_LLM_OPTIONS", '{"max_tokens": 40}')
            yield
        finally:
            server.kill()


def is_up(port):
    try:
        return requests.get(f"http://127.0.0.1:{port}/health", timeout=60).ok
    except requests.ConnectionError:
        return False


@pytest.mark.large
def test_a_real_model_answers_but_fails_its_trial_and_is_not_used(judged, store):
    text, prompt_tokens, completion_tokens = complete(
        read_endpoint(os.environ), Prompt("Be brief.", "Say hello.")
    )
    assert text.strip()
    assert min(prompt_tokens, completion_tokens) > 0

    assert judged(crash(9), solved(1)).quoted.answer.text == FIX
    [call] = logged_calls(store, kind="judge")
    assert call.reason.startswith("it failed its trial")
