"""Choosing the parsers for a job, given what was asked for and whether a model can be had."""

from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

from forensics.backend import ModelSettings, Server
from forensics.parsers import recorded
from forensics.parsers.base import Parser
from forensics.parsers.intent import IntentParser
from forensics.parsers.model import ModelParser
from forensics.parsers.registry import BUILT_IN, ParserLike, load_parser
from forensics.records import ModelUnavailableError, Reading, Space, Status

_OFFLINE = Reading(Status.NOT_RUN, detail="Not asked: --offline opens no connection.")


@dataclass
class OptionalModelParser:
    """A model parser that nobody named: live if it can be, else recorded, else not run."""

    name: str
    live: Parser | None = None
    absent: Reading = _OFFLINE
    """The reading when there is neither a live parser nor a recording."""
    uses_model: bool = True

    def read(self, thought: str, space: Space) -> Reading:
        reading = self.live.read(thought, space) if self.live else self.absent
        if reading.status is not Status.NOT_RUN:
            return reading
        return recorded.shipped_recordings().get(recorded.Key.of(self.name, thought, space), reading)


def assemble(
    names: Sequence[ParserLike] | None, settings: ModelSettings, *, offline: bool, scorer: Path | None = None
) -> list[Parser]:
    """The parsers that are named, whose model must be live; or, with no names, all that are built in."""
    server = Server(settings)
    parsers = [load_parser(name, server) for name in dict.fromkeys(BUILT_IN if names is None else names)]
    parsers = [IntentParser(scorer) if type(one) is IntentParser else one for one in parsers]
    problems = {} if offline else _problems(parsers)
    if names is not None:
        for parser in parsers:
            if parser.uses_model and offline:
                raise ModelUnavailableError(
                    f"The {parser.name} parser needs a model: drop --offline, or leave it out of --parsers."
                )
            if parser.name in problems:
                raise ModelUnavailableError(f"The {parser.name} parser cannot run. {problems[parser.name]}")
        return parsers

    def optional(parser: Parser) -> Parser:
        if parser.name in problems:
            return OptionalModelParser(
                parser.name, absent=Reading(Status.NOT_RUN, detail=problems[parser.name])
            )
        return OptionalModelParser(parser.name, None if offline else parser)

    if problems:
        reasons = " ".join(dict.fromkeys(problems.values()))
        settings.warn(f"Not run, except for recorded readings: {' and '.join(problems)}. {reasons}")
    return [optional(parser) if parser.uses_model else parser for parser in parsers]


def is_live(parser: Parser) -> bool:
    """Whether `parser` will call a model. One that only stands in for a model parser costs no time."""
    return parser.live is not None if isinstance(parser, OptionalModelParser) else parser.uses_model


def _problems(parsers: Sequence[Parser]) -> dict[str, str]:
    """Why each model parser that cannot run cannot, and the fix."""
    problems = {}
    for parser in parsers:
        if isinstance(parser, ModelParser):
            try:
                parser.require()
            except ModelUnavailableError as error:
                problems[parser.name] = str(error)
    return problems
