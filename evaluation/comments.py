"""Score what a reader sees of a comment, on issues whose earlier threads and replies are graded.

`grades` has 2 for the same problem and 1 for a related one. `answers` are the replies that answer
the issue, each with a phrase that a quote must hold. `relevant` replies are fit to be seen too.
"""

import re
from collections import Counter
from collections.abc import Iterable

from evaluation.ranking import SAME, matched
from evaluation.sets import Figures, Row, share

LONGEST_QUOTE = 1200
COUNTS = ("issues", "repeats", "answerable", "comments", "quotes", "ungraded")
SHARES = {
    "same_1": ("first is the same", "repeats"),
    "likely_useful": ("first is useful", "comments"),
    "links_useful": ("useful links", "links"),
    "caught": ("caught", "repeats"),
    "quotes_fit": ("fit quotes", "quotes"),
    "quotes_answer": ("answering quotes", "quotes"),
    "answered": ("answered", "answerable"),
    "helped": ("helped", "helpable"),
}


def tally(issues: Iterable[Row], replies: dict[int, Row]) -> Counter[str]:
    counts: Counter[str] = Counter()
    for issue in (one for one in issues if one["number"] in replies):
        reply, answers = replies[issue["number"]], issue.get("answers", {})
        grades = {int(number): grade for number, grade in issue["grades"].items()}
        links = [grades.get(number, 0) for number in reply["posted"]]
        quotes = reply["quotes"] if "answers" in issue else []
        acceptable = {*issue.get("relevant", ()), *map(int, answers)}
        fit = [q for q in quotes if q["comment"] in acceptable and len(q["text"]) <= LONGEST_QUOTE]
        answering = [q for q in fit if _holds(q["text"], answers.get(str(q["comment"])))]
        counts.update(
            {
                "issues": 1,
                "repeats": SAME in grades.values(),
                "answerable": bool(answers),
                "helpable": SAME in grades.values() or bool(answers),
                "first is the same": any(grades.get(one) == SAME for one in matched(reply)[:1]),
                "comments": bool(links),
                "ungraded": any(one not in grades for one in reply["posted"][:1]),
                "first is useful": any(links[:1]),
                "links": len(links),
                "useful links": sum(map(bool, links)),
                "caught": SAME in links,
                "quotes": len(quotes),
                "fit quotes": len(fit),
                "answering quotes": len(answering),
                "answered": bool(answering),
                "helped": (SAME in links or bool(answering)) and fit == quotes,
            }
        )
    return counts


def score(counts: Counter[str]) -> Figures:
    return {name: counts[name] for name in COUNTS} | {
        name: share(counts[part], counts[whole])
        for name, (part, whole) in SHARES.items()
        if counts[whole]
    }


def _holds(quote: str, phrase: str | None) -> bool:
    return bool(phrase) and _letters(phrase) in _letters(quote)


def _letters(text: str) -> str:
    """Drop link targets, markup and spacing, which a quotation may change."""
    return re.sub(r"[\W_]+", "", re.sub(r"\]\([^)]*\)", "", text).replace("redirect.", ""))
