"""Reduce a sentence to the one form that wordings are matched against.

That is lower case, Simplified characters and ASCII punctuation, with CODE, IMAGE, ISSUE, CHANGE
(a pull request or commit), LINK and NAME standing for what they name.
"""

import re

from corpus.reading.references import SHORT
from corpus.text.prose import HAN, IMAGE

URL = r"https?://[!#-'*-;=?-~]+"

# Only the characters that wordings use.
_TRADITIONAL = (
    "並佈佔併來係倉個們備傳僅儘優兒內兩冊別刪剛劃動務勞匯區參員問啟單嗎嘗噹嚐圖團埰執報場壇壞"
    "夠學寀實審寫將對導屬帶幫幾庫廢彆彔彙後徑從復慮憶應懷掛採換損據擴敗數斷於昇時暫會朮棄棧構"
    "樓標樣機檔檢檯權歡氣決沒沖況減測準潰濟瀏為無煩獨獲獻現環產畢異當發盡監確碼種穫箇糰級細終"
    "結給統經維線緣編練緻總繞繫繼續纔罈義習聯聽脩腳臨臺與舊萬蔘薦處號術衕衝補裝裡製複覈見規視"
    "親覺覽計訊討訓記訪設許註証評詢試該詳誌認誤說調請諒論諮謝證識譯議護變讓負貢責貼資質蹤載轉"
    "辦迴這週進運過適遺還邊釋釘錄錯錶鍋鏈鑑鑒長閃閉開間閤闆關陞陸隊際隨隻靜響頂須預頭題類顯颱"
    "饋馬驅驟體髮鬚麵麼點齣覆著裏爲"
)
_SIMPLIFIED = (
    "并布占并来系仓个们备传仅尽优儿内两册别删刚划动务劳汇区参员问启单吗尝当尝图团采执报场坛坏"
    "够学采实审写将对导属带帮几库废别录汇后径从复虑忆应怀挂采换损据扩败数断于升时暂会术弃栈构"
    "楼标样机档检台权欢气决没冲况减测准溃济浏为无烦独获献现环产毕异当发尽监确码种获个团级细终"
    "结给统经维线缘编练致总绕系继续才坛义习联听修脚临台与旧万参荐处号术同冲补装里制复核见规视"
    "亲觉览计讯讨训记访设许注证评询试该详志认误说调请谅论咨谢证识译议护变让负贡责贴资质踪载转"
    "办回这周进运过适遗还边释钉录错表锅链鉴鉴长闪闭开间合板关升陆队际随只静响顶须预头题类显台"
    "馈马驱骤体发须面么点出复着里为"
)
_CHARACTERS = str.maketrans(_TRADITIONAL + "，：；？！。（）’", _SIMPLIFIED + ",:;?!.()'")
_REGIONAL_WORDS = {
    "支援": "支持",
    "设定": "设置",
    "记忆体": "内存",
    "资讯": "信息",
    "程式码": "代码",
}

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
        said = said.translate(_CHARACTERS)
        for regional, common in _REGIONAL_WORDS.items():
            said = said.replace(regional, common)
        # Between two Chinese characters a space is a comma; beside one it is nothing.
        said = _PADDING.sub("", _PAUSE.sub(",", said))
    return _LEADING.sub("", said, count=1)


def _stand_in(thing: re.Match[str]) -> str:
    address = thing["url"] or thing["target"]
    if address is None:
        return f" {thing.lastgroup} "
    kind = "CHANGE" if _CHANGE.search(address) else "ISSUE" if _ISSUE.search(address) else "LINK"
    return f" {kind} "
