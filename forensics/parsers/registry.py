"""Finding a parser by its name, its entry point or the place of its code."""

import runpy
import sys
from collections.abc import Callable
from importlib import import_module
from pathlib import Path
from typing import TYPE_CHECKING

from forensics.parsers.base import Parser
from forensics.parsers.custom import FunctionParser, GuardedParser
from forensics.records import InputError

if TYPE_CHECKING:
    from forensics.backend import Server

ENTRY_POINT_GROUP = "forensics.parsers"
BUILT_IN = ("regex", "fuzzy", "instructor", "ollama", "intent")
MODEL_PARSERS = ("instructor", "ollama")
OFFLINE = tuple(name for name in BUILT_IN if name not in MODEL_PARSERS)


def load_parser(spec: str, server: "Server | None" = None) -> Parser:
    """Load a parser by name, or from "mine.py:parse" or "module:function".

    The target is a function from thought to action name, or a `Parser` class. A class that uses a model
    is given `server`.
    """
    if spec in BUILT_IN:
        # The same targets as their entry points, without the cost of scanning every installed package.
        return _build(getattr(import_module(f"forensics.parsers.{spec}"), f"{spec.title()}Parser"), server)
    try:
        target = _load_code(spec) if ":" in spec else _load_entry_point(spec)
        if isinstance(target, type):
            return GuardedParser(_build(target, server), spec)
    except InputError:
        raise
    except (Exception, SystemExit) as error:
        raise InputError(
            f"Cannot load the parser {spec}: {type(error).__name__}: {error}. "
            "Name it as FILE.py:FUNCTION or MODULE:FUNCTION, and check that its code imports."
        ) from error
    if not callable(target):
        raise InputError(f"{spec} is not a function: name one that takes a thought and returns an action.")
    return FunctionParser(target, spec)


def _build(parser_class: Callable[..., Parser], server: "Server | None") -> Parser:
    if not getattr(parser_class, "uses_model", False):
        return parser_class()
    from forensics.backend import ModelSettings, Server

    return parser_class(server or Server(ModelSettings()))


def _load_code(spec: str) -> object:
    place, _, name = spec.rpartition(":")  # The last colon, since C:\mine.py has one of its own.
    is_file = place.endswith(".py")
    # As with `python mine.py` and `python -m mine`, the code can import its neighbours.
    folder = str(Path(place).resolve().parent if is_file else Path.cwd())
    if folder not in sys.path:
        sys.path.append(folder)
    members = runpy.run_path(place) if is_file else vars(import_module(place))
    if name not in members:
        raise InputError(f"{place} has no {name!r}: name a function that it defines, as in {place}:parse.")
    return members[name]


def _load_entry_point(name: str) -> object:
    from importlib.metadata import entry_points

    registered = entry_points(group=ENTRY_POINT_GROUP)
    if name not in registered.names:
        known = ", ".join(dict.fromkeys([*BUILT_IN, *sorted(registered.names)]))
        raise InputError(f"There is no parser {name!r}. Choose from {known}, or give yours as mine.py:parse.")
    return registered[name].load()
