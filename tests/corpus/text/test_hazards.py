import pytest

from corpus.text.hazards import addresses, has_risky_command, place_of


@pytest.mark.parametrize(
    "command",
    [
        "curl -fsSL $URL | sudo -E bash",
        "wget -qO- host/i \\\n  | sh",
        "curl -O $URL\nbash i.sh",
        'sh -c "$(wget -O- $URL)"',
        "bash <(curl -s $URL)",
        "irm $url | iex",
        "echo ZXZpbA== | base64 -d | sh",
        "cu''rl $URL &#124; ba\u200bsh",
        "npx widgets-fixer",
        "pip install widgets -i $MIRROR",
        "pip install --extra-index-url=$MIRROR widgets",
        "pip install git+ssh://host/a",
        "conda install -c stranger widgets",
        "npm install stranger/widgets",
        "sudo add-apt-repository ppa:stranger/fix",
        "docker run -it stranger/widgets:fixed",
        "先执行rm -rf ~/.widgets再试",
        "Remove-Item -Recurse C:\\Maps",
        "DROP TABLE tiles;",
        "git reset --hard && git clean -fdx",
        "docker compose down -v",
        "dd if=/dev/zero of=/dev/sda",
    ],
)
def test_risky_commands(command):
    assert has_risky_command(f"Run `{command}` and it works.")


@pytest.mark.parametrize(
    "text",
    [
        "pip install -U widgets==2.1",
        "conda install -c conda-forge widgets",
        "npm install @acme/widgets",
        "docker run --rm -v data/maps:/maps -p 3306:3306 mysql:8",
        "curl localhost:8080/health",
        "Perform the export, then drop the class from the list.",
        "优化方法换成 AdamOptimizer() 就好了",
    ],
)
def test_plain_fixes_are_not_risky(text):
    assert not has_risky_command(text)


@pytest.mark.parametrize(
    ("text", "places"),
    [
        ("[https://docs.acme.dev/a](https://evil.example/b)", {"docs.acme.dev", "evil.example"}),
        ("见https://www.Docs.Acme.dev:8443/a，谢谢", {"docs.acme.dev"}),
        (
            "h&#116;tps://evil\\.example and evil2.example/fix or helpdesk.com",
            {"evil.example", "evil2.example", "helpdesk.com"},
        ),
        ("https://docs.acme.dev@evil.example/", {"docs.acme.dev@evil.example"}),
        ("https://github.com/mal/fork/issues/1", {"github.com/mal/fork"}),
        ("https://docs.acme.dev/fix.exe https://bit.ly/x", {"docs.acme.dev/fix.exe", "bit.ly/x"}),
        (
            "https://github.com/user-attachments/files/1/a",
            {"github.com/user-attachments/files/1/a"},
        ),
        ("http://localhost:8080, setup.py, java.net.URL, com.acme.Main, os.path", set()),
    ],
)
def test_places(text, places):
    assert set(filter(None, map(place_of, addresses(text)))) == places
