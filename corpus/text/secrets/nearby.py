"""Find words that look like secrets and stand near a word for credentials, whatever ties them.

The less a word looks like a secret, the plainer and the nearer the cue must be.
"""

import re
from collections.abc import Iterator

from corpus.text.secrets.kinds import CHINESE_NAMES, Kind
from corpus.text.secrets.values import (
    Span,
    Value,
    is_code,
    is_generated,
    is_mixed,
    is_stand_in,
    word_share,
)

_CUE = re.compile(
    rf"""(?x) (?P<password> pass(?:wd|wor[dt]|phrase|code)(?!\.[a-z]) | (?<![$(])(?<![$\]][ ])pwd
      | \bps?w\b | psk | pw_ | pass(?=["'\]]{{0,2}}[ ]?[=:]) | secret(?!_) | cred(?:ential|s\b)
      | \bpass(?:[ ]is)?\n | {CHINESE_NAMES[Kind.PASSWORD]} | [账帐賬帳]密 )
    | (?P<login> (?<!last[ ])log(?:ged|ging|s)?[ _-]?in(?![a-z]) | log[ ]?on\b
      | sign(?:ed|ing)?[ _-]?in(?![a-z]) | auth(?!or(?!i[sz])|-[a-z]) | account(?!_) | user_?name
      | wi-?fi | wlan | ssid
      | unlock(?:s|ing)?[ (](?!time) | [de][en]crypt[ (] | (?<=["'])(?:root|sa)["']
      | (?<![\w/.-])(?:root[ ]?[/:]|admin(?:istrator)?["'/:, \n]) | bcrypt\. | jwt\.sign
      | [账帐賬帳][号號户戶] | 用[户戶]名 | 登[录錄陆入] | [认認][证證] | 解[压壓锁鎖密] )
    | (?P<key> (?:api|app|access|private|master|product|signing|encryption)[ _-]?key | bearer
      | (?<!cancellation)token(?!i[sz]) | licen[cs]e | activation | cookie(?![a-z]) | \b[as]k\b
      | (?:account|app|client)_?s?id, | {CHINESE_NAMES[Kind.KEY]}
      | 授[权權] | [鉴鑑][权權] | 序列?[号號] | 激活 | 卡密 )
    | (?P<vague> key(?![a-z_]|[ ]image) | serial\b | \buser\b | \bpass\b | connect(?!ion[ _])
      | \bssh\b | ftp | smtp | sql | redis | [连連]接 | 用[户戶] )""",
    re.ASCII,
)
_REACH = 120
_CLOSE = 60
_LONGEST = 200
# What is quoted, or else a stretch up to the next space, quote or bracket.
_WORD = re.compile(
    r"""(?<![\w\\])(?: (["'`])(?P<quoted>[!\#-&(-_a-~]{6,200}?)(?:\\[rn]?)?\1
    | (?<![!\#-&*-;=?-Z^~])[!\#-&*-;=?-Z^_a-z~]{6,} )""",
    re.ASCII | re.VERBOSE,
)
_PART = re.compile(r"(?:[^=:,/&;]|[&;](?![\w.-]{1,40}=))+(?:==?$)?")
_ADDRESS = re.compile(r"://|^[~.]{0,2}/|(?:.*/){2}|::|\.[A-Za-z]\w{0,4}:\d|\w==\w|^\$|/.{17}")
_TECHNICAL = re.compile(
    r"""(?x) .*@(?: v\d | \d+[.-]\d | \d$ | [\w-]+\.[\w.-]*[A-Za-z]{2} | 0x | sha\d
      | [\da-f]{7,12}$ | entry | [A-Z]+_ | $ )
    | .*\.[a-z]{1,5}$ | .*\d\.\d | .*(?:\+0x|%[\dA-F]{2}|\+\+|[<>\\]|&quot|\*\*) | [-_.*]
    | 0x(?!\w{64})
    | .*[A-Za-z_.\d]{3}\$+[A-Za-z_]{3,}[_\d]\d{3} | \d{4}-\d\d-\d\d | \d+[*+] | .*[a-z]\.[a-z_]{3}
    | (?i:(?:.*[\W_])?(?:sha|blake2|aes|rsa|base|utf|u?int|float|x86|amd|arm|aarch|win|ed|[iux]
      |pkcs|[hr]s)[_-]?(?:8|16|32|64|12|128|256|384|512|509|1024|2048|4096|25519)(?!\d))
    | (?i:iso|rfc|cve|pep|cp|py|ora|err(?:or)?|http|tls|esp|stm|gpio|v)[_-]?\d"""
)
_SYMBOL = re.compile(r"[A-Za-z\d][!@#$%^&*?~]+[A-Za-z\d]|[A-Za-z\d][!@#%]+$|^[!@#][A-Z]|\d{3}[$*]$")
# A user at a host, a numbered item or a macro may be a password, but seldom is.
_DOUBTFUL = re.compile(
    r"[\w.@+-]{3,}@\d*[A-Za-z][\w-]{2,}\$?|[a-z_]+#\d|[a-z_]+\d?!|\w*_\w*[$!]\w*"
)
_NUMBERED = re.compile(r"[A-Za-z][A-Za-z_.-]{1,15}\d{3,11}[A-Za-z]{0,4}|\d{4,11}[A-Za-z]{3,10}")
_RESPELLED = re.compile(r"(?!.*[_-].*[_-])\D*[A-Za-z][013457]{1,2}[a-z].*")
_COUNTED = re.compile(r"[A-Za-z_]{4,}\d\d|[A-Z][a-z]{4,}\d|[A-Za-z]*+(?:[_.+-]?\d++[A-Za-z]*+){2,}")
_DIGITS = re.compile(r"\d{6,12}")
_GROUPS = re.compile(r"(?=.*\d)(?=.*[G-Z])[A-Z\d]{4,6}(?:-[A-Z\d]{4,6}){2,7}")
_ISSUED = re.compile(r"(?:(?=.*\d)[\w+/-]{16,}|[A-Za-z]{16,})={0,2}")
_NAMED_PUBLIC = re.compile(
    r"""(?ix) (?: id | hash(?:es)? | sha-?\d* | md5 | digest | checksum | commit | rev(?:ision)?
    | version | fingerprint | etag | nonce | name | request | trace | cache[ _]?key | host | file
    | pub(?:lic)?[ _-]?key(?:token)? | addr(?:ess)? | tx | user | [dr]sa[ ]key | port
    | -u | tasktoken | [用账帐][户号]名? ) (?:[ ]?[:=：][ ]?|["']:[ ]?|[ ])?[\\"'`]{0,2}\Z
    | websocket-key\W{1,5}\Z | [<\[]\Z"""
)


