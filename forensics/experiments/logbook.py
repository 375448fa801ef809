"""A log that is a whole JSON array at every moment, and has one writer at a time."""

import json
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager, suppress
from datetime import datetime, timedelta
from itertools import count
from pathlib import Path

from filelock import FileLock, Timeout

from forensics.experiments.setup import Row
from forensics.formats.files import atomic_write
from forensics.records import InputError


class LogInUseError(InputError):
    """Another process is writing the log."""


class Logbook:
    def __init__(self, path: Path) -> None:
        self.path = path
        self.rows = read_rows(path) if path.exists() else []

    def append(self, row: Row) -> None:
        """Return only once the row is on disk. A failure or a kill leaves the log as it was."""
        with atomic_write(self.path) as file:
            json.dump([*self.rows, row], file, indent=2)
            file.write("\n")
        self.rows.append(row)


def read_rows(path: Path) -> list[Row]:
    with suppress(ValueError, RecursionError):
        rows = json.loads(path.read_bytes())
        if isinstance(rows, list) and all(isinstance(row, dict) for row in rows):
            return rows
    raise InputError(f"{path} is not a log that forensics wrote: give -o another place.")


@contextmanager
def open_logbook(path: Path) -> Iterator[Logbook]:
    """Hold `path`, which need not exist yet. The system frees the hold of a process that is killed."""
    lock_path = path.with_name(f".{path.name}.lock")
    try:
        path.parent.mkdir(parents=True, exist_ok=True)
        hold = FileLock(lock_path).acquire(blocking=False)
    except Timeout:
        raise LogInUseError(f"Another process is writing {path}: wait for it to end.") from None
    except OSError as error:
        raise InputError(f"Cannot write {path}: {error.strerror}. Give -o another place.") from None
    with hold:
        try:
            yield Logbook(path)
        finally:
            with suppress(OSError):  # Windows keeps a file that is open, and removes this one on release.
                lock_path.unlink()


@contextmanager
def new_logbook(folder: Path) -> Iterator[Logbook]:
    """A log named as the original names them, after the first second from now that no other has taken."""
    now = datetime.now()
    for seconds in count():
        path = folder / f"session_{now + timedelta(seconds=seconds):%Y%m%d_%H%M%S}.json"
        with ExitStack() as held:
            try:
                logbook = held.enter_context(open_logbook(path))
            except LogInUseError:
                continue
            if not path.exists():
                yield logbook
                return
