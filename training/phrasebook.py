"""The files in `phrases/`: one to a genre, with `[parts]` whose lines are phrases.

In a phrase, `{a|b|}` is one of its alternatives, `{{` is a brace and `\\n` a line break. `reply` fills its
`$` slots.
"""

import re
from collections import defaultdict
from functools import cache
from pathlib import Path
from random import Random

Book = dict[str, list[str]]
"""Phrases by their part."""

_ALTERNATIVES = re.compile(r"\{([^{}]*)\}")
_ESCAPES = {"{{": "\x01", "}}": "\x02", "\\|": "\x03", "\\n": "\n"}
_RESTORED = str.maketrans("\x01\x02\x03", "{}|")


@cache
def book_of(genre: str) -> Book:
    """A genre's phrases, as often as the common ones. A language has only its own, as have answers."""
    if genre == "answers":
        return dict(_read(genre))
    if genre == "numbers":
        return (book := book_of("answers")) | {"choice": book["choice"] + book["sum"]}
    if len(genre) == 2:
        return {part[3:]: lines for part, lines in _read("languages").items() if part.startswith(f"{genre} ")}
    book = defaultdict(list, {part: list(lines) for part, lines in _read("common").items()})
    for part, lines in _read(genre).items():
        book[part] += lines * max(1, len(book[part]) // len(lines))
    return dict(book)


def draw(book: Book, part: str, random: Random) -> str:
    phrase = re.sub(r"\{\{|\}\}|\\[|n]", lambda found: _ESCAPES[found[0]], random.choice(book[part]))
    while found := _ALTERNATIVES.search(phrase):
        phrase = phrase[: found.start()] + random.choice(found[1].split("|")) + phrase[found.end() :]
    return phrase.translate(_RESTORED).strip(" ")


def _read(name: str) -> Book:
    found: Book = defaultdict(list)
    part = ""
    for line in (Path(__file__).with_name("phrases") / f"{name}.txt").read_text("utf-8").splitlines():
        if heading := re.fullmatch(r"\[([a-z_ ]+)\]", line):
            part = heading[1]
        elif part:
            found[part].append(line)
    return found
