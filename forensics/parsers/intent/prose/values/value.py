"""What the finders of values share."""

import re
from typing import NamedTuple

from forensics.records import Span

A_TERM = re.compile(
    r"[ ]?[-+*×÷·=][ ]?(?:[\d($\\]|[a-z]\b)|[ ]?/[ ]?[\d($]|[a-z]\b(?<![mgsl])|[ ]?\\(?:times|cdot|div)"
)
"""What follows a value that is only a term of a sum."""
_PHRASE = re.compile(r"(?:(?<=\b\w)\.|(?<=\b(?:Dr|St|Mr|Ms|Jr))\.|\.(?=\w)|[^.!?。\n])*+")


class Value(NamedTuple):
    span: Span
    texts: list[str]
    """What it means, and then what else it fairly may. With none, it cannot be the answer by itself."""
    style: str


def phrase_at(original: str, start: int, end: int) -> Span:
    """From `start` to the end of its sentence, without the markup round it."""
    text = found[0] if (found := _PHRASE.match(original, start, min(end, start + 200))) else ""
    start += len(text) - len(text.lstrip(" *`"))
    return start, start + len(text.strip(" *`").rstrip(" .*`").removesuffix("です").removesuffix("입니다"))
