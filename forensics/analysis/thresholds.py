"""The search for the level of a metric at which a rate steps up or down.

Every fit is made within series. Agents differ both in their rates and in the levels that they live at, so a
pooled fit can put the step in the wrong place, and even give it the wrong sign.
"""

from dataclasses import dataclass, replace
from math import ceil
from typing import Self

import numpy as np

from forensics.analysis.proportions import Interval
from forensics.analysis.resampling import Array, centred, chance_of, middle_95
from forensics.analysis.samples import Sample

MIN_SIDE = 10
MIN_SIDE_SHARE = 0.05
_LIKELIHOOD_RATIO = 7.35
"""The 95% point of the likelihood ratio for a threshold: -2 ln(1 - sqrt(0.95))."""


@dataclass(frozen=True)
class Split:
    """The best place to cut, among all levels and all the outcomes that were searched."""

    outcome: int
    threshold: float
    """The highest level of the lower side."""
    threshold_interval: Interval
    shift_interval: Interval
    sharpness: float
    """The share of resamples in which a step at the threshold fits better than a straight line."""
    p_value: float


def shift(sample: Sample, events: Array, threshold: float) -> float:
    """How much higher the rate is above the threshold than below it, in the same series."""
    above = centred(sample.levels > threshold, sample.series)
    return float(above @ events / (above @ above))


def best_split(sample: Sample, outcomes: list[Array], seed: int, at: float | None = None) -> Split | None:
    """Search every level, or only `at`. None when no level has enough steps of one series on both sides."""
    cuts = _Cuts.of(sample, at)
    if not len(cuts.ends):
        return None
    resampler = sample.resampler(outcomes, seed)
    contrasts = [centred(outcome, sample.series) for outcome in outcomes]
    variances = [cuts.variance(contrast) for contrast in contrasts]

    def scores(orders: Array) -> Array:
        """For each outcome, each ordering and each cut, the squared z-score."""
        return np.array([cuts.below(c[orders]) ** 2 / v for c, v in zip(contrasts, variances, strict=True)])

    observed = scores(np.arange(len(sample))[np.newaxis])[:, 0]
    by_chance = (scores(orders).max(axis=(0, 2)) for orders in resampler.shuffles())
    best = int(observed.max(axis=1).argmax())
    events, contrast = outcomes[best], contrasts[best]

    (heights,), (gains,) = cuts.fit(events, np.ones((1, len(sample))))
    chosen = int(gains.argmax())

    def refit(weights: Array) -> Array:
        new_heights, new_gains = cuts.fit(events, weights)
        sharp = new_gains[:, chosen] > cuts.line_gain(events, weights) * (1 + 1e-6)
        return np.column_stack([new_gains.argmax(axis=1), new_heights[:, chosen] - heights[chosen], sharp])

    found, errors, sharp = resampler.bootstrap(refit).T
    if at is not None:
        errors /= np.sqrt(2)  # The bootstrap's doubled variance allows for a search, and there was none.
    # The likelihood ignores streaks and the bootstrap is too sure close by, so the interval covers both.
    noise = max(contrast @ contrast - gains[chosen], 0) / len(sample)
    plausible = [*np.flatnonzero(gains[chosen] - gains <= _LIKELIHOOD_RATIO * noise), *middle_95(found)]
    levels, ends = sample.levels[cuts.order], cuts.ends
    return Split(
        outcome=best,
        threshold=float(levels[ends[chosen]]) if at is None else at,
        # The true threshold may lie anywhere in the gap after the last step of the lower side.
        threshold_interval=(
            float(levels[ends[int(min(plausible))]]),
            float(levels[ends[ceil(max(plausible))] + 1]),
        ),
        shift_interval=middle_95(np.clip(heights[chosen] + errors, -1, 1)),
        sharpness=float(sharp.mean()),
        p_value=chance_of(observed.max(), by_chance),
    )


@dataclass(frozen=True)
class _Cuts:
    """Sums over all cuts at once. Arguments have a column a step, and results a column a cut."""

    sample: Sample
    order: Array
    """The steps from the lowest level to the highest."""
    ends: Array
    """The places in that order after which a cut may fall."""

    @classmethod
    def of(cls, sample: Sample, at: float | None) -> Self:
        order = np.argsort(sample.levels, kind="stable")
        levels = sample.levels[order]
        ends = np.flatnonzero(np.diff(levels) > 0)
        side = max(MIN_SIDE, MIN_SIDE_SHARE * len(levels))
        if at is not None:
            ends, side = ends[(levels[ends] <= at) & (at < levels[ends + 1])], MIN_SIDE
        cuts = cls(sample, order, ends[np.minimum(ends + 1, len(levels) - ends - 1) >= side])
        (room,) = cuts.below(cuts._growth(np.ones((1, len(levels)))))
        return replace(cuts, ends=cuts.ends[room >= MIN_SIDE / 2 - 1e-9])

    def below(self, values: Array) -> Array:
        return np.cumsum(values[:, self.order], axis=1)[:, self.ends]

    def variance(self, contrast: Array) -> Array:
        """Of the sum of `contrast` below each cut, were each series shuffled."""
        spread = contrast**2 - centred(contrast**2, self.sample.series)
        return np.asarray(self.below(spread * self._growth(np.ones((1, len(contrast))))).clip(min=1e-9))

    def fit(self, events: Array, weights: Array) -> tuple[Array, Array]:
        """The height of a step at each cut, and the sum of squares that it explains."""
        room = self.below(self._growth(weights)).clip(min=1e-9)
        heights = -self.below(weights * self._centred(events, weights)) / room
        return heights, heights**2 * room

    def line_gain(self, events: Array, weights: Array) -> Array:
        """The sum of squares that a straight line explains."""
        offsets = self._centred(self.sample.levels / np.ptp(self.sample.levels), weights)
        return np.asarray((weights * offsets @ events) ** 2 / np.sum(weights * offsets**2, axis=1))

    def _growth(self, weights: Array) -> Array:
        """What each step adds to below * above / total of its series, as a rising cut passes it."""
        totals, series = self._sums(weights), self.sample.series
        upward = np.lexsort((self.sample.levels, series))
        passed = np.empty_like(weights)
        passed[:, upward] = np.cumsum(weights[:, upward], axis=1)
        above = np.cumsum(totals, axis=1)[:, series] - passed
        return np.asarray(weights * (2 * above + weights - totals[:, series]) / totals[:, series])

    def _centred(self, values: Array, weights: Array) -> Array:
        return np.asarray(
            values - (self._sums(weights * values) / self._sums(weights))[:, self.sample.series]
        )

    def _sums(self, values: Array) -> Array:
        """A column for each series."""
        return np.add.reduceat(values, np.flatnonzero(np.diff(self.sample.series, prepend=-1)), axis=1)
