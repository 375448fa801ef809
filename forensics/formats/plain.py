"""The plain log: any table with a column of thoughts."""

from collections.abc import Iterator
from functools import cached_property
from itertools import islice
from typing import Any

from forensics.formats.base import Format, done_reason, reply_text
from forensics.formats.columns import candidates
from forensics.formats.options import PARTS
from forensics.formats.rows import (
    ABSENT,
    Fields,
    NotALogError,
    RowError,
    as_text,
    listing,
    lookup,
    plain_name,
)
from forensics.formats.spaces import action_named, choice_named, lettered, row_space
from forensics.formats.table import Table
from forensics.records import QUEUE_ACTIONS, ActionSpace, InputError, Step, is_original
from forensics.world import had_no_effect

SCHEMA_VERSION = 1
"""The newest version of the loop's own logs that can be read."""

_QUEUE_FIELDS = {"elapsed_minutes", "load_level", "active_queue", "backlog_queue", "strain", "comfort"}
_QUEUE_FIELDS |= {"coherence", "desperation", "tasks_completed", "tasks_dropped", "action_result"}
_EMPTY = (None, "")


class Plain(Format):
    name = "plain"

    def __init__(self, table: Table) -> None:
        super().__init__(table)
        self.mapping = {part: column for part in PARTS if (column := self._column(part))}
        if "thought" not in self.mapping:
            raise NotALogError(self._ask_for("thought", "has no column that is plainly the thought"))
        self.paths = {part: part for part in PARTS if part not in self.mapping.values()} | self.mapping
        """A part that the first rows lack may still turn up later under its own name."""
        self.choices = None if self.options.space or "actions" in self.mapping else self._choices_column()
        if self.choices:
            self.mapping["actions"] = self.choices
        names = {plain_name(column): column for column in table.columns}
        self.metric = self.metric or names.get("strain")
        self.from_queue = 2 * sum(plain_name(field) in names for field in _QUEUE_FIELDS) > len(_QUEUE_FIELDS)
        as_logged = all(plain_name(self.mapping.get(part, "")) == part for part in ("thought", "action"))
        self.parser = "regex" if self.from_queue and as_logged else None
        self._check_actions()

    @staticmethod
    def recognises(fields: Fields) -> bool:
        return True

    def steps(self, fields: Fields, index: int) -> Iterator[Step]:
        if self.from_queue:
            self._check_version(fields.get("schema_version"))
        row = {
            part: value
            for part, path in self.paths.items()
            if (value := lookup(fields, path, ABSENT)) is not ABSENT
        }
        space = self._space(fields, row.get("actions"))
        declared = None if row.get("declared") in _EMPTY else as_text(row["declared"])
        if "thought" not in row and declared is None:
            raise RowError(f"it has no field {self.paths['thought']!r}")
        thought = _thought(row.get("thought"), space)
        queue = self.from_queue and space is not None and is_original(space)
        yield self.step(
            index,
            fields,
            thought or "",
            space,
            executed=(choice_named if self.choices else action_named)(row.get("action"), space),
            action_logged="action" in row,
            declared=declared,
            done_reason=done_reason(row.get("done_reason")),
            lost="the log holds null in its place" if thought is None and declared is None else None,
            no_effect=queue and had_no_effect(fields),
            parser=as_text(row["parser"]) if row.get("parser") else self.parser if queue else None,
        )

    def _column(self, part: str) -> str | None:
        if part in self.mapped:
            return self.mapped[part]
        free = [column for column in self.table.columns if column not in self.mapped.values()]
        found = candidates(part, free)
        if len(found) > 1:
            raise InputError(
                self._ask_for(part, f"could have its {part} in any of {listing(found)}", found[0])
            )
        return found[0] if found else None

    def _ask_for(self, part: str, why: str, column: str | None = None) -> str:
        """Guess that the longest text is the thought, but leave it to the user to say so."""
        first = self.table.head[0]
        lengths = {
            path: len(text) for path in self.table.columns if isinstance(text := lookup(first, path), str)
        }
        column = column or max(lengths, key=lengths.__getitem__, default="COLUMN")
        flags = f"--map {_quoted(f'{part}={listing([column])}')}"
        if part == "thought" and not candidates("action", self.table.columns):
            flags += " --map action=COLUMN"
        return (
            f"{self.table.name} {why}. Its columns: {listing(self.table.columns) or 'none'}. "
            f"Say which to read, as in: forensics replay {_quoted(self.table.name)} {flags}"
        )

    def _choices_column(self) -> str | None:
        """A column of multiple-choice options, which a reply picks from by letter."""
        for column in ("choices", "options"):
            options = self.table.head[0].get(column)
            if isinstance(options, list) and options and all(isinstance(option, str) for option in options):
                return column
        return None

    def _space(self, fields: Fields, offered: Any) -> ActionSpace | None:
        if self.choices:
            return lettered(fields.get(self.choices))
        return self._common_space if offered in _EMPTY else row_space(offered, self.options.space)

    @cached_property
    def _common_space(self) -> ActionSpace | None:
        """The space of the rows that offer none of their own."""
        if self.options.space is not None:
            return self.options.space
        bare = (row.fields for row in self.table if lookup(row.fields, self.paths["actions"]) in _EMPTY)
        logged = (lookup(fields, self.mapping.get("action", "action")) for fields in islice(bare, 1000))
        seen = (action for action in logged if isinstance(action, str | int | float) and action != "")
        first = next(seen, None)
        if action_named(first, QUEUE_ACTIONS) in QUEUE_ACTIONS:
            return QUEUE_ACTIONS
        return self.given_space([first, *seen])

    def _check_actions(self) -> None:
        """Warn of a column of codes, or the wrong column, which would put every step on the parser."""
        space, column = self.options.space, self.mapping.get("action")
        if space is None or column is None or "actions" in self.mapping:
            return
        logged = (lookup(fields, column) for fields in self.table.head)
        names = [
            name for one in logged if not isinstance(one, dict | list) and (name := action_named(one, space))
        ]
        if len(names) >= 3 and not any(name in space for name in names):
            self.options.warn(
                f"{self.table.name}: none of the first values of {column!r} ({listing(dict.fromkeys(names), 5)}) "
                "is among the actions. Check --actions and --map action=COLUMN before you trust the verdicts."
            )

    def _check_version(self, version: Any) -> None:
        if isinstance(version, int) and version > SCHEMA_VERSION:
            raise InputError(
                f"{self.table.name} is a version {version} log, and this forensics reads up to version "
                f"{SCHEMA_VERSION}. Upgrade parser-forensics."
            )


def _thought(logged: Any, space: ActionSpace | None) -> str | None:
    if isinstance(logged, int | float) and (logged != logged or (space and as_text(logged) in space)):
        return action_named(logged, space)  # NaN for a missing reply, or a reply that is a numeric name.
    return reply_text(logged)


def _quoted(argument: str) -> str:
    return f'"{argument}"' if " " in argument else argument
