"""Whose fault a step was."""

from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from enum import StrEnum
from itertools import combinations, starmap
from typing import Literal

from forensics.records.arguments import Arguments
from forensics.records.readings import Reading, Span, Status
from forensics.records.spaces import Decision, Space
from forensics.records.steps import Session, Step


class Blame(StrEnum):
    OK = "ok"
    PARSER = "parser"
    MODEL = "model"
    HARNESS = "harness"
    UNDECIDED = "undecided"


FAILURES = (Blame.PARSER, Blame.MODEL, Blame.HARNESS)


class Grade(StrEnum):
    """How a reading or a verdict fares against a known answer."""

    RIGHT = "right"
    WRONG = "wrong"
    FELL_BACK = "fell_back"
    """Found nothing, and the default was not what was meant."""
    UNDECIDED = "undecided"
    """The parser abstained, or the verdict was `undecided`, where there is an answer."""
    ERROR = "error"

    @property
    def rank(self) -> int:
        """No answer is worse than the right one, and better than a wrong one."""
        return {Grade.RIGHT: 2, Grade.UNDECIDED: 1, Grade.FELL_BACK: 1}.get(self, 0)


@dataclass(frozen=True, slots=True)
class Proof:
    """A rewording of the thought that the parser on trial was run on, and read correctly."""

    parser: str
    text: str
    action: str
    """What the parser reads in `text`: the intended action."""
    replaced: str | None
    """The words that gave way to the exact name, if any did."""
    masked: tuple[str, ...] = ()
    """The mentions that had to be hidden."""
    repairs: tuple[str, ...] = ()
    """The repairs that were made to a call."""
    altered: tuple[str, ...] = ()
    """If there are any, `text` is the reply itself, and the parser altered these arguments again."""


@dataclass(frozen=True, slots=True)
class Verdict:
    blame: Blame
    """Shown, and written to JSON, as `verdict`."""
    kind: str
    reason: str
    intended: str | None = None
    """Set when the blame is `ok` or `parser`."""
    executed: str | None = None
    """What ran: the logged action or, where none was logged, the baseline parser's reading."""
    span: Span | None = None
    notes: tuple[str, ...] = ()
    proof: Proof | None = None
    decided_by: Literal["log", "label", "intent", "witness"] | None = None
    disputed: bool = False
    """A model parser read the step otherwise."""
    intended_arguments: Arguments | None = None
    executed_arguments: Arguments | None = None
    repairs: tuple[str, ...] = ()
    """What the call needed before it could be read."""
    confidence: float | None = None
    """The probability of the reading on which it rests, where that is `intent`'s and has one."""

    @property
    def meant(self) -> Decision | None:
        return Decision.of(self.intended, self.intended_arguments)

    @property
    def ran(self) -> Decision | None:
        return Decision.of(self.executed, self.executed_arguments)

    def agrees_with(self, reading: Reading, space: Space | None = None) -> bool | None:
        """Whether `reading` says what this verdict says; None when either has nothing to compare."""
        if not reading.answered or self.blame in (Blame.HARNESS, Blame.UNDECIDED):
            return None
        if self.intended is None:
            refused = (
                space is not None and self.kind == "invalid_arguments" and not space.accepts(reading.decision)
            )
            return refused or reading.status in (Status.NONE, Status.ABSTAINED)
        return space.same(reading.decision, self.meant) if space else reading.action == self.intended


@dataclass(frozen=True, slots=True)
class Finding:
    """A step with every parser's reading of it, and the verdict."""

    step: Step
    readings: Mapping[str, Reading]
    verdict: Verdict

    @property
    def failed(self) -> bool:
        return self.verdict.blame in FAILURES

    @property
    def parsers_disagree(self) -> bool:
        """Whether two parsers give different answers. One that abstained or did not run gives none."""
        answers = (one.decision for one in self.readings.values() if one.action or one.status is Status.NONE)
        return not all(starmap(self.step.same, combinations(answers, 2)))


@dataclass(frozen=True)
class Replay:
    """A session with all its findings, held in memory."""

    session: Session
    findings: Sequence[Finding]

    @property
    def summary(self) -> dict[str, int]:
        counts = Counter(finding.verdict.blame for finding in self.findings)
        return {"steps": len(self.findings)} | {blame.value: counts[blame] for blame in Blame}
