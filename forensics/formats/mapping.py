"""Which column of a plain table holds which part of a step."""

import re
from collections.abc import Mapping

from forensics.files.columns import candidates, is_vague
from forensics.files.rows import NotALogError, as_text, listing, lookup
from forensics.files.scratchpads import is_scratchpad
from forensics.files.table import Table
from forensics.formats.options import PARTS
from forensics.records import InputError
from forensics.records.words import plain_name

_NEVER_ASKED = ("arguments", "error", "tools", "gold")
_GIVEN = re.compile(r"prompt|question|instruction|input|query|context|observation|^parent\.", re.IGNORECASE)


def mapping_of(table: Table, mapped: Mapping[str, str]) -> dict[str, str]:
    """What the user `mapped`, and each other part whose column is plain from its name."""
    free = [column for column in table.columns if column not in mapped.values()]
    mapping = {}
    for part in PARTS:
        found = [mapped[part]] if part in mapped else _columns(table, part, free)
        if len(found) > 1 and part not in _NEVER_ASKED:
            why = f"could have its {part} in any of {listing(found)}"
            fullest = max(found, key=lambda one: sum(len(as_text(row.get(one))) for row in table.head))
            raise InputError(_ask_for(table, part, why, fullest))
        if found:
            mapping[part] = found[0]
    if "thought" not in mapping:
        raise NotALogError(_ask_for(table, "thought", "has no column that is plainly the thought"))
    return mapping


def _columns(table: Table, part: str, free: list[str]) -> list[str]:
    found = candidates(part, free)
    if part == "thought" and found == ["thought"]:
        others = candidates(part, [column for column in free if column != "thought" and not is_vague(column)])
        return [column for column in others[:1] if _holds_the_thought(table, column)] or found
    if part == "action":  # Every reply from an API has a place for calls, whether or not its loop uses them.
        used = [
            one for one in found if "call" not in plain_name(one) or any(row.get(one) for row in table.head)
        ]
        return _flattened_names(table, used) or used
    return found


def _flattened_names(table: Table, actions: list[str]) -> list[str]:
    """pandas' `json_normalize` spreads a call over columns, and leaves its own column empty."""
    heads = [key.removesuffix(".name") for key in table.head[0] if key.endswith(".name")]
    is_empty = not any(row.get(one) for row in table.head for one in actions)
    return [f"{head}.name" for head in candidates("action", heads) if is_empty]


def _holds_the_thought(table: Table, column: str) -> bool:
    """A `thought` may be only the part that the loop's parser split off the whole reply."""
    pairs = ((row.get("thought"), row.get(column)) for row in table.head)
    texts = [
        (part.strip(), whole.strip())
        for part, whole in pairs
        if isinstance(part, str) and isinstance(whole, str)
    ]
    return 2 * sum(part != whole and part in whole for part, whole in texts if part) > len(texts)


def _ask_for(table: Table, part: str, why: str, column: str | None = None) -> str:
    """Guess that the longest text is the thought, but leave it to the user to say so."""
    first = table.head[-1]
    lengths = {path: len(text) for path in table.columns if isinstance(text := lookup(first, path), str)}
    pads = (path for path in lengths if column is None and is_scratchpad(lookup(first, path)))
    if pad := next(pads, None):  # Loops that add each turn to their prompt often save only that.
        shown = listing([pad])
        return (
            f"{table.name} {why}. Name it with --map thought=COLUMN or, if {shown} holds the agent's own "
            f"turns, give: forensics replay {_quoted(table.name)} --rows {_quoted(shown)}"
        )
    replies = [path for path in lengths if not _GIVEN.search(path)] or lengths
    column = column or max(replies, key=lengths.__getitem__, default="COLUMN")
    flags = ""
    rows, _, inner = column.rpartition(".0.")
    if any(
        lookup(row, f"{rows}.1") for row in table.head
    ):  # The first item alone would leave out the others.
        flags, column = f"--rows {_quoted(rows.replace('.0.', '.*.') + '.*')} ", inner
    flags += f"--map {_quoted(f'{part}={listing([column])}')}"
    if part == "thought" and not candidates("action", table.columns):
        flags += " --map action=COLUMN"
    return (
        f"{table.name} {why}. Its columns: {listing(table.columns) or 'none'}. "
        f"Say which to read, as in: forensics replay {_quoted(table.name)} {flags}"
    )


def _quoted(argument: str) -> str:
    return f'"{argument}"' if " " in argument or "*" in argument else argument
