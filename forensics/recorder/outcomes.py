"""What a parser returned, as a plain log's `action`. Whatever is in doubt is left out, and accuses nobody."""

import json
from collections.abc import Mapping
from contextlib import suppress
from enum import Enum
from numbers import Number
from typing import Any

from forensics.files.rows import RowError
from forensics.formats.spaces import action_named, row_space, tool_space
from forensics.parsers.results import decisions_in
from forensics.records import Decision, InputError, Space
from forensics.records.arguments import Untyped, is_by_place
from forensics.records.words import plain_name

Row = dict[str, Any]

_FINAL = "Final Answer"
_FINISHING = ("finalanswer", "finish", "final")
_CALL_KEYS = ("action", "tool", "tool_name", "name", "function", "tool_call", "tool_calls")


def what_ran(result: Any, row: Row) -> Row:
    """The fields to set in `row`."""
    if "answer_type" in row:
        if not isinstance(result, str | Number | None):
            raise InputError(
                f"a {type(result).__name__} is no answer. Give `result`, a function that makes one of it"
            )
        return {"action": None if result is None else str(result)}
    space = _space(row)
    ran = [Decision(_FINAL)] if _is_a(result, "AgentFinish") else _decisions(result, space)
    if not ran:
        return {"action": None}
    is_final = len(ran) == 1 and plain_name(ran[0].name) in _FINISHING and not _is_a(result, "AgentAction")
    if space and is_final and ran[0].name not in space:
        name, offer = _finishing(row, space, ran[0].name)
        return offer | {"action": name}
    calls = [_call(one) for one in ran]
    if len(ran) > 1:
        return _as_tools(row) | {"action": calls}
    # A list says that nothing else ran. A bare text may be a whole call, such as `search[Paris]`.
    is_call = space.takes_calls if space else ran[0].arguments
    return {"action": calls if is_call and not isinstance(result, str) else ran[0].name}


def refusal(error: Exception, row: Row) -> Row:
    """LangChain's parsers know a final answer, so a reply that they refuse may have given one."""
    space = _space(row)
    return _finishing(row, space, _FINAL)[1] if space and _is_a(error, "OutputParserException") else {}


def _finishing(row: Row, space: Space, own: str) -> tuple[str, Row]:
    """The name of a final answer, which few agents list among their tools, and the fields that offer it."""
    if listed := next((name for name in space.names if plain_name(name) == plain_name(own)), None):
        return listed, {}
    return own, _as_tools(row, own)


def _as_tools(row: Row, *more: Any) -> Row:
    offered = row.get("tools") or row.get("actions")
    return {"tools": [*offered, *more]} | ({"actions": None} if "actions" in row else {}) if offered else {}


def _space(row: Row) -> Space | None:
    with suppress(RowError):  # Replay says what is wrong with them.
        if "tools" in row:
            return tool_space(row["tools"])
        if "actions" in row:
            return row_space(row["actions"])
    return None


def _decisions(result: Any, space: Space | None) -> list[Decision]:
    """Those of the result, or of its one member that names an offered action, as in `(thought, action)`."""
    if found := _offered(result, space):
        return found
    if _is_nothing(result):
        return []
    members = _members(result)
    named = [members[key] for key in _CALL_KEYS if key in members]
    if named and all(map(_is_nothing, named)):
        return []
    inner = [found for one in members.values() if not _is_number(one) and (found := _offered(one, space))]
    if len(inner) == 1:
        return inner[0]
    if space and isinstance(result, tuple) and result[0] is None and all(map(_is_remark, result)):
        return []  # As in `(None, "why not")`.
    if not inner and (found := _as_given(result)):
        return found
    raise InputError(
        f"a {type(result).__name__} is no name or call that is known here. Give `result`, a function "
        "that makes one of it, as in: result=lambda step: (step.tool, step.args)"
    )


def _offered(value: Any, space: Space | None) -> list[Decision] | None:
    if space is None:
        return None
    if isinstance(value, Enum):
        texts = (one for one in (value.value, value.name) if isinstance(one, str))
        return next(filter(None, (_offered(text, space) for text in texts)), None)
    if _is_number(value):  # Never a place in the list, which may count from 0 or from 1.
        value = action_named(value, space)
    found = _as_given(value)
    return found if found and all(action_named(one.name, space) in space for one in found) else None


def _as_given(value: Any) -> list[Decision] | None:
    if isinstance(value, Enum):
        return None  # Such as Action.INVALID, or a code for an action.
    are_calls = isinstance(value, tuple) and not any(isinstance(one, str) for one in value)
    return decisions_in(list(value) if are_calls else value)


def _members(result: Any) -> Mapping[Any, Any]:
    """A list of calls has none: one that is not offered is as much a part of it as the others."""
    if isinstance(result, Enum) or (isinstance(result, list) and _as_given(result)):
        return {}
    if isinstance(result, tuple | list):
        return dict(enumerate(result))
    return result if isinstance(result, Mapping) else getattr(result, "__dict__", {})


def _call(decision: Decision) -> Row:
    """Arguments that the parser made into objects, such as dates, cannot be compared with the reply's."""
    arguments: Any = decision.arguments
    if arguments and all(map(is_by_place, arguments)):
        values = list(arguments.values())
        arguments = values[0] if isinstance(values[0], Untyped) else values
    try:
        return {"name": decision.name, "arguments": json.loads(json.dumps(arguments))}
    except (TypeError, ValueError):
        return {"name": decision.name}


def _is_a(value: Any, name: str) -> bool:
    """By name, so that LangChain need not be imported."""
    return any(kind.__name__ == name for kind in type(value).__mro__)


def _is_nothing(value: Any) -> bool:
    return value is None or value is False or (isinstance(value, str | list | tuple | dict) and not value)


def _is_remark(value: Any) -> bool:
    return isinstance(value, str) or _is_nothing(value)


def _is_number(value: Any) -> bool:
    return isinstance(value, int | float) and not isinstance(value, Enum)
