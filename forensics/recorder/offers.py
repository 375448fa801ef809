"""The tools or actions of an agent, from how its code holds them to how a plain log lists them."""

import json
import os
from collections.abc import Iterator, Mapping
from enum import Enum
from typing import Any

from forensics.formats import load_actions
from forensics.records import Action, Space

_SCHEMAS = ("parameters", "input_schema", "inputSchema")


class Offer:
    def __init__(self, field: str, given: Any) -> None:
        if isinstance(given, str | os.PathLike):
            given = load_actions(os.fspath(given))
        self.field, self.given = field, list(given) if isinstance(given, Iterator) else given

    def fields(self) -> dict[str, Any]:
        """As they stand now, since an agent may add to its list as it goes."""
        given = self.given
        if isinstance(given, Space) and given.answer_type:
            return {"answer_type": given.answer_type}
        if isinstance(given, Space):
            entries = [_entry(one) for one in given.actions]
            default = {"default": given.default} if given.default else {}
            return {"tools" if given.takes_calls else self.field: entries, **default}
        if isinstance(given, Mapping):
            entries = [_entry(one) | {"name": _entry(name)["name"]} for name, one in _details(given)]
        else:
            entries = [_entry(one) for one in given or ()]
        if isinstance(given, set | frozenset):
            entries.sort(key=str)
        entries = [one["name"] if one.keys() == {"name"} else one for one in entries]
        return {self.field: json.loads(json.dumps(entries, default=str))} if entries else {}


def _details(given: Mapping[Any, Any]) -> Iterator[tuple[Any, Any]]:
    for name, one in given.items():
        yield name, {"description": one} if isinstance(one, str) else one


def _entry(one: Any) -> dict[str, Any]:
    """Of a definition, a name, a member of an enum, a function, a class or a framework's tool object."""
    if isinstance(one, Mapping):
        return dict(one)
    if isinstance(one, Enum):
        return {"name": one.value if isinstance(one.value, str) else one.name}
    if isinstance(one, str | int | float):
        return {"name": str(one)}
    name = getattr(one, "name", None)
    entry: dict[str, Any] = {"name": name if isinstance(name, str) else getattr(one, "__name__", str(one))}
    if isinstance(description := getattr(one, "description", None), str) and description:
        entry["description"] = description
    for key in _SCHEMAS:
        if isinstance(schema := getattr(one, key, None), dict):
            entry["parameters"] = schema
    if isinstance(one, Action):
        entry |= {"aliases": one.aliases} if one.aliases else {}
        entry |= {"parameters": json.loads(schema)} if (schema := getattr(one, "schema", None)) else {}
    return entry
