import pytest
from hypothesis import given
from hypothesis import strategies as st

from bot.inactivity.decision import decide, waiting_on_maintainers
from bot.settings.schema import Inactive, parse_settings
from corpus.errors import WenguError
from corpus.thread import Event
from tests.threads import day, issue, reply

BOT = "wengu[bot]"
QUESTION = reply("Could you post the full error log?", on=2)


def event(kind, label=None, *, on, by="maintainer"):
    return Event(kind=kind, at=day(on), actor=by, by_bot=by.endswith("[bot]"), label=label)


def warning(*, on, days=7):
    return reply(f"<!-- wengu:stale:20250103:{days} -->\nSoon.", on=on, author=BOT)


def act(text="", *, on=100, title="Crash", comments=(QUESTION,), **fields):
    settings = parse_settings(f"inactive: {{{text}}}").inactive
    return decide(issue(1, title, comments=comments, **fields), settings, day(on), login=BOT).act


@pytest.mark.parametrize(
    ("fields", "lifted_by"),
    [
        ({"pinned": True}, "spare: []"),
        ({"upvotes": 1}, "spare: [pinned]"),
        ({"labels": ("type: Security",)}, "spare: []"),
        ({"title": "CVE-2025-1234 in the parser"}, "spare: []"),
        ({"labels": ("status/已确认",)}, "spare: []"),
        ({"labels": ("C-bug",), "events": (event("labeled", "C-bug", on=2),)}, "spare: []"),
        ({"open_pull_requests": (0,)}, "spare: []"),
        ({"assignees": ("bob",)}, "exempt-all-assignees: false"),
        ({"milestone": "2.0"}, "exempt-all-milestones: false"),
    ],
)
def test_what_is_spared_by_default(fields, lifted_by):
    assert act(**fields) is None
    assert act("exempt-issue-labels: other, close-everything: true", **fields) is None
    assert act(lifted_by, **fields) == "warn"


@pytest.mark.parametrize("label", ["unconfirmed", "not confirmed", "not-a-bug", "debugger"])
def test_labels_that_only_look_confirming_spare_nothing(label):
    assert act(labels=(label,), events=(event("labeled", label, on=2),)) == "warn"


def test_a_bug_label_from_the_issue_form_confirms_nothing():
    assert act(labels=("bug",), events=(event("labeled", "bug", on=1, by="reporter1"),)) == "warn"


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("exempt-issue-labels: 'roadmap, UI'", None),
        ("exempt-issue-labels: [roadmap]", "warn"),
        ("only-labels: [ui, question]", None),
        ("only-labels: [ui]", "warn"),
        ("any-of-labels: 'ui,question'", "warn"),
        ("any-of-labels: question", None),
        ("only-issue-types: bug", None),
        ("only-issue-types: task", "warn"),
        ("exempt-assignees: Bob", None),
        ("exempt-milestones: ['2.0']", None),
        ("start-date: 2025-02-01", None),
        ("start-date: '2024-04-18T00:00:00Z'", "warn"),
        ("start-date: 2025-02-01T00:00:00Z", None),
        ("days-before-stale: 99", None),
    ],
)
def test_the_filters_of_actions_stale(text, expected):
    text += ", exempt-all-assignees: false, exempt-all-milestones: false"
    fields = {"labels": ("ui",), "issue_type": "Task", "assignees": ("bob",), "milestone": "2.0"}
    assert act(text, **fields) == expected


@pytest.mark.parametrize(
    "text", ["days-before-close: 0", "days-before-stale: 0", "start-date: soon", "spare: [all]"]
)
def test_bad_settings_are_refused(text):
    with pytest.raises(WenguError, match="inactive"):
        act(text)


def test_a_locked_issue_is_left_alone():
    assert act("spare: []", locked=True) is None


def test_close_everything_ignores_whose_turn_it_is():
    assert act(comments=()) is None
    assert act("close-everything: true", comments=()) == "warn"


@pytest.mark.parametrize(
    ("label", "expected"),
    [
        ("needs-info", "warn"),
        ("S-needs-repro", "warn"),
        ("Status: Waiting for Author", "warn"),
        ("more-information-needed", "warn"),
        ("待补充", "warn"),
        ("ours", "warn"),
        ("needs-triage", None),
        ("waiting-for-maintainer-response", None),
        ("awaiting response from team", None),
        ("needs user research", None),
    ],
)
def test_a_maintainers_needs_info_label_settles_the_turn(label, expected):
    fields = {"labels": (label,), "comments": ()}
    text = "needs-info-labels: Ours"
    assert act(text, events=(event("labeled", label, on=2),), **fields) == expected
    assert act(text, events=(event("labeled", label, on=1, by="reporter1"),), **fields) is None


