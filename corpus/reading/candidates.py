"""Find the comments that might answer a thread, and describe each for the ranker."""

import math
import re
from collections.abc import Iterator, Sequence
from datetime import timedelta

from msgspec import Struct

from corpus.reading.cues import Cue
from corpus.reading.links import duplicate_claims
from corpus.reading.people import reopened_after
from corpus.reading.purpose import is_question, is_task
from corpus.reading.quotes import size
from corpus.reading.remarks import POINTS, Remark
from corpus.reading.verdicts import find_verdicts, is_endorsed, result_of, tells_own_fix
from corpus.thread import Thread

# If the discussion went on this long after a remark, that remark seldom settled it.
LONG_AFTER = timedelta(days=60)

_WEIGHED: tuple[Cue, ...] = (
    "fixed", "explains", "me_too", "guess", "request", "promise", "closing", "handoff", "proposal",
)  # fmt: skip
_DETAIL = re.compile(
    r"\d|CODE|LINK|CHANGE|ISSUE|master|main|develop|latest|release|nightly|版|分支|最新"
)


class Candidate(Struct, frozen=True, kw_only=True):
    """A remark that might be an answer, with its features for the ranker."""

    remark: Remark
    confirmed: bool
    endorsed: bool
    features: dict[str, float]


def find_candidates(thread: Thread, remarks: Sequence[Remark]) -> Iterator[Candidate]:
    """Yield the remarks that might be answers, in the order written."""
    stale = any(remark.gives_up for remark in remarks[-2:])
    remarks = [remark for remark in remarks if remark.sentences and not remark.says("stale")]
    verdicts = find_verdicts(remarks)
    reporter = thread.author.lower()
    last_word = max((i for i, r in enumerate(remarks) if r.role == "reporter"), default=0)
    setting = {
        "base": 1.0,
        "title asks": float(is_question(thread)),
        "a duplicate": float(bool(thread.duplicate_of or duplicate_claims(thread, remarks))),
        "one helper": float(len({r.login for r in remarks if r.role != "reporter"}) == 1),
        "went stale": float(stale),
    }
    # Long threads and feature requests are mostly discussion, so advice counts for less there.
    talk = {"long debate": math.log(max(len(remarks) / 5, 1)), "a wish": float(is_task(thread))}
    sidetracked = False
    seen: set[str] = set()
    earlier = 0
    for position, remark in enumerate(remarks):
        verdict = verdicts.get(position)
        helping = remark.role != "reporter"
        undone = remark.says("fixed") and reopened_after(remark.comment, thread)
        if verdict != "disputed" and not undone and not _ruled_out(remark):
            elsewhere = helping and reporter not in remark.mentions
            features = setting | _content(remark)
            features |= {
                "earlier candidates": 0 if remark.says("fixed") else math.log1p(earlier),
                "shows how": setting["title asks"] * remark.shows_how,
                "later remarks": math.log(len(remarks) - position),
                "to someone else": float(elsewhere and bool(remark.mentions)),
                "after a bystander": float(elsewhere and sidetracked),
            }
            if not remark.says("fixed", "worked") and not remark.shows("CHANGE"):
                later = remarks[-1].comment.created_at - remark.comment.created_at
                features |= talk | {"outlived": float(later > LONG_AFTER)}
            if verdict:
                features[verdict] = 1.0
            if position < last_word:
                features[f"reporter ends {_mood(remarks[last_word])}"] = 1.0
            elif not helping and remark.says("found") and not remark.says("worked"):
                features |= {"reporter ends on the cause": 1.0, "reporter unsure": 0.0}
            earlier += remark.says(*POINTS)
            confirmed = verdict == "confirmed" or (not helping and tells_own_fix(remark))
            yield Candidate(
                remark=remark,
                confirmed=confirmed,
                endorsed=is_endorsed(remarks, position),
                features=features,
            )
        sidetracked = helping and (sidetracked or (remark.login not in seen and remark.in_trouble))
        seen.add(remark.login)


def _ruled_out(remark: Remark) -> bool:
    comment = remark.comment
    if not remark.substance or comment.hidden or comment.downvotes > comment.upvotes:
        return True
    if tells_own_fix(remark):
        return False
    if not remark.says("fix", "suggestion", "cause"):
        needs_details = remark.says("unreproduced") and remark.says("request")
        if needs_details or remark.last_of("fixed", "failed") == "failed":
            return True
        if remark.says("triage"):
            return remark.role == "reporter" or not remark.says("fixed")
    if remark.role == "reporter":
        stuck = remark.asks or result_of(remark) == "failed"
        return stuck or not remark.says("cause", "fix", "fixed", "changed")
    if remark.role == "other" and remark.says("me_too", "failed"):
        return remark.asks or not remark.says("fix", "fixed", "suggestion")
    return remark.says("duplicate") and not remark.says("fix", "cause")


def _mood(remark: Remark) -> str:
    result = result_of(remark)
    if result == "failed" or (remark.asks and not result and not remark.says("thanks")):
        return "stuck"
    return "content" if result or (remark.says("thanks") and not remark.asks) else "unmoved"


def _content(remark: Remark) -> dict[str, float]:
    told = remark.substance
    own_fix = tells_own_fix(remark)
    points = sum(map(remark.says, POINTS))
    aside = remark.says("request", "promise", "handoff", "closing", "closable", "decline")
    features = {f"says {cue}": 1.0 for cue in _WEIGHED if remark.says(cue)}
    features |= {f"shows {it}": 1.0 for it in ("CODE", "LINK", "CHANGE") if remark.shows(it)}
    unsure = remark.role == "reporter" and not (own_fix or remark.says("fixed"))
    bare_change = all(s.said in ("CHANGE", "ISSUE") and "/issues/" not in s.text for s in told)
    return features | {
        "reporter unsure": float(unsure),
        "by an insider": float(remark.by_insider),
        "own fix": float(own_fix),
        "fixed, but not how": float(remark.says("fixed") and not _says_where_fixed(remark)),
        "makes a point": float(points > 0),
        "makes several points": float(points > 1),
        "only an aside": float(aside and not points),
        "shows a block": float(any(sentence.block for sentence in told)),
        "asks": float(remark.asks),
        "length": math.log1p(min(sum(map(size, told)), 600) / 40),
        "bare change": float(bare_change),
    }


def _says_where_fixed(remark: Remark) -> bool:
    if remark.role != "reporter" and remark.says("worked") and not tells_own_fix(remark):
        return False  # A tester's "verified" is not the fix.
    return any(_DETAIL.search(sentence.said) or sentence.block for sentence in remark.substance)
