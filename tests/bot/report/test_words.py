from itertools import product

from bot.advice.advise import _silence
from bot.report.words import phrases
from bot.settings.schema import Settings


def test_every_reason_for_silence_has_its_chinese():
    cases = product((True, False), repeat=4)
    reasons = {_silence(Settings(comments=comments), *rest) for comments, *rest in cases}
    assert reasons - {None} == phrases("zh")["reasons"].keys()
