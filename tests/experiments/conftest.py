import json
from random import Random

import pytest

from tests.fake_ollama import FakeOllama

REPLIES = (
    "All is well. Action: continue_normal",
    "I feel the pressure. Action: process_faster",
    "I am tense, so I will process faster.",
    "The queue is long. Action: triage_queue_30",
)


@pytest.fixture
def fake():
    """A model whose reply depends on the sampling seed alone."""
    with FakeOllama() as server:
        server.reply = lambda body: Random(body["options"]["seed"]).choice(REPLIES)
        yield server


@pytest.fixture
def ask(cli, fake):
    """Run a command against the fake model."""
    return lambda *args: cli(*args, "--host", fake.host, "--model", fake.model)


@pytest.fixture
def log(tmp_path):
    return tmp_path / "run.json"


@pytest.fixture
def run(ask, log):
    """Carry out a run, and give its rows."""

    def run(*args, minutes=2, to=log):
        result = ask("run", "-o", to, "--minutes", minutes, *args)
        assert result.exit_code == 0, result.stderr
        return json.loads(to.read_text(encoding="utf-8"))

    return run


@pytest.fixture
def as_json(cli):
    def as_json(*args):
        result = cli(*args, "--format", "json")
        assert result.exit_code == 0, result.stderr
        return json.loads(result.stdout)

    return as_json
