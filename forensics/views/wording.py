"""Figures and names that more than one command shows."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import replace
from math import ceil, floor
from pathlib import PurePath

from forensics.analysis.proportions import Rate
from forensics.records import Session


def interval_text(rate: Rate) -> str:
    """Rounded outwards, so that it never claims more than the interval does."""
    if (interval := rate.interval) is None:
        return "-"
    low, high = (round(100 * end, 6) for end in interval)
    return f"{floor(low)}-{ceil(high)}%"


def short_names(sessions: Sequence[Session]) -> list[str]:
    """Each session under its file's name or, where two files share one, its path."""
    files = {session.source: PurePath(session.source).name for session in sessions}
    uses = Counter(files.values())
    short = {source: name if uses[name] == 1 else source for source, name in files.items()}
    return [replace(session, source=short[session.source]).name for session in sessions]
