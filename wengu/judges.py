"""Choose the judge for a command that only prints."""

import os
import sys

import click
from msgspec.structs import replace

from bot.llm.calls import Caller
from bot.llm.endpoint import Endpoint, read_endpoint
from bot.llm.model import LanguageModel, refusal
from bot.llm.trial import last_trial
from bot.settings.schema import Settings, fetch_settings
from corpus.errors import WenguError
from corpus.github import GitHub
from corpus.github.client import has_credentials
from corpus.thread import Repository
from index.search import SearchIndex
from wengu.wiring import open_store


def model_for(
    index: SearchIndex, source: Repository | None, settings: Settings, *, capped: bool = True
) -> LanguageModel | None:
    """Return the language model if it may read the `source`, which is None for a file."""
    if not (endpoint := read_endpoint(os.environ)):
        return None
    if reason := _why_not(endpoint, source, settings):
        click.echo(f"Using the built-in judge and not {endpoint.model}: {reason}.", err=True)
        return None
    # The source has been checked, and a copy of it counts as private whatever it is.
    calls = endpoint.daily_calls if capped else sys.maxsize
    endpoint = replace(endpoint, private="*", daily_calls=calls)
    return LanguageModel(Caller(endpoint, index.store), index, posts=False)


def _why_not(endpoint: Endpoint, source: Repository | None, settings: Settings) -> str | None:
    if not settings.llm:
        return "the settings have `llm: false`"
    if (trial := last_trial(open_store(), endpoint)) and trial.failure:
        return f"it failed its trial: {trial.failure}"
    # Whoever gives Wengu a file and a model's address has chosen to send the one to the other.
    if not source or source.imported:
        return None
    if not has_credentials():
        return "without GITHUB_TOKEN, there is no telling whether the repository allows it"
    try:
        tracker = GitHub.from_environment().tracker(source)
        own = fetch_settings(tracker)
        return refusal(endpoint, tracker.repository(), own)
    except WenguError as error:
        return f"the repository's settings could not be read ({str(error).rstrip('.')})"
