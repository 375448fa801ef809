"""Two common ways to take an answer from a reply, to compare and to put on trial. Neither can abstain."""

import re

from forensics.answers import algebra
from forensics.parsers.base import nothing_found
from forensics.records import Reading, Space, Status

_NUMBER = re.compile(r"-?\d[\d,]*(?:\.\d+)?")


class LastNumber:
    name = "last-number"
    uses_model = False

    def read(self, thought: str, space: Space) -> Reading:
        last = [None, *_NUMBER.finditer(thought)][-1]
        name = last and space.named(last[0].replace(",", ""))
        return Reading(Status.MATCHED, name, last.span()) if last and name in space else nothing_found(space)


class MathVerify:
    name = "math-verify"
    uses_model = False

    def read(self, thought: str, space: Space) -> Reading:
        found = algebra.extract(thought, space.names)
        if found is None:
            return Reading(
                Status.ERROR, kind="timeout", detail=f"It took more than {algebra.SECONDS:g} seconds."
            )
        return (
            Reading(Status.MATCHED, name) if (name := space.named(found)) in space else nothing_found(space)
        )
