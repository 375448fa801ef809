"""The state of the set-up, a line for each part of it."""

from collections.abc import Iterator, Sequence
from typing import Literal, NamedTuple

from rich.console import RenderableType
from rich.table import Column, Table
from rich.text import Text

from forensics.records.words import plural
from forensics.views.text import safe

_STYLES = {"ok": "green", "note": "cyan", "problem": "bold red"}


class Check(NamedTuple):
    subject: str
    status: Literal["ok", "note", "problem"]
    detail: str
    """What was found and, for a problem, the fix."""


def checkup_view(checks: Sequence[Check]) -> Iterator[RenderableType]:
    problems = sum(check.status == "problem" for check in checks)
    yield Text(f"Found {plural(problems, 'problem')}.\n" if problems else "Found no problem.\n", "bold")
    table = Table.grid(Column(no_wrap=True), Column(no_wrap=True), Column(overflow="fold"), padding=(0, 2))
    for subject, status, detail in checks:
        table.add_row(Text(status, _STYLES[status]), subject, Text(safe(detail)))
    yield table
