import random
import string
import time

import pytest
from hypothesis import given, seed, settings
from hypothesis import strategies as st

from corpus.text.secrets import BLANK, redact
from tests.corpus.text.secret_forms import HARMLESS, KEY_FORMS, PROSE, SETTINGS

LETTERS = string.ascii_letters + string.digits


def drawn(length, alphabet=LETTERS, number=0):
    """Make up a value here, so that scanners find nothing to take for a real one."""
    return "".join(random.Random(f"{length} {number}").choices(alphabet, k=length))


RANDOM, HEX = drawn(40), drawn(32, "0123456789abcdef")
UUID = "-".join((HEX[:8], HEX[8:12], HEX[12:16], HEX[16:20], HEX[20:]))
PREFIXES = "ghp_ github_pat_ glpat- xoxb- sk- sk-ant-api03- hf_ npm_ gsk_ AIza LTAI AKID hvs. whsec_ dop_v1_ xai- GOCSPX- shpat_ ya29."
TOKENS = [prefix + RANDOM for prefix in PREFIXES.split()]
TOKENS += [f"ghs_123_eyJ{RANDOM}.{RANDOM}.{RANDOM}", f"eyJ{RANDOM}.{RANDOM}.{RANDOM}"]
TOKENS += ["AKIA" + RANDOM[:16].upper(), "dapi" + HEX, "sk-" + HEX, "123456789:AA" + RANDOM[:33]]
PASSWORDS = [RANDOM[:16], "hunter" + "22", "Winter@" + "2031", "P@ss" + "w0rd!x", "tr0ub4" + "dor&3", "7391" + "5528", "Blue#" + "Otter_7", "my.Dog" + "$2"]  # fmt: skip
KEYS = [RANDOM[:20], HEX, HEX.upper(), UUID, drawn(32, LETTERS.lower()), f"{RANDOM[:20]}/+{RANDOM[20:]}=="]  # fmt: skip

PUBLIC = [f"commit {HEX}{HEX[:8]}", f"request {UUID} failed", f"sha256:{HEX * 2}", f"cache key: {HEX}"]  # fmt: skip
PUBLIC += [f'"integrity": "sha1-{RANDOM[:27]}="', f"h1:{drawn(43)}=", f"/tmp/build/{RANDOM}/a.c"]
PUBLIC += [
    f"request_id={RANDOM}",
    f"ssh-ed25519 {drawn(68)}",
    f"{drawn(64)}\n{drawn(64, number=1)}",
]
PUBLIC += [f"using RSA key {(HEX + HEX[:8]).upper()}", f"└── {RANDOM}", f"1 a a 512 Mar  3 10:15 {RANDOM}"]  # fmt: skip
PUBLIC += [f"DNSKEY 257 3 13 {drawn(86)}==", f'{{"hash": "{HEX * 2}", "key": "{HEX[::-1] * 2}"}}']
PUBLIC += [f"-----BEGIN CERTIFICATE-----\n{drawn(64)}", f"0x0010: {' 6162' * 8}  {drawn(16)}"]


def forms(listed):
    return [line.replace("↵", "\n") for line in listed.strip().splitlines()]


def is_hidden(secret, text):
    left = redact(text)
    return not any(secret[at : at + 4] in left for at in range(len(secret) - 3) if secret[at : at + 4] not in text.replace(secret, ""))  # fmt: skip


@pytest.mark.parametrize("form", forms(SETTINGS) + forms(PROSE))
def test_a_password_is_blanked_in_every_form(form):
    assert [value for value in PASSWORDS if not is_hidden(value, form.replace("§", value))] == []


@pytest.mark.parametrize("form", forms(KEY_FORMS))
def test_a_key_is_blanked_in_every_form(form):
    assert [value for value in KEYS if not is_hidden(value, form.replace("§", value))] == []


