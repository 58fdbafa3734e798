"""Decide whose turn it is. In doubt it is the maintainers', since then nothing gets closed."""

import re
from collections.abc import Sequence

from corpus.reading.people import maintainers, reopened_after
from corpus.reading.purpose import is_question, is_task
from corpus.reading.remarks import POINTS, Remark
from corpus.reading.result import Turn
from corpus.reading.verdicts import result_of
from corpus.thread import Comment, Thread

# In characters. A longer thank-you usually says something else as well.
LONGEST_THANKS = 120

_YOU = re.compile(r"\byour?\b|[你您]")
# A short Chinese question often omits "you": 试过了吗 means "have you tried it?".
_YOU_UNSAID = re.compile(r"[^我谁人要]{2,30}[吗么]\W*")


def whose_turn(thread: Thread, remarks: Sequence[Remark]) -> tuple[Turn, Comment | None]:
    """Return whose turn it is and, if the reporter's, the comment that awaits them."""
    spoken = [remark for remark in remarks if _counts(remark)]
    if not spoken or reopened_after(spoken[-1].comment, thread):
        return "maintainers", None
    if spoken[-1].role == "reporter":
        turn, awaited = _after_reporter(thread, spoken)
    else:
        turn, awaited = _after_helper(thread, spoken), spoken[-1]
    if turn != "reporter":
        return turn, None
    # An issue that a maintainer opened never waits on its reporter.
    if thread.author in maintainers(thread):
        return "maintainers", None
    return turn, awaited.comment


def _counts(remark: Remark) -> bool:
    """Tell whether a remark can change whose turn it is. Nudges and stale notices cannot."""
    if remark.role == "reporter" or not remark.sentences:
        return bool(remark.sentences)
    if remark.says("stale"):
        return False
    only_courtesy = set(remark.cues) <= {"pleasantry", "closing"}
    nudge = only_courtesy and not remark.substance and not remark.asks
    return not nudge or any("IMAGE" in sentence.said for sentence in remark.sentences)


def _after_reporter(thread: Thread, spoken: Sequence[Remark]) -> tuple[Turn, Remark]:
    last = spoken[-1]
    if last.asks or last.says("failed", "request", "proposal", "stopgap", "guess", "promise"):
        return "maintainers", last
    if result_of(last) == "worked" or last.says("closable"):
        return "nobody", last
    if len(spoken) > 1 and spoken[-2].role != "reporter" and not result_of(last):
        before = _after_helper(thread, spoken[:-1])
        if before != "maintainers" and last.says("will_try"):
            return "reporter", spoken[-2]
        if before == "nobody" and last.says("thanks") and len(last.comment.body) < LONGEST_THANKS:
            return "nobody", last
    return "maintainers", last


def _after_helper(thread: Thread, spoken: Sequence[Remark]) -> Turn:
    last = spoken[-1]
    own_story = last.says("me_too") or (last.says("failed", "worked") and not last.says("request"))
    if last.role == "other" and own_story:
        return "maintainers"
    if last.says("closable") or _reports_done(last):
        return "nobody"
    if last.says("handoff") or not _to_reporter(thread, spoken):
        return "maintainers"
    if _asks_reporter(spoken):
        return "reporter"
    if last.says("promise", "proposal", "stopgap", "triage"):
        return "maintainers"
    if last.says("decline") and last.by_insider:
        return "nobody"
    if is_task(thread):
        return "maintainers"
    if last.says("suggestion") or (last.says("unreproduced") and not last.says("guess")):
        return "reporter"
    return "nobody" if _answers(thread, spoken) else "maintainers"


def _asks_reporter(spoken: Sequence[Remark]) -> bool:
    last = spoken[-1]
    if last.last_of("request", "promise", "proposal") == "request":
        return True
    if last.says("proposal", "me_too"):
        return False
    questions = [sentence for sentence in last.sentences if sentence.question]
    if any({"request", "suggestion"} & set(question.cues) for question in questions):
        return True
    # Any other question counts only as the last words of a direct reply.
    direct = len(spoken) == 1 or spoken[-2].role == "reporter"
    final = last.sentences[-1]
    to_them = _YOU.search(final.said) or (last.by_insider and _YOU_UNSAID.fullmatch(final.said))
    return direct and final.question and not last.says("promise") and bool(to_them)


def _reports_done(remark: Remark) -> bool:
    doubt = remark.says("promise", "proposal", "request", "guess", "failed", "broken")
    return remark.says("fixed") and not remark.asks and not doubt


def _to_reporter(thread: Thread, spoken: Sequence[Remark]) -> bool:
    """Tell whether the last remark is meant for the reporter, not a passer-by or a colleague."""
    last = spoken[-1]
    if thread.author.lower() in last.mentions:
        return True
    before = next((remark for remark in reversed(spoken) if remark.login != last.login), last)
    return not last.mentions and not before.in_trouble


def _answers(thread: Thread, spoken: Sequence[Remark]) -> bool:
    """Tell whether the last remark leaves nothing to do. A bug's cause alone leaves it to fix."""
    last = spoken[-1]
    # Several helpers in a row are talking among themselves.
    direct = len(spoken) <= 2 or any(remark.role == "reporter" for remark in spoken[-3:])
    if not direct or last.sentences[-1].question or last.says("guess", "failed"):
        return False
    if is_question(thread):
        return last.says(*POINTS, "explains") or (last.shows_how and last.by_insider)
    opening = {cue for sentence in last.substance[:3] for cue in sentence.cues}
    return bool(opening & {"fix", "limitation"}) or ("pointer" in opening and last.shows("LINK"))
