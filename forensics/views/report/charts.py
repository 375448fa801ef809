"""Line charts as geometry. Positions are percentages of the plot, so that a chart fits any width."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from itertools import groupby
from math import ceil, floor, log10
from typing import NamedTuple, Self

from forensics.records import Blame

_LINE_POINTS = 12_000
"""About how many points one chart draws, over all its lines."""
_LIMIT = 1e300
"""Beyond this, the span of an axis could overflow."""


class Point(NamedTuple):
    x: float
    y: float
    interval: tuple[float, float] | None = None


class Mark(NamedTuple):
    """A step that is not ok, which may stand for others with its verdict that lie too close to be drawn."""

    x: float
    y: float
    blame: Blame
    run: int
    step: int
    others: int = 0


class Series(NamedTuple):
    label: str
    style: str
    """The class that gives it a colour and a dash."""
    points: Sequence[Point]
    marks: Sequence[Mark] = ()
    run: int | None = None


class Axis(NamedTuple):
    low: float
    high: float
    step: float

    @classmethod
    def covering(cls, values: Iterable[float], ticks: int) -> Self:
        """Ends that hold the values, and about `ticks` round steps between them."""
        held = [_held(value) for value in values] or [0]
        low, high = min(held), max(held)
        if high - low <= max(abs(high) * 1e-9, 1 / _LIMIT):
            low, high = min(low, 0), max(high, 1)
        rough = (high - low) / ticks
        power = 10.0 ** floor(log10(rough))
        step = next(power * factor for factor in (1, 2, 5, 10, 20) if power * factor >= rough * 0.999)
        # A value just past a tick, such as minute 20.03, does not earn a whole step more.
        return cls(floor(low / step + 1e-9) * step, max(ceil(high / step - 0.2) * step, high), step)

    def place(self, value: float) -> float:
        return round(100 * (_held(value) - self.low) / (self.high - self.low), 2)

    @property
    def ticks(self) -> list[float]:
        return [self.low + at * self.step for at in range(int((self.high - self.low) / self.step + 1.001))]


@dataclass(frozen=True)
class Chart:
    title: str
    x_label: str
    x: Axis
    y: Axis
    series: Sequence[Series]

    @classmethod
    def of(
        cls, title: str, x_label: str, series: Sequence[Series], *, include: Sequence[float] = (0,)
    ) -> Self:
        """Fit the axes to the series, and the vertical one to `include` as well."""
        points = [point for one in series for point in one.points]
        heights = [*include, *(y for point in points for y in (point.y, *(point.interval or ())))]
        columns = min(max(_LINE_POINTS // (2 * len(series)), 10), 400)
        thinned = [one._replace(points=_outline(one.points, columns)) for one in series]
        return cls(
            title, x_label, Axis.covering((p.x for p in points), 7), Axis.covering(heights, 5), thinned
        )

    def left(self, x: float) -> float:
        return self.x.place(x)

    def top(self, y: float) -> float:
        return round(100 - self.y.place(y), 2)

    def path(self, series: Series) -> str:
        """A line through the points. It closes on its last one, so that a lone point shows as a dot."""
        return "M" + " ".join(f"{self.left(p.x):g},{self.top(p.y):g}" for p in series.points) + "h0"


def thin(marks: Sequence[Mark], most: int) -> list[Mark]:
    """If there are more than `most`, keep the middle one of each verdict in each stretch of the axis."""
    if len(marks) <= most:
        return list(marks)
    axis = Axis.covering((mark.x for mark in marks), 20)
    stretches = max(most // len({mark.blame for mark in marks}), 1)
    groups: dict[tuple[Blame, int], list[Mark]] = {}
    for mark in marks:
        groups.setdefault((mark.blame, int(axis.place(mark.x) * stretches / 100.01)), []).append(mark)
    return [group[len(group) // 2]._replace(others=len(group) - 1) for group in groups.values()]


def _outline(points: Sequence[Point], columns: int) -> Sequence[Point]:
    """The ends, and the lowest and highest point of each column, so that no spike is lost."""
    if len(points) <= 2 * columns:
        return points
    kept = {0, len(points) - 1}
    for _, members in groupby(range(len(points)), key=lambda at: at * columns // len(points)):
        lowest_first = sorted(members, key=lambda at: points[at].y)
        kept |= {lowest_first[0], lowest_first[-1]}
    return [points[at] for at in sorted(kept)]


def _held(value: float) -> float:
    return max(-_LIMIT, min(value, _LIMIT))
