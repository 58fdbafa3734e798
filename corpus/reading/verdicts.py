"""Find how people responded to each piece of advice: confirmed it, disputed it, and so on."""

import re
from collections.abc import Sequence
from typing import Literal

from corpus.reading.quotes import size
from corpus.reading.remarks import POINTS, Remark

Verdict = Literal["confirmed", "disputed", "thanked", "questioned"]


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


def result_of(remark: Remark) -> Literal["worked", "failed"] | None:
    """Return whether the writer last reports success or failure, if either."""
    if remark.role == "reporter":
        last = remark.last_of("worked", "fixed", "failed", "broken")
    else:
        last = remark.last_of("worked", "failed")
    if last is None:
        return None
    return "worked" if last in ("worked", "fixed") else "failed"


def tells_own_fix(remark: Remark) -> bool:
    """Tell whether the writer says both that it works now and what they did."""
    if result_of(remark) != "worked" or not remark.says("worked"):
        return False
    if remark.role != "reporter" or remark.says("triage"):
        return remark.says("changed") and not remark.asks
    told = remark.substance
    return (
        remark.says("changed", "cause")
        or any(sentence.block or "CODE" in sentence.said for sentence in told)
        or (not remark.says("thanks") and (remark.says("fix") or sum(map(size, told)) > 90))
    )


def find_verdicts(remarks: Sequence[Remark]) -> dict[int, Verdict]:
    """Return the verdict on each remark that got one, by position. Later replies override."""
    verdicts: dict[int, Verdict] = {}
    # The remarks that the reporter's next words are about.
    latest: list[int] = []
    replied = False
    for position, remark in enumerate(remarks):
        result = result_of(remark)
        if remark.role == "reporter":
            _judge(verdicts, remark, {i: remarks[i] for i in _meant(remark, latest, remarks)})
            replied = True
            if tells_own_fix(remark):
                latest = [position]
            continue
        advises = remark.says("fix", "suggestion", "fixed", "cause", "request")
        if (result == "failed" and not advises) or _objects(remark):
            meant = _meant(remark, latest, remarks)[-1:]
            doubted = [i for i in meant if remarks[i].login != remark.login]
            verdicts.update({i: "disputed" for i in doubted if verdicts.get(i) != "confirmed"})
        elif result == "worked" and not tells_own_fix(remark) and not advises:
            # Someone else's success is a good sign, though not the reporter's confirmation.
            for helped in _meant(remark, latest, remarks)[-1:]:
                verdicts.setdefault(helped, "thanked")
        elif remark.substance:
            latest = [position] if replied else [*latest[-9:], position]
            replied = False
    return verdicts


def _objects(remark: Remark) -> bool:
    """Tell whether a reply opens with "but"."""
    opening = remark.sentences[0].said if remark.sentences else ""
    return opening.startswith(("but ", "但", "可是")) and result_of(remark) != "worked"


def _meant(reply: Remark, latest: list[int], remarks: Sequence[Remark]) -> list[int]:
    return [i for i in latest if remarks[i].login in reply.mentions] or latest


def _judge(verdicts: dict[int, Verdict], reply: Remark, meant: dict[int, Remark]) -> None:
    result = result_of(reply)
    own_fix = tells_own_fix(reply)
    credited = _credited(reply, meant) if result == "worked" and not own_fix else None
    if result == "failed":
        # Advice that the reporter first had to ask about has now been tried too.
        verdicts.update({i: "disputed" for i, was in verdicts.items() if was == "questioned"})
    for position in meant:
        if result != "failed" and meant[position].edited_since(reply):
            verdicts.pop(position, None)  # The reply was about words that are no longer there.
        elif position == credited:
            verdicts[position] = "confirmed"
        elif result == "failed" or _objects(reply) or (own_fix and reply.says("failed", "broken")):
            verdicts[position] = "disputed"
        elif reply.says("thanks") and not reply.asks:
            verdicts.setdefault(position, "thanked")
        elif not result and not reply.says("thanks"):
            verdicts.setdefault(position, "questioned")


def _credited(reply: Remark, meant: dict[int, Remark]) -> int | None:
    """Return the one remark that a report of success is about, if that is clear."""
    if not reply.says("worked"):
        # "It is fixed" confirms a remark that announced a code change, not one that gave advice.
        fitting = [i for i, r in meant.items() if r.says("fixed") or r.shows("CHANGE")]
    elif len(meant) == 1:
        [(position, only)] = meant.items()
        return position if only.says(*POINTS) or not only.says("request", "promise") else None
    else:
        fitting = [i for i, r in meant.items() if r.says(*POINTS)]
    return fitting[-1] if len({meant[i].login for i in fitting}) == 1 else None