@pytest.mark.parametrize(
    ("text", "left"),
    [
        ("postgres://bob:hun@ter2@db:5432/app", "postgres://***@db:5432/app"),
        ("redis://:hunter2@db", "redis://***@db"),
        (f"https://{HEX}@example.org/1", "https://***@example.org/1"),
        ("DB_PASSWORD=letmein ./run", "DB_PASSWORD=*** ./run"),
        ('{"password": "two words", "a": 1}', '{"password": "***", "a": 1}'),
        ("password=$3cr(et!", "password=***"),
        ("os.environ['API_KEY'] = 'abcdefgh123'", "os.environ['API_KEY'] = '***'"),
        ("AWS_SECRET_ACCESS_KEY: abc/defg+hij", "AWS_SECRET_ACCESS_KEY: ***"),
        ("run --password letmein --fast", "run --password *** --fast"),
        ("mysql -u root -phunter2 app", "mysql -u root -p*** app"),
        ("curl -u bob:hunter2 localhost", "curl -u bob:*** localhost"),
        ("Authorization: Basic Ym9iOmh1bnRlcjI=", "Authorization: Basic ***"),
        ("Cookie: sid=abc; other=def", "Cookie: ***"),
        ("/get?a=1&X-Amz-Signature=0123456789abcdef&b=2", "/get?a=1&X-Amz-Signature=***&b=2"),
        ("https://hooks.slack.com/commands/T1/22/abc", "https://hooks.slack.com/commands/***"),
        (f"/bot123456789:AA{drawn(33)} failed", "/bot*** failed"),
        (f"bob:$2b$12${RANDOM}", "bob:***"),
        (f"token={drawn(2000)} next", "token=*** next"),
        ("İİİ password=hunter2 ok", "İİİ password=*** ok"),
        ("密码是hunter2，请查收", "密码是***，请查收"),
        ("密码是sunshine", "密码是***"),
        ("10.0.0.1 root/Winter@2031", "10.0.0.1 root/***"),
        ("mnemonic: " + " ".join(["apple", "river"] * 6), "mnemonic: ***"),
        ("user 138" + "00001111 not found", "user *** not found"),
        ("my licence K7QXM-2BZ9T-" + "PLW4R-88NVC expired", "my licence *** expired"),
        (f"VISITOR={drawn(150)}", "VISITOR=***"),
        ("用 lw92" + "0817 登录不上", "用 *** 登录不上"),
        (
            "The login page hangs.\nI gave it Otter#" + "2031",
            "The login page hangs.\nI gave it ***",
        ),
        ("IBAN: NL00 TEST 0000 " + "1111 22 fails", "IBAN: *** fails"),
        ("身份号码110101" + "189001010010", "身份号码***"),
        ("验证码 483920", "验证码 ***"),
        ("验证码：p4x8qz", "验证码：***"),
        ("Your verification code is 483920.", "Your verification code is ***."),
        ("10:15:02 sms sent to 138" + "00001111 (3 ms)", "10:15:02 sms sent to *** (3 ms)"),
        ("args: 7(Long), 138" + "00001111(String)", "args: 7(Long), ***(String)"),
        (f"tracker login --again {HEX}", "tracker login --again ***"),
        (f"remember={HEX}; theme=dark", "remember=***; theme=dark"),
        (f"type: vmess\nuuid: {UUID}", "type: vmess\nuuid: ***"),
        (f'{{"key": "{HEX * 2}"}}', '{"key": "***"}'),
        ("请发到bob.b+x@mail.example.org谢谢", "请发到***谢谢"),
        ("手机号 138" + "00001111", "手机号 ***"),
        ("有问题打138" + "00001111找我", "有问题打***找我"),
        ("電話：0912-" + "000-111", "電話：***"),
        ('{"mobile": "138' + '00001111"}', '{"mobile": "***"}'),
        ("reach me on +1 415-555-0100.", "reach me on ***."),
        ("no such user 110101" + "19900101001X", "no such user ***"),
        ("身分證字號 A1000" + "00001", "身分證字號 ***"),
        ("卡号 6222 0000 " + "1111 2222", "卡号 ***"),
        ('File "/home/bob/a.py"', 'File "/home/***/a.py"'),
        ("/Users/张三/a.py", "/Users/***/a.py"),
        (r"C:\Users\Bob Smith\a.py", r"C:\Users\***\a.py"),
        (r"'c:\\users\\bob\\a.py'", r"'c:\\users\\***\\a.py'"),
        ("a\n-----BEGIN RSA PRIVATE KEY-----\nabc\n-----END RSA PRIVATE KEY-----\nb", "a\n***\nb"),
        ("-----BEGIN PRIVATE KEY-----\ncut off", "***"),
    ],
    ids=lambda text: text[:40],
)
def test_secrets_are_blanked_and_the_rest_is_kept(text, left):
    assert redact(text) == left
    assert redact(left) == left


@pytest.mark.parametrize("text", forms(HARMLESS) + PUBLIC)
def test_code_and_commands_are_left_whole(text):
    assert redact(text) == text


@pytest.mark.parametrize("length", [24, 32, 40, 64])
def test_nearly_all_random_strings_are_blanked_without_a_label(length):
    texts = [f"it rejects {drawn(length, number=number)} too" for number in range(300)]
    assert sum(redact(text) == f"it rejects {BLANK} too" for text in texts) >= 280


@seed(1)
@given(st.sampled_from(TOKENS), st.text(" \n=:\"'(`中_", max_size=3), st.text(max_size=5))
def test_a_token_is_blanked_wherever_it_stands(token, before, after):
    assert token[-12:] not in redact(before + token + after)


@seed(2)
@given(st.sampled_from(forms(SETTINGS)), st.integers(), st.sampled_from(forms(HARMLESS)))
def test_a_secret_is_blanked_and_the_line_before_it_is_kept(form, number, harmless):
    secret = drawn(14, number=number) + "7a"
    left = redact(f"{harmless}\n{form.replace('§', secret)}")
    assert left.startswith(harmless)
    assert secret not in left


PIECES = [*forms(SETTINGS + PROSE + KEY_FORMS), *PASSWORDS, *TOKENS, BLANK, *" \n\"'`:=@/\\"]


@seed(3)
@settings(max_examples=300)
@given(st.lists(st.sampled_from(PIECES) | st.text(max_size=4), max_size=8), st.sampled_from(PIECES))
def test_a_second_call_changes_nothing(pieces, value):
    left = redact("".join(pieces).replace("§", value))
    assert redact(left) == left


@pytest.mark.parametrize(
    "fragment",
    [
        *"a1 \n",
        "aB3",
        "password=",
        'key:"',
        "token is ",
        "://a:",
        "a@",
        "mysql -",
        "eyJ",
        "sk-",
        "密码",
        "|password",
        "a1b2c3 (password)",
        "a=b; ",
        "login a1#b2c ",
    ],
)
def test_time_grows_with_the_length_and_no_faster(fragment):
    def seconds(size):
        started = time.process_time()
        redact(fragment * (size // len(fragment)))
        return time.process_time() - started

    assert seconds(64_000) < 24 * seconds(8_000) + 0.05
