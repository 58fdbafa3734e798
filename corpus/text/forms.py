"""Remove what an issue form says by itself, which is there even if the reporter wrote nothing."""

import re

from corpus.text.prose import HTML_COMMENT

_HEADING = r"(?:\#{1,6}\ [^\n]*|\*\*[^\n*]+\*\*[:：]?)"
_UNFILLED = re.compile(
    # Check boxes, and the placeholders of GitHub's stock templates.
    r"(?m)^[ \t]{0,8}(?:[-*] \[[ xX]\] .*|_No response_|A clear and concise description of .*"
    r"|Steps to reproduce the behaviou?r:|\d\. (?:[\w ]{1,20}'\.{3,4}'|See error)"
    r"|- \w+: \[e\.g\..*\]|If applicable, add screenshots .*|Add any other context .*"
    r"|```[a-z]+\s*?```)[ \t]*$"
)
_EMPTY_SECTION = re.compile(rf"(?m)^{_HEADING}[ \t]*$(?=\s*+(?:^{_HEADING}[ \t]*$|\Z))")


def without_empty_form(body: str) -> str:
    """Drop check boxes, untouched placeholders and the headings of sections left empty."""
    body = _UNFILLED.sub("", re.sub(HTML_COMMENT, "", body.replace("\r\n", "\n")))
    return _EMPTY_SECTION.sub("", body)
