"""To accuse takes more than to agree."""

import pytest

from forensics.attribution import Examiner
from forensics.records import ActionSpace, Reading, Status, Step


class Reader:
    name, uses_model = "intent", False

    def __init__(self, reading):
        self.read = lambda thought, space: reading


@pytest.mark.parametrize(
    ("reading", "ran", "blame"),
    [
        (Reading(Status.MATCHED, "a", confidence=0.8), "a", "ok"),
        (Reading(Status.MATCHED, "a", confidence=0.8), "b", "undecided"),
        (Reading(Status.MATCHED, "a", confidence=0.8), None, "undecided"),
        (Reading(Status.MATCHED, "a", confidence=0.95), "b", "parser"),
        (Reading(Status.MATCHED, "a", confidence=0.95, supported=("b",)), "b", "undecided"),
        (Reading(Status.MATCHED, "a", confidence=0.95, supported=("b",)), "c", "parser"),
        (Reading(Status.NONE, kind="refusal", confidence=0.8), "b", "undecided"),
        (Reading(Status.NONE, kind="refusal", confidence=0.95), "b", "model"),
        (Reading(Status.NONE, kind="repetition", supported=("b",)), "b", "undecided"),
    ],
)
def test_the_verdict_by_confidence_and_support(reading, ran, blame):
    step = Step(0, "text", ActionSpace.of(list("abc")), ran)
    verdict = Examiner(parsers=[], reader=Reader(reading)).examine(step).verdict
    assert (verdict.blame, verdict.confidence) == (
        blame,
        None if blame == "undecided" else reading.confidence,
    )
