"""Find secrets by their shape: key files, password hashes, providers' tokens, random strings."""

import re
from collections.abc import Iterator

from corpus.text.secrets.values import Rule, Span, is_stand_in, word_share

_RULES = (
    Rule(
        "private",
        r"""(----[- ]BEGIN[ ][A-Z\d ]{0,30}PRIVATE[ ]KEY[A-Z ]{0,10}[- ]----
        (?s:.*?)(?:----[- ]END[A-Z\d -]+|\Z))""",
    ),
    Rule(
        "mnemonic seed recovery 助记词 助記詞",
        r"""(?i:mnemonic|seed|recovery|助记词|助記詞)(?i:[ _]?(?:phrase|words))?
        ["']?[ ]?(?:[:=：是]|is:)\s{0,4}["'`]?
        ((?:(?!(?:the|and|for|was|not)\b)[a-z]{3,12}[ ]){11,24}[a-z]{3,12})""",
    ),
    Rule("private-lines", r"Private-Lines:[ ]\d+\s+([\w+/=]{20,}(?:\r?\n[\w+/=]++(?!\S))*)"),
    Rule(
        "$1$ $2a$ $2b$ $2y$ $5$ $6$ $y$ $apr1$ $argon2 $pbkdf2 $scrypt",
        r"(?<!\w)(\$(?:[156y]|2[aby]|apr1|argon2\w{1,2}|pbkdf2[\w-]{0,8}|scrypt)\$[\w./$=,+]{20,})",
    ),
)
_PROVIDER = re.compile(
    r"""(?x)(?<![A-Za-z0-9])(?:
    gh[pousr](?:\\?_|&\S{3,8};)[\w.-]{20,} | github_pat_\w{20,} | GR1348941[\w-]{20,}
  | gl(?:pat|rt|dt|ptt|cbt|ft|oas|soat|agent)-[\w.-]{16,} | gl(?:sa|c)_[\w+/=]{30,}
  | xox[a-z][.-][\w.-]{10,} | xapp-[\w-]{10,} | sk-[\w-]{20,} | [sr]k_(?:live|test|prod)_\w{10,}
  | (?: hf|npm|gsk|r8|whsec|sbp|sk|ntn|secret|lin_api|shp(?:at|ca|pa|ss)|do[opr]_v1|rubygems|nfp
      | lsv2_(?:pt|sk)|sntry[su]|pscale_[a-z]{2,5}|api_org|pnu|figd|tfp|pat|rnd|napi|hcp|bkua
    )_[A-Za-z0-9]{24}[\w+=-]*
  | (?: xai|pplx|nvapi|tvly|pul|key|app|dataset|fastgpt|xkeysib|sq0(?:atp|csp)|PMAK|NRAK|GOCSPX
    )-[A-Za-z0-9]{24}[\w-]*
  | (?:GOCSPX|nvapi|tskey|sq0(?:atp|csp)|AGE-SECRET-KEY)-[\w-]{20,} | pypi-[\w-]{40,}
  | dckr_pat_[\w-]{20,} | SG\.[\w.-]{40,} | hv[sbr]\.[\w-]{24,} | s\.(?=\w{0,23}\d)[A-Za-z\d]{24}\b
  | dp\.(?:pt|st)\.[\w.]{40,}
  | (?:AKIA|ASIA|ABIA|ACCA)[A-Z0-9]{16} | AIza[\w-]{30,} | ya29\.[\w.-]{20,} | 1//0[\w-]{30,}
  | (?:LTAI|AKID|ALTAK|AKLT)[A-Za-z0-9-]{12,} | bce-v3/[\w/-]{20,} | 24\.[\da-f]{32}\.[\d.-]{20,}
  | (?:dapi|SK|SEC|sq[upa]_)[\da-f]{32,} | oy2[a-z\d]{43} | [\da-f]{32}-us\d{1,2}\b
  | (?:ATATT|ATBB|AKCp|cmVmdGtu|LS0tLS1CRUdJTi)[\w+/=-]{28,} | SCT\d{3,8}T\w{20,}
  | eyJ[\w-]{10,}(?:\.[\w-]+){1,4}=* | eyJ(?:hbGci|0eXAi|raWQi|[a-z]Ijoi)[\w+/=-]{10,}
  | [MNO][\w-]{23,27}\.[\w-]{6}\.[\w-]{27,40}(?![\w.-])
  | [\da-f]{32}\.[A-Za-z\d]{16}\b | \w{14}\.atlasv1\.[\w=-]{40,} | [\w.~-]{3}\dQ~[\w.~-]{30,}
) | (?<!\d)\d{8,10}:AA[\w-]{14,}""",
    re.ASCII,
)
# Tokens are long, unbroken and unlike words, so the costly patterns see only such stretches.
_STRETCH = re.compile(r"(?<![!-~])[!-~]{16,}")
_DENSE = re.compile(r"\d[A-Za-z]|\d{8}|[A-Z][A-Za-z]?[A-Z]|[a-z]{20}")
_RUN = re.compile(r"(?<![\w+/-])[\w+/-]{16,}+={0,2}", re.ASCII)
# The longest keys in common use are 64 bytes in Base64. Longer runs are data.
_LONGEST_KEY = 88
_VARIABLE = re.compile(r"[A-Z]{2}=\Z")
_CHANGE = re.compile(r"[A-Z][a-z]{0,2}(?=[A-Z\d])|[a-z]\d|\d[A-Za-z]")
_ONE_CASE = re.compile(r"(?i)(?=(?:[^g-z]*+[g-z]){10})(?=(?:[a-z]*+\d++){4})[a-z\d]{30,48}")
_PUBLIC_RUN = re.compile(
    r"_{0,3}Z[NTLSZGK\d]|_{1,2}R[NIC]|_?T[0FMW]|N[SK]?\d|sha\d{1,3}-|Qm\w{44}$|pk_"
    r"|.*(?:_ZN\d|\dh[\da-f]{16})|/.*/|(?:.*/){4}|(?:.*/)?[a-z\d_-]{3,}/|(?=.*/).{,31}$"
    r"|(?:req|msg|chatcmpl|call|run|file|org|toolu|tmp)[_-]|(?i:.*abcdefg)|.*_\d+x\d+[a-z]?_"
)
_PUBLIC_BEFORE = re.compile(
    r"""(?ix)(?: [\w)\]}*][.\\$@?] | [\\$@?%~.] | ://\S* | ::
    | -----\s+ | (?:[ ][\da-f]{2,4}){6}[ ]+
    | [├└]──[ ] | [ ][a-z]{3}[ ]{1,2}\d\d?[ ]\d\d:\d\d[ ]  # A listed file.
    | (?: \b25[67][ ]3[ ]\d\d? | \d{14}[ ]\d{1,5}[ ]\S*\. )[ ](?:\S{56}[ ])?  # A signed DNS record.
    | (?: (?<![a-z])(?:h1|ssh-\w+|nistp\d+|tx|cid) | (?-i:(?<![a-z])id|I[dD]) | uid | hash(?:es)?
      | sha-?\d* | md5 | digest | checksum | integrity | etag | nonce | base64 | boundary | cursor
      | fingerprint | pub(?:lic)?[ _-]?key | addr(?:ess)? | websocket-\w+ | name | version
      ) [\W_]{0,8} )\Z"""
)
_PUBLIC_AFTER = re.compile(r"\.[A-Za-z]|[\\(@$]|::")
_ENCODED_LINE = re.compile(r"[A-Za-z\d+/]{60}[ \t\\rn]{0,4}\r?\n?[ \t>]{0,12}\Z")
_ENCODED_NEXT = re.compile(r"\r?\n[ \t>]{0,12}[A-Za-z\d+/]{40}")


