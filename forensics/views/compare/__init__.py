"""A comparison of runs, for a terminal or as Markdown."""

from forensics.views.compare.pages import as_markdown, for_terminal

__all__ = ["as_markdown", "for_terminal"]
