"""Retracing a log with the world's rules. Whatever is asked of a log rests on their fitting it."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from math import isclose

from forensics.records import InputError, Step
from forensics.world import Moment, Rules, State, moment_of


@dataclass(frozen=True)
class History:
    """A log that the world reproduces."""

    path: Sequence[Moment]
    rules: Rules

    def rerun(self, actions: Iterable[str | None]) -> list[Moment]:
        """The path under other actions, with the logged loads and times."""
        state, path = State(), []
        for logged, action in zip(self.path, actions, strict=True):
            state = state.advance(logged.state.load_level, self.rules).act(action)
            path.append(Moment(logged.index, logged.minutes, state))
        return path

    def seen_at(self, index: int) -> State:
        """What the agent was shown at a step. The log has the state after its action instead."""
        before = self.path[index - 1].state if index else State()
        return before.advance(self.path[index].state.load_level, self.rules)


def retrace(name: str, steps: Sequence[Step], actions: Iterable[str | None]) -> History:
    """Check every logged count and metric, and raise `InputError` at the first that differs."""
    if not steps:
        raise InputError(f"{name} has no steps: give a log of the queue loop.")
    rules = _rules(steps[0])
    state, path = State(), []
    for position, (step, action) in enumerate(zip(steps, actions, strict=True)):
        if step.index != position:
            raise InputError(
                f"{name}: step {position} is left out, and the world needs every step from the first. "
                "Give the whole log."
            )
        try:
            logged = moment_of(step.index, step.metrics, action)
        except KeyError as missing:
            raise InputError(
                f"{name}, step {step.index}: there is no number under {missing}. "
                "Give a log of the queue loop: a published one, or one from `forensics run`."
            ) from None
        if not 0 <= logged.state.load_level <= 1:
            raise _differs(name, step, "load_level", "a value from 0 to 1")
        state = state.advance(logged.state.load_level, rules).act(action)
        for metric, value in state.metrics.items():
            if not isclose(step.metrics.get(metric, value), value, abs_tol=1e-9):
                raise _differs(name, step, metric, f"{value:.10g}")
        path.append(logged)
    return History(path, rules)


def _rules(step: Step) -> Rules:
    settings = step.fields.get("settings")
    corrected = isinstance(settings, Mapping) and settings.get("world") == Rules.CORRECTED
    return Rules.CORRECTED if corrected else Rules.ORIGINAL


def _differs(name: str, step: Step, metric: str, expected: str) -> InputError:
    return InputError(
        f"{name}, step {step.index}: the log has {metric} {step.metrics[metric]:.10g}, where the world gives "
        f"{expected}. The world does not reproduce this log, so it cannot say what else would have happened. "
        "Give an unedited log of the queue loop."
    )
