"""From labels and a tracker on the emulator to figures."""

import json
import tomllib

from evaluation import comments, ranking
from evaluation.__main__ import measure, wengu
from evaluation.mirror import FOLDER, mirror
from evaluation.sets import read_set
from tests.bot.tracker import crash, solved, unrelated


def test_labels_are_joined_to_mirrored_threads_and_scored(github, widgets, tmp_path):
    widgets.seed([solved(1), crash(2), crash(400), *unrelated()])
    (tmp_path / "labels").mkdir()
    (tmp_path / "trackers.toml").write_text(
        f'[w]\nrepository = "{widgets.name}"\nuntil = 2025-06-01T00:00:00Z\nnumbers = "1-3 101-103"'
    )
    graded = {"grades": {"1": 2}, "answers": {"1/1": "reindex --all"}, "relevant": ["1/0"]}
    ended = {"outcome": "solved", "answer_comments": [1]}
    for name, rows in {
        "w": [
            ("w#2", "2025-01-03", graded),
            ("w#101", "1999-01-01", graded),
            ("w#3", "2025-01-04", graded),
        ],
        "outcomes": [("w#1", "2025-01-02", ended)],
    }.items():
        lines = (
            json.dumps({"source": s, "opened": o, "replies": 3, "labels": given})
            for s, o, given in rows
        )
        (tmp_path / "labels" / f"{name}.jsonl").write_text("\n".join(lines))

    assert list(mirror(tmp_path, (), tmp_path))[-1] == "w: 5 issues, with 1 of the 3 labelled."
    assert github.writes == []
    rows = read_set(tmp_path, "w")
    figures = comments.score(comments.tally(rows, wengu(rows, "replay", "--only", "2")))
    assert (figures["issues"], figures["answered"], figures["helped"]) == (1, 1, 1)
    assert set(measure(tmp_path, "outcomes", None, tmp_path).values()) == {1}


def test_an_unfit_quote_spoils_the_help():
    issue = {"number": 9, "grades": {"1": 2}, "answers": {}, "relevant": []}
    reply = {"matches": [{"number": 1}], "posted": [1], "quotes": [{"comment": 5, "text": "No."}]}
    figures = comments.score(comments.tally([issue], {9: reply}))
    assert (figures["caught"], figures["quotes_fit"], figures["helped"]) == (1, 0, 0)


def test_marks_join_issues_through_a_later_one():
    issues = [
        {"number": n, "duplicate_of": of} for n, of in ((1, [4]), (2, []), (3, [4, 77]), (4, []))
    ]
    assert ranking.earlier_duplicates(issues) == {1: set(), 2: set(), 3: {1}, 4: {1, 3}}


def test_every_label_is_of_a_known_tracker():
    trackers = tomllib.loads((FOLDER / "trackers.toml").read_text())
    lines = (
        line for path in FOLDER.glob("labels/*.jsonl") for line in path.read_bytes().splitlines()
    )
    assert {json.loads(line)["source"].split("#")[0] for line in lines} <= trackers.keys()
