import pytest
from msgspec.structs import replace

from bot.replay import replay
from bot.report import backtest
from bot.settings.schema import Settings
from corpus.errors import WenguError
from tests.bot.report import tracker
from tests.threads import day, reply
from wengu.wiring import scratch_index


def test_the_figures_of_a_small_tracker(report_on):
    report = report_on(tracker.threads())
    assert [c.advice.thread.number for c in report.cases if not c.advice.silence] == [120, 90]
    assert (report.current.spoke, report.current.right, report.current.caught) == (2, 1, 1)
    assert [problem.best.suggestion.thread.number for problem in report.problems] == [1]
    assert [decision.number for decision in report.warned] == [3]
    assert [one.thread.number for one in report.triage.waiting] == [121, 120, 5]
    assert (report.now, report.language) == (day(121), "en")


def test_the_report_spares_what_the_sweep_spares(report_on):
    marked = reply("Duplicate of #3", on=120.5)
    threads = [
        replace(one, comments=(marked,)) if one.number == 120 else one for one in tracker.threads()
    ]
    assert report_on(threads).warned == []


def test_the_advice_is_that_of_a_whole_replay(report_on, index):
    whole = list(replay(index, "acme/easel", tracker.threads(), Settings()))
    report = report_on(tracker.threads())
    assert [case.advice for case in report.cases] == whole[::-1]
    assert all(
        case.named(report.current.threshold) == list(case.advice.likely) for case in report.cases
    )


def test_older_duplicates_count_as_caught_but_not_as_latest(report_on, monkeypatch):
    monkeypatch.setattr(backtest, "LATEST", 2)
    report = report_on(tracker.threads())
    cases = [(case.advice.thread.number, case.latest) for case in report.cases]
    assert cases == [(121, True), (120, True), (90, False)]
    assert (report.current.spoke, report.current.right, report.current.caught) == (1, 0, 1)


def test_a_mark_that_points_to_a_later_or_absent_issue_could_not_be_caught(report_on):
    marks = {5: (121,), 90: (7777,)}
    threads = [replace(one, duplicate_of=marks.get(one.number, ())) for one in tracker.threads()]
    assert not any(case.marked for case in report_on(threads).cases)


def test_the_settings_threshold_is_among_those_scored(report_on):
    report = report_on(tracker.threads(), settings=Settings(min_confidence=0.63), first=120)
    assert report.current.threshold == 0.63
    assert report.current in report.scores
    assert sum(case.latest for case in report.cases) == 2


@pytest.mark.parametrize(
    ("threads", "first", "cause"), [([], None, "no issues"), (tracker.threads(), 2, "no issue 2")]
)
def test_nothing_to_replay_is_refused(report_on, threads, first, cause):
    with pytest.raises(WenguError, match=cause):
        report_on(threads, first=first)


def test_lent_vectors_spare_the_encoder_and_change_nothing(index, repository, monkeypatch):
    index.store.save_threads(repository.id, tracker.threads())
    index.catch_up(repository.id)

    def run(lend):
        with scratch_index() as scratch:
            if lend:
                copy = scratch.store.repository_for_import(repository.name)
                scratch.indexer.lend_vectors(index.store, repository.id, copy.id)
            encoded, start = [], scratch.encoder.start
            monkeypatch.setattr(scratch.encoder, "start", lambda p: encoded.append(p) or start(p))
            advice = list(replay(scratch, repository.name, tracker.threads(), Settings(), 120))
        return advice, len(encoded)

    (afresh, many), (lent, few) = run(False), run(True)
    assert lent == afresh
    assert few <= many - 4


def test_an_issue_that_was_reopened_over_a_reverted_fix_is_not_answered(report_on):
    first, *later = tracker.threads()
    reverted = reply("Reopening because we reverted the fix.", on=3, id=13)
    first = replace(first, state="open", closed_at=None, comments=(*first.comments, reverted))
    assert 1 not in [decision.number for decision in report_on([first, *later]).warned]
