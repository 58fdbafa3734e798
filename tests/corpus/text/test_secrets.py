import pytest
from hypothesis import given
from hypothesis import strategies as st

from corpus.text.secrets import redact

# Put together here, so that scanners do not take them for real ones.
RANDOM = "Zq7Lm2Xv9Kp4Rt8Wn3Yb6Hc5Jd1Fg0SaZq7Lm2Xv"
TOKENS = [prefix + RANDOM for prefix in ("ghp_", "github_pat_", "glpat-", "xoxb-", "sk-", "hf_")]
TOKENS += [f"ghs_123_eyJ{RANDOM}.{RANDOM}.{RANDOM}", f"eyJ{RANDOM}.{RANDOM}.{RANDOM}"]
TOKENS += ["AKIA" + RANDOM[:16].upper(), "AIza" + RANDOM, "LTAI" + RANDOM[:20]]


@pytest.mark.parametrize(
    ("text", "left"),
    [
        ("postgres://bob:hun@ter2@db:5432/app", "postgres://***@db:5432/app"),
        ("redis://:hunter2@db", "redis://***@db"),
        ("DB_PASSWORD=hunter2 ./run", "DB_PASSWORD=*** ./run"),
        ('{"password": "two words", "a": 1}', '{"password": ***, "a": 1}'),
        ("password=$3cr(et!", "password=***"),
        ("os.environ['API_KEY'] = 'abcdefgh123'", "os.environ['API_KEY'] = ***"),
        ("AWS_SECRET_ACCESS_KEY: abc/defg+hij", "AWS_SECRET_ACCESS_KEY: ***"),
        ("run --password hunter2 --fast", "run --password *** --fast"),
        ("mysql -u root -phunter2 app", "mysql -u root -p*** app"),
        ("curl -u bob:hunter2 localhost", "curl -u *** localhost"),
        ("Authorization: Basic Ym9iOmh1bnRlcjI=", "Authorization: Basic ***"),
        ("Cookie: sid=abc; other=def", "Cookie: ***"),
        ("/get?a=1&X-Amz-Signature=0123456789abcdef&b=2", "/get?a=1&X-Amz-Signature=***&b=2"),
        ("https://hooks.slack.com/commands/T1/22/abc", "https://hooks.slack.com/commands/***"),
        ("密码是hunter2，请查收", "密码是***，请查收"),
        ("请发到bob.b+x@mail.example.org谢谢", "请发到***谢谢"),
        ('File "/home/bob/a.py"', 'File "/home/***/a.py"'),
        ("/Users/张三/a.py", "/Users/***/a.py"),
        (r"C:\Users\Bob Smith\a.py", r"C:\Users\***\a.py"),
        (r"'c:\\users\\bob\\a.py'", r"'c:\\users\\***\\a.py'"),
        ("a\n-----BEGIN RSA PRIVATE KEY-----\nabc\n-----END RSA PRIVATE KEY-----\nb", "a\n***\nb"),
        ("-----BEGIN PRIVATE KEY-----\ncut off", "***"),
    ],
)
def test_secrets_are_blanked_and_the_rest_is_kept(text, left):
    assert redact(text) == left
    assert redact(left) == left


@pytest.mark.parametrize(
    "text",
    [
        "git clone git@github.com:acme/widgets.git",
        "pip install git+ssh://git@example.com/a/b.git@v1.2",
        "npm i left-pad@1.3.0 @scope/pkg@latest icon@2x.png memcpy@GLIBC_2.14",
        "y = self.weight@x.data",
        "max_tokens=512, pad_token='<pad>', token = tokenizer(text), use_auth_token=True",
        "tokenizer.pad_token = tokenizer.eos_token",
        "SyntaxError: Unexpected token: punc",
        "password = os.environ['PASSWORD']",
        "export API_KEY=$KEY TOKEN=${{ secrets.TOKEN }} PASSWORD=<yours>",
        "if password == given: task=classification",
        "密码是否正确？",
        "pip install scikit-learn flask-sqlalchemy-extension-package",
        "/home/$USER/.cache and https://example.com/home/docs",
    ],
)
def test_code_and_commands_are_left_whole(text):
    assert redact(text) == text


@given(st.sampled_from(TOKENS), st.text(" \n=:\"'(`中_", max_size=3), st.text(max_size=5))
def test_a_token_is_blanked_wherever_it_stands(token, before, after):
    assert RANDOM[:12].lower() not in redact(before + token + after).lower()
