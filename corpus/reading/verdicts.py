"""Find which piece of advice each later "it works" or "it does not" is about."""

import re
from collections.abc import Sequence
from typing import Literal

from corpus.reading.remarks import LIKELY, POINTS, Remark, said

# Advice is "unclear" if the reporter's reply to it was not understood. A reply that only says that
# earlier advice worked is a "confirmation".
Verdict = Literal["confirmed", "disputed", "thanked", "unclear", "own fix", "confirmation"]

# In bytes. A report of success that is shorter than this cannot also say what was done.
SHORTEST_FIX = 25

_RELEASE = re.compile(r"\b(?:version|release|update|upgrad)|版|升级|更新")
# An endorsement lifts the limits on what a quote may hold, so only set phrases count as one.
_APPROVAL = re.compile(
    r"\b(?:this|that)(?:'s| is) (?:indeed )?(?:the )?(?:right|correct|recommended|way to)\b"
    r"|\b(?:is|'s) the (?:right|correct|recommended) (?:fix|way|solution|workaround|approach)"
    r"|\bi can confirm (?:that )?(?:this|that|it) (?:works|fixes)|^没错|正解|是正确的|就是这[样么]"
)


def is_endorsed(remarks: Sequence[Remark], position: int) -> bool:
    """Tell whether a maintainer, replying next, said that a remark as it stands is right."""
    if not (reply := next(iter(remarks[position + 1 :]), None)) or reply.role != "maintainer":
        return False
    remark = remarks[position]
    doubt = reply.asks or reply.says("failed") or remark.edited_since(reply)
    to_them = not reply.mentions or remark.login in reply.mentions
    return to_them and not doubt and any(_APPROVAL.search(one.said) for one in reply.sentences)


def worked(remark: Remark) -> bool:
    return remark.says("worked") and not remark.may_say("failed")


def failed(remark: Remark) -> bool:
    """Tell whether a remark reports failure. From the reporter, a fair chance of it is enough."""
    likely = remark.may_say("failed") if remark.role == "reporter" else remark.says("failed")
    return likely and remark.chance("failed") > remark.chance("worked")


def tells_own_fix(remark: Remark) -> bool:
    """Tell whether the writer says what they did, and that it worked."""
    if worked(remark):
        return remark.may_say("fix", "cause") and remark.chances["answer"] >= LIKELY
    sure = remark.says("fix") and remark.chances["confirmed"] >= LIKELY
    return remark.role == "reporter" and sure and not failed(remark)


def find_verdicts(remarks: Sequence[Remark]) -> dict[int, Verdict]:
    """Return the verdict on each remark that got one, by position. Later replies override."""
    verdicts: dict[int, Verdict] = {}
    # The advice that the next reply is about. A question or a me-too in between does not change it.
    latest: list[int] = []
    replied = False
    for position, remark in enumerate(remarks):
        meant = [at for at in latest if remarks[at].login in remark.mentions] or latest
        if remark.role == "reporter":
            advice = {at: remarks[at] for at in meant}
            own_fix = tells_own_fix(remark) and not _only_confirms(remark, advice)
            _judge(verdicts, remark, advice, None if own_fix else _credited(remark, advice))
            replied = True
            if own_fix:
                verdicts[position], latest = "own fix", [position]
            elif worked(remark):
                verdicts[position] = "confirmation"
            continue
        own = [at for at in latest if remarks[at].login == remark.login][-1:]
        if (failed(remark) or (own and remark.may_say("failed"))) and not remark.says("fixed"):
            # People take back their own advice, and dispute the last of someone else's.
            doubted = own or [at for at in meant[-1:] if verdicts.get(at) != "confirmed"]
            verdicts.update(dict.fromkeys(doubted, "disputed"))
        elif worked(remark) and not tells_own_fix(remark) and meant:
            # Someone else's success is a good sign, though not the reporter's confirmation.
            verdicts.setdefault(meant[-1], "thanked")
        if remark.may_say(*POINTS):
            latest = [position] if replied else [*latest[-9:], position]
            replied = False
    return verdicts


def _only_confirms(reply: Remark, meant: dict[int, Remark]) -> bool:
    """Tell whether the reporter did no more than follow the advice, or take a new release."""
    brief = len(said(reply.sentences).encode()) < SHORTEST_FIX and not reply.shows("CODE")
    return any(brief or one.says("fixed") for one in meant.values() if one.role != "reporter")


def _about_release(remark: Remark) -> bool:
    return bool(_RELEASE.search(said(remark.sentences)))


def _judge(
    verdicts: dict[int, Verdict], reply: Remark, meant: dict[int, Remark], credited: int | None
) -> None:
    for position, advice in meant.items():
        if failed(reply):
            # A workaround still stands when its writer adds that a new release has the bug too.
            if advice.role != "reporter" or _about_release(advice) or not _about_release(reply):
                verdicts[position] = "disputed"
        elif advice.edited_since(reply):
            verdicts.pop(position, None)  # The reply was about words that are no longer there.
        elif position == credited:
            verdicts[position] = "confirmed"
        elif _for_someone_else(reply, advice):
            if worked(reply):
                verdicts.setdefault(position, "unclear")
        elif not reply.understood:
            verdicts.setdefault(position, "unclear")
        elif reply.says("thanks", "worked") and verdicts.get(position) in (None, "unclear"):
            verdicts[position] = "thanked"


def _for_someone_else(reply: Remark, advice: Remark) -> bool:
    return advice.login not in reply.mentions if reply.mentions else reply.to_bot


def _credited(reply: Remark, meant: dict[int, Remark]) -> int | None:
    """Return the one remark that a report of success is about, if that is clear."""
    if not worked(reply):
        return None
    fitting = [at for at, advice in meant.items() if not _for_someone_else(reply, advice)]
    # What someone said to do is what worked, rather than their explanation of it.
    fitting = [at for at in fitting if meant[at].says("fix", "suggestion", "fixed")] or fitting
    if len({meant[at].login for at in fitting}) != 1:
        return None
    return max(fitting, key=lambda at: meant[at].chances["answer"])
