"""From readings to verdicts."""

from forensics.attribution.examiner import Examiner

__all__ = ["Examiner"]