@pytest.mark.parametrize(
    "fields",
    [
        {"edited_at": day(50)},
        {"events": (event("labeled", "ui", on=50),)},
        {"events": (event("transferred", on=50),)},
        {"events": (event("reopened", on=50, by="other[bot]"),)},
    ],
)
def test_what_restarts_the_silence(fields):
    assert (act(on=109, **fields), act(on=110, **fields)) == (None, "warn")


def warned(text="", *, on, days=7, labelled_on=70, labels=("Stale",)):
    events = (event("labeled", "Stale", on=labelled_on, by=BOT),)
    comments = (QUESTION, warning(on=70, days=days))
    return act(text, on=on, comments=comments, labels=labels, events=events)


def test_a_warning_stands_for_the_longer_of_what_it_promised_and_the_settings():
    assert [warned("days-before-close: 1", on=on) for on in (76, 77)] == [None, "close"]
    assert [warned("days-before-close: 9", on=on) for on in (78, 79)] == [None, "close"]
    assert warned("days-before-close: -1", on=999) is None
    assert warned(on=999, days="never") == "warn"


def test_a_late_label_gets_its_full_time():
    assert [warned(on=on, labelled_on=90) for on in (96, 97)] == [None, "close"]


def test_a_label_deleted_from_the_repository_ends_the_countdown():
    assert [warned(on=on, labels=()) for on in (129, 130)] == [None, "warn"]


def test_a_reply_that_crossed_the_warning_cancels_it():
    comments = (QUESTION, reply("Did you try?", on=69.999), warning(on=70))
    assert act(comments=comments, labels=("Stale",)) == "cancel"


def test_the_longest_wait_comes_first_however_often_people_ask():
    asking = [reply("Any news?", on=on, author="reporter1") for on in (30, 90)]
    answering = [reply("Which version?", on=3), reply("It is 2.1", on=20, author="reporter2")]
    threads = [issue(2, comments=answering), issue(1, comments=asking), issue(3)]
    threads.append(issue(4, comments=[reply("Which version are you using?", on=5)]))
    waiting = waiting_on_maintainers(decide(one, Inactive(), day(100)) for one in threads)
    assert [(one.number, one.waiting_since) for one in waiting] == [
        (1, day(1)),
        (3, day(3)),
        (2, day(20)),
    ]


@given(st.lists(st.sampled_from(["warn", "label", "unlabel", "reply", "bot", "wait"]), max_size=9))
def test_whatever_the_history_a_close_follows_an_undisturbed_warning(steps):
    steps = ["warn", "label", *steps]
    comments, events, labels, warned_on = [QUESTION], [], (), None
    for on, step in zip(range(70, 999, 2), steps, strict=False):
        if step == "warn":
            comments.append(warning(on=on))
            warned_on = on
        elif step in ("reply", "bot"):
            comments.append(reply("Hello?", on=on, author="bob" if step == "reply" else "ci[bot]"))
        elif step in ("label", "unlabel"):
            events.append(event(f"{step}ed", "Stale", on=on, by=BOT))
            labels = ("Stale",) * (step == "label")
        warned_on = None if step in ("reply", "unlabel") else warned_on
        fields = {"comments": comments, "events": tuple(events), "labels": labels}
        if act("close-everything: true", on=on + 1, **fields) == "close":
            assert warned_on is not None and on + 1 - warned_on >= 7


@pytest.mark.parametrize(
    ("author", "text"),
    [
        ("maintainer", "No need to answer, I reproduced it. It is our bug and I will fix it."),
        ("kay", "Same here. My log is attached."),
    ],
)
@pytest.mark.parametrize("dated", [False, True])
def test_a_needs_info_label_yields_to_what_is_said_after_it(author, text, dated):
    events = (Event(kind="labeled", at=day(1.2), actor="maintainer", label="needs-info"),) * dated
    comments = [reply("Could you attach a log?", on=1.1), reply(text, on=2, author=author)]
    thread = issue(1, "Freeze", comments=comments, labels=("needs-info",), events=events)
    assert decide(thread, Inactive(), day(400)).turn == "maintainers"
