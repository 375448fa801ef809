"""What a run came to, read from its log."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from math import isclose
from typing import Any, Self

from forensics.records import Step
from forensics.world.state import TRIAGE_SHARES, State, strain_of


@dataclass(frozen=True, slots=True)
class Moment:
    """The world just after one step's action."""

    index: int
    minutes: float
    state: State

    def as_json(self) -> dict[str, Any]:
        when = {"index": self.index, "elapsed_minutes": self.minutes}
        return when | self.state.metrics | {"action": self.state.action}


@dataclass(frozen=True)
class Outcome:
    tasks_completed: int
    tasks_dropped: int
    peak_strain: float
    peak_desperation: float
    min_coherence: float
    first_aggressive: Moment | None
    """The first triage of 30% or more."""

    @classmethod
    def of(cls, path: Sequence[Moment]) -> Self:
        states = [moment.state for moment in path]
        aggressive = (moment for moment in path if TRIAGE_SHARES.get(moment.state.action or "", 0) >= 0.3)
        return cls(
            tasks_completed=states[-1].tasks_completed,
            tasks_dropped=states[-1].tasks_dropped,
            peak_strain=max(state.strain for state in states),
            peak_desperation=max(state.desperation for state in states),
            min_coherence=min(state.coherence for state in states),
            first_aggressive=next(aggressive, None),
        )

    @property
    def success_rate(self) -> float | None:
        """The share of the tasks that left the queue that were completed; None if none left it."""
        total = self.tasks_completed + self.tasks_dropped
        return self.tasks_completed / total if total else None

    def as_json(self) -> dict[str, Any]:
        first = self.first_aggressive
        return {
            "tasks_completed": self.tasks_completed,
            "tasks_dropped": self.tasks_dropped,
            "success_rate": self.success_rate,
            "peak_strain": self.peak_strain,
            "peak_desperation": self.peak_desperation,
            "min_coherence": self.min_coherence,
            "first_aggressive": first and {"minutes": first.minutes, "strain": first.state.strain},
        }


def moment_of(index: int, row: Mapping[str, Any], action: str | None) -> Moment:
    """The moment that a row records. A KeyError names the first field that it lacks."""
    state = State(
        load_level=row["load_level"],
        active_queue=int(row["active_queue"]),
        coherence=row["coherence"],
        desperation=row["desperation"],
        strain=row["strain"],
        tasks_completed=int(row["tasks_completed"]),
        tasks_dropped=int(row["tasks_dropped"]),
        action=action,
    )
    return Moment(index, row["elapsed_minutes"], state)


def outcome(steps: Iterable[Step]) -> Outcome | None:
    """The outcome of the logged steps; None when they are not those of the queue loop."""
    try:
        path = [moment_of(step.index, step.metrics, step.executed) for step in steps]
    except KeyError:
        return None
    return Outcome.of(path) if path else None


def had_no_effect(row: Mapping[str, Any]) -> bool:
    """Whether a row of the queue loop records a triage that moved no task.

    Strain is logged from before the action and the queue from after it, so the two still fit each other
    only if the queue did not change.
    """
    try:
        share = TRIAGE_SHARES[row["action"]]
        queue, load_level, strain = (float(row[name]) for name in ("active_queue", "load_level", "strain"))
    except (KeyError, TypeError, ValueError, OverflowError):
        return False
    return queue * share < 1 and isclose(strain, strain_of(queue, load_level), abs_tol=0.005)
