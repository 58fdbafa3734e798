"""A chat-completions server on loopback, whose replies a test scripts."""

import json
import re
from datetime import UTC, datetime
from types import SimpleNamespace

import pytest

from bot.llm.trial import load_cases
from tests.github.wire import Reply, serve

KEY = "sk-made-up-for-tests"


def passage(prompt, words):
    """Return the number of the passage that holds some words, or None if it has no number."""
    found = re.search(rf"⟦(\d+)⟧[^⟦\n]*{re.escape(words)}", prompt)
    return found and int(found[1])


def chooses(threads, quote=None, **more):
    """Script a reply that grades threads, and quotes the passage that holds the words `quote`."""
    return lambda prompt: {"threads": threads, "quote": quote and passage(prompt, quote), **more}


class ChatServer:
    """`says` is a Reply, a text, a JSON value, or a function from the prompt to one of those.

    The trial is answered correctly and kept apart, unless `passes_trial` is false.
    """

    def __init__(self):
        self.says, self.passes_trial = {"threads": {}}, True
        self.requests, self.trials = [], []
        self.server = serve(self._answer, SimpleNamespace(now=lambda: datetime.now(UTC)))
        self.url = f"http://127.0.0.1:{self.server.server_port}/v1"

    @property
    def prompts(self):
        return [request.body["messages"][-1]["content"] for request in self.requests]

    def _answer(self, request):
        prompt, says = request.body["messages"][-1]["content"], self.says
        case = next((one for one in load_cases().cases if one.title in prompt), None)
        (self.trials if case else self.requests).append(request)
        if case and self.passes_trial:
            says = chooses({case.same: "same"} if case.same else {}, case.quote or None)
        said = says(prompt) if callable(says) else says
        if said is None or isinstance(said, Reply):
            return said
        message = {
            "role": "assistant",
            "content": said if isinstance(said, str) else json.dumps(said),
        }
        usage = {"prompt_tokens": 1000, "completion_tokens": 20}
        return Reply(200, {"choices": [{"message": message}], "usage": usage})


@pytest.fixture
def llm(clean_environment, monkeypatch):
    running = ChatServer()
    monkeypatch.setenv("WENGU_LLM_URL", running.url)
    monkeypatch.setenv("WENGU_LLM_MODEL", "scripted")
    monkeypatch.setenv("WENGU_LLM_KEY", KEY)
    yield running
    running.server.shutdown()
    running.server.server_close()