def find(text: str, lowered: str) -> Iterator[Span]:
    for rule in _RULES:
        yield from rule.spans(text, lowered)
    for stretch in _STRETCH.finditer(text):
        if not _DENSE.search(stretch[0]):
            continue
        for found in _PROVIDER.finditer(text, *stretch.span()):
            if _is_token(found[0]):
                yield found.span()
        for found in _RUN.finditer(text, *stretch.span()):
            # Cookies and variables hold longer keys, so there the start is judged.
            assigned = _VARIABLE.search(text, max(found.start() - 3, 0), found.start())
            if _is_random(found[0][: _LONGEST_KEY if assigned else None]) and not _is_public(found):
                yield found.span()


def _is_token(token: str) -> bool:
    """Rule out examples, and names that happen to start as a token does."""
    spelled_out = token.replace("_", "").replace("-", "").isalpha() and word_share(token) > 0.8
    return not spelled_out and not is_stand_in(token.partition(".")[0])


def _is_random(run: str) -> bool:
    """Tell a string drawn from the whole alphabet, as hashes and UUIDs are not."""
    if len(run) > _LONGEST_KEY:
        return False
    if run.islower() or run.isupper():
        return bool(_ONE_CASE.fullmatch(run)) and word_share(run) < 0.4
    # A short string has little room to show that it is no abbreviation.
    if len(run) < 20 and not (run.isalnum() and word_share(run) < 0.3):
        return False
    if (
        len(_CHANGE.findall(run)) <= len(run) / 6
        or not 0.15 < sum(map(str.isupper, run)) / len(run) < 0.8
    ):
        return False
    varied = sum(map(str.islower, run)) > 0.15 * len(run) and len(set(run)) >= 13
    separators = sum(map(run.count, "_-/"))
    unbroken = separators <= 1 + len(run) // 12
    return varied and unbroken and word_share(run) < (0.35 if separators > 1 else 0.55)


def _is_public(run: re.Match[str]) -> bool:
    """Tell a symbol, a digest, an id, part of a path or a line of encoded data by its setting."""
    text, (start, end) = run.string, run.span()
    before = text[max(start - 100, 0) : start]
    return bool(
        _PUBLIC_RUN.match(run[0])
        or _PUBLIC_AFTER.match(text, end)
        or _PUBLIC_BEFORE.search(before)
        or _ENCODED_LINE.search(before)
        or (end - start >= 60 and _ENCODED_NEXT.match(text, end))
    )
