"""Shuffles and bootstraps for steps, which are not independent: agents differ, and behave in streaks.

A *series* is the steps of one agent in one run. Arrays here hold one series after another, each in order.
"""

from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass
from math import ceil
from typing import Any, Self

import numpy as np
from numpy.typing import NDArray

from forensics.analysis.proportions import ALPHA, Interval

Array = NDArray[Any]

SHUFFLES = 1999
LARGE = 5000
"""Above this many steps, half the shuffles have to do."""
DRAWS = 500
"""For an interval, which needs fewer than a small p-value does."""
SETTLED = 100
"""Once chance has matched the observed statistic this often, more shuffles would not change the answer."""
MANY_SERIES = 20
_PIECE_PER_LAG = 15
"""Pieces this many times as long as a streak's reach lose about a fifteenth of its variance at the cuts."""
_PLACES = 2**20
_BATCH_CELLS = 100_000


def codes(keys: Iterable[object]) -> Array:
    """Number distinct keys from 0, in order of first appearance."""
    seen: dict[object, int] = {}
    return np.array([seen.setdefault(key, len(seen)) for key in keys], dtype=np.intp)


def centred(values: Array, groups: Array) -> Array:
    """Each value less the mean of its group."""
    means = np.bincount(groups, values) / np.maximum(np.bincount(groups), 1)
    return np.asarray(values - means[groups])


def batches(total: int, width: int) -> Iterator[int]:
    """Split `total` rows of `width` cells into batches that fit in memory."""
    size = min(max(_BATCH_CELLS // width, 1), 250)
    return (min(size, total - done) for done in range(0, total, size))


def chance_of(observed: float, by_chance: Iterable[Array]) -> float:
    """The p-value of `observed` among batches of statistics drawn under the null hypothesis."""
    matched = drawn = 0
    for batch in by_chance:
        matched += int(np.sum(batch >= observed - 1e-9 * (1 + abs(observed))))
        drawn += len(batch)
        if matched >= SETTLED:
            break
    return (matched + 1) / (drawn + 1)


def middle_95(draws: Array) -> Interval:
    low, high = np.quantile(draws, [ALPHA / 2, 1 - ALPHA / 2])
    return float(low), float(high)


@dataclass(frozen=True)
class Resampler:
    series: Array
    piece: float
    """The mean length of the stretches of steps that are kept together; 1 when there are no streaks."""
    rng: np.random.Generator

    @classmethod
    def fit(cls, series: Array, residuals: Iterable[Array], seed: int) -> Self:
        """Choose the length of a piece from the streaks in what the effect under test leaves unexplained."""
        reach = max(_reach(residual, series) for residual in residuals)
        return cls(series, 1 + _PIECE_PER_LAG * reach, np.random.default_rng(seed))

    def shuffles(self, count: int | None = None) -> Iterator[Array]:
        """Batches of reorderings. Each series is rotated, cut into pieces, and its pieces shuffled."""
        steps, lengths = len(self.series), np.bincount(self.series)
        at, start, length = (
            np.arange(steps),
            (np.cumsum(lengths) - lengths)[self.series],
            lengths[self.series],
        )
        for size in batches(count or SHUFFLES // (2 if steps > LARGE else 1), steps):
            cuts = self.rng.random((size, steps), dtype=np.float32) * self.piece < 1
            pieces = np.cumsum(cuts | (at == start)).reshape(size, steps) - 1
            places = self.rng.integers(_PLACES, size=pieces[-1, -1] + 1)[pieces]
            # By series, then by the piece's new place, then by step: one plain sort, which is the fastest.
            order = np.sort((self.series * _PLACES + places) * steps + at, axis=1) % steps
            turns = self.rng.integers(lengths, size=(size, len(lengths)))
            yield start + (order + turns[:, self.series]) % length

    def draws(self, statistic: Callable[[Array], Array]) -> Array:
        """`statistic` over enough shuffles to know its spread."""
        return np.concatenate([statistic(orders) for orders in self.shuffles(DRAWS)])

    def margin(self, statistic: Callable[[Array], Array]) -> float:
        """How far from 0 chance takes `statistic`, 95 times in 100."""
        return float(np.quantile(np.abs(self.draws(statistic)), 1 - ALPHA))

    def bootstrap(self, statistic: Callable[[Array], Array]) -> Array:
        """`statistic` under random weights on the steps: one weight a series or, with few series, a piece.

        The weights vary as if half the data were drawn, since a full bootstrap is too sure of a threshold.
        """
        blocks = self.series
        if blocks[-1] + 1 < MANY_SERIES:
            blocks = np.arange(len(blocks)) // ceil(min(self.piece, len(blocks) / MANY_SERIES))
        sizes = batches(DRAWS, len(blocks))
        weights = (self.rng.gamma(0.5, size=(size, blocks[-1] + 1))[:, blocks] for size in sizes)
        return np.concatenate([statistic(batch + 1e-6) for batch in weights])


def _reach(residual: Array, series: Array) -> float:
    """The mean distance, in steps, over which residuals are correlated. Several rows of them are pooled."""
    variance = np.sum(residual**2)
    if variance < 1e-9:
        return 0.0
    total, moment = 1.0, 0.0
    for lag in range(1, min(len(series) // 4, 200)):
        together = series[lag:] == series[:-lag]
        correlation = np.sum(residual[..., lag:] * residual[..., :-lag] * together) / variance
        if correlation < 1 / np.sqrt(len(series)):
            break
        total, moment = total + 2 * correlation, moment + 2 * lag * correlation
    return float(moment / total)
