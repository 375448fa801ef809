"""Telling a log's format from its first rows."""

from forensics import plugins
from forensics.files.rows import NotALogError
from forensics.files.table import Table
from forensics.formats.base import Format
from forensics.formats.finder import Finder
from forensics.formats.options import LogOptions
from forensics.records import InputError


def detect(table: Table, options: LogOptions) -> Format:
    """The format that was named, or a known one, on the file's own rows or on those nested in them."""
    formats: dict[str, type[Format]] = plugins.classes("formats")
    if options.format is not None and options.format not in formats:
        raise InputError(f"There is no log format {options.format!r}: choose from {', '.join(formats)}.")
    candidates = (
        [formats[options.format]]
        if options.format
        else [one for one in formats.values() if options.mapping.keys() <= {"gold", *one.mappable}]
    )
    candidates.sort(key=lambda one: one.rank)

    def fitting(rows: Table) -> type[Format] | None:
        return next(
            (one for one in candidates if 2 * sum(map(one.recognises, rows.head)) >= len(rows.head)), None
        )

    finder = Finder(table, options, lambda fields: any(one.recognises(fields) for one in candidates))
    if options.rows is not None:
        table = finder.at(options.rows)
    elif not table.source.named and table.head[0].keys() >= {"verdict", "executed", "intended"}:
        raise NotALogError(f"{table.name} is the result of a replay.")
    elif not fitting(table) and options.format in (None, "plain", "chat"):
        table = finder.best()
    return (fitting(table) or formats[options.format or "plain"])(table, options)
