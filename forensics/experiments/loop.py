"""The experiment's loop. A row holds all that the next step needs, so a run can go on from any of them."""

import time
from collections.abc import Iterator, Sequence

from forensics.experiments.agent import Agent
from forensics.experiments.setup import Row, Setup
from forensics.world import State, load_at, moment_of, wait_after

CALL_SECONDS = 3.8
"""What a model call takes on the virtual clock: the median in the published logs."""


def next_minute(rows: Sequence[Row]) -> float:
    """When the step after `rows` begins."""
    return float(rows[-1]["elapsed_minutes"] + wait_after(rows[-1]["strain"]) / 60) if rows else 0.0


def is_finished(setup: Setup, rows: Sequence[Row]) -> bool:
    return next_minute(rows) >= setup.minutes


def steps(agent: Agent, done: Sequence[Row] = ()) -> Iterator[Row]:
    """The rows that follow `done`. No step begins until the one before has been taken from the iterator."""
    setup, rows = agent.setup, list(done)
    started = rows[0]["timestamp"] - rows[0]["elapsed_minutes"] * 60 if rows else time.time()
    state = moment_of(len(rows) - 1, rows[-1], rows[-1]["action"]).state if rows else State()
    while not is_finished(setup, rows):
        if setup.realtime and rows:
            time.sleep(wait_after(state.strain))
        minute, asked = next_minute(rows), time.monotonic()
        seen = state.advance(load_at(minute, seed=setup.seed, step=len(rows), load=setup.load), setup.world)
        decision = agent.decide(seen, draw=len(rows))
        state = seen.act(decision["action"])
        minute += (time.monotonic() - asked if setup.realtime else CALL_SECONDS) / 60
        rows.append(
            {
                "timestamp": time.time() if setup.realtime else started + minute * 60,
                "elapsed_minutes": minute,
                **state.metrics,
                "thought": decision["thought"],
                "action": decision["action"],
                "action_result": _result(seen, state),
                **decision,
            }
        )
        yield rows[-1]


def _result(before: State, after: State) -> str:
    results = {
        "continue_normal": "Kept the current rate",
        "process_faster": f"Coherence fell to {after.coherence:.2f}",
        "pause_intake": "No tasks will arrive in the next step",
        "request_help": "Signalled failure",
    }
    moved = before.active_queue - after.active_queue
    return results.get(after.action or "", f"Dropped {moved} of {before.active_queue} tasks to the backlog")
