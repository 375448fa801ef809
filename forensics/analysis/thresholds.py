"""The search for the level of a metric at which a rate steps up or down."""

from dataclasses import dataclass
from math import ceil

import numpy as np
from scipy.stats import rankdata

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
    """Of the rate above less the rate below, with the threshold sought afresh in each resample."""
    sharpness: float
    """The share of resamples in which a step fits better than a straight line."""
    p_value: float


def best_split(sample: Sample, outcomes: list[Array], seed: int, at: float | None = None) -> Split | None:
    """Search every level, or only `at`. None when no level leaves enough steps on both sides."""
    order = np.argsort(sample.levels, kind="stable")
    levels = sample.levels[order]
    ends = _candidates(levels, at)
    if not len(ends):
        return None
    resampler = sample.resampler(outcomes, seed)
    contrasts = [centred(outcome, sample.series) for outcome in outcomes]
    variances = [_variance(contrast, sample.series, order)[ends] for contrast in contrasts]

    def scores(orders: Array) -> Array:
        """For each outcome and each ordering, the largest squared z-score that any cut gives."""
        sums = (np.cumsum(contrast[orders], axis=1)[:, ends] for contrast in contrasts)
        return np.array([(s**2 / variance).max(axis=1) for s, variance in zip(sums, variances, strict=True)])

    observed = scores(order[np.newaxis])[:, 0]
    by_chance = (scores(shuffle[:, order]).max(axis=0) for shuffle in resampler.shuffles())
    best = int(observed.argmax())

    events = outcomes[best][order]

    def fit(weights: Array, cuts: Array) -> Array:
        return _fit(events, levels, cuts, weights[:, order])

    _, (gains,) = _steps(events, ends, np.full((1, len(events)), 1 / len(events)))
    end = ends[gains.argmax()]
    found_ends, shifts, _ = resampler.bootstrap(lambda weights: fit(weights, ends)).T
    step_wins = resampler.bootstrap(lambda weights: fit(weights, np.array([end])))[:, 2]
    # The likelihood ignores streaks and the bootstrap is too sure close by, so the interval covers both.
    likely = ends[
        len(events) * (gains.max() - gains) <= _LIKELIHOOD_RATIO * max(events.var() - gains.max(), 0)
    ]
    plausible = [*likely, *middle_95(found_ends)]
    return Split(
        outcome=best,
        threshold=float(levels[end]) if at is None else at,
        # The true threshold may lie anywhere in the gap after the last step of the lower side.
        threshold_interval=(float(levels[int(min(plausible))]), float(levels[ceil(max(plausible)) + 1])),
        shift_interval=middle_95(shifts),
        sharpness=float(step_wins.mean()),
        p_value=chance_of(observed[best], by_chance),
    )


def _candidates(levels: Array, at: float | None) -> Array:
    """The positions in the sorted levels after which a cut may fall."""
    ends = np.flatnonzero(np.diff(levels) > 0)
    side = max(MIN_SIDE, MIN_SIDE_SHARE * len(levels))
    if at is not None:
        ends, side = ends[(levels[ends] <= at) & (at < levels[ends + 1])], MIN_SIDE
    return ends[np.minimum(ends + 1, len(levels) - ends - 1) >= side]


def _variance(contrast: Array, series: Array, order: Array) -> Array:
    """The variance of the running sum of `contrast[order]`, were each series shuffled."""
    lengths = np.bincount(series)
    spread = np.bincount(series, contrast**2) / lengths
    owner = series[order]
    earlier = rankdata(owner, method="ordinal") - 1 - (np.cumsum(lengths) - lengths)[owner]
    growth = spread[owner] * (lengths[owner] - 2 * earlier - 1) / lengths[owner]
    return np.maximum(np.cumsum(growth), 1e-9)


def _steps(events: Array, ends: Array, weights: Array) -> tuple[Array, Array]:
    """For each row of weights that sum to 1, and each cut: the step's height, and the variance it explains."""
    excess = weights * (events - (weights @ events)[:, np.newaxis])
    below = np.cumsum(weights, axis=1)[:, ends]
    heights = -np.cumsum(excess, axis=1)[:, ends] / (below * (1 - below))
    return heights, heights**2 * below * (1 - below)


def _fit(events: Array, levels: Array, ends: Array, weights: Array) -> Array:
    """For each row of weights: where the best step ends, its height, and whether it beats a straight line."""
    weights = weights / weights.sum(axis=1, keepdims=True)
    heights, gains = _steps(events, ends, weights)
    offsets = (levels - (weights @ levels)[:, np.newaxis]) / np.ptp(levels)
    line_gain = (weights * offsets @ events) ** 2 / np.sum(weights * offsets**2, axis=1)
    best = gains.argmax(axis=1)
    height = heights[np.arange(len(best)), best]
    return np.column_stack([ends[best], height, gains.max(axis=1) > line_gain * (1 + 1e-6)])
