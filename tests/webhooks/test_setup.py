"""`wengu setup` as its own process, with requests in place of the browser."""

import html
import re
import subprocess
import sys
from contextlib import ExitStack

import pytest
import requests
from click.testing import CliRunner

from corpus.errors import WenguError
from wengu.admin.saved_app import saved_variables
from wengu.cli import main
from wengu.wiring import home, saved_app_path

WENGU = [sys.executable, "-m", "wengu"]


@pytest.fixture
def start(github, monkeypatch):
    """Return a function that starts the command, and gives its process and its page."""
    monkeypatch.delenv("GITHUB_TOKEN")
    monkeypatch.delenv("GITHUB_WEBHOOK_SECRET")
    with ExitStack() as stack:

        def run(*options):
            command = [*WENGU, "setup", "https://wengu.example.com/", "--port", "0", *options]
            process = stack.enter_context(
                subprocess.Popen(command, stdout=subprocess.PIPE, text=True)
            )
            stack.callback(process.kill)
            return process, process.stdout.readline().split()[1]

        yield run


def confirm(page):
    """Submit the page's form, and return where GitHub sends the browser back to."""
    action, manifest = re.findall(r'(?:action|value)="(.*?)"', requests.get(page).text)
    form = {"manifest": html.unescape(manifest)}
    return requests.post(html.unescape(action), form, allow_redirects=False).headers["Location"]


def test_the_app_is_created_saved_and_then_used(start, github, widgets, monkeypatch):
    process, page = start("--org", "acme")
    landed = requests.get(confirm(page), allow_redirects=False)
    assert landed.headers["Location"] == f"{github.url}/apps/wengu/installations/new"
    assert "PRIVATE" not in process.stdout.read()
    assert process.wait() == 0
    assert github.requests[0].path == "/organizations/acme/settings/apps/new"
    least = {"issues": "write", "metadata": "read", "pull_requests": "read"}
    assert (github.manifest["default_permissions"], github.manifest["public"]) == (least, False)
    assert github.webhook_url == "https://wengu.example.com/webhooks/github"
    assert saved_app_path().stat().st_mode & 0o777 == 0o600

    report = subprocess.run([*WENGU, "doctor"], capture_output=True, text=True)
    assert "Working as wengu[bot]" in report.stdout
    assert (report.returncode, "1 served" in report.stdout) == (0, True)


def test_a_forged_return_is_refused_and_a_failed_one_can_be_repeated(start, github):
    process, page = start("--allow", "other", "--private", "--name", '"><b>')
    back = confirm(page)
    for forged in (page.partition("?")[0], back + "x", back.partition("&")[0], back + "é"):
        assert requests.get(forged).status_code == 403
    github.fail(502, path="conversions")
    assert "Reload" in requests.get(back).text
    assert not saved_app_path().exists()
    requests.get(back, allow_redirects=False)
    assert process.wait() == 0
    assert (github.manifest["name"], github.manifest["public"]) == ('"><b>', True)
    assert github.manifest["default_permissions"]["contents"] == "read"
    assert saved_variables(saved_app_path(), {})["WENGU_ALLOWED_OWNERS"] == "acme,other"


def test_saved_secrets_are_never_overwritten():
    home()
    saved_app_path().write_text("GITHUB_APP_ID=1\n")
    result = CliRunner().invoke(main, ["setup", "https://wengu.example.com"])
    assert "already saved" in result.stderr


@pytest.mark.parametrize("url", ["wengu.example.com", "https://", "http://[", "https://a b"])
def test_a_bad_address_is_refused(url):
    assert "https://HOST" in CliRunner().invoke(main, ["setup", url]).stderr


def test_the_environment_wins_over_the_saved_file(tmp_path):
    path = tmp_path / "app.env"
    path.write_bytes(
        b"\xef\xbb\xbfGITHUB_APP_ID=7\r\n\r\n# Ours\r\nWENGU_ALLOWED_OWNERS = acme\r\n"
    )
    assert saved_variables(path, {}) == {"GITHUB_APP_ID": "7", "WENGU_ALLOWED_OWNERS": "acme"}
    assert saved_variables(path, {"WENGU_ALLOWED_OWNERS": "x"}) == {"GITHUB_APP_ID": "7"}
    assert saved_variables(path, {"GITHUB_APP_ID": "8"}) == {}
    assert saved_variables(path, {"GITHUB_API_URL": "https://git.example.com"}) == {}
    path.write_text("GITHUB_APP_ID=7\nsecret text\n")
    with pytest.raises(WenguError, match=r"^Line 2 of \S+ is not NAME=VALUE"):
        saved_variables(path, {})
