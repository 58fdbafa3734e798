"""Fit the linear models, on threads read by a tagger that was not trained on them."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

from sklearn.feature_extraction import DictVectorizer
from sklearn.linear_model import LogisticRegression

from corpus.reading.answers import find_candidates, rank
from corpus.reading.features import setting, turn_features
from corpus.reading.model import Features, Model
from corpus.reading.outcome import describe
from corpus.reading.remarks import Remark
from corpus.reading.turn import counts
from training.reading.examples import Example

INVERSE_PENALTY = 0.1


class Read(NamedTuple):
    example: Example
    remarks: list[Remark]


def fit(threads: Sequence[Read], model: Model) -> None:
    """Set the model's weights. The outcome comes last because it builds on the answers."""
    turns = list(_turns(threads))
    model.weights = {
        "answer": _logistic(list(_answers(threads)))[True],
        "closable": _logistic([(seen, turn != "maintainers") for seen, turn in turns])[True],
        "reporter's turn": _logistic(
            [(seen, turn == "reporter") for seen, turn in turns if turn != "maintainers"]
        )[True],
    }
    model.weights |= _logistic(list(_outcomes(threads, model)))


def _answers(threads: Sequence[Read]) -> Iterator[tuple[Features, bool]]:
    for example, remarks in threads:
        for candidate in find_candidates(example.thread, remarks):
            yield candidate.features, example.labels[candidate.remark.comment.id].answer


def _turns(threads: Sequence[Read]) -> Iterator[tuple[Features, str]]:
    for example, remarks in threads:
        spoken, about = list(filter(counts, remarks)), setting(example.thread)
        for end, last in enumerate(spoken, 1):
            seen = about | turn_features(example.thread, spoken[:end])
            yield seen, example.labels[last.comment.id].turn


def _outcomes(threads: Sequence[Read], model: Model) -> Iterator[tuple[Features, str]]:
    for (_, thread, outcome, _), remarks in threads:
        if remarks and outcome != "open":
            yield describe(thread, remarks, rank(thread, remarks, model)), outcome


def _logistic(rows: Sequence[tuple[Features, object]]) -> dict:
    """Return the weights of each class, or of the second if there are two."""
    seen, wanted = zip(*rows, strict=True)
    vectorizer = DictVectorizer(sparse=False)
    fitted = LogisticRegression(C=INVERSE_PENALTY, max_iter=1000)
    fitted.fit(vectorizer.fit_transform(seen), wanted)
    classes = fitted.classes_.tolist()[-len(fitted.coef_) :]
    weights = {}
    for name, row, intercept in zip(classes, fitted.coef_, fitted.intercept_, strict=True):
        row[vectorizer.vocabulary_["base"]] += intercept
        weights[name] = dict(zip(vectorizer.feature_names_, row.round(3).tolist(), strict=True))
    return weights