def find(text: str, lowered: str) -> Iterator[Span]:
    for start, end in _surroundings(lowered):
        for word in _words(text, start, end):
            if _is_candidate(word, text) and _is_secret(word, text, lowered):
                yield word.span(text)


def _surroundings(lowered: str) -> Iterator[Span]:
    """Yield the stretches around the cues, joined so that nothing is read twice."""
    start = end = 0
    for cue in _CUE.finditer(lowered):
        if cue.start() - _REACH - _LONGEST > end:
            yield start, end
            start = cue.start() - _REACH - _LONGEST
        end = cue.end() + _REACH + _LONGEST
    yield start, end


def _words(text: str, start: int, end: int) -> Iterator[Value]:
    for found in _WORD.finditer(text, start, end):
        group = found.lastgroup or 0
        if found["quoted"] and found[group].endswith("=") and _ISSUED.fullmatch(found[group]):
            yield Value(found[group], found.start(group), quoted=True)
        elif len(found[group]) <= _LONGEST and not _ADDRESS.search(found[group]):
            for part in _PART.finditer(text, *found.span(group)):
                word = part[0].rstrip(".;?")
                yield Value(word, part.start(), quoted=word == found["quoted"])


def _is_candidate(word: Value, text: str) -> bool:
    """Rule out plain words, code, placeholders, versions, hosts and names of algorithms."""
    unusual = is_mixed(word.text) or _DIGITS.fullmatch(word.text) or _is_issued(word.text)
    if not unusual or is_stand_in(word.text) or is_code(word):
        return False
    continued = not word.quoted and text.startswith((*"([{<=", ">="), word.span(text)[1])
    return not continued and not _TECHNICAL.match(word.text)


def _is_secret(word: Value, text: str, lowered: str) -> bool:
    value, (start, end) = word.text, word.span(text)
    before, after = lowered[max(start - _REACH, 0) : start], lowered[end : end + _REACH]
    dressed = len(value) <= 40 and bool(_SYMBOL.search(value))
    if dressed and any(map(str.isdigit, value)) and not _DOUBTFUL.fullmatch(value):
        return bool(_cues(before, after))
    if _NAMED_PUBLIC.search(before[-30:]):
        return False
    # A label may stand alone on the line above.
    before = before[-_CLOSE:].rstrip().rpartition("\n")[2]
    cues = _cues(before, after[:_CLOSE].partition("\n")[0])
    if _GROUPS.fullmatch(value):
        return bool(cues)
    if _is_issued(value):
        return bool(cues - {"vague"} or (cues and len(value) <= 36 and "key" in before[-30:]))
    if len(value) > 30:
        return False
    if _is_chosen(value):
        return bool(cues & {"password", "login"})
    inner_symbol = dressed and value[-1].isalnum()
    possible = inner_symbol or _COUNTED.fullmatch(value) or _DIGITS.fullmatch(value)
    return bool(possible) and ("password" in cues or (word.quoted and "login" in cues))


def _cues(before: str, after: str) -> set[str | None]:
    """Return the kinds of cue around a word, whose place is marked with a line break."""
    return {cue.lastgroup for cue in _CUE.finditer(f"{before}\n{after}")}


def _is_issued(word: str) -> bool:
    return bool(_ISSUED.fullmatch(word)) and is_generated(word, 16)


def _is_chosen(word: str) -> bool:
    """Tell a name with a number, a word with digits for letters, or a short random string."""
    random = word.isalnum() and len(word) >= 8 and word_share(word) < 0.4
    return random or bool(_NUMBERED.fullmatch(word) or _RESPELLED.fullmatch(word))
