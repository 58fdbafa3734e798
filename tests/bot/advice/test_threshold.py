from bot.action_log import ADVICE, Action, Detail, record
from bot.advice.threshold import (
    HIGHEST,
    LOWEST,
    adapt_threshold,
    current_threshold,
    fitted_threshold,
)
from bot.settings.schema import Settings
from index.match import USEFUL, Threshold
from tests.threads import day, issue


def commented(store, repository, numbers, **votes):
    for number in numbers:
        detail = Detail(suggested=(1,), confidence=0.5, relevance=0.8, **votes)
        record(
            store,
            Action(
                repository_id=repository.id,
                number=number,
                kind=ADVICE,
                state="done",
                at=day(number),
                detail=detail,
            ),
        )
    adapt_threshold(store, repository)
    return current_threshold(store, repository.id, Settings()).relevance


def test_with_no_verdicts_the_bar_is_the_default(store, repository):
    assert current_threshold(store, repository.id, Settings()).relevance == USEFUL
    assert commented(store, repository, range(2, 30)) == USEFUL


def test_thumbs_down_raise_the_bar_of_that_repository_alone(store, repository):
    other = store.repository_for_import("acme/other")
    after_one = commented(store, repository, [2], downvotes=1)
    after_many = commented(store, repository, range(3, 20), downvotes=1)
    assert USEFUL < after_one < USEFUL + 0.06 < 0.85 < after_many
    assert current_threshold(store, other.id, Settings()).relevance == USEFUL


def test_confirmed_duplicates_lower_the_bar(store, repository):
    store.save_threads(
        repository.id, [issue(1), *(issue(n, duplicate_of=(1,)) for n in range(2, 8))]
    )
    assert commented(store, repository, range(2, 8)) < USEFUL


def test_duplicates_of_other_threads_raise_the_bar(store, repository):
    store.save_threads(
        repository.id, [issue(1), issue(2), *(issue(n, duplicate_of=(2,)) for n in range(3, 9))]
    )
    assert commented(store, repository, range(3, 9)) > USEFUL


def test_the_setting_overrides_what_was_learned(store, repository):
    commented(store, repository, range(2, 20), downvotes=1)
    threshold = current_threshold(store, repository.id, Settings(min_confidence=0.33))
    assert threshold == Threshold(confidence=0.33, relevance=0)


def test_verdicts_that_match_the_relevance_leave_the_bar_alone():
    assert fitted_threshold([(0.75, True)] * 30 + [(0.75, False)] * 10) == USEFUL


def test_the_bar_stays_within_its_bounds():
    assert fitted_threshold([(0.5, True)] * 200) == round(LOWEST, 3)
    assert fitted_threshold([(1.0, False)] * 200) == HIGHEST
