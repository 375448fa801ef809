"""Readings that a model gave earlier, for when none is at hand. They hold hashes and offsets, no text."""

import json
from collections.abc import Iterator
from functools import cache, lru_cache
from pathlib import Path
from typing import NamedTuple

from forensics.files import bundled
from forensics.files.writing import atomic_write
from forensics.records import InputError, Reading, Space, text_hash
from forensics.records.data import adapter

FORMAT_VERSION = 1

_KEPT = {"status", "span", "action", "arguments", "detail", "model", "digest", "seconds"}


class Key(NamedTuple):
    parser: str
    thought: str
    space: str

    @classmethod
    def of(cls, parser: str, thought: str, space: Space) -> "Key":
        return cls(parser, text_hash(thought), _space_hash(space))


Recordings = dict[Key, Reading]


def shipped_folder() -> Path:
    return bundled("logs") / "readings"


@cache
def shipped_recordings() -> Recordings:
    return {key: one for path in sorted(shipped_folder().glob("*.jsonl")) for key, one in _rows(path)}


def load_recordings(path: Path) -> Recordings:
    return dict(_rows(path)) if path.exists() else {}


def save_recordings(path: Path, recordings: Recordings) -> None:
    with atomic_write(path) as file:
        for key, reading in recordings.items():
            fields = adapter(Reading).dump_python(reading, mode="json", include=_KEPT, exclude_none=True)
            print(json.dumps({"format_version": FORMAT_VERSION, **key._asdict(), **fields}), file=file)


def _rows(path: Path) -> Iterator[tuple[Key, Reading]]:
    for number, line in enumerate(path.read_bytes().splitlines(), 1):
        try:
            row = json.loads(line)
            if row["format_version"] > FORMAT_VERSION:
                raise InputError(f"{path} has format {row['format_version']}: upgrade forensics to read it.")
            reading = adapter(Reading).validate_python(row | {"source": "recorded"})
            yield Key(row["parser"], row["thought"], row["space"]), reading
        except (ValueError, LookupError, TypeError) as error:
            raise InputError(f"{path}, line {number}: not a recorded reading. Remove that line.") from error


@lru_cache(maxsize=256)
def _space_hash(space: Space) -> str:
    """Covers what a model is told about the actions: their order, names and descriptions."""
    return text_hash(
        json.dumps([(action.name, action.description) for action in space.actions] or space.answer_type)
    )[:16]
