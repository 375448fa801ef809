"""Stage 3, in a space of answers: every value that may be the reply's answer."""

import re
from collections.abc import Iterator
from itertools import pairwise

from forensics.parsers.intent.prose.mention import Form, Mention
from forensics.parsers.intent.prose.values.formulas import find_formulas
from forensics.parsers.intent.prose.values.numbers import find_numbers
from forensics.parsers.intent.prose.values.texts import find_texts
from forensics.parsers.intent.prose.values.value import A_TERM, Value
from forensics.parsers.intent.prose.words import Words
from forensics.parsers.intent.syntax.markers import Marker
from forensics.records import Space

_BLANKED = re.compile(r"(\n{8,})")
"""Where a reasoning block was."""
_JOINT = re.compile(
    r"[\s$*\\)}]*(?:,? ?(?:or|and)\b|,(?= ?(?:\$|\\\(|\w ?=)))[\s$*\\(]*(?:\w ?= ?)?(?:\\?boxed\{)?"
)
_RESULT = re.compile(r"(?:[=≈]|>>|\\approx|\b(?:equals|gives|get|makes|total of))[\s$\\*(€£]*+\Z")
_OPERAND = re.compile(r"(?:[+*/×÷·(]|\d ?-|\bx|\\times|\\cdot|\\div)[ $\\]*\Z")
_FIRST, _LAST = 3, 12
"""Of the values that nothing marks, only so many at each end of the reply are candidates."""


def find_values(words: Words, text: str, markers: list[Marker], space: Space) -> list[Mention]:
    """In the order of `text`, which is folded. No two overlap."""
    original = _unfolded(text, words.original)
    if space.answer_type == "text":
        found = list(find_texts(original, markers, space))
    else:
        formulas = find_formulas(original, markers) if space.answer_type == "math" else ()
        found = [*formulas, *find_numbers(original, text, space)]
    values: list[Value] = []
    for value in sorted(found, key=lambda one: (one.span[0], -one.span[1])):
        if not values or value.span[0] >= values[-1].span[1]:
            values.append(value)
    for pair in [pair for pair in pairwise(values) if _are_joined(text, *pair)]:
        for value in pair:  # Both may be the answer, or either.
            value.texts.clear()
    marked = {one.value[0] // 16 + step for one in markers for step in (0, 1)}
    mentions: list[Mention] = []
    for index, (value, uses) in enumerate(zip(values, _uses(original, values), strict=True)):
        is_candidate = not _FIRST <= index < len(values) - _LAST or value.span[0] // 16 in marked
        start, end = words.covering(value.span)
        if is_candidate and (mentions[-1].end if mentions else 0) <= start < end:
            mentions.append(_mention(start, end, value, original, *uses))
    return mentions


def _unfolded(text: str, original: str) -> str:
    """Folding makes "102" of "10²", so values are read in the original, with its reasoning blanked out."""
    pieces, at = _BLANKED.split(text), 0
    for index, piece in enumerate(pieces):
        pieces[index], at = piece if index % 2 else original[at : at + len(piece)], at + len(piece)
    return "".join(pieces)


def _are_joined(text: str, one: Value, other: Value) -> bool:
    is_a_term = A_TERM.match(text, other.span[1])
    return (
        one.texts != other.texts
        and not is_a_term
        and bool(_JOINT.fullmatch(text, one.span[1], other.span[0]))
    )


def _uses(original: str, values: list[Value]) -> Iterator[tuple[str, str]]:
    """How each is used, and was before: what was worked out is a likelier answer than what was given."""
    history: dict[str, str] = {}
    last_result = None
    for (start, end), texts, style in values:
        if A_TERM.match(original, end) or _OPERAND.search(original, max(0, start - 9), start):
            use = "operand"
        else:
            use = (
                "result"
                if style == "right side" or _RESULT.search(original, max(0, start - 14), start)
                else "stated"
            )
        value = texts[0] if texts else ""
        yield use, f"{history.get(value, 'new')} {value == last_result}"
        history[value] = f"{history.get(value, use).split()[0]} {use}"
        last_result = value if use == "result" else last_result


def _mention(start: int, end: int, value: Value, original: str, use: str, past: str) -> Mention:
    name, *others = value.texts or [""]
    line = original[max(0, value.span[0] - 200) : value.span[0]].rpartition("\n")[2]
    looks = (
        f"bold {line.count('**') % 2}",
        f"percent {name[-1:] == '%'}",
        f"one {name == '1'} {value.style}",
    )
    is_money = line.rstrip(" ").endswith(tuple("$€£"))
    return Mention(
        start,
        end,
        Form.VALUE if name else Form.DOUBTFUL,
        name or None,
        tuple(others),
        traits=(value.style, use, past, f"{use} {past}", *looks, f"money {is_money}"),
        is_worked_out=use == "result" or (use == "stated" and past.startswith("result")),
        is_new=use == "stated" and past.startswith("new"),
        span=value.span,
    )
