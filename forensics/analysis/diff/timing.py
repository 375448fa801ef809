"""A stopwatch for the parsers that keep no time of their own."""

from dataclasses import replace
from time import perf_counter

from forensics.attribution import Examiner
from forensics.parsers import Parser
from forensics.records import ActionSpace, Reading


def timed(examiner: Examiner) -> Examiner:
    """The same examiner, with the time taken on every reading."""
    parsers = [_with_stopwatch(parser) for parser in examiner.parsers]
    return replace(
        examiner, parsers=parsers, baseline=examiner.baseline and _with_stopwatch(examiner.baseline)
    )


def _with_stopwatch(parser: Parser) -> Parser:
    # A model's reading already says how long it first took, which a cache hit would hide.
    return parser if parser.uses_model else _Timed(parser)


class _Timed:
    uses_model = False

    def __init__(self, parser: Parser) -> None:
        self.name, self._parser = parser.name, parser

    def read(self, thought: str, space: ActionSpace) -> Reading:
        start = perf_counter()
        reading = self._parser.read(thought, space)
        return replace(reading, seconds=perf_counter() - start)
