"""Decide the outcome of a thread that a person closed."""

import math
import re
from collections.abc import Sequence

from corpus.reading.answers import QUOTABLE, Ranking
from corpus.reading.features import outcome_features, setting
from corpus.reading.links import duplicate_claims
from corpus.reading.model import ENDINGS, Features, Model
from corpus.reading.purpose import is_question
from corpus.reading.remarks import Remark
from corpus.reading.result import Outcome
from corpus.reading.verdicts import failed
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
    thread: Thread, remarks: Sequence[Remark], ranking: Ranking, model: Model
) -> Outcome:
    """Use GitHub's data first, then the comments. "Completed" is the default, so says little."""
    labels = simplified("\n".join(thread.labels).lower())
    commands = {command[1:] for remark in remarks for command in remark.commands}
    if thread.duplicate_of or thread.state_reason == "duplicate":
        return "duplicate"
    if thread.closing_change:
        return "solved"
    if "duplicate" in commands or _DUPLICATE_LABEL.search(labels):
        return "duplicate"
    if _DECLINED_LABEL.search(labels):
        return "declined"
    if "resolved" in commands:
        return "solved"
    ending = _likeliest(thread, remarks, ranking, model) if remarks else "abandoned"
    confirmed = any(candidate.confirmed for _, candidate in ranking)
    if thread.state_reason != "not_planned" or ending == "duplicate" or confirmed:
        return ending
    helpers = [remark for remark in remarks if remark.role != "reporter"]
    waiting = not helpers or helpers[-1].says("request", "stale")
    return "abandoned" if waiting or _SILENCE_LABEL.search(labels) else "declined"


def describe(thread: Thread, remarks: Sequence[Remark], ranking: Ranking) -> Features:
    best = 0.5 + math.tanh(ranking[0][0] / 2) / 2 if ranking else 0
    return setting(thread) | outcome_features(thread, remarks) | {"best answer": best}


def _likeliest(
    thread: Thread, remarks: Sequence[Remark], ranking: Ranking, model: Model
) -> Outcome:
    features = describe(thread, remarks, ranking)
    possible = list(ENDINGS)
    if not duplicate_claims(thread, remarks):
        possible.remove("duplicate")
    if _ended_badly(thread, remarks, ranking):
        possible.remove("solved")
    return max(possible, key=lambda one: model.log_odds(one, features))


def _ended_badly(thread: Thread, remarks: Sequence[Remark], ranking: Ranking) -> bool:
    """Tell whether the last news is a refusal, or a failure or silence that no answer outlives."""
    news = [r for r in remarks if failed(r) or r.says("worked", "fixed", "stale", "decline")]
    if not news or (news[-1].says("worked", "fixed", "fix") and not failed(news[-1])):
        return False
    # "That is not supported" answers a question, but leaves any other report unsolved.
    refused = news[-1].says("decline") and not is_question(thread)
    return refused or not any(odds >= QUOTABLE for odds, _ in ranking)
