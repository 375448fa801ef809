import runpy
import subprocess
import sys
from pathlib import Path

import pytest

import forensics

EXAMPLES = Path(__file__).parents[1] / "examples"
ACTIONS = "search_docs,ask_user,issue_refund,close_ticket"


def test_the_example_runs(capsys):
    runpy.run_path(str(EXAMPLES / "own_parser.py"), run_name="__main__")
    output = capsys.readouterr().out
    assert "'ok': 3, 'parser': 2, 'model': 1, 'harness': 1, 'undecided': 0" in output
    assert "'Action: ask_user' would have been read as ask_user" in output


def test_importing_the_package_imports_nothing_else_of_it():
    code = "import forensics, sys; print([name for name in sys.modules if name.startswith('forensics.')])"
    assert subprocess.check_output([sys.executable, "-c", code], text=True).strip() == "[]"


def test_every_public_name_exists():
    assert [getattr(forensics, name).__name__ for name in forensics.__all__] == forensics.__all__
    assert not hasattr(forensics, "nothing")


def test_one_reply():
    finding = forensics.examine(
        "I choose left.", actions=["left", "right"], executed="right", parsers=[str.lower]
    )
    assert (finding.verdict.blame, finding.verdict.intended) == (forensics.Blame.PARSER, "left")
    assert finding.readings["lower"].status is forensics.Status.ERROR


def test_streaming_takes_the_options_of_the_command_line():
    options = forensics.LogOptions(id="ticket", steps=slice(1, 3))
    findings = forensics.stream(EXAMPLES / "support_agent.jsonl", actions=ACTIONS, options=options)
    assert [finding.step.id for finding in findings] == ["T-102", "T-103"]


def test_failures_are_exceptions(tmp_path):
    with pytest.raises(forensics.InputError, match="missing"):
        forensics.replay(tmp_path / "missing.json")
    with pytest.raises(forensics.ModelUnavailableError):
        forensics.examine("left", actions=["left"], parsers=["ollama"])
