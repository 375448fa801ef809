"""Parser rules small enough to add to any loop. They are run over the log to see what each would mend.

None of them uses `intent`, whose verdicts they are measured against.
"""

import re
from collections.abc import Callable
from functools import lru_cache

from forensics.parsers.fuzzy import FuzzyParser
from forensics.parsers.reasoning import find_reasoning
from forensics.records import Space, Status

Rule = Callable[[str, Space], str | None]
"""Gives an action, or None to leave the step to the loop's own parser."""

_WORD = re.compile(r"[^\W_]+")
_LABEL = re.compile(r"\b(?:action|answer|choice|decision)\b[*_\"']{0,3}(?: is\b:?| ?[:=])", re.IGNORECASE)
_OPTION = re.compile(r"(?:\b(?:option|action|answer|choice)\W{0,6}|\A\W{0,6})(\d{1,3})\b(?!%|\.\d)", re.I)
_CALL = re.compile(r"""(?:"(?:name|tool|function|action)"\s{0,9}:\s{0,9}"|<function=)([^">]{1,200})""")
_NEXT_TURN = re.compile(r"^\W{0,4}(?:user|human|system|observation|question) ?:|<\|\w+\|>", re.I | re.M)
_LINE = 200


def only_name(text: str, space: Space) -> str | None:
    """The one action named, in whole words, whatever the case, separators and markup."""
    names = set(_names(text, space))
    return names.pop() if len(names) == 1 else None


def leading_name(text: str, space: Space) -> str | None:
    """The name that opens the last action line, or else the text, unless another name follows it."""
    line = _action_line(text) or text
    name = only_name(line, space)
    return name if name and _words(line).lower().startswith(_words(name).lower()) else None


def last_action_line(text: str, space: Space) -> str | None:
    """The first name after the last "Action:" or "answer is"."""
    return next(iter(_names(_action_line(text), space)), None)


def option_number(text: str, space: Space) -> str | None:
    numbers = {int(number) for number in _OPTION.findall(text)} & set(range(1, len(space.names) + 1))
    return space.names[numbers.pop() - 1] if len(numbers) == 1 else None


def closest_description(text: str, space: Space) -> str | None:
    reading = FuzzyParser().read(text, space)
    return reading.action if reading.status is Status.MATCHED else None


def written_call(text: str, space: Space) -> str | None:
    return next((name for name in _CALL.findall(text) if name in space.names), None)


def after_reasoning(text: str, space: Space) -> str | None:
    reasoning = find_reasoning(text)
    return only_name(reasoning.visible, space) if reasoning.blocks else None


def first_turn(text: str, space: Space) -> str | None:
    turn, *later = _NEXT_TURN.split(text)
    return only_name(turn, space) if later else None


def _action_line(text: str) -> str:
    *before, after = _LABEL.split(text)
    return after.lstrip()[:_LINE].partition("\n")[0] if before else ""


def _words(text: str) -> str:
    return " ".join(_WORD.findall(text))


def _names(text: str, space: Space) -> list[str]:
    """The actions that the text names, in its order."""
    pattern, names = _name_pattern(space)
    return [names[match.lastindex - 1] for match in pattern.finditer(_words(text)) if match.lastindex]


@lru_cache(maxsize=256)
def _name_pattern(space: Space) -> tuple[re.Pattern[str], list[str]]:
    """A group for each name, longest first. A one-letter name keeps its case, or "a" would be option A."""
    names = sorted(filter(_words, space.names), key=len, reverse=True)
    groups = (f"((?i:{_words(name)}))" if len(name) > 1 else f"({name})" for name in names)
    return re.compile(rf"\b(?:{'|'.join(groups) or '(?!)'})\b"), names
