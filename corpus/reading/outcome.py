"""Decide the outcome of a thread that a person closed."""

import re
from collections.abc import Sequence

from corpus.reading.candidates import Candidate
from corpus.reading.links import duplicate_claims
from corpus.reading.remarks import Remark
from corpus.reading.result import Outcome
from corpus.text.chinese import simplified
from corpus.thread import Thread

_DUPLICATE_LABEL = re.compile(r"\bdup(?:licated?)?\b|重复")
_DECLINED_LABEL = re.compile(
    r"won'?t.?(?:fix|do)|not.?planned|by.?design|as.?(?:designed|intended)|not.?a.?bug|declined|rejected|out.?of.?scope|不予"
)
_SILENCE_LABEL = re.compile(
    r"stale|inactive|no.?response|need.*(?:info|repro)|(?:info|repro).*need|not.?repro"
)


def closed_outcome(
    thread: Thread, remarks: Sequence[Remark], answers: Sequence[Candidate]
) -> Outcome:
    """Use GitHub's data first, then the comments. "Completed" is the default, so says little."""
    labels = simplified("\n".join(thread.labels).lower())
    commands = {command[1:] for remark in remarks for command in remark.commands}
    if thread.duplicate_of or thread.state_reason == "duplicate":
        return "duplicate"
    if thread.closing_change or any(answer.confirmed for answer in answers):
        return "solved"
    helpers = [remark for remark in remarks if remark.role != "reporter"]
    ending = _last_ruling(helpers, duplicate_claims(thread, remarks))
    if ending == "duplicate" or "duplicate" in commands or _DUPLICATE_LABEL.search(labels):
        return "duplicate"
    if ending == "declined" or _DECLINED_LABEL.search(labels):
        return "declined"
    if thread.state_reason == "not_planned":
        silent = _SILENCE_LABEL.search(labels) or any(r.gives_up for r in remarks[-2:])
        waiting = not helpers or helpers[-1].says("request", "unreproduced")
        return "abandoned" if silent or waiting else "declined"
    if ending == "solved" or "resolved" in commands:
        return "solved"
    if answers:
        best = answers[0].remark
        return "declined" if _refuses(best) and thread.state_reason != "completed" else "solved"
    refused = helpers and _refuses(helpers[-1]) and not helpers[-1].gives_up
    return "declined" if refused else "abandoned"


def _refuses(remark: Remark) -> bool:
    """Tell whether an answer is "that is not supported", with no way round it."""
    way_round = remark.says("fix", "suggestion", "pointer", "worked") or remark.shows("LINK")
    return remark.says("limitation") and not way_round


def _last_ruling(helpers: Sequence[Remark], claims: Sequence[Remark]) -> Outcome | None:
    for remark in reversed(helpers):
        if remark.says("stale") or (remark.says("me_too") and not remark.by_insider):
            continue
        if claims and remark is claims[-1]:
            return "duplicate"
        if remark.says("failed") and not remark.says("fixed", "decline", "fix"):
            return None
        if ruling := remark.last_of("fixed", "decline"):
            return "solved" if ruling == "fixed" else "declined"
    return None
