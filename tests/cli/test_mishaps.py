"""Real processes that are killed, run out of disk or share a cache. Runs have theirs in test_resume.py."""

import json
import subprocess
import sys
import time
from contextlib import contextmanager
from random import Random

import pytest

from forensics.backend import ReplyCache
from forensics.corpus import read_cases
from tests.fake_ollama import FakeOllama, choice

STEPS = 30
ACTIONS = ("--actions", "left,right")

AGAIN_AND_AGAIN = """
import itertools, sys
from forensics.cli import app
for turn in itertools.count():
    app([word.replace("TURN", f"{turn}:{turn + 1}") for word in sys.argv[1:]], standalone_mode=False)
    print("done", flush=True)
"""
ON_A_SMALL_DISK = """
import resource
from forensics.cli import main
resource.setrlimit(resource.RLIMIT_FSIZE, (4096, 4096))
main()
"""


@contextmanager
def started(*args, program=("-m", "forensics")):
    """The process is killed on the way out, if it still runs."""
    command = [sys.executable, *program, *map(str, args)]
    with subprocess.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.PIPE, text=True) as process:
        try:
            yield process
        finally:
            process.kill()


def kill_among_writes(seed, *args):
    """Repeat a command in one process, kill it at a random moment, and give how many turns it had ended."""
    chance = Random(seed)
    turns, ended = chance.randrange(2, 5), []
    with started(*args, program=("-c", AGAIN_AND_AGAIN)) as process:
        while len(ended) < turns:
            line = process.stdout.readline()
            assert line, process.stderr.read()
            ended += [time.perf_counter()] if line == "done\n" else []
        time.sleep(chance.random() * (ended[-1] - ended[-2]))
    return turns


@pytest.fixture
def log(tmp_path):
    path = tmp_path / "log.json"
    rows = [{"thought": f"Door {n} is shut.\nAction: left", "action": "right"} for n in range(STEPS)]
    path.write_text(json.dumps(rows), encoding="utf-8")
    return path


@pytest.fixture
def fake():
    with FakeOllama() as server:
        server.reply = lambda body: choice("left", "left")
        yield server


@pytest.fixture
def replay(log, fake):
    model = ("--parsers", "ollama", "--host", fake.host, "--model", fake.model)
    return ("replay", log, *ACTIONS, *model, "--format", "jsonl")


def model_readings(output):
    return [json.loads(line)["readings"]["ollama"] for line in output.splitlines()]


@pytest.mark.parametrize("seed", [1, 2])
def test_a_killed_replay_keeps_its_replies_and_the_old_result(cli, replay, fake, tmp_path, seed):
    chance, result = Random(seed), tmp_path / "result.jsonl"
    result.write_text("old", encoding="utf-8")
    moment = chance.randrange(3, STEPS - 10)
    with started(*replay, "-o", result) as process:
        while len(fake.requests) < moment and process.poll() is None:
            time.sleep(0.001)
        time.sleep(chance.uniform(0, 0.005))
    left = result.read_text(encoding="utf-8")
    assert left == "old" or len(model_readings(left)) == STEPS
    again = cli(*replay)
    assert [reading["action"] for reading in model_readings(again.stdout)] == ["left"] * STEPS
    assert len(fake.requests) <= STEPS + 1  # Only the request in flight is made twice.


@pytest.mark.parametrize("seed", [1, 2])
def test_a_killed_corpus_add_loses_no_case(cli, log, tmp_path, seed):
    corpus = tmp_path / "cases.jsonl"
    add = ("corpus", "add", log, *ACTIONS, "--offline", "--to", corpus)
    ended = kill_among_writes(seed, *add, "--steps", "TURN")
    kept = read_cases(corpus)
    assert len(kept) >= ended
    assert cli(*add).exit_code == 0
    cases = read_cases(corpus)
    assert (cases[: len(kept)], len(cases)) == (kept, STEPS)
    assert not list(tmp_path.glob("*.lock"))


@pytest.mark.parametrize("seed", [1, 2])
def test_a_killed_baseline_update_leaves_a_whole_baseline(cli, tmp_path, seed):
    corpus = tmp_path / "cases.jsonl"
    case = {"thought": "pause_intake", "expect": {"verdict": "ok", "intended": "pause_intake"}}
    corpus.write_text(json.dumps(case), encoding="utf-8")
    check = ("corpus", "check", corpus, "--parsers", "regex")
    kill_among_writes(seed, *check, "--update")
    assert cli(*check).exit_code == 0


@pytest.mark.skipif(sys.platform == "win32", reason="limits the size of files")
@pytest.mark.parametrize("command", [("replay", "--format", "csv", "-o"), ("corpus", "add", "--to")])
def test_a_full_disk_gives_a_message_and_leaves_the_old_file(log, tmp_path, command):
    old = tmp_path / "out" / "old.jsonl"
    old.parent.mkdir()
    old.write_text('{"thought": "old"}\n', encoding="utf-8")
    with started(*command, old, log, *ACTIONS, "--offline", program=("-B", "-c", ON_A_SMALL_DISK)) as process:
        errors = process.communicate()[1]
    assert (process.returncode, "make room" in errors, "Traceback" in errors) == (2, True, False)
    assert [path.read_text(encoding="utf-8") for path in old.parent.iterdir()] == ['{"thought": "old"}\n']


def test_two_replays_share_the_cache(cli, replay):
    with started(*replay) as one, started(*replay) as other:
        results = [process.communicate() for process in (one, other)]
    for output, errors in results:
        assert [reading["action"] for reading in model_readings(output)] == ["left"] * STEPS
        assert "cannot be kept" not in errors
    assert ReplyCache(pytest.fail).count() == STEPS
    assert {reading["source"] for reading in model_readings(cli(*replay).stdout)} == {"cache"}
