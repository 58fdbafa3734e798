"""Ways of pasting a secret, and lines that only look like them. ↵ stands for a line break."""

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
WiFi.begin("Attic 5G", "§");
wlan.connect(ssid, '§')
client.username_pw_set("bob", "§")
req.SetBasicAuth(user, "§")
given = "§"  # the admin password
secret = '''§'''
$conf['hosts'][0]['backuppass'] = '§';
shell.connect('db', 2222, 'root', '§')
page.fill('#password', '§')
INSERT INTO staff (name, password) VALUES ('bob', '§');
name,password,role↵bob,§,editor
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
try guest / § (username / password)
§ is my password.
I typed § at the password prompt
A new password was issued for bob@db: §
后台的密码我之前填的 § ，进不去
guest/§（账号/密码）
| Site | **Password** |↵|:--|--|↵| a | none |↵| b | `§` |
主机 | 密码 | 备注↵--- | --- | ---↵db | § | 测试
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
signers = ["§"], // owner's private key
| App | API key |↵|-|-|↵| maps | § |
SESSDATA=§
sms(accountSid, '§')
the key from the console, §, is refused
应用凭证(正式环境) §
_shop_sess=§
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
field = form.input2  # the password
algorithm = "sha256"  # hash the password
| Option | Password |↵|-|-|↵| ssl | required |
docker login registry2.internal.example.org
gcloud auth application-default login
Serial.begin(9600, "8N1"); pin = GPIO17
{"size": "13958643712"}
Wallet password: EDITED
pin to 8a3f2c1
found [closure@main.rs:3:9]
user 13958643712 bytes
"tiktoken",↵"numpy==2.1.0",
token=android.view.Root$W@1a2b3c4
Wide_ResNeXt50_32x16d_ssl
root@0a1b2c3d4e5f:/app# login
bob@Laptop-7 ~ % gh auth status
login fails on build 2.4.1 with utf8mb4 and sha256
the token broke at commit 0a1b2c3d4e5f60718293a4b5c6d7e8f9
get-login-password --region eu-north-1
- uses: tools/login@v4
"""
