"""Decide whose turn it is. In doubt it is the maintainers', since then nothing gets closed."""

from collections.abc import Sequence

from corpus.reading.features import setting, turn_features
from corpus.reading.model import Act, Model
from corpus.reading.people import maintainers, reopened_after
from corpus.reading.purpose import is_bug, is_question, is_task
from corpus.reading.remarks import Remark
from corpus.reading.result import Turn
from corpus.thread import Comment, Thread

# The log-odds that closing would wrong nobody, below which the turn stays with the maintainers.
CLOSABLE = 2.0
# The chance that an act needs in order to start a countdown.
CLEAR = 0.8


def whose_turn(
    thread: Thread, remarks: Sequence[Remark], model: Model
) -> tuple[Turn, Comment | None]:
    """Return whose turn it is and, if the reporter's, the comment that awaits them."""
    spoken = [remark for remark in remarks if counts(remark)]
    if not spoken or stays_with_maintainers(thread, spoken):
        return "maintainers", None
    features = setting(thread) | turn_features(thread, spoken)
    if model.log_odds("closable", features) < CLOSABLE:
        return "maintainers", None
    if model.log_odds("reporter's turn", features) < 0:
        return "nobody", None
    helpers = [remark for remark in spoken if remark.role != "reporter"]
    # An issue that a maintainer opened never waits on its reporter.
    if not helpers or thread.author in maintainers(thread):
        return "maintainers", None
    return "reporter", helpers[-1].comment


def counts(remark: Remark) -> bool:
    """Tell whether a remark can change whose turn it is, which a stale notice cannot."""
    return bool(remark.sentences) and (remark.role == "reporter" or not remark.says("stale"))


def stays_with_maintainers(thread: Thread, spoken: Sequence[Remark]) -> bool:
    """Tell whether the last remark fails to hand the turn over, whatever odds the model gives."""
    last = spoken[-1]
    if reopened_after(last.comment, thread) or last.may_say("promise", "failed", "me_too"):
        return True
    # A workaround, or thanks for one, does not settle a bug that maintainers have admitted.
    admitted = any(one.role != "reporter" and one.says("promise") for one in spoken)
    work_remains = admitted or is_bug(thread) or is_task(thread)
    if last.role == "reporter":
        return not _reporter_hands_over(spoken, work_remains=work_remains)
    if _clearly(last, "fixed") and not last.asks:
        return False
    if not _to_reporter(thread, spoken):
        return True
    if _is_bystander(thread, spoken):
        return True
    if _clearly(last, "request", "decline"):
        return False
    advises = _clearly(last, "fix", "suggestion", "pointer")
    return work_remains or not (advises or (_clearly(last, "cause") and is_question(thread)))


def _is_bystander(thread: Thread, spoken: Sequence[Remark]) -> bool:
    """Tell whether the last speaker is no maintainer or, with no roles known, has just joined."""
    last = spoken[-1]
    helpers = {one.login for one in spoken[:-1] if one.role != "reporter"}
    joined = bool(helpers) and last.login not in helpers
    return not last.by_insider and (bool(maintainers(thread)) or joined)


def _clearly(remark: Remark, *acts: Act) -> bool:
    """Tell whether a remark surely does one of these things, even if it is unclear which."""
    return sum(remark.chances[act] for act in acts) >= CLEAR


def _reporter_hands_over(spoken: Sequence[Remark], *, work_remains: bool) -> bool:
    last, before = spoken[-1], spoken[-2:-1]
    if last.asks:
        return False
    if _clearly(last, "worked"):
        return not work_remains or any(one.says("fixed") for one in before)
    answered = any(one.says("fix", "fixed", "decline", "pointer", "cause") for one in before)
    only_thanks = _clearly(last, "thanks") and not last.may_say("information")
    # Thanks after a question come with its answer, which someone must still read.
    asked = any(one.asks or one.may_say("request") for one in before)
    return only_thanks and answered and not asked and not work_remains


def _to_reporter(thread: Thread, spoken: Sequence[Remark]) -> bool:
    """Tell whether the last remark is meant for the reporter, not a bystander or a colleague."""
    last = spoken[-1]
    if last.mentions:
        return thread.author.lower() in last.mentions
    before = next((one for one in reversed(spoken) if one.login != last.login), None)
    return before is None or before.role == "reporter"
