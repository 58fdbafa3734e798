"""Strip the signature and the quoted message from a reply sent by e-mail."""

import re

from corpus.text.chinese import simplified_characters
from corpus.text.fences import segments

# A signature, or the start of the message that is answered.
_TAIL = re.compile(
    r"""^[\ \t>]{0,8}(?:
        [-—_\ ]{2,40}(?:&nbsp;)?(?:回复的原邮件|Original\b|Replied\ Message)
        |On\ [^\n]{8,200}\n?[^\n]{0,80}wrote:
        |[在于]?\ ?\d{4}[-年][^\n]{4,200}写道[:：]|[^\n]{0,200}>\ ?于[^\n]{4,80}写道[:：]
        |(?:发件人|寄件者)\ ?[:：]|From:\ [^\n]{0,100}(?:@|\n(?:Sent|Date|To):)
        |Sent\ from\ (?:my|Mail|Outlook)|发自我的|--\ \r?\n
        |Reply\ to\ this\ email\ directly|You\ are\ receiving\ this\ because
    )|--[-\ ]{0,40}(?:&nbsp;)?原始邮件""",
    re.VERBOSE | re.MULTILINE,
)


def without_mail_tail(text: str) -> str:
    """Drop the signature and the quoted message. Text inside code blocks is not searched."""
    start = 0
    for written, fence, _ in segments(text):
        if not fence and (tail := _TAIL.search(simplified_characters(written))):
            return text[: start + tail.start()]
        start += len(written)
    return text
