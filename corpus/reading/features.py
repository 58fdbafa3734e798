"""Describe a thread to the linear models: what was said, by whom, and after what."""

import math
from collections.abc import Sequence

from corpus.reading.model import ACTS, TAGS, Features
from corpus.reading.people import closed_by_program
from corpus.reading.purpose import is_question, is_task
from corpus.reading.remarks import Remark, said
from corpus.thread import Thread

DAY = 86_400


def setting(thread: Thread) -> Features:
    """Describe the opening post. This is worked out once and added to each of the others."""
    return {"base": 1, "a question": is_question(thread), "a task": is_task(thread)}


def answer_features(thread: Thread, remarks: Sequence[Remark], position: int) -> Features:
    remark, before, after = remarks[position], remarks[:position], remarks[position + 1 :]
    replies = [one for one in after if one.role == "reporter"]
    return {
        **_own(thread, remarks[: position + 1]),
        **_highest("before", before),
        **_highest("next", after[:1]),
        **_highest("later", after),
        **_highest("reporter next", replies[:1]),
        **_highest("reporter last", replies[-1:]),
        "later remarks": math.log1p(len(after)),
        "last": not after,
        "days outlived": _log_days(remark, remarks[-1]),
        "unsettled": thread.state == "open" or closed_by_program(thread),
    }


def turn_features(thread: Thread, remarks: Sequence[Remark]) -> Features:
    last, before = remarks[-1], remarks[:-1]
    return {
        **_own(thread, remarks),
        **_highest("before", before),
        **_highest("previous", before[-1:]),
        **_highest("previous, to the reporter", before[-1:] if last.role == "reporter" else ()),
    }


def outcome_features(thread: Thread, remarks: Sequence[Remark]) -> Features:
    helpers = [one for one in remarks if one.role != "reporter"]
    last = remarks[-1]
    wait = (thread.closed_at or last.comment.created_at) - last.comment.created_at
    return {
        **_highest("any", remarks),
        **_highest("last", [last]),
        **_highest("helper last", helpers[-1:]),
        **_highest("reporter last", [one for one in remarks if one.role == "reporter"][-1:]),
        **{f"mean {tag}": sum(r.chances[tag] for r in remarks) / len(remarks) for tag in TAGS},
        "remarks": math.log(len(remarks)),
        "no helper": not helpers,
        "reporter spoke last": last.role == "reporter",
        "days to the close": math.log1p(abs(wait.total_seconds()) / DAY) / 4,
    }


def _own(thread: Thread, remarks: Sequence[Remark]) -> Features:
    """Describe the last of the remarks, using nothing that was written after it."""
    remark, before = remarks[-1], remarks[:-1]
    helpers = [one.login for one in remarks if one.role != "reporter"]
    reporter = thread.author.lower()
    return {
        **_highest("reporter" if remark.role == "reporter" else "helper", [remark]),
        **{f"odds {tag}": _log_odds(remark.chances[tag]) / 3 for tag in TAGS[len(ACTS) :]},
        **{f"shows {it}": remark.shows(it) for it in ("CODE", "LINK", "ISSUE", "CHANGE")},
        "by the reporter": remark.role == "reporter",
        "by an insider": remark.by_insider,
        "by the first helper": helpers[:1] == [remark.login],
        "spoke before": any(one.login == remark.login for one in before),
        "follows the reporter": not before or before[-1].role == "reporter",
        "helpers": math.log1p(len(set(helpers))),
        "place": math.log(len(remarks)),
        "to the reporter": reporter in remark.mentions,
        "to someone else": bool(remark.mentions - {reporter}),
        "asks": remark.asks,
        "shows a block": any(sentence.block for sentence in remark.sentences),
        "length": math.log1p(len(said(remark.sentences).encode())) / 3,
    }


def _highest(name: str, remarks: Sequence[Remark]) -> Features:
    return {f"{name} {tag}": max(r.chances[tag] for r in remarks) for tag in TAGS if remarks}


def _log_odds(chance: float) -> float:
    return math.log((chance + 1e-3) / (1 - chance + 1e-3))


def _log_days(first: Remark, second: Remark) -> float:
    gap = second.comment.created_at - first.comment.created_at
    return math.log1p(abs(gap.total_seconds()) / DAY) / 4
