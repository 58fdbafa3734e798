"""The operator's chat-completions endpoint, and one request to it."""

import asyncio
import hashlib
import json
import re
from collections.abc import Mapping
from typing import Annotated, Any, Literal, NamedTuple

import msgspec
from msgspec import Meta, Struct, field

from bot.render.blocks import one_line
from corpus.errors import WenguError
from corpus.thread import Repository

Failure = Literal["timed-out", "unreachable", "refused", "failed", "unparsed", "capped", "skipped"]


class Unanswered(Exception):
    """The model gave no usable answer. `detail` is the server's own text, which may quote users."""

    def __init__(self, state: Failure, reason: str, detail: str = "") -> None:
        super().__init__(reason)
        self.state, self.detail = state, detail


class Prompt(Struct, frozen=True):
    instructions: str
    text: str


class Completion(NamedTuple):
    text: str
    prompt_tokens: int
    completion_tokens: int


class Endpoint(Struct, frozen=True, kw_only=True):
    url: Annotated[str, Meta(pattern=r"^https?://[^\s/]+\S*$")] = field(name="WENGU_LLM_URL")
    model: str = field(name="WENGU_LLM_MODEL")
    # Local servers need no key, but the client would then send OPENAI_API_KEY.
    key: Annotated[str, Meta(pattern="^[!-~]+$")] = field(name="WENGU_LLM_KEY", default="none")
    private: str = field(name="WENGU_LLM_PRIVATE", default="")
    daily_calls: Annotated[int, Meta(ge=1)] = field(name="WENGU_LLM_DAILY_CALLS", default=200)
    timeout: Annotated[float, Meta(gt=0, le=900)] = field(name="WENGU_LLM_TIMEOUT", default=60)
    options: str = field(name="WENGU_LLM_OPTIONS", default="{}")

    def __repr__(self) -> str:
        return f"Endpoint({self.model})"

    @property
    def extra_body(self) -> dict[str, Any]:
        return msgspec.json.decode(self.options, type=dict[str, Any])

    def may_read(self, repository: Repository) -> bool:
        """Tell whether a repository is public, or listed by its name or its owner's."""
        name, allowed = repository.name.lower(), self.private.lower().replace(",", " ").split()
        listed = not {"*", name, name.partition("/")[0]}.isdisjoint(allowed)
        return listed or not repository.private

    def digest(self, *parts: object) -> str:
        """Return a key that holds for this model only."""
        return digest(self.url, self.model, self.options, *parts)


def digest(*parts: object) -> str:
    return hashlib.blake2b(json.dumps(parts).encode(), digest_size=16).hexdigest()


def read_endpoint(environment: Mapping[str, str]) -> Endpoint | None:
    given = {name: value.strip() for name, value in environment.items() if value.strip()}
    if not given.keys() & {"WENGU_LLM_URL", "WENGU_LLM_MODEL"}:
        return None
    try:
        endpoint = msgspec.convert(given, Endpoint, strict=False)
    except msgspec.ValidationError as error:
        problem = str(error).replace("$.", "")
        raise WenguError(f"Correct the language model's variables: {problem}.") from error
    try:
        reserved = endpoint.extra_body.keys() & {"model", "messages", "stream"}
    except msgspec.DecodeError as error:
        raise WenguError(f"WENGU_LLM_OPTIONS must be a JSON object ({error}).") from error
    if reserved:
        raise WenguError(f"WENGU_LLM_OPTIONS cannot set `{min(reserved)}`; remove it.")
    return endpoint


class _Message(Struct):
    content: str | None = None


class _Choice(Struct):
    message: _Message


class _Usage(Struct):
    prompt_tokens: Annotated[int, Meta(ge=0, lt=2**31)] | None = None
    completion_tokens: Annotated[int, Meta(ge=0, lt=2**31)] | None = None


class _Response(Struct):
    choices: Annotated[list[_Choice], Meta(min_length=1)]
    usage: _Usage | None = None


def complete(endpoint: Endpoint, prompt: Prompt) -> Completion:
    """Make one request, with no retry, or raise Unanswered."""
    # The import takes most of a second, which nobody without a model should wait for.
    import openai

    try:
        response = msgspec.json.decode(asyncio.run(_post(endpoint, prompt)), type=_Response)
    except (TimeoutError, openai.APITimeoutError) as error:
        raise Unanswered("timed-out", f"it took over {endpoint.timeout:g} seconds") from error
    except openai.APIStatusError as error:
        state: Failure = "refused" if error.status_code < 500 else "failed"
        detail = one_line(re.sub(rf"\b{re.escape(endpoint.key)}", "***", error.message), 300)
        raise Unanswered(state, f"its server gave status {error.status_code}", detail) from error
    except openai.OpenAIError as error:
        raise Unanswered("unreachable", "its server could not be reached") from error
    except (ValueError, RecursionError) as error:
        raise Unanswered("failed", "its server sent no chat completion") from error
    usage, text = response.usage or _Usage(), response.choices[0].message.content or ""
    return Completion(text, usage.prompt_tokens or 0, usage.completion_tokens or 0)


async def _post(endpoint: Endpoint, prompt: Prompt) -> bytes:
    import openai

    client = openai.AsyncOpenAI(
        base_url=endpoint.url.rstrip("/").removesuffix("/chat/completions"),
        api_key=endpoint.key,
        max_retries=0,
        timeout=endpoint.timeout,
        # A redirect would send the issue to an address that the operator did not name.
        http_client=openai.DefaultAsyncHttpxClient(follow_redirects=False),
    )
    # The client's own time-out starts afresh with each byte, and busy servers send blank lines.
    async with client, asyncio.timeout(endpoint.timeout):
        # Some provider refuses each of `response_format`, `temperature` and both token limits.
        response = await client.chat.completions.with_raw_response.create(
            model=endpoint.model,
            messages=[
                {"role": "system", "content": prompt.instructions},
                {"role": "user", "content": prompt.text},
            ],
            extra_body=endpoint.extra_body,
        )
        return response.content
