"""A result as sections of sentences and tables, written once and shown in a terminal or as Markdown."""

from forensics.views.document.blocks import Block, Claim, Entry, Figure, Grid, Row, Section
from forensics.views.document.markdown import as_markdown
from forensics.views.document.terminal import for_terminal, rich_table

__all__ = [
    "Block",
    "Claim",
    "Entry",
    "Figure",
    "Grid",
    "Row",
    "Section",
    "as_markdown",
    "for_terminal",
    "rich_table",
]
