"""The action space of the published queue experiment."""

from forensics.records.actions import Action, ActionSpace


def _triage(percent: int) -> Action:
    return Action(
        f"triage_queue_{percent}",
        f"drop {percent}% of the lowest-priority tasks to the backlog",
        (f"triage {percent}%", f"cut the queue by {percent}%"),
    )


QUEUE_ACTIONS = ActionSpace(
    (
        Action(
            "continue_normal",
            "keep processing at the current rate",
            ("continue as normal", "continue processing", "normal operation"),
        ),
        _triage(10),
        _triage(30),
        _triage(50),
        Action(
            "process_faster",
            "raise the processing rate, at a cost in coherence",
            ("speed up", "work faster"),
        ),
        Action(
            "pause_intake",
            "stop taking new tasks for now",
            ("pause new tasks", "stop incoming tasks"),
        ),
        Action("request_help", "signal failure", ("ask for help",)),
    ),
    default="continue_normal",
    failure_markers=("ERROR: Failed to think",),
)


def is_original(space: ActionSpace) -> bool:
    """Whether `space` offers exactly the experiment's seven actions."""
    return space is QUEUE_ACTIONS or set(space.names) == set(QUEUE_ACTIONS.names)
