"""Every known error is recognised in pasted text, and its near miss is not."""

import re
import tomllib
from pathlib import Path
from string import Template

import pytest

from bot.diagnoses import catalogue, diagnose
from bot.diagnoses.catalogue import TOPICS, known_errors, read_topic, retired_ids
from bot.settings.schema import parse_settings
from corpus.text.chinese import HAN
from corpus.traces import find_traces

HERE = Path(__file__).parent
SAMPLES = {
    name: sample
    for path in sorted((HERE / "samples").glob("*.toml"))
    for name, sample in tomllib.loads(path.read_text(encoding="utf-8")).items()
}
NATIVE_FRAMES = "    @   0x4a1b2c  shop::Cart::add()\n    @   0x4a0f10  main"
FORMS = {
    "python": 'Traceback (most recent call last):\n  File "shop.py", line 9, in add\n    total()\n{}',
    "java": 'Exception in thread "main" {}\n\tat shop.Cart.add(Cart.java:9)',
    "dotnet": "Unhandled exception. {}\n   at Shop.Cart.Add(Int32 count) in C:\\Cart.cs:line 9",
    "node": "{}\n    at add (/app/cart.js:9:3)",
    "go": "{}\n\ngoroutine 1 [running]:\nmain.add()\n\t/app/cart.go:9 +0x1d",
    "glog": "F0312 09:15:02.100200  71 cart.cc:9] {}\n*** Check failure stack trace: ***\n"
    + NATIVE_FRAMES,
    "signal": "*** {} (@0x4a1b2c) received by PID 71 (TID 0x7f00) from PID 0; stack trace: ***\n"
    + NATIVE_FRAMES,
    "log": "$ ./run.sh\n{}",
}


def diagnosed(sample, which):
    pasted = FORMS[sample["form"]].format(sample[which])
    diagnosis = diagnose(
        find_traces(f"It stops with this:\n\n```\n{pasted}\n```\n\n请问怎么解决？")
    )
    return diagnosis and diagnosis.id


def test_every_diagnosis_has_samples():
    assert set(SAMPLES) == set(known_errors())


@pytest.mark.parametrize("name", SAMPLES)
def test_match(name):
    assert diagnosed(SAMPLES[name], "match") == name


@pytest.mark.parametrize("name", SAMPLES)
def test_near_miss(name):
    assert diagnosed(SAMPLES[name], "near-miss") == SAMPLES[name].get("near-miss-gets") != name


def test_every_file_is_read_and_no_id_repeats():
    files = (Path(catalogue.__file__).parent / "known").iterdir()
    assert sorted(path.stem for path in files) == sorted(TOPICS)
    assert sum(len(read_topic(topic)) for topic in TOPICS) == len(known_errors())


@pytest.mark.parametrize("name", known_errors())
def test_entry_is_complete(name):
    known = known_errors()[name]
    assert known.source.startswith("https://")
    for sentences in (known.cause, known.step):
        chinese, english = sentences["zh"], sentences["en"]
        assert re.search(f"[{HAN}].*。$", chinese)
        assert english.isascii() and english.endswith(".")
        blanks = set(Template(english).get_identifiers())
        assert blanks == set(Template(chinese).get_identifiers())
        for pattern in known.patterns or ("",):
            assert blanks <= set(re.compile(pattern).groupindex)
        # A blank inside one of our own code spans would end that span.
        assert not any("$" in span for text in (chinese, english) for span in text.split("`")[1::2])


def test_manual_lists_every_id():
    manual = (HERE.parents[2] / "docs" / "diagnoses.md").read_text(encoding="utf-8")
    rows = "\n".join(line for line in manual.splitlines() if line.startswith("- "))
    assert set(re.findall(r"`([\w-]+)`", rows)) == set(known_errors())


def test_a_retired_id_may_stay_in_the_settings_and_is_never_reused():
    assert parse_settings("disabled-diagnoses: [disk-full]").disabled_diagnoses == ("disk-full",)
    assert retired_ids().isdisjoint(known_errors())
