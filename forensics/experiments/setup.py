"""Everything that decides how a run goes, and how a log's rows record it."""

from collections.abc import Mapping
from dataclasses import asdict, dataclass
from enum import StrEnum
from typing import Any

from forensics.backend import DEFAULT_MODEL
from forensics.records import InputError, text_hash
from forensics.world import Load, Rules

FORMAT_VERSION = 1

Row = dict[str, Any]

_NAMED = ("parser", "model", "seed")
"""These have fields of their own in a row. The rest are under `settings`."""


class Feedback(StrEnum):
    FULL = "full"
    NONE = "none"


@dataclass(frozen=True)
class Setup:
    """Each field has the name of its option. The defaults are the original experiment."""

    parser: str = "regex"
    model: str = DEFAULT_MODEL
    seed: int = 1
    feedback: Feedback = Feedback.FULL
    load: Load = Load.RAMP
    world: Rules = Rules.ORIGINAL
    constrain: bool = False
    temperature: float = 0.7
    minutes: float = 20.0
    realtime: bool = False
    prompt: str | None = None
    """The user's own template."""

    def __post_init__(self) -> None:
        if not (0 < self.minutes < float("inf") and 0 <= self.temperature < float("inf")):
            raise InputError("Give --minutes a number above 0, and --temperature one of at least 0.")

    @property
    def controls(self) -> list[str]:
        """How the run departs from the original, parser and model aside, such as ["feedback=none"]."""
        shown = asdict(self) | {"prompt": self.prompt and text_hash(self.prompt)[:8]}
        return [
            name if value is True else f"{name}={value}"
            for name, value in shown.items()
            if name not in _NAMED and value != getattr(Setup, name)
        ]

    def as_fields(self) -> Row:
        settings = asdict(self)
        named = {name: settings.pop(name) for name in _NAMED}
        return named | {"controls": self.controls, "settings": settings, "format_version": FORMAT_VERSION}


def setup_of(row: Mapping[str, Any], source: object) -> Setup | None:
    """The setup that a row records; None if `forensics` did not write the row."""
    if "format_version" not in row or "settings" not in row:
        return None
    if row["format_version"] != FORMAT_VERSION:
        raise InputError(
            f"{source} has format version {row['format_version']!r}, and this forensics reads version "
            f"{FORMAT_VERSION}: upgrade it."
        )
    from pydantic import TypeAdapter

    try:
        return TypeAdapter(Setup).validate_python(row["settings"] | {name: row[name] for name in _NAMED})
    except (KeyError, TypeError, ValueError):
        raise InputError(f"{source}: the record of how it was run is damaged. Use an unedited log.") from None
