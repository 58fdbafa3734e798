"""A crash that is reported again and again, and the ways its threads can end."""

from tests.threads import day, issue, reply

TITLE = "Exporting a ledger dies with ChecksumDrift"
BODY = """Exporting the quarterly ledger stops halfway, every time.

Traceback (most recent call last):
  File "widgets/cli.py", line 10, in run_export
    write_ledger(rows)
  File "widgets/ledger.py", line 52, in write_ledger
    seal_segment(segment)
  File "widgets/ledger.py", line 97, in seal_segment
    raise ChecksumDriftError(segment)
widgets.ChecksumDriftError: segment trailer disagrees with manifest digest
"""
FIX = "Try running `widgets reindex --all`, that should fix it."
OUT_OF_MEMORY = "F0101 10:00:00.1 7 a.cc:9] Check failed: posix_memalign(&p, 8, n) == 0 (12 vs. 0)"
OTHERS = {
    101: ("Dark theme has unreadable buttons", "The labels are grey on grey in the toolbar."),
    102: ("文档里的安装链接打不开", "点击快速开始里的链接，页面显示不存在。"),
    103: (
        "Keyboard shortcuts ignore my layout",
        "On a Dvorak keyboard the shortcuts are all wrong.",
    ),
}


def crash(number, title=TITLE, body=BODY, **fields):
    return issue(number, title, body, **fields)


def closed(number, reason="completed"):
    return {"state": "closed", "state_reason": reason, "closed_at": day(number + 0.5)}


def solved(number, title=TITLE, body=BODY, fix=FIX, **fields):
    comments = [
        reply("This is caused by a stale manifest left by an interrupted export.", on=number + 0.1),
        reply(fix, on=number + 0.2),
        reply("That fixed it, thanks!", on=number + 0.3, author=f"reporter{number}"),
    ]
    return issue(number, title, body, comments=comments, **closed(number), **fields)


def duplicate(number, *originals):
    return crash(number, duplicate_of=originals, **closed(number, "duplicate"))


def unrelated():
    return [issue(number, *texts, created_at=day(0)) for number, texts in OTHERS.items()]
