"""Find secrets by where they stand in an address, a header, a call or a command line."""

import re
from collections.abc import Iterator

from corpus.text.secrets.values import (
    Rule,
    Span,
    is_code,
    is_generated,
    is_mixed,
    is_stand_in,
    value_at,
)

_LOGIN_IN_URL = Rule(
    "@",
    r"""://(?!git@)( [\w.%-]{0,64}:(?!\d{1,5}[/?\#])[^\s"`\\]{1,100}?(?=@[\w.-]{1,100}:\d)
    | [^\s/"`]{1,500} | [\w.%-]{0,64}:(?!\d{1,5}[/?\#])[^\s@"`\\]{1,100} )@(?=[\w\[${<*/(-])""",
)
_RULES = (
    Rule("@tcp( @unix(", r"(?<![\w.-])[\w.-]{1,64}:(\S{1,100}?)@(?:tcp|unix)\("),
    Rule(
        "jdbc:oracle sqlplus expdp impdp",
        r"(?:jdbc:oracle:\w{3,4}:|(?:sqlplus|expdp|impdp)[ ])\w{1,40}/(\S{1,100}(?=@)|\S+)",
    ),
    Rule(
        "hook",
        r"""(?: hooks\.slack\.com/\w+ | /bot/v2/hook | discord(?:app)?\.com/api/webhooks
        | office\.com/webhook\w* | hooks\.zapier\.com/hooks/catch )/([\w/@-]+)""",
    ),
    Rule("/v2/ /v3/", r"://[\w.-]{1,100}/v[23]/(?=[\w-]{0,31}\d)([\w-]{32})(?![\w/.-])"),
    Rule("securestring", r"""(?i)ConvertTo-SecureString[ ](?:-String[ ])?["']([^\n"']{1,200})"""),
    Rule("keyspec", r"""SecretKeySpec\("([^\n"]{1,200})"\."""),
    Rule("sig", r"(?i)[?&;](?:sig|sign|[\w-]{0,20}signature)=([\w%+/=.-]{8,})"),
    Rule("?key= &key= ?code= &code=", r"[?&](?:key|code)=(?=[\w-]{0,40}\d)([\w%+/=.-]{8,})"),
    Rule(
        "cookie",
        r"""(?i)(?:cookies?\\?["']?[ ]?[:=][ ]?|--cookie[ ])\[?\\?["']?
        ([\w.-]{1,80}=[^\s"'\\`\]]+(?:(?<=;)[ ][^\s"'\\`\]]+)*)""",
    ),
    Rule(
        "auth",
        r"(?m)(?:^|>[ ])(?:AUTH|auth)[ ](?:\w{1,32}[ ])?(?=\S{0,40}[\d@\#$!])(\S{6,200})\r?$",
    ),
    Rule("identified", r"(?i)identified[ ](?:with[ ]\w{1,40}[ ])?by[ ]['\"]([^\s'\";]{4,100})"),
    Rule(
        "chpasswd --stdin --password-stdin sudo",
        r"""echo[ ](?:-n[ ])?["']?(?:\w{1,32}:)?
        ([^\s"'|]{1,200})["']?[ ]?\|[ ]?(?:sudo[ ]-S|[^\n|]{0,80}?(?:chpasswd|-stdin))""",
    ),
    Rule(".pgpass :5432:", r"(?m)^[\w.*-]{1,100}:\d{4,5}:[\w*-]{1,64}:[\w-]{1,64}:(\S+)$"),
    Rule(
        "auth login credential",
        r"""(?:[Aa]uth(?:entication|enticate|Token)?|[Ll]ogin|Credentials?)(?:[ ]?[=:][ ]?)?[(\[]
        ["'][^\s"']{1,100}["'],[ ]?["']([^\s"']{4,200})["'][)\]]""",
    ),
    Rule(
        "connect mysqli pdo",
        r"""(?:[cC]onnect(?:ion)?|mysqli|PDO)\((?:["'][^\s"']{1,200}["']|\$?\w{1,40}),[ ]?
        ["'][\w.-]{1,64}["'],[ ]?["']([^\s"']{4,200})["']""",
    ),
)
_GENERATED = (
    # Cookies that are pasted without their header.
    Rule(";", r"(?<![^\s\"'`])[\w.-]{2,40}=([\w%.+/:-]{20,400}={0,2});(?=[ ][\w.-]{2,40}=\S)"),
    # These proxies take a user's id for the password.
    Rule("alterid vmess vless", r"""\b(?:uu)?id["']?:[ ]?["']?([\da-f-]{36})"""),
)
# The same letter is a port or a path to other programs, so an option counts only after its own.
_OPTIONS = {
    r"mysql(?:dump|admin|import|sh|check|binlog)?|mariadb(?:-dump)?|7za?|(?:un)?rar": r"-p",
    r"(?:docker|podman|nerdctl|buildah|skopeo|oras|registry|az|oc|cf) login|sshpass"
    r"|mongo(?:sh|dump|restore|export|import)?|beeline|cqlsh|useradd|smbmap": r"-p ?",
    r"(?:redis|valkey)-(?:cli|benchmark)": r"-a ",
    r"sqlcmd|bcp|ipmitool|mosquitto_[ps]ub|(?:un)?zip": r"-P ?",
    r"ldap(?:search|add|modify|delete|whoami)": r"-w ",
    r"curl": r"(?:-[uU] ?|--(?:proxy-)?user[ =])[\"']?[^\s:]{0,100}:",
    r"https?|xh": r"(?:-a|--auth) [^\s:]{1,100}:",
    r"lftp": r"-u [^\s,]{1,64},",
    r"smbclient": r"-U ?[^\s%]{1,64}%",
    r"htpasswd": r"-[a-zA-Z]{0,3}b[a-zA-Z]{0,3} \S{1,100} \S{1,64} ",
    r"rabbitmqctl": r"(?:add_user|change_password) \S{1,64} ",
    r"mc": r"(?:alias set|config host add)(?: \S{1,100}){3} ",
    r"nuget|openssl (?:enc|aes[\w-]{0,10})": r"-k ",
    r"snmp(?:walk|get|set|bulkwalk)": r"-[cAX] ",
    r"gh secret": r"(?:-b|--body) ",
    r"net use": r"/user:\S{1,64} ",
    r"twine": r"-p ",
}
_PROGRAM = re.compile(rf"\b(?:{'|'.join(f'({name})' for name in _OPTIONS)})(?:\.exe)?(?= )")
_OPTION = [
    re.compile(rf"(?:[^\n|;&]|(?<=\\)\n){{0,300}}? {option}(?![ -])")
    for option in _OPTIONS.values()
]
_HAS_OPTION = re.compile(r" -[a-zA-Z-]|rabbitmqctl|mc (?:alias|config)|net use")
_PORTS = re.compile(r"[\d.]+:[\d:]+(?:/\w+)?")
_LOGIN = Rule("@", r"(?<![!-~])[\w.-]{1,40}:([^\s:/]{6,64})@[\w.-]{1,100}:\d{2,5}\b")


def find(text: str, lowered: str) -> Iterator[Span]:
    for found in _LOGIN_IN_URL.matches(text, lowered):
        user, _, password = found[1].partition(":")
        # A name alone is often part of a fix, but some services take a token in its place.
        if (password and not is_stand_in(password)) or is_generated(user, 12):
            yield found.span(1)
    for rule in _RULES:
        yield from (f.span(1) for f in rule.matches(text, lowered) if not is_stand_in(f[1]))
    yield from (found.span(1) for found in _LOGIN.matches(text, lowered) if is_mixed(found[1]))
    for rule in _GENERATED:
        yield from (f.span(1) for f in rule.matches(text, lowered) if _is_issued(f[1]))
    if _HAS_OPTION.search(text):
        yield from _options(text)


def _is_issued(value: str) -> bool:
    return is_generated(value, 16) and not is_stand_in(value)


def _options(text: str) -> Iterator[Span]:
    for program in _PROGRAM.finditer(text):
        option = _OPTION[(program.lastindex or 1) - 1].match(text, program.end())
        value = option and value_at(text, option.end())
        if value and not (
            is_stand_in(value.text) or is_code(value) or _PORTS.fullmatch(value.text)
        ):
            yield value.span(text)
