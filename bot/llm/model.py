"""A language model as the judge and the sweep's guard. When it fails, Wengu goes on without."""

import logging
import threading
from dataclasses import dataclass, field
from datetime import UTC, datetime, timedelta

from msgspec import Struct
from msgspec.structs import replace

from bot.advice.judge import Inquiry, Judgement, ranker_judge
from bot.llm import translation
from bot.llm.calls import Caller, Subject
from bot.llm.edits import Fingerprint, fingerprint
from bot.llm.endpoint import Endpoint, Unanswered, digest
from bot.llm.guard import guard_prompt, parse_spared
from bot.llm.kept import keep, recall
from bot.llm.prompt import judge_prompt, shown_pages
from bot.llm.ruling import Ruling, chosen_answer, judgement, parse_ruling
from bot.llm.trial import last_trial, run_trial
from bot.settings.schema import Settings
from corpus.thread import Repository, Thread
from corpus.trust import stored_trust
from index.search import SearchIndex

# A name can come to stand for a better model, so one that failed its trial gets another.
RETRIAL = timedelta(days=7)
# An earlier ruling holds only if it covers this many of the best candidates.
COVERED = 3

log = logging.getLogger(__name__)


class Kept(Struct, frozen=True):
    prompt: str
    issue: Fingerprint
    ruling: Ruling


@dataclass
class LanguageModel:
    """A `Judge`. Threads may share it. One that `posts` is first given a trial."""

    caller: Caller
    index: SearchIndex
    posts: bool = True
    _trying: threading.Lock = field(default_factory=threading.Lock)

    def __call__(self, inquiry: Inquiry) -> Judgement:
        found = inquiry.found
        if not (found.nearest or shown_pages(inquiry)) or not (
            inquiry.asked or inquiry.settings.comments
        ):
            return ranker_judge(inquiry)
        subject = Subject("judge", found.repository.id, found.thread.number or None)
        try:
            self._check_allowed(subject, found.repository, inquiry.settings)
            return judgement(self._ruling(subject, inquiry), inquiry)
        except Unanswered as error:
            _report(error, "The built-in judge answers", found.thread)
            return ranker_judge(inquiry)

    def spares(self, repository: Repository, thread: Thread, settings: Settings) -> bool | None:
        """Tell whether a quiet issue must not be warned, or None if today's calls are used up."""
        store, subject = self.caller.store, Subject("sweep", repository.id, thread.number)
        thread = stored_trust(store, repository.id).with_roles(thread)
        prompt = guard_prompt(thread, self.index.boilerplate(repository.id))
        key = self.caller.endpoint.digest(repository.id, thread.number, prompt.text)
        try:
            self._check_allowed(subject, repository, settings)
            if (spared := recall(store, key, bool)) is None:
                spared = self.caller.ask(subject, prompt, parse_spared)
                keep(store, key, subject, spared)
        except Unanswered as error:
            _report(error, "The language model did not check the warning", thread)
            return None if error.state == "capped" else False
        return spared

    def try_out(self) -> str | None:
        """Give the model its trial if one is due, and return why it cannot be used."""
        caller = self.caller
        with self._trying:
            trial = last_trial(caller.store, caller.endpoint)
            due = not trial or (trial.failure and datetime.now(UTC) - trial.at > RETRIAL)
            try:
                trial = run_trial(caller) if due and self.posts else trial
            except Unanswered as error:
                log.warning("The language model's trial could not be run. %s", error.detail)
                return f"its trial could not be run, as {error}"
        if trial and trial.failure:
            log.warning("%s is not used: %s.", caller.endpoint.model, trial.failure)
            return f"it failed its trial: {trial.failure}"
        return None

    def _check_allowed(self, subject: Subject, repository: Repository, settings: Settings) -> None:
        if reason := refusal(self.caller.endpoint, repository, settings) or self.try_out():
            raise self.caller.skip(subject, reason)

    def _ruling(self, subject: Subject, inquiry: Inquiry) -> Ruling:
        found, store = inquiry.found, self.caller.store
        prompt, places = judge_prompt(inquiry)
        # Someone who asks is after what the tracker holds now, so only the same prompt will do.
        about = prompt.text if inquiry.asked or not subject.number else subject.number
        diagnosis = inquiry.diagnosis and inquiry.diagnosis.id
        key = self.caller.endpoint.digest(
            prompt.instructions, found.repository.id, about, inquiry.language, diagnosis
        )
        text, issue = digest(prompt.text), fingerprint(found.thread)
        if kept := recall(store, key, Kept):
            best = {one.thread.number for one in found.nearest[:COVERED]}
            covered = best <= {number for number, _ in kept.ruling.grades}
            if kept.prompt == text or (covered and kept.issue.is_like(issue)):
                return kept.ruling
        ruling = self.caller.ask(subject, prompt, lambda said: parse_ruling(said, inquiry, places))
        if (choice := ruling.choice) and (answer := chosen_answer(choice, inquiry)):
            checked = translation.checked(
                choice.translation, answer.text, inquiry.language, self.index.encoder
            )
            ruling = replace(ruling, choice=replace(choice, translation=checked))
        keep(
            store, key, subject, Kept(text, issue, ruling), quoted=choice.number if choice else None
        )
        return ruling


def refusal(endpoint: Endpoint, repository: Repository, settings: Settings) -> str | None:
    """Return why nothing of a repository may be sent to the model."""
    if not settings.llm:
        return "the repository's settings have `llm: false`"
    if not endpoint.may_read(repository):
        return "the repository is private, and not in WENGU_LLM_PRIVATE"
    return None


def _report(error: Unanswered, consequence: str, thread: Thread) -> None:
    level = logging.INFO if error.state == "skipped" else logging.WARNING
    log.log(level, "%s on #%d: %s.", consequence, thread.number, error)
