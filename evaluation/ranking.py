"""Score the search for earlier issues. The newest 40% of a tracker's issues are the test."""

from evaluation.sets import Figures, Row, share, share_true

TEST_SHARE = 0.4
UNMARKED_TESTS = 400
SAME, RELATED = 2, 1

_OPENING = ("number", "title", "body", "author", "created_at")
_ENDING = ("labels", "state", "state_reason", "closed_at")
_UNANSWERED = {"comments": [], "labels": [], "duplicate_of": [], "state": "open"}
_UNANSWERED |= {"state_reason": None, "closed_at": None}


def before_the_test(issues: list[Row]) -> list[Row]:
    """Return the older issues as they stood when the test begins, and the rest as just opened."""
    start = _first_test(issues)
    now, past = issues[start]["created_at"], {issue["number"] for issue in issues[:start]}

    def seen(issue: Row) -> Row:
        view = {key: issue[key] for key in _OPENING} | _UNANSWERED
        if issue["number"] in past:
            view["comments"] = [one for one in issue["comments"] if one["created_at"] < now]
            if issue["closed_at"] and issue["closed_at"] < now:
                view |= {key: issue[key] for key in _ENDING}
                view["duplicate_of"] = [one for one in issue["duplicate_of"] if one in past]
        return view

    return list(map(seen, issues))


def earlier_duplicates(issues: list[Row]) -> dict[int, set[int]]:
    """Return, for each issue, the earlier ones that duplicate marks join it to."""
    place = {issue["number"]: at for at, issue in enumerate(issues)}
    groups = {number: {number} for number in place}
    for issue in issues:
        for other in groups.keys() & issue["duplicate_of"]:
            joined = groups[issue["number"]] | groups[other]
            groups |= dict.fromkeys(joined, joined)
    return {n: {one for one in group if place[one] < place[n]} for n, group in groups.items()}


def scored_issues(issues: list[Row]) -> list[int]:
    """Return the graded issues or, if there are none, every marked duplicate and some others."""
    tests = issues[_first_test(issues) :]
    if graded := [issue["number"] for issue in tests if "grades" in issue]:
        return graded
    marked, step = earlier_duplicates(issues), max(len(tests) // UNMARKED_TESTS, 1)
    return [t["number"] for at, t in enumerate(tests) if marked[t["number"]] or at % step == 0]


def matched(reply: Row) -> list[int]:
    return [match["number"] for match in reply["matches"]]


def score(issues: list[Row], replies: dict[int, Row]) -> Figures:
    originals = earlier_duplicates(issues)
    repeats = [number for number in replies if originals[number]]
    spoken = [number for number, reply in replies.items() if reply["posted"]]
    caught = sum(not originals[n].isdisjoint(replies[n]["posted"]) for n in spoken)
    recalls = {
        f"recall_{k}": share_true(
            not originals[n].isdisjoint(matched(replies[n])[:k]) for n in repeats
        )
        for k in (1, 5, 10)
    }
    # Precision means something only where every repeat is marked, as in `bilingual`.
    return recalls | {
        "marked_precision": share(caught, len(spoken)),
        "marked_caught": share(caught, len(repeats)),
    }


def _first_test(issues: list[Row]) -> int:
    return int(len(issues) * (1 - TEST_SHARE))
