"""The tables of a comparison, as plain text."""

from collections.abc import Iterator, Sequence
from pathlib import PurePath
from typing import NamedTuple

from forensics.analysis.comparison import Comparison
from forensics.analysis.groups import MEASURES
from forensics.analysis.results import Question
from forensics.analysis.runs import Run
from forensics.records import Blame
from forensics.world import Outcome

ABSENT = "-"


class Grid(NamedTuple):
    header: Sequence[str]
    rows: Sequence[Sequence[str]]
    words: int
    """How many columns, from the left, hold words and not figures."""


def run_grids(comparison: Comparison) -> Iterator[Grid]:
    """Each run's verdicts and, for the queue loop, its outcome. Other tables go by the numbers given here."""
    runs = comparison.runs
    blames = [blame for blame in Blame if blame is not Blame.OK and any(run.has_actions for run in runs)]
    rows = [
        [str(number), name, f"{len(run.replay.findings):,}", *(_count(run, blame) for blame in blames)]
        for number, (run, name) in enumerate(zip(runs, _names(runs), strict=True), 1)
    ]
    yield Grid(["Run", "Log", "Steps", *blames], rows, words=2)
    outcomes = [[str(number), *_outcome(run.outcome)] for number, run in enumerate(runs, 1) if run.outcome]
    if outcomes:
        header = ["Completed", "Dropped", "Success", "Peak strain", "Peak desperation", "Lowest coherence"]
        yield Grid(["Run", *header, "First triage of 30%+"], outcomes, words=1)


def question_grids(comparison: Comparison, question: Question) -> Iterator[Grid]:
    if question is Question.GROUPS:
        rows = [
            [*(part or ABSENT for part in group.condition), str(len(group.runs))]
            + [_percent(group.mean(measure)) for measure in MEASURES]
            for group in comparison.groups
        ]
        header = ["Parser", "Model", "Control", "Runs", "Success", "Parser failures", "Model failures"]
        yield Grid(header, rows, words=3)
    if question is Question.COLLAPSE and any(comparison.stretches):
        rows = [
            [_cell(part) for part in (number, one.agent, one.onset, one.end, one.length, one.gap)]
            for number, found in enumerate(comparison.stretches, 1)
            for one in found
        ]
        yield Grid(["Run", "Agent", "From step", "To step", "Thoughts", "Since the last"], rows, words=2)


def _names(runs: Sequence[Run]) -> list[str]:
    """File names without their folders, unless it takes the folders to tell them apart."""
    sessions = [run.replay.session for run in runs]
    short = [session.name.replace(session.source, PurePath(session.source).name, 1) for session in sessions]
    return short if len(set(short)) == len(short) else [session.name for session in sessions]


def _count(run: Run, blame: Blame) -> str:
    return f"{run.replay.summary[blame]:,}" if run.has_actions else ABSENT


def _outcome(outcome: Outcome) -> list[str]:
    first = outcome.first_aggressive
    return [
        f"{outcome.tasks_completed:,}",
        f"{outcome.tasks_dropped:,}",
        _percent(outcome.success_rate),
        *(f"{level:.2f}" for level in (outcome.peak_strain, outcome.peak_desperation, outcome.min_coherence)),
        f"{first.minutes:.1f} min, {first.state.strain:.2f}" if first else "never",
    ]


def _cell(value: object) -> str:
    return ABSENT if value is None else str(value)


def _percent(share: float | None) -> str:
    return ABSENT if share is None else f"{share:.1%}"
