"""The parser diff as a document or as CSV."""

from forensics.views.diff.sections import sections
from forensics.views.diff.spreadsheet import write_csv

__all__ = ["sections", "write_csv"]
