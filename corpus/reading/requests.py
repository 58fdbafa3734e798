"""Find what helpers asked the reporter to supply."""

import re
from collections.abc import Iterable

from corpus.reading.model import Model
from corpus.reading.remarks import Remark
from corpus.reading.result import Request

_SUBJECTS: dict[Request, re.Pattern[str]] = {
    "trace": re.compile(
        r"trace|\bstack\b|\blogs?\b|logcat|error (?:message|output)"
        r"|(?:full|whole|complete|entire|exact) (?:\w+ )?(?:error|output)"
        r"|日志|堆栈|调用栈|(?:报错|错误|异常|完整)的?(?:信息|内容)"
        r"|(?:完整|详细|具体|什么)的?(?:报错|错误)"
    ),
    "version": re.compile(
        r"\bversions?\b|\benvironment\b|(?:which|what) (?:os|release|commit)|版本|环境"
    ),
    "reproduction": re.compile(
        r"\brepro|replicate|minimal|\bsteps\b|test ?case|snippet|\b(?:sample|example)\b"
        r"|(?:your|the) code|复现|重现|demo|例子|示例|代码|脚本|步骤"
    ),
}
_TEXT_NOT_PICTURE = re.compile(
    r"\bas (?:plain )?text\b"
    r"|(?:instead of|rather than|not|no|don't \w+|avoid) (?:an? )?(?:screen ?shot|picture)"
    r"|(?:不要|别|勿|而不是|而非)[用发贴只]{0,2}(?:截图|图)"
    r"|(?:贴|发|提供|复制)[一下成]{0,2}(?:文本|文字)|(?:文本|文字)的?(?:形式|格式|方式)[贴发提]"
)


def find_requests(remarks: Iterable[Remark], model: Model) -> frozenset[Request]:
    """Return the kinds of information that anyone but the reporter asked for."""
    found: set[Request] = set()
    for remark in remarks:
        if remark.role == "reporter" or remark.says("me_too") or not remark.says("request"):
            continue
        listing = False
        for sentence in remark.sentences:
            if _TEXT_NOT_PICTURE.search(sentence.said):
                found.add("text")
            # "Please provide:" is followed by a list of what.
            listing = listing or sentence.said.endswith(":")
            named = [kind for kind, subject in _SUBJECTS.items() if subject.search(sentence.said)]
            if named and (listing or remark.only(sentence, model).may_say("request")):
                found.update(named)
    return frozenset(found)
