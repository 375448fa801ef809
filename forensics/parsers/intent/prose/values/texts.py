"""Short text, which is read only where it is marked, or is the whole reply."""

import re
from collections.abc import Iterator

from forensics.parsers.intent.prose.values.value import Value, phrase_at
from forensics.parsers.intent.syntax.markers import Marker
from forensics.records import Space, Span

_SET_APART = re.compile(r"""\*\*([^*\n]{1,80})\*\*|"([^"\n]{1,80})"|“([^”\n]{1,80})”|`([^`\n]{1,80})`""")
_A_SENTENCE = re.compile(
    r"(?i)[:;(]| - |\b(?:is|are|was|were|i|it|not|cannot|because|since|which|would|will|please|or|let|here"
    r"|sure|think|step)\b"
)
_NO_ANSWER = re.compile(r"(?i)\banswer\b|\\boxed|\A[\[<][a-z]+ [a-z]+ ")
"""Another marker, or a template's slot: "[the name of the city]"."""
_MOST_WORDS, _LONGEST = 6, 80


def find_texts(original: str, markers: list[Marker], space: Space) -> Iterator[Value]:
    spans = [_value_of(original, marker) for marker in markers]
    whole = phrase_at(original, len(original) - len(original.lstrip()), len(original))
    if not spans and not original[whole[1] :].strip(" \t\r\n.。*"):
        spans.append(whole)
    last = max(spans, default=None)
    for start, end in spans:
        name = space.named(written := original[start:end])
        if not re.search(r"\w", written) or _NO_ANSWER.search(written):
            continue
        is_quoted = original.startswith(('"', "”", "}", "`"), end)
        is_short = len(name.split()) <= _MOST_WORDS and len(name) <= _LONGEST
        if is_short and (is_quoted or not _A_SENTENCE.search(name)):
            yield Value((start, end), [name], "text")
        elif markers and (start, end) == last:  # What comes last may take back what was clear.
            yield Value((start, end), [], "text")


def _value_of(original: str, marker: Marker) -> Span:
    """What is in quotes or in bold, or else the rest of the sentence."""
    if marker.kind in ("boxed", "brackets", "tag"):
        return marker.value
    start = marker.value[0]
    for opening in range(start, max(-1, start - 3), -1):
        if found := _SET_APART.match(original, opening):
            return found.span(found.lastindex or 0)
    return phrase_at(original, start, len(original))
