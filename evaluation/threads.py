"""Score the sets of single threads. A pair is a thread's `expected` labels, and Wengu's output."""

from evaluation.sets import Figures, Row, share, share_true

Pairs = list[tuple[Row, Row]]


def traces(pairs: Pairs) -> Figures:
    def holds(text: str, part: str | None) -> bool:
        return "".join((part or "").split()) in "".join(text.split())

    def is_right(want: Row, root: Row) -> bool:
        frame = "".join(root["frames"][:1])
        short = len(root["error"]) <= 500 and len(frame) <= 200
        same = holds(root["error"], want["error"]) and holds(frame, want["function"])
        return root["runtime"] == want["runtime"] and short and same

    pasted = [(want, got["traces"][:1]) for want, got in pairs if want["runtime"]]
    plain = [got["traces"] for want, got in pairs if not want["runtime"]]
    return {
        "root_right": share_true(any(is_right(want, one) for one in got) for want, got in pasted),
        "none_invented": share_true(not any(one["frames"] for one in got) for got in plain),
    }


def outcomes(pairs: Pairs) -> Figures:
    right = [got["answers"][0] in want["answer_comments"] for want, got in pairs if got["answers"]]
    return {
        "outcome_right": share_true(want["outcome"] == got["outcome"] for want, got in pairs),
        "answer_precision": share_true(right),
        "answer_recall": share(sum(right), sum(bool(want["answer_comments"]) for want, _ in pairs)),
    }


def waiting(pairs: Pairs) -> Figures:
    """A thread may be closed for silence unless it is the maintainers' turn."""
    closable = [[one["waiting_on"] != "maintainers" for one in pair] for pair in pairs]
    return {
        "closes": sum(got for _, got in closable),
        "close_precision": share_true(want for want, got in closable if got),
        "close_recall": share_true(got for want, got in closable if want),
    }


def diagnoses(pairs: Pairs) -> Figures:
    """Grade 2 is true and news to the reporter, 1 true but no news, and 0 wrong."""
    grades = [want["grade"] for want, got in pairs if got["diagnosis"] == want["diagnosis"]]
    return {
        "ungraded": sum(bool(got["diagnosis"]) for _, got in pairs) - len(grades),
        "true": share_true(grade > 0 for grade in grades),
        "news": share_true(grade == 2 for grade in grades),
        "news_kept": share(grades.count(2), sum(want["grade"] == 2 for want, _ in pairs)),
    }


def docs(pairs: Pairs) -> Figures:
    """The right sections are those that the real replies linked, so these are lower bounds."""

    def found(first: int, *, exact: bool) -> float:
        return share_true(
            any(
                page["path"] == right["path"]
                and (not exact or right["first"] <= page["line"] <= right["last"])
                for page in got["pages"][:first]
                for right in want["sections"]
            )
            for want, got in pairs
        )

    return {
        "section_1": found(1, exact=True),
        "section_5": found(5, exact=True),
        "page_5": found(5, exact=False),
    }


SCORERS = {one.__name__: one for one in (traces, outcomes, waiting, diagnoses, docs)}
