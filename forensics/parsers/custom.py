"""Other people's parsers, wrapped so that nothing they do can stop a replay."""

import reprlib
import sys
from collections.abc import Callable
from contextlib import redirect_stdout
from threading import RLock

from forensics.parsers.base import Parser
from forensics.records import ActionSpace, Reading, Status

_ONE_AT_A_TIME = RLock()  # Standard output is process-wide, and users' code need not be thread-safe.


class FunctionParser:
    """A parser made of a plain `str -> str | None` function."""

    uses_model = False

    def __init__(self, parse: Callable[[str], str | None], name: str | None = None) -> None:
        self.name = name or str(getattr(parse, "__name__", "custom"))
        self._parse = parse

    def read(self, thought: str, space: ActionSpace) -> Reading:
        return _guarded(lambda: self._reading(thought), space)

    def _reading(self, thought: str) -> Reading:
        action = self._parse(thought)
        if action is None:
            return Reading(Status.ABSTAINED, detail="Returned None.")
        return Reading(Status.MATCHED, action)


class GuardedParser:
    """A `Parser` from another package."""

    def __init__(self, parser: Parser, name: str) -> None:
        self.name = name
        self.uses_model = bool(getattr(parser, "uses_model", False))
        self._parser = parser

    def read(self, thought: str, space: ActionSpace) -> Reading:
        return _guarded(lambda: self._parser.read(thought, space), space)


def _guarded(read: Callable[[], object], space: ActionSpace) -> Reading:
    try:
        with _ONE_AT_A_TIME, redirect_stdout(sys.stderr):  # A stray print must not land in the results.
            reading = read()
    except (Exception, SystemExit) as error:
        return Reading(Status.ERROR, kind="exception", detail=f"Raised {type(error).__name__}: {error}")
    if not isinstance(reading, Reading):
        return _no_action(reading)
    if reading.status in (Status.MATCHED, Status.FALLBACK) and reading.action not in space:
        return _no_action(reading.action)
    return reading


def _no_action(value: object) -> Reading:
    detail = f"Returned {reprlib.repr(value)}, which is not one of the actions."
    return Reading(Status.ERROR, kind="not_an_action", detail=detail)
