"""A run as it was recorded, beside the same run with other actions."""

from collections.abc import Iterator, Sequence

from rich import box
from rich.console import Group, RenderableType
from rich.table import Column, Table
from rich.text import Text

from forensics.experiments.whatif import WhatIf
from forensics.records.words import plural
from forensics.views.outcomes import figures
from forensics.views.text import one_line
from forensics.world import Moment

HELD_FIXED = (
    "Later decisions are held fixed, as are the loads and times: "
    "an agent that had seen the other path might have chosen otherwise."
)


def page(results: Sequence[WhatIf], *, every_step: bool = False) -> RenderableType:
    return Group(*(part for result in results for part in _section(result, every_step)), HELD_FIXED)


def _section(result: WhatIf, every_step: bool) -> Iterator[RenderableType]:
    yield Text(one_line(result.source), "bold")
    yield f"The world reproduces all {plural(result.reproduced_steps, 'logged step')}."
    yield one_line(f"With {result.question}: {_difference(result)}.")
    if result.open_steps:
        cause = "the parser gave no reading" if result.question.parser else "the verdict is undecided"
        yield f"The logged action is kept at {plural(len(result.open_steps), 'step')} where {cause}."
    yield _outcomes(result)
    if result.changes or every_step:
        yield _paths(result, every_step)


def _difference(result: WhatIf) -> str:
    if not result.changes:
        return "no action changes"
    old, new = result.recorded, result.counterfactual
    return (
        f"{plural(len(result.changes), 'action')} changed, {new.tasks_completed - old.tasks_completed:+} "
        f"completed, {new.tasks_dropped - old.tasks_dropped:+} dropped"
    )


def _outcomes(result: WhatIf) -> Table:
    table = Table("", Column("recorded", justify="right"), Column("what if", justify="right"), box=box.SIMPLE)
    other = figures(result.counterfactual)
    for name, figure in figures(result.recorded).items():
        table.add_row(name, figure, Text(other[name], "" if figure == other[name] else "bold"))
    return table


def _paths(result: WhatIf, every_step: bool) -> Table:
    """The steps at which the paths differ in what is shown of them."""
    table = Table(box=box.SIMPLE, collapse_padding=True, caption_justify="left")
    for heading in ("step", "min", "recorded", "queue", "strain", "what if", "queue", "strain"):
        is_action = heading in ("recorded", "what if")
        table.add_column(heading, justify="left" if is_action else "right", overflow="fold")
    for old, new in zip(result.recorded_path, result.counterfactual_path, strict=True):
        changed = old.state.action != new.state.action
        if every_step or _cells(old) != _cells(new):
            step = f"{'*' * changed}{old.index}"
            table.add_row(step, f"{old.minutes:.1f}", *_cells(old), *_cells(new), style="bold" * changed)
    table.caption = "* a changed action." + (
        "" if every_step else " Only steps that differ; --all shows all."
    )
    return table


def _cells(moment: Moment) -> tuple[str, str, str]:
    state = moment.state
    return one_line(state.action or "(nothing)", 20), str(state.active_queue), f"{state.strain:.2f}"
