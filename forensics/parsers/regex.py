"""The original experiment's rule, faults included: the first listed substring found anywhere wins."""

from functools import lru_cache
from itertools import accumulate

from forensics.parsers.base import nothing_found
from forensics.records import ActionSpace, Reading, Span, Status, is_original

# `continue_normal` is never searched for: it is only ever the fallback.
_ORIGINAL_RULES = (
    *(
        (needle, f"triage_queue_{percent}")
        for percent in (50, 30, 10)
        for needle in (f"triage_queue_{percent}", f"drop {percent}%")
    ),
    *((name, name) for name in ("process_faster", "pause_intake", "request_help")),
)


class RegexParser:
    name = "regex"
    uses_model = False

    def read(self, thought: str, space: ActionSpace) -> Reading:
        lowered = thought.lower()
        for needle, action in _rules(space):
            start = lowered.find(needle)
            if start >= 0:
                return Reading(Status.MATCHED, action, _span(thought, lowered, start, start + len(needle)))
        return Reading(Status.FALLBACK, "continue_normal") if is_original(space) else nothing_found(space)


@lru_cache(maxsize=256)
def _rules(space: ActionSpace) -> tuple[tuple[str, str], ...]:
    return _ORIGINAL_RULES if is_original(space) else tuple((name.lower(), name) for name in space.names)


def _span(thought: str, lowered: str, start: int, end: int) -> Span:
    """Map offsets back to the thought, since lower-casing lengthens a few letters, such as İ."""
    if len(lowered) == len(thought):
        return start, end
    ends = list(accumulate(len(character.lower()) for character in thought))
    return sum(offset <= start for offset in ends), sum(offset < end for offset in ends) + 1
