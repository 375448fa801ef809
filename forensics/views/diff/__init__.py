"""The parser diff as a terminal table, Markdown or CSV."""

from forensics.views.diff.markdown import as_markdown
from forensics.views.diff.sections import sections
from forensics.views.diff.spreadsheet import write_csv
from forensics.views.diff.terminal import for_terminal

__all__ = ["as_markdown", "for_terminal", "sections", "write_csv"]
