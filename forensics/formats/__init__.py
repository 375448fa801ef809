"""Logs in, sessions of steps out: one file per log format, and the plumbing that they share."""

from forensics.formats.options import LogOptions
from forensics.formats.sessions import open_logs
from forensics.formats.space_files import load_actions

__all__ = ["LogOptions", "load_actions", "open_logs"]
