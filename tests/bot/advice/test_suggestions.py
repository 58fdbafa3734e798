from bot.advice.cards import card
from bot.advice.judge import Verdict
from bot.advice.suggestions import ReadThread, suggest
from bot.render.wording import phrases
from bot.reply import Silence
from corpus.documents import issue_ref
from corpus.reading import read_thread
from corpus.thread import Repository
from index.match import Evidence, Match
from tests.bot.tracker import FIX, closed, crash, duplicate, solved
from tests.threads import reply

WIDGETS = Repository(id=1, name="acme/widgets")
SAME_ERROR = Evidence(error="same")


def shown(matched, stored=(), confidences=(0.9, 0.8, 0.7, 0.6), evidence=SAME_ERROR):
    matches = [
        Match(
            ref=issue_ref(1, thread.number), confidence=confidence, relevance=1, evidence=evidence
        )
        for thread, confidence in zip(matched, confidences, strict=False)
    ]
    known = {
        thread.number: ReadThread(thread, read_thread(thread, repository_name=WIDGETS.name))
        for thread in (*stored, *matched)
    }
    return suggest(WIDGETS, matches, lambda *wanted: {n: known[n] for n in wanted if n in known})


def worded(suggestion, language="en"):
    return card(Verdict(suggestion, "likely", 1), language)


def numbers(suggestions):
    return [suggestion.thread.number for suggestion in suggestions]


def test_a_group_shows_once_led_by_the_thread_with_the_answer():
    [group] = shown([duplicate(4, 2), duplicate(3, 1)], [duplicate(2, 1), solved(1)])
    assert (group.thread.number, group.matched.number) == (1, 4)
    assert group.group == {1, 2, 3, 4}
    assert worded(group).why == "same error in #4, which leads here"


def test_a_group_without_an_answer_is_led_by_its_original():
    assert numbers(shown([duplicate(2, 1), crash(1)])) == [1]


def test_a_thread_that_joins_two_groups_makes_them_one():
    assert numbers(shown([crash(1), solved(2), duplicate(3, 1, 2)])) == [2]


def test_duplicates_of_each_other_show_once():
    assert numbers(shown([duplicate(2, 1)], [duplicate(1, 3), duplicate(3, 2)])) == [2]


def test_an_original_that_may_not_be_named_is_not():
    assert numbers(shown([duplicate(2, 9)])) == [2]


def test_see_that_one_is_followed_only_to_an_answer():
    pointer = crash(5, comments=[reply("See #1 for the solution.", on=5.1)], **closed(5))
    assert numbers(shown([pointer], [solved(1)])) == [1]
    assert numbers(shown([pointer], [crash(1)])) == [5]


def test_a_link_to_another_repository_is_not_followed_in_this_one():
    said = reply("Duplicate of https://github.com/acme/other/issues/1", on=5.1)
    assert numbers(shown([crash(5, comments=[said], **closed(5))], [solved(1)])) == [5]


def test_solved_comes_first_only_among_equals():
    assert numbers(shown([crash(2), solved(1)], confidences=(0.81, 0.8))) == [1, 2]
    assert numbers(shown([crash(2), solved(1)], confidences=(0.95, 0.6))) == [2, 1]


def test_a_guess_in_an_abandoned_thread_is_no_answer():
    comments = [reply(FIX, on=1.1), reply("Closing due to inactivity.", on=1.4)]
    [one] = shown([crash(1, comments=comments, **closed(1, "not_planned"))])
    assert one.answers == (None, None)


def test_each_ending_has_its_own_words():
    threads = [
        solved(1),
        crash(2),
        duplicate(3, 99),
        crash(
            4,
            comments=[reply("This is by design; we won't fix it.", on=4.1)],
            **closed(4, "not_planned"),
        ),
        crash(5, comments=[reply("Closing due to inactivity.", on=5.1)], **closed(5)),
    ]
    states = [worded(shown([thread])[0]).status for thread in threads]
    assert states == [
        "solved",
        "open",
        "closed as a duplicate",
        "declined",
        "closed, no fix recorded",
    ]


def test_shared_words_are_named_unless_they_come_from_a_secret():
    thread = crash(1, "Ledger", "/home/bobby/ledger.py with password=hunter22 on ZFS")
    evidence = Evidence(title=True, words=("hunter22", "bobby", "zfs", "ledger"))
    [one] = shown([thread], evidence=evidence)
    assert worded(one).why == "similar title, both mention “zfs” and “ledger”"
    assert worded(one, "zh").why == "标题相近，都提到“zfs”和“ledger”"


def test_both_languages_have_every_phrase():
    english, chinese = phrases("en"), phrases("zh")
    assert chinese.keys() - {"silence"} == english.keys()
    assert chinese["report"].keys() == english["report"].keys()
    assert chinese["silence"].keys() == Silence.__members__.keys()
