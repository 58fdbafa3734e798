"""Reduce a sentence to the one form that the tagger reads.

That is lower case, Simplified characters and ASCII punctuation, with CODE, IMAGE, ISSUE, CHANGE
(a pull request or commit), LINK and NAME standing for what they name.
"""

import re

from corpus.reading.references import SHORT
from corpus.text.chinese import HAN, simplified
from corpus.text.prose import IMAGE

URL = r"https?://[!#-'*-;=?-~]+"

_PUNCTUATION = str.maketrans("，：；？！。（）’", ",:;?!.()'")

_THING = re.compile(
    rf"""(?=[`!<\[h@\#])(?:
    (?P<CODE>`+[^`]*`+)
    |(?P<IMAGE>{IMAGE.pattern})
    |\[[^\[\]]*\]\((?P<target>[^()\s]*)\)
    |(?P<url>{URL})
    |(?<![\w.])(?P<NAME>@[\w/-]+)
    |(?P<ISSUE>{SHORT}))""",
    re.ASCII | re.VERBOSE,
)
_CHANGE = re.compile(r"/(?:pull|commits?|merge_requests)/\w")
_ISSUE = re.compile(r"/issues/\d")
_LEADING = re.compile(r"(?:[-*+#] +|\d{1,2}[.、)] *|#+ |[\s,:]|NAME|(?:hi|hello|hey)\b|[你您]好)*")
_PAUSE = re.compile(f"(?<=[{HAN}]) (?=[{HAN}])")
_PADDING = re.compile(f"(?<=[{HAN}]) | (?=[{HAN}])")


def plain(sentence: str) -> str:
    """Return a sentence's plain form, without its bullet, greeting and leading names."""
    said = " ".join(_THING.sub(_stand_in, sentence.lower()).replace("**", "").split())
    if not said.isascii():
        said = simplified(said).translate(_PUNCTUATION)
        # A space between two Chinese characters acts as a comma; other spaces beside one go.
        said = _PADDING.sub("", _PAUSE.sub(",", said))
    return _LEADING.sub("", said, count=1)


def _stand_in(thing: re.Match[str]) -> str:
    address = thing["url"] or thing["target"]
    if address is None:
        return f" {thing.lastgroup} "
    kind = "CHANGE" if _CHANGE.search(address) else "ISSUE" if _ISSUE.search(address) else "LINK"
    return f" {kind} "
