"""Compute the coordinates for the two charts. The templates draw them as SVG."""

import math
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from datetime import datetime
from itertools import takewhile

from msgspec import Struct

from bot.report.backtest import Score

# The plot's frame inside its 420 by 300 drawing.
LEFT, RIGHT, TOP, BOTTOM = 54, 394, 24, 252
# Labels of points nearer than this would overlap.
LABEL_WIDTH = 52
COLUMNS = 24
COLUMN_HEIGHT = 36


class Point(Struct, frozen=True, kw_only=True):
    """One threshold: x is how often Wengu comments; y is confirmed or expected precision."""

    threshold: float
    x: float
    confirmed_y: float
    expected_y: float


class Plot(Struct, frozen=True, kw_only=True):
    """The ticks are pairs of a share and its position."""

    points: list[Point]
    labels: list[tuple[str, Point]]
    across: list[tuple[float, float]]
    up: list[tuple[float, float]]
    left: int = LEFT
    right: int = RIGHT
    bottom: int = BOTTOM


def plot(scores: Sequence[Score], issues: int) -> Plot:
    """Lay out how often Wengu speaks against how often it is right."""
    most = max(score.spoke for score in scores) / issues
    step = next(step for step in (0.01, 0.02, 0.05, 0.1, 0.2) if step * 5 >= most)
    steps = max(math.ceil(most / step), 1)

    def x(share: float) -> float:
        return round(LEFT + (RIGHT - LEFT) * share / (step * steps), 1)

    def y(share: float) -> float:
        return round(BOTTOM - (BOTTOM - TOP) * share, 1)

    points = [
        Point(
            threshold=score.threshold,
            x=x(score.spoke / issues),
            confirmed_y=y(score.right / score.spoke),
            expected_y=y(score.expected),
        )
        for score in scores
        if score.spoke
    ]
    return Plot(
        points=points,
        labels=list(_labels(points)),
        across=[(step * tick, x(step * tick)) for tick in range(steps + 1)],
        up=[(tick / 4, y(tick / 4)) for tick in range(5)],
    )


def _labels(points: list[Point]) -> Iterator[tuple[str, Point]]:
    """Points that are too near for a label each share one, such as "0.7–0.9"."""
    points = list(points)
    while points:
        near = list(takewhile(lambda one: abs(one.x - points[0].x) < LABEL_WIDTH, points))
        ends = dict.fromkeys((near[0].threshold, near[-1].threshold))
        yield "–".join(map(str, ends)), near[0]
        del points[: len(near)]


def columns(moments: Iterable[datetime], start: datetime, end: datetime) -> list[tuple[int, int]]:
    """Return the count and the height for each equal stretch of the tracker's life."""
    span = max((end - start).total_seconds(), 1)
    counts = Counter(
        min(int((moment - start).total_seconds() / span * COLUMNS), COLUMNS - 1)
        for moment in moments
    )
    tallest = max(*counts.values(), 4)
    return [(counts[at], math.ceil(counts[at] / tallest * COLUMN_HEIGHT)) for at in range(COLUMNS)]
