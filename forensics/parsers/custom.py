"""Other people's parsers, wrapped so that nothing they do can stop a replay."""

import reprlib
import sys
from collections.abc import Callable, Mapping
from contextlib import redirect_stdout
from numbers import Number
from threading import RLock
from typing import Any

from pydantic_core import to_jsonable_python

from forensics.parsers.results import decisions_in
from forensics.records import Call, Reading, Space, Status

_ONE_AT_A_TIME = RLock()  # Standard output is process-wide, and users' code need not be thread-safe.


class GuardedParser:
    def __init__(self, read: Callable[[str, Space], object], name: str, uses_model: bool = False) -> None:
        self._read, self.name, self.uses_model = read, name, uses_model

    def read(self, thought: str, space: Space) -> Reading:
        try:
            with _ONE_AT_A_TIME, redirect_stdout(sys.stderr):  # A stray print must not land in the results.
                reading = self._read(thought, space)
        except (Exception, SystemExit) as error:
            return Reading(Status.ERROR, kind="exception", detail=f"Raised {type(error).__name__}: {error}")
        if not isinstance(reading, Reading):
            return _no_action(reading)
        if reading.status in (Status.MATCHED, Status.FALLBACK) and reading.action not in space:
            return _no_action(reading.action)
        return reading


class FunctionParser(GuardedParser):
    """A parser made of a plain function, which returns a name, a call, several calls or None."""

    def __init__(self, parse: Callable[[str], object], name: str | None = None) -> None:
        name = name or str(getattr(parse, "__name__", "custom"))
        super().__init__(lambda thought, space: reading_of(_as_answer(parse(thought), space)), name)


def _as_answer(result: object, space: Space) -> object:
    """An extractor may return a number, and says that it found nothing with an empty text."""
    if not space.answer_type or not isinstance(result, str | Number):
        return result
    return space.named(str(result)) if str(result).strip() not in ("", "[invalid]", "nan") else None


def reading_of(result: object) -> Reading:
    decisions = [] if result is None else decisions_in(result)
    if decisions is None:
        return _no_action(result)
    if not decisions:
        return Reading(Status.ABSTAINED, detail=f"Returned {result!r}.")
    calls = [Call(one.name, _plain(one.arguments)) for one in decisions]
    return Reading(
        Status.MATCHED, calls[0].name, arguments=calls[0].arguments, calls=tuple(calls) * (len(calls) > 1)
    )


def _plain(value: Any) -> Any:
    """As JSON data, which is all that can be compared, shown and stored."""
    if isinstance(value, Mapping):
        return {str(key): _plain(item) for key, item in value.items()}
    if isinstance(value, list | tuple):
        return list(map(_plain, value))
    return value if isinstance(value, str | int | float | None) else to_jsonable_python(value, fallback=repr)


def _no_action(value: object) -> Reading:
    detail = f"Returned {reprlib.repr(value)}, which is not one of the actions."
    return Reading(Status.ERROR, kind="not_an_action", detail=detail)
