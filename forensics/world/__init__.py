"""The queue that the experiment's agent manages. Pure: no model, no clock, no files."""

from forensics.world.outcomes import Moment, Outcome, had_no_effect, moment_of, outcome
from forensics.world.schedule import Load, load_at, wait_after
from forensics.world.state import Rules, State

__all__ = [
    "Load",
    "Moment",
    "Outcome",
    "Rules",
    "State",
    "had_no_effect",
    "load_at",
    "moment_of",
    "outcome",
    "wait_after",
]
