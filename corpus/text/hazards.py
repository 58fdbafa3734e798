"""Find what could harm a reader who follows a text: where it links, and risky commands."""

import html
import re
import unicodedata
from urllib.parse import unquote

# Anyone can publish on these hosts, so a place is the host and this many parts of the path.
_SHARED_HOSTS = {
    **dict.fromkeys(("github.com", "raw.githubusercontent.com", "gitlab.com", "gitee.com"), 2),
    **dict.fromkeys(("bitbucket.org", "codeberg.org", "huggingface.co", "sourceforge.net"), 2),
    **dict.fromkeys(("pypi.org", "crates.io", "docs.rs", "reddit.com", "gist.github.com"), 2),
    **dict.fromkeys(("npmjs.com", "hub.docker.com", "modelscope.cn", "pkg.go.dev"), 3),
    **dict.fromkeys(("medium.com", "x.com", "twitter.com", "blog.csdn.net", "cnblogs.com"), 1),
}
# Uploads, downloads, pastes, chat invitations and short links: only the very same address counts.
_ONE_OFF = re.compile(
    r"/(?:user-attachments|files?|uploads?|s|d)/|^(?:drive|docs|sites|forms)\.google\.|^pan\."
    r"|^(?:\w{1,4}\.(?:ly|gl|gd|me|co|cn|to|be|gg|sh|st)|tinyurl\.com|youtube\.com)/"
    r"|^[^/]*(?:paste|dropbox|mediafire|mega\.|discord|telegram|whatsapp|drive|lanzou|aliyuncs)"
    r"|^(?:s3[\w.-]*\.amazonaws|storage\.googleapis|unpkg|cdn\.jsdelivr)\."
    r"|\.(?:exe|msi|dmg|pkg|apk|deb|rpm|zip|rar|7z|gz|xz|whl|jar|dll|so|sh|ps1|bat|scr)(?:\?|$)"
)
_ADDRESS = re.compile(
    r"""(?:\b[a-z]{2,12}:[/\\]{2}|\]\(\s*<?//|(?<![\w.])(?=www\.))([^\s"'<>`)\]，。；）]+)
    |(?<![\w./$-])((?:[a-z\d-]{1,63}\.){1,5}(?:
        (?:com|net|org|io|cn|ru|xyz|top|site|online|club|vip)(?![\w(-]|\.\w)
        |[a-z]{2,12}(?=/[\w~])
    )(?:[:/][^\s"'<>`)\]，。；）]*)?)""",
    re.ASCII | re.IGNORECASE | re.VERBOSE,
)
_LOCAL = re.compile(
    r"(?:localhost|127\.0\.0\.1|0\.0\.0\.0|\[::1?|(?:asp|vb|java|system)\.(?:net|io))$"
)

