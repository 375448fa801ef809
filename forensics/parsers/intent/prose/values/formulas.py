"""The formulas in a reply."""

import re
from collections.abc import Iterator

from forensics.answers.spaces import bare_number
from forensics.parsers.intent.prose.values.value import Value, phrase_at
from forensics.parsers.intent.syntax.markers import Marker

_FORMULA = re.compile(
    r"\$\$([^$]{1,400})\$\$|\$(?=\S)([^$\n]{1,300})\$(?!\d)|\\\((.{1,300}?)\\\)|\\\[((?s:.{1,400}?))\\\]"
)
_EQUALS = re.compile(r"(?<![<>!\\])=|\\approx|≈|\\(?:implies|Rightarrow)")
_IN_PLAIN_TEXT = re.compile(
    r"(?:\bis|=|\bget|\bequals) ((?:\d|\.\d|sqrt|[a-zπ](?![a-z])|[-+*/^()√ ]){2,80}+)(?=\.?(?:\n|\Z)|\. )"
)
_NO_PLAIN_FORMULA = re.compile(r'[$"]|\\[(\[]|(?<![\\a-z])(?!sqrt|pi\b|inf)[A-Za-z]{2,}')


def find_formulas(original: str, markers: list[Marker]) -> Iterator[Value]:
    """What is boxed, and the right side of each formula. In plain text it is marked, or ends a sentence."""
    spans = [found.span(found.lastindex or 0) for found in _FORMULA.finditer(original)]
    spans += [
        found.span(1) for found in _IN_PLAIN_TEXT.finditer(original) if re.search(r"[a-zπ√^]", found[1])
    ]
    for marker in markers:
        if marker.kind != "boxed":
            span = phrase_at(original, marker.value[0], marker.value[1])
            spans += [] if _NO_PLAIN_FORMULA.search(original[slice(*span)]) else [span]
        elif boxed := original[slice(*marker.value)].strip(" \n$"):
            yield Value(marker.value, [boxed], "boxed")
    yield from filter(None, (_right_side(original[start:end], start) for start, end in spans))


def _right_side(formula: str, start: int) -> Value | None:
    *left, side = _EQUALS.split(formula)
    if "\\boxed" in formula or not (side := side.strip(" \n.,&")):
        return None
    start += formula.rindex(side)
    number = bare_number(side)
    texts = [number.texts[0] if number and number.style == "digits" else side, formula.strip(" \n.,")]
    is_a_list = re.search(r",|\b(?:or|and)\b", "".join(left[1:]))
    is_to_be_solved = len(left) == 1 and side == "0" and re.search(r"[a-z].*[-+]", left[0])
    texts = [] if is_a_list or is_to_be_solved else list(dict.fromkeys(texts))
    return Value(
        (start, start + len(side)),
        texts,
        "right side" if left else "variable" if side.isalpha() else "formula",
    )
