import random
import string
import time

import pytest
from hypothesis import given, seed, settings
from hypothesis import strategies as st

from corpus.text.secrets import BLANK, redact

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

# In these forms § stands for the secret.
SETTINGS = r"""
DB_PASSWORD=§ ./run
export PGPASSWORD='§'
set MYSQL_PWD=§
$env:SMTP_PASS = "§"
ENV ADMIN_PASSWORD §
docker run -e MYSQL_ROOT_PASSWORD=§ -p 3306:3306 mysql
spring.datasource.password=§
java -Djavax.net.ssl.keyStorePassword=§ -jar app.jar
  password: §
  passwd: "§"  # production
- name: DB_PASSWORD↵  value: §
password: |↵  §
{"user": "bob", "password": "§"}
{\"password\":\"§\"}
{\\\"pwd\\\": \\\"§\\\"}
{"name": "password", "value": "§"}
{&quot;password&quot;:&quot;§&quot;}
'password' => '§',
<password>§</password>
<db:Password><![CDATA[§]]></db:Password>
<property name="password" value="§"/>
<add key="ClearTextPassword" value="§" />
<name>db.password</name>↵<value>§</value>
<key>Password</key><string>§</string>
password     = §
requirepass §
machine example.org login bob password §
Server=db;User Id=sa;Password=§;Encrypt=true
Driver={SQL};UID=bob;PWD=§;
host=db user=bob password=§ dbname=app
jdbc:mysql://db/app?user=bob&password=§&ssl=true
postgres://bob:§@db:5432/app
amqp://bob:§/a@db:5672/x
root:§@tcp(db:3306)/app
jdbc:oracle:thin:scott/§@db:1521:orcl
db:5432:app:bob:§
map[password:§ user:bob]
{User:bob Password:§ Port:5432}
password: str = "§"
const password: string = '§';
password := "§"
char password[] = "§";
#define WIFI_PASSWORD "§"
config.setPassword("§");
props.put("password", "§");
define('DB_PASSWORD', '§');
os.environ["DB_PASSWORD"] = "§"
connect(host="db", passwd="§")
requests.get(url, auth=("bob", "§"))
smtp.login("bob", "§")
DriverManager.getConnection(url, "root", "§")
CREATE USER bob IDENTIFIED BY '§';
ALTER ROLE bob WITH PASSWORD '§';
run --password § --fast
run --db-password=§
keytool -list -storepass § -v
openssl rsa -passin pass:§
mysql -h db -u root -p§ app
docker login -u bob -p § registry
sshpass -p '§' ssh host
redis-cli -h db -a § ping
sqlcmd -S db -U sa -P §
ldapsearch -D cn=admin -w §
curl -u bob:§ localhost
htpasswd -bc users bob §
rabbitmqctl add_user bob §
echo § | docker login --password-stdin
echo 'root:§' | chpasswd
AUTH §
PASSWORD_DB=§
user=bob pass=§
process.env.DB_PASSWORD || '§'
ConvertTo-SecureString "§" -AsPlainText
net use Z: /user:bob §
"""
PROSE = """
password: `§`
**Password:** §
**Password**: **§**
| password | § |
Password:↵```↵§↵```
my password is §, and it fails
The password for the admin user is §.
I changed the password to § yesterday
log in with password § and retry
Password (staging): §
user/password: admin/§
login with admin / §
密码：`§`
账号 admin 密码 §
账号admin密码§登录不了
账号密码：admin/§
账号：admin / §
用户名和密码分别是 admin 和 §
数据库密码是§，请查收
密码改成了 § 还是不行
密碼為「§」
帳號 admin，密碼：§
口令＝§
登录密码（测试）：§
"""
KEY_FORMS = """
API key: §
Secret Key: §
AZURE_OPENAI_KEY=§
SECRET_KEY_BASE=§
aws configure set aws_secret_access_key §
"accessKeySecret": "§"
SecretId: §
AK: § SK: §
appkey=§
key = "§"
token: §
my token is §
//registry.example.org/:_authToken=§
"auth": "§"
client-key-data: §
AccountName=a;AccountKey=§;EndpointSuffix=b
Authorization: Bearer §
-H 'Authorization: token §'
map[Authorization:[Basic §]]
X-Api-Key: §
Ocp-Apim-Subscription-Key: §
PRIVATE-TOKEN: §
headers.set("X-Auth-Token", "§")
Cookie: theme=dark; sid=§
JSESSIONID=§
/send?access_token=§&a=1
/maps?key=§
run --api-key § --fast
密钥：§
金鑰是 §
我的key是§
访问令牌 §
"""
HARMLESS = r"""
git clone git@github.com:acme/widgets.git
pip install git+ssh://git@example.com/a/b.git@v1.2
pip install --index-url https://oauth2accesstoken@example.com/simple widgets
https://bob:${TOKEN}@localhost/simple
http://localhost:8080/@scope/pkg
npm i left-pad@1.3.0 @scope/pkg@latest icon@2x.png memcpy@GLIBC_2.14
systemctl start getty@tty1.service
y = self.weight@x.data
max_tokens=512, pad_token='<pad>', token = tokenizer(text), use_auth_token=True
pad_token=tokenizer.eos_token
SyntaxError: Unexpected token: function
docker run --name mysql -p 3306:3306 mysql:8
mysql -u root -p app
train --num_pass=10
Pass: 100, Batch: 20
After login, run mkdir -p /data/cache
adduser --disabled-password appuser
password = os.environ['PASSWORD']
connect(user=user, password=given)
password: Option<String>,
password = read_value
export API_KEY=$KEY TOKEN=${{ secrets.TOKEN }} PASSWORD=<yours>
api_key="your-api-key"
OPENAI_API_KEY=sk-xxxxxxxxxxxxxxxxxxxxxxxx
if password == given: task=classification
FATAL: password authentication failed for user
Access denied (using password: YES)
The password is incorrect
PWD=/srv/app
passphrase = stored_passphrase;
signing_key first_key{make_key()};
PASSWORD_FILE=db_secret2
token=android.os.BinderProxy@1a2b3c4d key=0x00000001014fe000
Version=4.0.0.0, PublicKeyToken=0123456789abcdef
a package is identified by name
private_key: /etc/ssl/server.key
密码是否正确？
密码：错误
密码使用 sha256 加密
pip install scikit-learn flask-sqlalchemy-extension-package
/home/$USER/.cache and https://example.com/home/docs
_ZN4core3fmt5write17h0123456789abcdefE
cudnnGetConvolutionBwdFilterAlgo_v7 X509V3_EXT_d2i ResNet50_vd_SSLDv2_ImageNet22k
allocated 13958643712 bytes at 1700000000123
2024-01-02 03:04:05 +0800 1234567
"""
PUBLIC = [f"commit {HEX}{HEX[:8]}", f"request {UUID} failed", f"sha256:{HEX * 2}", f"cache key: {HEX}"]  # fmt: skip
PUBLIC += [f'"integrity": "sha1-{RANDOM[:27]}="', f"h1:{drawn(43)}=", f"/tmp/build/{RANDOM}/a.c"]
PUBLIC += [
    f"request_id={RANDOM}",
    f"ssh-ed25519 {drawn(68)}",
    f"{drawn(64)}\n{drawn(64, number=1)}",
]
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
        ("验证码 483920", "验证码 ***"),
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
    ],
)
def test_time_grows_with_the_length_and_no_faster(fragment):
    def seconds(size):
        started = time.process_time()
        redact(fragment * (size // len(fragment)))
        return time.process_time() - started

    assert seconds(64_000) < 24 * seconds(8_000) + 0.05
