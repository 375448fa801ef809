"""The same sections in two media."""

from collections.abc import Iterator

from rich import box
from rich.console import Group, RenderableType
from rich.table import Table
from rich.text import Text

from forensics.analysis.comparison import Comparison
from forensics.analysis.results import Answer, Result
from forensics.views.compare.tables import Grid, question_grids, run_grids
from forensics.views.text import markdown_cell, markdown_table, one_line

MAX_ROWS = 30
"""In a terminal."""

Block = Grid | Result | str

_STYLES = {Answer.FOUND: "bold red", Answer.WEAK: "bold yellow"}


def _sections(comparison: Comparison) -> Iterator[tuple[str, list[Block]]]:
    yield "Runs", [*run_grids(comparison)]
    for question, results in comparison.sections.items():
        yield question.heading, [*question_grids(comparison, question), *results]
    yield "Notes", [comparison.caution, *comparison.notes]


def as_markdown(comparison: Comparison) -> str:
    parts = ["# Comparison of runs"]
    for title, blocks in _sections(comparison):
        parts += [f"## {title}", *map(_markdown, blocks)]
    return "\n\n".join(parts)


def _markdown(block: Block) -> str:
    if isinstance(block, Grid):
        return markdown_table(block.header, block.rows)
    if isinstance(block, Result):
        return f"**{markdown_cell(block.lead)}**{markdown_cell(block.sentence.removeprefix(block.lead))}"
    return markdown_cell(block)


def for_terminal(comparison: Comparison) -> RenderableType:
    parts: list[RenderableType] = []
    for title, blocks in _sections(comparison):
        for part in (Text(title, "bold underline"), *map(_terminal, blocks)):
            parts += ["", part]
    return Group(*parts[1:])


def _terminal(block: Block) -> RenderableType:
    if isinstance(block, Grid):
        return _table(block)
    if isinstance(block, Result):
        lead = (one_line(block.lead), _STYLES.get(block.answer, "bold"))
        return Text.assemble(lead, one_line(block.sentence.removeprefix(block.lead)))
    return Text(one_line(block))


def _table(grid: Grid) -> Table:
    table = Table(box=box.SIMPLE_HEAD, show_edge=False, pad_edge=False, padding=0)
    for column, title in enumerate(grid.header):
        if column < grid.words:
            table.add_column(title, overflow="fold")
        else:
            table.add_column(title.replace(" ", "\n", 1), justify="right", no_wrap=True)
    for row in grid.rows[:MAX_ROWS]:
        table.add_row(*(Text(one_line(cell)) for cell in row))
    if len(grid.rows) > MAX_ROWS:
        table.caption = f"and {len(grid.rows) - MAX_ROWS:,} more: see --format md"
    return table
