import pytest

from bot.render.links import Links
from bot.report.gather import gather
from bot.settings.schema import Settings
from wengu.terminal import progress
from wengu.wiring import scratch_index


@pytest.fixture
def report_on():
    def build(threads, name="acme/easel", settings=None, **options):
        with scratch_index() as scratch:
            links = Links("https://github.com", name)
            return gather(
                scratch, threads, links, settings or Settings(), progress=progress, **options
            )

    return build
