"""action.yml's own steps, and the workflows that the docs give."""

import os
import re
import shutil
import site
import subprocess

import pytest
import yaml

from tests.github.emulator import ACTIONS_TOKEN, tools
from tests.runner import ACTION, ROOT, Runner
from tests.webhooks.stories import CACHE_BODY, CACHE_TITLE, FONT_BODY, FONT_TITLE, HISTORY
from webhooks.github import ISSUE_EVENTS
from webhooks.github_action import SCHEDULED_EVENTS, STORE_KEY


def workflows_in(page):
    text = (ROOT / page).read_text(encoding="utf-8")
    return dict(re.findall(r"(?ms)^```yaml\n# \.github/workflows/(\S+)\n(.*?)^```", text))


WORKFLOWS = workflows_in("docs/action.md")
INSTALL = "Install Wengu and prepare the models"


def test_the_steps_run_cold_and_then_warm(github, widgets, index, tmp_path):
    # pip finds every dependency in the tests' own environment, and so downloads nothing.
    environment = {
        "PYTHONPATH": os.pathsep.join(site.getsitepackages()),
        "PIP_NO_INDEX": "1",
        "PIP_NO_BUILD_ISOLATION": "0",
        "GITHUB_REPOSITORY": widgets.name,
        "DATABASE_URL": "mysql://the-workflows-own",
    }
    runner = Runner(tmp_path, environment, ACTIONS_TOKEN)
    index.warm_up()

    def spare_the_download():
        models = runner.temp / "wengu" / "program" / "cache" / "models"
        for encoder in (index.encoder, index.rerank_encoder):
            shutil.copytree(encoder.folder, models / encoder.folder.name)

    def open_issue(title, body, **options):
        number = widgets.open(title, body)
        steps = runner.run("issues", github.events[-1].body, **options)
        assert len(widgets.bot_comments(number)) == 1
        return steps

    widgets.seed(HISTORY)
    hostile = f"$(touch {tmp_path}/ran) `touch {tmp_path}/ran` ##[error]x"
    assert INSTALL in open_issue(f"{CACHE_TITLE} {hostile}", CACHE_BODY, prepare=spare_the_download)
    assert runner.caches == {}

    # The scheduled run is cold too, but one installation is enough for a test.
    shutil.rmtree(runner.temp / "wengu" / "store")
    installed = (runner.temp / "wengu").rename(tmp_path / "installed")
    steps = runner.run("schedule", prepare=lambda: installed.rename(runner.temp / "wengu"))
    log = steps["Run Wengu"].splitlines()
    assert log[-1] == f"::{log[0].removeprefix('::stop-commands::')}::"
    assert any(hostile in line for line in log) and not (tmp_path / "ran").exists()
    program, store = runner.caches.values()
    assert [path.name for path in (program / "venv").glob("installed-*")] == ["installed-runtime"]
    saved = (path for cache in (program, store) for path in cache.rglob("*") if path.is_file())
    assert not any(ACTIONS_TOKEN.encode() in path.read_bytes() for path in saved)

    runner.environment |= {"PYTHONPROFILEIMPORTTIME": "1"}
    steps = open_issue(FONT_TITLE, FONT_BODY)
    assert INSTALL not in steps and len(runner.caches) == 2
    imported = set(re.findall(r"(?m)^import time:.*\| +(\w+)$", steps["Run Wengu"]))
    assert "onnxruntime" in imported
    assert imported.isdisjoint({"torch", "onnx", "sentence_transformers", "transformers"})


def test_no_expression_becomes_shell_code_and_one_step_has_the_token():
    steps = ACTION["runs"]["steps"]
    assert not any("${{" in step.get("run", "") for step in steps)
    assert "github.event." not in str(steps)
    assert [step["name"] for step in steps if re.search(r"\btoken\b", str(step))] == ["Run Wengu"]


def test_the_schedule_has_a_file_of_its_own_and_only_it_may_delete_caches():
    events, schedule = map(yaml.safe_load, WORKFLOWS.values())
    # YAML reads the key `on` as true.
    assert (set(events[True]), set(schedule[True])) == ({*ISSUE_EVENTS}, {*SCHEDULED_EVENTS})
    assert "actions" not in events["permissions"]
    assert schedule["permissions"] == events["permissions"] | {"actions": "write"}


def test_the_workflow_hears_of_whatever_takes_a_quote_back():
    heard = yaml.safe_load(WORKFLOWS["wengu.yml"])[True]
    assert {"edited", "deleted"} <= set(heard["issue_comment"]["types"])
    assert {"edited", "labeled", "locked", "deleted", "transferred"} <= set(
        heard["issues"]["types"]
    )


def test_the_command_deletes_caches_by_the_key_that_the_steps_save():
    [given] = (step["with"] for step in ACTION["runs"]["steps"] if step.get("id") == "store")
    assert given["restore-keys"] == STORE_KEY and given["key"].startswith(STORE_KEY)


@pytest.mark.parametrize("uses", ["OWNER/wengu@main", "./"])
def test_the_workflows_pass_actionlint(tmp_path, uses):
    """With a local path, actionlint checks action.yml's metadata too."""
    if not (actionlint := tools() / "bin" / "actionlint").exists():
        pytest.skip("scripts/test-tools found no actionlint")
    (workflows := tmp_path / ".github" / "workflows").mkdir(parents=True)
    (tmp_path / ".git").mkdir()
    shutil.copy(ROOT / "action.yml", tmp_path)
    for name, text in WORKFLOWS.items():
        (workflows / name).write_text(text.replace("OWNER/wengu@main", uses))
    done = subprocess.run([actionlint, "-oneline"], cwd=tmp_path, capture_output=True, text=True)
    assert (done.returncode, done.stdout + done.stderr) == (0, "")
