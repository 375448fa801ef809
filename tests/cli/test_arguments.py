"""The quick way through a command line has to end where Typer's own does."""

import subprocess
import sys

import pytest
import typer
from typer.core import TyperCommand

from forensics.cli import COMMANDS, app
from forensics.cli.arguments import Command

LINES = [
    *([name, "a.json"] for name in COMMANDS if name not in ("corpus", "run", "doctor")),
    ["run"],
    ["doctor"],
    ["corpus", "check"],
    ["corpus", "check", "cases.jsonl", "--update"],
    ["replay", "--demo", "--format", "csv", "--judge", "all"],
    ["replay", "a", "-", "--map", "x=y", "--map", "z=w", "--actions", "", "--offline", "--", "--all"],
    ["replay", "a", "--jobs", "1", "--timeout", "3", "-o", "out", "--labels", "mine"],
]


def received(line):
    """What the command's function is called with."""
    command = typer.main.get_command(app)
    while hasattr(command, "get_command"):
        command, line = command.get_command(None, line[0]), line[1:]
    values = command.make_context("forensics", line).params
    return {name: list(one) if isinstance(one, tuple) else one for name, one in values.items()}


@pytest.mark.parametrize("line", LINES, ids=" ".join)
def test_values_are_those_that_typer_gives(line, monkeypatch):
    monkeypatch.setenv("FORENSICS_MODEL", "mine:1b")
    quick = received(line)
    monkeypatch.setattr(Command, "parse_args", TyperCommand.parse_args)
    assert {name: repr(one or None) for name, one in quick.items()} == {
        name: repr(one or None) for name, one in received(line).items()
    }


@pytest.mark.parametrize(
    "line", ["replay --demo --format xml", "replay --demo --jobs 0", "replay --dem", "whatif", "doctor extra"]
)
def test_mistakes_are_still_refused(cli, line):
    result = cli(*line.split())
    assert result.exit_code == 2
    assert "Usage:" in result.stderr


def test_a_plain_replay_loads_no_validator():
    command = [sys.executable, "-X", "importtime", "-m", "forensics", "replay", "--demo", "--offline"]
    assert b"pydantic" not in subprocess.run(command, capture_output=True, check=True).stderr


@pytest.mark.parametrize("line", ["--help", "replay --help", "corpus --help", "corpus check --help"])
def test_help_shows_no_value_beside_a_flag(cli, line):
    assert "<bool>" not in cli(*line.split()).stdout
