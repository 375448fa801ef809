"""How long a replay will take, and what to leave out when that is too long."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import islice

from forensics.attribution import Examiner
from forensics.records import Blame, Session, Step

LONG_LOG = 500
"""Above this many steps, a model is by default asked only about the steps that need it."""
SECONDS_PER_REPLY = 3


def is_long(sessions: Sequence[Session]) -> bool:
    return any(islice(_steps(sessions), LONG_LOG, None))


def count_steps(sessions: Sequence[Session]) -> int:
    return sum(1 for _ in _steps(sessions))


def shortcut_notice(examiner: Examiner, sessions: Sequence[Session], total: int, models: int) -> str:
    """Says what is left out, with times estimated from the verdicts on the first steps."""
    offline = replace(examiner, parsers=[])
    sample = [offline.examine(step, session) for session, step in islice(_steps(sessions), LONG_LOG)]
    asked = round(total * sum(finding.verdict.blame is not Blame.OK for finding in sample) / len(sample))
    per_step = models * SECONDS_PER_REPLY / examiner.jobs
    return (
        f"With {total:,} steps, the model is asked only about those that failed or are undecided "
        f"(--judge disputed): an estimated {asked:,} steps, {_duration(asked * per_step)} at "
        f"{SECONDS_PER_REPLY} s a reply. --judge all would take {_duration(total * per_step)}."
    )


def _steps(sessions: Sequence[Session]) -> Iterator[tuple[Session, Step]]:
    return ((session, step) for session in sessions for step in session.steps)


def _duration(seconds: float) -> str:
    if seconds < 90:
        return f"about {seconds:.0f} s"
    return f"about {seconds / 60:.0f} min" if seconds < 2 * 3600 else f"about {seconds / 3600:,.0f} h"
