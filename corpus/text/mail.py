"""Where a reply by mail stops being its writer's own words."""

import re

# A signature, or the start of the message that is answered. Give the text a leading line break.
MAIL_TAIL = re.compile(
    r"""\n[\ \t>]{0,8}(?:
        [-—_\ ]{2,40}(?:&nbsp;)?(?:回复的原邮件|Original\b|Replied\ Message)
        |On\ [^\n]{8,200}\n?[^\n]{0,80}wrote:
        |[在于]?\ ?\d{4}[-年][^\n]{4,200}[写寫]道[:：]|[^\n]{0,200}>\ ?于[^\n]{4,80}[写寫]道[:：]
        |(?:发件人|寄件者|發件人)\ ?[:：]|From:\ [^\n]{0,100}(?:@|\n(?:Sent|Date|To):)
        |Sent\ from\ (?:my|Mail|Outlook)|[发發]自我的|--\ \n
        |Reply\ to\ this\ email\ directly|You\ are\ receiving\ this\ because
    )|--[-\ ]{0,40}(?:&nbsp;)?原始[邮郵]件""",
    re.VERBOSE,
)
