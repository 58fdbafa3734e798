"""Try a model on a few easy cases. One that fails them would be wrong in public."""

from datetime import UTC, datetime
from pathlib import Path

import msgspec
from msgspec import Struct
from msgspec.structs import replace

from bot.advice.judge import Inquiry
from bot.advice.retrieve import Retrieved
from bot.advice.suggestions import Suggestion
from bot.llm.calls import Caller, Subject
from bot.llm.endpoint import Endpoint, Unanswered
from bot.llm.kept import keep, recall
from bot.llm.prompt import judge_prompt
from bot.llm.ruling import Ruling, chosen_answer, parse_ruling
from bot.settings.schema import Settings
from corpus.derived import Content
from corpus.documents import issue_ref, opening_post
from corpus.reading import Reading
from corpus.store import Store
from corpus.thread import Comment, Repository, Thread, new_thread
from corpus.trust import Trust
from index.match import Evidence, Match, Threshold

SUBJECT = Subject("trial")
DATE = datetime(2025, 1, 1, tzinfo=UTC)
REPOSITORY = Repository(id=0, name="example/lantern")


class Earlier(Struct, frozen=True):
    number: int
    title: str
    body: str
    replies: list[str]


class Case(Struct, frozen=True):
    name: str
    title: str
    body: str
    avoid: list[int] = []
    same: int | None = None
    quote: str = ""


class Cases(Struct, frozen=True):
    threads: list[Earlier]
    cases: list[Case]


class Result(Struct, frozen=True):
    """`failure` says what the model got wrong, or is None."""

    failure: str | None
    at: datetime


def load_cases() -> Cases:
    return msgspec.toml.decode(Path(__file__).with_suffix(".toml").read_bytes(), type=Cases)


def last_trial(store: Store, endpoint: Endpoint) -> Result | None:
    return recall(store, endpoint.digest("trial"), Result)


def run_trial(caller: Caller) -> Result:
    """Try the model and keep the result. If it cannot be reached, raise Unanswered instead."""
    given = load_cases()
    failures = (_failure(caller, case, given) for case in given.cases)
    result = Result(next(filter(None, failures), None), datetime.now(UTC))
    keep(caller.store, caller.endpoint.digest("trial"), SUBJECT, result)
    return result


def _failure(caller: Caller, case: Case, given: Cases) -> str | None:
    # The first prompt is as long as any, since some servers silently drop the start of a long one.
    inquiry = _inquiry(case, given.threads, padded=case == given.cases[0])
    prompt, places = judge_prompt(inquiry)
    try:
        ruling = caller.ask(SUBJECT, prompt, lambda text: parse_ruling(text, inquiry, places))
    except Unanswered as error:
        if error.state != "unparsed":
            raise
        return f"on {case.name}, {error}"
    return None if _is_right(ruling, case, inquiry) else f"it misjudged {case.name}"


def _is_right(ruling: Ruling, case: Case, inquiry: Inquiry) -> bool:
    linked = {number for number, grade in ruling.grades if grade in ("same", "close")}
    answer = chosen_answer(ruling.choice, inquiry) if ruling.choice else None
    if case.same is None:
        return not linked
    found = case.same in linked and bool(answer and case.quote in answer.text)
    return found and linked.isdisjoint(case.avoid)


def _inquiry(case: Case, threads: list[Earlier], *, padded: bool) -> Inquiry:
    issue = new_thread(number=99, title=case.title, body=case.body, created_at=DATE, author="new")
    log = "\n".join(f"note {at} was checked and is unchanged" for at in range(600)) * padded
    nearest = [_suggestion(_thread(replace(one, body=f"{one.body}\n{log}"))) for one in threads]
    document = opening_post(REPOSITORY.id, issue, Content([], case.body))
    return Inquiry(
        found=Retrieved(REPOSITORY, issue, document, frozenset(), [], [], nearest, Trust()),
        diagnosis=None,
        settings=Settings(),
        threshold=Threshold(),
        language="en",
        complete=True,
        asked=False,
    )


def _thread(one: Earlier) -> Thread:
    replies = tuple(
        Comment(
            id=one.number * 100 + at,
            author="maintainer",
            author_association="MEMBER",
            created_at=DATE,
            body=body,
        )
        for at, body in enumerate(one.replies)
    )
    opened = new_thread(number=one.number, title=one.title, body=one.body, created_at=DATE)
    return replace(opened, comments=replies)


def _suggestion(thread: Thread) -> Suggestion:
    ref = issue_ref(REPOSITORY.id, thread.number)
    return Suggestion(
        repository=REPOSITORY,
        thread=thread,
        reading=Reading(outcome="open"),
        match=Match(ref=ref, confidence=0, relevance=0, evidence=Evidence()),
        matched=thread,
        group=frozenset([thread.number]),
    )
