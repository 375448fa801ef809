"""Reading public replies from a clone of their repository."""

import json
import re
import shlex
from collections.abc import Callable, Iterator
from pathlib import Path
from typing import Any, NamedTuple

from forensics.corpus.teaching import Lesson
from forensics.records import InputError


class Clone(NamedTuple):
    folder: Path

    def paths(self, pattern: str) -> list[str]:
        found = (path.relative_to(self.folder).as_posix() for path in self.folder.rglob("*.json*"))
        return sorted(path for path in found if re.fullmatch(pattern, path))

    def read(self, path: str) -> Any:
        text = (self.folder / path).read_text("utf-8")
        return (
            [json.loads(line) for line in text.split("\n") if line] if path[-1] == "l" else json.loads(text)
        )


class Source(NamedTuple):
    repository: str
    commit: str
    licence: str
    paths: str
    """A regular expression."""
    read: Callable[[Clone, str], Iterator[Lesson]]
    most: int

    def lessons(self, clones: Path) -> list[Lesson]:
        clone = Clone(clones / self.repository)
        if not (paths := clone.paths(self.paths)):
            folder = shlex.quote(str(clone.folder))
            raise InputError(
                f"The files of {self.repository} are missing. Run: "
                f"git clone https://github.com/{self.repository} {folder} && "
                f"git -C {folder} checkout {self.commit}"
            )
        found = (lesson for path in paths for lesson in self.read(clone, path))
        return list({lesson.thought: lesson for lesson in found}.values())
