import json
import re
from pathlib import Path

import jsonschema
import msgspec
import pytest
import yaml
from hypothesis import given
from hypothesis import strategies as st

from bot.settings import safe_regex
from bot.settings.schema import Settings, parse_settings
from corpus.errors import WenguError

ROOT = Path(__file__).parents[2]
SCHEMA = ROOT / "docs" / "wengu.schema.json"


def schema_text():
    draft = {"$schema": "https://json-schema.org/draft/2020-12/schema"}
    return json.dumps(draft | msgspec.json.schema(Settings), indent=2, ensure_ascii=False) + "\n"


def documented_examples():
    for page in sorted([*ROOT.glob("README*.md"), *ROOT.glob("docs/*.md")]):
        for text in re.findall(r"(?ms)^```ya?ml\n(.*?)^```", page.read_text(encoding="utf-8")):
            if not re.search(r"(?m)^(?:jobs|on|services|display_information):|\buses:", text):
                yield pytest.param(text, id=page.name)


def test_the_schema_is_current():
    assert SCHEMA.read_text(encoding="utf-8") == schema_text(), f"Run `python {__file__}`."


@pytest.mark.parametrize("text", list(documented_examples()))
def test_documented_examples_load_and_fit_the_schema(text):
    parse_settings(text)
    document = json.loads(json.dumps(yaml.safe_load(text), default=str))
    jsonschema.validate(document, json.loads(schema_text()))


def test_every_key_is_documented():
    page = (ROOT / "docs" / "settings.md").read_text(encoding="utf-8")
    assert [key for key in Settings.__struct_encode_fields__ if f"`{key}" not in page] == []


@pytest.mark.parametrize("text", ["", "# nothing yet\n", "---\n", "similar:\n  # who: anyone\n"])
def test_an_empty_file_or_section_gives_the_defaults(text):
    assert parse_settings(text) == Settings()


def test_a_file_saved_on_windows_reads_the_same():
    text = "dry-run: true\nknown-answers:\n  - pattern: a\n    reply: |\n      一\n      二\n"
    assert parse_settings("\ufeff" + text.replace("\n", "\r\n")) == parse_settings(text)


@pytest.mark.parametrize(
    ("text", "said"),
    [
        ("dryrun: true", "unknown key `dryrun`; did you mean `dry-run`?"),
        ("dry_run:", "did you mean `dry-run`?"),
        ("similar: {cooldown: 5}", "`similar.cooldown`; did you mean `cooldown-seconds`?"),
        ("known-answers: [{patern: a, reply: b}]", "did you mean `pattern`?"),
        ("known-answers: [{pattern: a, reply: {cn: b}}]", "use one of zh, en"),
        ("known-answers: [{pattern: a, reply: {}}]", "give a text"),
        ("known-answers: [{pattern: a}]", "missing required field `reply`"),
        ("known-answers: [{pattern: '(', reply: b}]", "not a regular expression"),
        ("known-answers: [{pattern: '((a{999}){999}){999}', reply: b}]", "repeats too much"),
        ("known-answers: [{pattern: '(?x)(a{9 9}){9 9}', reply: b}]", "verbose"),
        ("similar: {who: maintainer}", "did you mean `maintainers`?"),
        ("language: no", "use one of auto, en, zh"),
        ("comments: maybe", "expected true or false, got text"),
        ("min-confidence: 80", "`min-confidence`"),
        ("min-confidence: .nan", "`min-confidence`"),
        ("disabled-diagnoses: [no-such-thing]", "no diagnosis called `no-such-thing`"),
        ("template: '{{ likley }}'", "did you mean `likely`?"),
        ("template: '{% if %}'", "line 1 of the template"),
        ("template: {zh: '{{ 9 ** 9 ** 9 }}'}", "uses Pow"),
        ("1: 2", "unknown key `1`"),
        ("- dry-run", "got a list"),
        ("label: a\nlabel: b", "line 2: `label` is given twice"),
        ("label: [", "line 1"),
        ("label: 2025-13-01", "month"),
        ("label: !!python/object/apply:os.getcwd []", "line 1"),
        ("a: &a [x, x]\nb: &b [*a, *a]\nc: [*b, *b]", "aliases"),
        pytest.param("a: " + "[" * 20_000, "nested too deeply", id="deep"),
        pytest.param("#" * 70_000, "longer than 64,000", id="long"),
    ],
)
def test_a_mistake_gets_one_sentence_that_names_it(text, said):
    with pytest.raises(WenguError) as raised:
        parse_settings(text)
    assert said in str(raised.value)
    assert ".github/wengu.yml" in str(raised.value)
    assert "\n" not in str(raised.value)


PIECES = [*Settings.__struct_encode_fields__, *"[]{}-,'\"&*|?\n\0", ": ", "\n  ", "1", "0x_", "<<"]
PIECES += ["!!int ", "!!timestamp ", "!!bool ", "!!set ", "!!binary ", "zh", "{{", '"\\ud800"']


@given(st.lists(st.sampled_from(PIECES), max_size=8).map("".join))
def test_any_text_loads_or_is_refused_in_words(text):
    for variant in (text, f"label: {text}", f"template: {text}"):
        try:
            assert isinstance(parse_settings(variant), Settings)
        except WenguError as error:
            assert str(error).endswith((".", "?"))


def test_a_pattern_that_would_hang_is_passed_over(caplog):
    assert safe_regex.first_found([r"(a|aa)+$", "A!"], "a" * 5000 + "!") == 1
    assert "known answer 1 is too slow" in caplog.text


def test_patterns_with_ordinary_counts_are_allowed():
    pattern = r"\d{4}-\d{2}-\d{2} (?:\d{1,3}\.){3}\d+ [0-9a-f]{40} (\w+/)+"
    assert safe_regex.first_found([pattern], f"2025-01-02 10.0.0.1 {'a' * 40} b/") == 0


if __name__ == "__main__":
    SCHEMA.write_text(schema_text(), encoding="utf-8")