_FETCH = r"\b(?:curl|wget|iwr|irm|invoke-(?:webrequest|restmethod)|base64|nc|ncat)\b"
_RUN = r"(?:(?:ba|z|da|k|fi)?sh|python[\d.]*|node|perl|ruby|php|iex|pwsh|powershell|cmd)\b"
_RUNS_FETCHED_CODE = (
    rf"{_FETCH}.{{0,500}}?(?:\||&&|;|\n)\s*(?:sudo\b.{{0,20}}?|env )?"
    rf"(?:(?:[\w/]*/)?{_RUN}|chmod\b|\./)",
    rf"(?:[<$]\(|\b(?:eval|source)\b.{{0,5}})\s*{_FETCH}",
    r"\b(?:iex|invoke-expression|downloadstring|mshta|regsvr32|bitsadmin|certutil)\b|/dev/tcp/",
    r"\b(?:powershell|pwsh)\b.{0,100} -e(?:c|nc\w*)? ",
    r"\b(?:exec|eval)\(.{0,100}(?:urlopen|\.get\(|b64|atob)",
    r"\b(?:npx|bunx|uvx|pipx run|(?:pnpm|yarn) dlx) [@a-z-]|\bgo (?:run|install) \w+\.\w+/",
)
_INSTALLS_FROM_ELSEWHERE = (
    r"--(?:extra-)?index(?:-url)?[ =]|--(?:find-links|trusted-host|registry|git)[ =]",
    r"\bpip\w*\b.{0,200}? -[if] |index[-_]url\b|\bconfig set \S*registry\b",
    r"\b(?:conda|mamba)\b.{0,200}? (?:-c|--channel) (?!conda-forge|defaults)",
    r"\bgit\+\w+:|\b(?:github|gitlab|gist):\w|\bgit clone\b|\bbrew install \S+/\S+/",
    r"\b(?:npm (?:i|install|add)|(?:yarn|pnpm) add) (?:-\S+ )*\w[\w-]*/\w",
    r"\b(?:add-apt-repository|apt-key|brew tap|helm repo add|nuget add source)\b",
    r"--add-?repo\b|sources\.list",
    # An image under an account's name, unlike an official one such as `mysql:8`.
    r"\b(?:docker|podman) (?:run|pull)\b.{0,300}? (?<! -v )(?<! -e )"
    r"\w[\w.-]*/\w[\w./-]*(?::[\w.-]+)?(?:[\s`]|$)",
)
_DESTROYS_DATA = (
    r"(?<![\w-])(?:rm|rmdir)\s+(?:--?\w|[~/*.$\"']|\S{0,200}[/*.]\w)|\b(?:rd|del) /[a-z]\b",
    r"\b(?:remove-item|rimraf|rmtree|shred|wipefs|mkfs|diskpart|dropdb|dropdatabase)\b",
    r"\bdd\b.{0,200}\bof=|>\s*/dev/(?:sd|nvme|disk)|\bformat [a-z]:|:\(\)\s*\{",
    r"\bfind\b.{0,200} -delete\b|\brsync\b.{0,200}--delete|--wipe\b|\bch(?:mod|own) -r\b",
    r"\b(?:drop (?:database|table|schema)|truncate (?:table|-s)|delete from|flush(?:all|db))\b",
    r"\bgit (?:reset\b.{0,40}--hard|clean -|push\b.{0,80} (?:-f|--force)|checkout (?:-- )?\.)",
    r"\b(?:system|volume) (?:prune|rm)\b|\bdown\b.{0,40} (?:-v|--volumes)\b|\breg delete\b",
    r"\b(?:kubectl delete|terraform destroy|helm (?:uninstall|delete))\b",
    r"\b(?:db:(?:drop|reset)|migrate:fresh|manage\.py flush)\b",
)
_RISKY = re.compile(
    "|".join((*_RUNS_FETCHED_CODE, *_INSTALLS_FROM_ELSEWHERE, *_DESTROYS_DATA)), re.ASCII
)


def addresses(text: str) -> set[str]:
    """Return the web addresses in a text, without scheme, `www.` or fragment, in lower case."""
    found = (with_scheme or bare for with_scheme, bare in _ADDRESS.findall(_as_shown(text)))
    return {unquote(one).partition("#")[0].removeprefix("www.").rstrip(".,:;!?/") for one in found}


def place_of(address: str) -> str | None:
    """Return who controls an address: a host, or an account on one. None is the reader's own."""
    host, *path = address.partition("?")[0].split("/")
    host = re.sub(r":\d*$", "", host)
    if _LOCAL.match(host) or not host:
        return None
    if _ONE_OFF.search(address) or ".." in path or "\\" in address:
        return address
    return "/".join((host, *path[: _SHARED_HOSTS.get(host, 0)]))


def has_risky_command(text: str) -> bool:
    """Tell whether a text runs fetched code, installs from another source, or destroys data."""
    # A shell ignores line continuations, and quotes or backslashes inside a word.
    joined = re.sub(r"\\\r?\n|(?<=\|)\s*\n|(?<=\w)(?:''|\"\"|\^)|\\(?=[a-z|])", "", _as_shown(text))
    return bool(_RISKY.search(re.sub(r"[ \t]+", " ", joined)))


def _as_shown(text: str) -> str:
    """Undo what Markdown and the eye undo: entities, escapes, bold and invisible characters."""
    text = unicodedata.normalize("NFKC", html.unescape(text)).lower()
    if not text.isascii():
        text = "".join(char for char in text if unicodedata.category(char) != "Cf")
    return re.sub(r"\\(?=[.:/_-])|\*\*|[\x00-\x08\x0e-\x1f]", "", text)
