"""Do the runs follow different strategies, or one policy that met different luck?"""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from typing import Self

import numpy as np
from scipy.special import chndtrinc

from forensics.analysis.clusters import MIN_RUNS, clusters
from forensics.analysis.prediction import prediction
from forensics.analysis.proportions import ALPHA, MIN_EVENTS, band_cuts, band_of
from forensics.analysis.resampling import Array, Resampler, centred, chance_of, codes
from forensics.analysis.results import Answer, Effect, Question, Result, plural
from forensics.analysis.runs import Run


@dataclass(frozen=True)
class Choices:
    """What each step meant to do, band by band. Every array has one number a step."""

    run: Array
    band: Array
    action: Array

    @classmethod
    def of(cls, runs: Sequence[Run], metric: str | None) -> Self:
        rows = [
            (number, finding.step.metrics.get(metric or ""), finding.verdict.intended)
            for number, run in enumerate(runs)
            for series in run.series
            for finding in series
            if finding.verdict.intended
        ]
        cuts = band_cuts(metric, (level for _, level, _ in rows if level is not None))
        band = codes(None if level is None else band_of(level, cuts) for _, level, _ in rows)
        order = np.argsort(band, kind="stable")
        return cls(codes(row[0] for row in rows)[order], band[order], codes(row[2] for row in rows)[order])

    @property
    def shape(self) -> tuple[int, int]:
        return int(self.run.max()) + 1, int(self.action.max()) + 1

    def tables(self, orders: Array) -> Array:
        """A table of runs by actions for each reordering of the actions."""
        runs, actions = self.shape
        cells = (np.arange(len(orders))[:, np.newaxis] * runs + self.run) * actions + self.action[orders]
        return np.bincount(cells.ravel(), minlength=len(orders) * runs * actions).reshape(-1, runs, actions)

    def surprises(self) -> list[Array]:
        """For each action, how far every step's choice lies from what is usual in its band."""
        return [centred(self.action == action, self.band) for action in range(self.shape[1])]


def strategies(runs: Sequence[Run], metric: str | None, seed: int = 0) -> Iterator[Result]:
    """Compare runs of one model and control, one to a seed: runs that share a seed are near copies."""
    families: dict[str, dict[object, Run]] = defaultdict(dict)
    for run in runs:
        if any(finding.verdict.intended for finding in run.replay.findings):
            families[str(run.condition._replace(parser=None))].setdefault(run.seed or id(run), run)
    for family, members in families.items():
        if len(members) > 1:
            for result in _within_family(list(members.values()), metric, seed):
                claim = f"{result.claim} ({family})" if len(families) > 1 else result.claim
                yield replace(result, claim=claim, details={**result.details, "runs_of": family})


def _within_family(runs: Sequence[Run], metric: str | None, seed: int) -> Iterator[Result]:
    choices = Choices.of(runs, metric)
    mix = action_mix(choices, metric, seed)
    if len(runs) < MIN_RUNS:
        remark = f"Clustering and prediction from the first minutes need {MIN_RUNS} runs."
        yield replace(mix, remarks=(*mix.remarks, remark))
        return
    yield mix
    sums = np.column_stack([np.bincount(choices.run, surprise) for surprise in choices.surprises()])
    yield clusters(
        sums / np.bincount(choices.run)[:, np.newaxis], [run.replay.session.name for run in runs], seed
    )
    if all(run.outcome for run in runs):
        yield prediction(runs, seed)


def action_mix(choices: Choices, metric: str | None, seed: int = 0) -> Result:
    """Chi-square of runs against intended actions, which are dealt out again within each band."""
    (runs, actions), steps = choices.shape, len(choices.run)
    result = Result(
        Question.STRATEGIES,
        "action_mix",
        claim="the runs choose differently" + (f" at the same {metric}" if metric else ""),
        evidence=f"{plural(steps, 'choice')} of {plural(actions, 'action')} in {plural(runs, 'run')}",
        method="chi-square, shuffled in pieces within bands",
        counts={"runs": runs, "steps": steps, "actions": actions},
    )
    if steps - np.bincount(choices.action).max() < MIN_EVENTS or steps < MIN_EVENTS * runs:
        return replace(result, too_few="events")

    table = choices.tables(np.arange(steps)[np.newaxis])[0]
    expected = np.outer(table.sum(axis=1), table.sum(axis=0)) / steps

    def chi_square(tables: Array) -> Array:
        return np.asarray(((tables - expected) ** 2 / expected).sum(axis=(-2, -1)))

    residuals = np.array([centred(surprise, choices.run) for surprise in choices.surprises()])
    resampler = Resampler.fit(choices.band, [residuals], seed)
    by_chance = np.concatenate([chi_square(choices.tables(order)) for order in resampler.shuffles()])
    observed = float(chi_square(table))
    effect = _cramers_v(observed, float(by_chance.mean()), table)
    result = replace(result, effect=effect, p_value=chance_of(observed, [by_chance]))
    if result.answer is Answer.NO_EVIDENCE:
        return replace(result, remarks=("That is no evidence that they share one policy, either.",))
    return result


def _cramers_v(observed: float, usual: float, table: Array) -> Effect:
    """The association beyond what chance gives, with limits from the noncentral chi-square."""
    freedom = (table.shape[0] - 1) * (table.shape[1] - 1)
    scale, ceiling = max(usual, 1e-9) / freedom, table.sum() * (min(table.shape) - 1)
    # A table that is more even than chance usually gives is luck, and must not narrow the interval.
    statistic = max(observed / scale, freedom)
    limits = np.nan_to_num(chndtrinc(statistic, freedom, [1 - ALPHA / 2, ALPHA / 2]))
    value, low, high = np.sqrt(np.clip(np.array([statistic - freedom, *limits]) * scale / ceiling, 0, 1))
    return Effect("Cramér's V beyond chance", float(value), (float(low), float(high)), ".2f")
