"""Runs, one after another: where each is logged, and what is left of them after an interruption."""

from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from pathlib import Path

from forensics.backend import ModelSettings, Server
from forensics.experiments import loop
from forensics.experiments.agent import Agent
from forensics.experiments.logbook import Logbook, new_logbook, open_logbook, read_rows
from forensics.experiments.setup import Row, Setup, setup_of
from forensics.parsers import load_parser
from forensics.records import InputError, ModelUnavailableError
from forensics.world import Outcome, moment_of


@dataclass(frozen=True)
class Run:
    """A run as far as it has got."""

    setup: Setup
    path: Path
    rows: Sequence[Row]

    @property
    def finished(self) -> bool:
        return loop.is_finished(self.setup, self.rows)

    @property
    def outcome(self) -> Outcome:
        return Outcome.of([moment_of(index, row, row["action"]) for index, row in enumerate(self.rows)])

    @property
    def defaults(self) -> int:
        """How often the parser found no action."""
        return sum(bool(row.get("default_ran")) for row in self.rows)

    def as_json(self) -> Row:
        counts = {"steps": len(self.rows), "defaults": self.defaults, "outcome": self.outcome.as_json()}
        return {"source": str(self.path), "parser": self.setup.parser, "seed": self.setup.seed} | counts


def paired(setup: Setup, parsers: Sequence[str], runs: int) -> list[Setup]:
    """Every parser on each of `runs` seeds, seed by seed, so that a batch cut short still holds pairs."""
    seeds = range(setup.seed, setup.seed + runs)
    return [replace(setup, parser=parser, seed=seed) for seed in seeds for parser in parsers]


def read_run(path: Path) -> Run:
    rows = read_rows(path)
    setup = setup_of(rows[0], path) if rows and "probe" not in rows[0] else None
    if setup is None:
        raise InputError(f"{path} was not written by `forensics run`, so it cannot be resumed.")
    run = Run(setup, path, rows)
    try:
        _ = run.outcome, run.finished, rows[0]["timestamp"] + 0, rows[0]["digest"]
    except (KeyError, TypeError, ValueError):
        raise InputError(f"{path} has a damaged row, so it cannot be resumed: start a new run.") from None
    return run


def runs_in(place: Path) -> list[Run]:
    """The run in a file, or those in a folder. Other logs in a folder are passed over."""
    if place.is_file():
        return [read_run(place)]
    runs = []
    for path in sorted(place.glob("*.json")):
        with suppress(InputError):
            runs.append(read_run(path))
    return runs


def is_file_name(place: Path) -> bool:
    return place.is_file() or (bool(place.suffix == ".json") and not place.is_dir())


def run_batch(setups: Sequence[Setup], settings: ModelSettings, place: Path, *, resume: bool) -> Iterator[Run]:
    """Carry out each setup, logging to the file or folder `place`. Yields the run after each of its steps.

    With `resume`, a run that `place` already holds goes on from its last row, or is yielded as it is.
    """
    if is_file_name(place) and len(setups) > 1:
        raise InputError(f"{len(setups)} runs cannot share the file {place}: give -o a folder.")
    begun = {run.setup: run for run in runs_in(place)} if resume else {}
    # Built first, so that a mistyped parser is not found hours into the batch.
    agents = [_agent(setup, settings) for setup in setups]
    for agent in agents:
        earlier = begun.get(agent.setup)
        if earlier and earlier.finished:
            yield earlier
            continue
        path = earlier.path if earlier else place
        with open_logbook(path) if is_file_name(path) else new_logbook(path) as logbook:
            if earlier is None and path.is_file():
                raise InputError(f"{path} exists: add --resume to finish it, or give -o another file.")
            yield from _carry_out(agent, logbook)


def _agent(setup: Setup, settings: ModelSettings) -> Agent:
    # The agent sets its own temperature on each call; a model parser uses that of the settings.
    server = Server(replace(settings, model=setup.model))
    return Agent(setup, server, load_parser(setup.parser, server))


def _carry_out(agent: Agent, logbook: Logbook) -> Iterator[Run]:
    digest = agent.server.require(ollama=True)
    if logbook.rows and logbook.rows[0]["digest"] != digest:
        raise ModelUnavailableError(
            f"{agent.setup.model} has changed since {logbook.path} was begun: restore it, or start a new run."
        )
    for row in loop.steps(agent, logbook.rows):
        logbook.append(row)
        yield Run(agent.setup, logbook.path, tuple(logbook.rows))
