"""The diff for a terminal."""

from collections.abc import Iterator, Sequence

from rich import box
from rich.console import Group, RenderableType
from rich.padding import Padding
from rich.table import Table
from rich.text import Text

from forensics.views.diff.blocks import Block, Entry, Figure, Grid, Section
from forensics.views.text import excerpt, one_line


def for_terminal(sections: Sequence[Section]) -> RenderableType:
    return Group(*list(_parts(sections))[1:])


def _parts(sections: Sequence[Section]) -> Iterator[RenderableType]:
    for section in sections:
        yield ""
        yield Text(one_line(section.title), "bold underline")
        for block in section.blocks:
            yield ""
            yield _block(block)


def _block(block: Block) -> RenderableType:
    if isinstance(block, Grid):
        return _table(block)
    if isinstance(block, Entry):
        quoted = [excerpt(block.about.step.judged_text, block.about.verdict.span)] if block.about else []
        body = Group(*quoted, *(Text(one_line(line)) for line in block.lines))
        return Group(Text(one_line(block.title), "bold"), Padding(body, (0, 0, 0, 2), expand=False))
    return Text(one_line(block))


def _table(grid: Grid) -> Table:
    table = Table(box=box.SIMPLE_HEAD, show_edge=False, pad_edge=False, padding=0)
    for title, numeric in zip(grid.header, grid.numeric, strict=True):
        table.add_column(Text(one_line(title)), justify="right" if numeric else "left", overflow="fold")
    for row in grid.rows:
        table.add_row(*map(_cell, row))
    return table


def _cell(cell: str | Figure) -> Text:
    if isinstance(cell, str):
        return Text(one_line(cell))
    return Text.assemble(cell.value, (f"\n{cell.aside}" if cell.aside else "", "dim"))
