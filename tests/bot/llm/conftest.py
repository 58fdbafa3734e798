import pytest

from bot.advice.advise import advise
from bot.settings.schema import parse_settings
from corpus.thread import Repository
from tests.bot.tracker import unrelated
from wengu.wiring import open_llm


@pytest.fixture
def repository(store):
    store.save_repository(public := Repository(id=1, name="acme/widgets", private=False))
    return public


@pytest.fixture
def judged(llm, index, repository):
    """Advise on an issue, with the scripted model as the judge."""

    def judged(thread, *earlier, settings="", repository=repository):
        index.store.save_threads(repository.id, [*unrelated(), *earlier, thread])
        return advise(index, repository, thread, parse_settings(settings), judge=open_llm(index))

    return judged
