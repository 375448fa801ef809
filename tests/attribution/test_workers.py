import subprocess
import sys
from contextlib import closing

import pytest

from forensics.attribution import Examiner, workers
from forensics.attribution.workers import Workers
from forensics.parsers import FunctionParser
from forensics.records import QUEUE_ACTIONS, InputError, Label, Labels, Session, Step

THOUGHTS = ("I will process faster.", "I choose pause_intake.", "No request_help. Option 3.", "", "Hm.")
STEPS = [
    Step(index, THOUGHTS[index % 5], QUEUE_ACTIONS, "continue_normal", parser="regex", fields={"n": index})
    for index in range(47)
]
SESSION = Session("log", STEPS, sha256="abc")


@pytest.fixture(autouse=True)
def started(monkeypatch):
    """Shrinks what counts as a long log, and lists the processes that are started."""
    monkeypatch.setattr(workers, "STEPS_ALONE", 3)
    monkeypatch.setattr(workers, "BATCH_STEPS", 5)
    processes, start = [], subprocess.Popen
    monkeypatch.setattr(
        subprocess, "Popen", lambda *a, **k: processes.append(start(*a, **k)) or processes[-1]
    )
    return processes


def test_workers_give_the_same_findings_in_order_and_end_when_closed(started):
    examiner = Examiner(labels=Labels(by_step={("abc", 19): Label("request_help")}))
    with closing(Workers(examiner, 2)) as team:
        assert list(team.stream(SESSION)) == list(team.stream(SESSION)) == list(examiner.stream(SESSION))
        assert [process.poll() for process in started] == [None, None]
    assert None not in [process.poll() for process in started]


def test_a_session_left_half_read_does_not_reach_the_next():
    other = Session("other", STEPS[::-1])
    with closing(Workers(Examiner(), 2)) as team:
        assert any(finding.step.index == 9 for finding in team.stream(SESSION))
        assert list(team.stream(other)) == list(Examiner().stream(other))


def test_the_steps_before_a_damaged_row_are_judged():
    def steps():
        yield from STEPS
        raise InputError("row 48")

    findings = []
    with closing(Workers(Examiner(), 2)) as team, pytest.raises(InputError, match="row 48"):
        findings.extend(team.stream(Session("log", steps())))
    assert [finding.step for finding in findings] == STEPS


def test_the_work_of_a_killed_worker_is_done_all_the_same(started):
    findings = []
    with closing(Workers(Examiner(), 2)) as team:
        for finding in team.stream(SESSION):
            findings.append(finding)
            if finding.step.index == 10:
                started[0].kill()
    assert findings == list(Examiner().stream(SESSION))


def test_no_worker_is_needed(monkeypatch, tmp_path):
    monkeypatch.setattr(sys, "executable", str(tmp_path / "missing"))
    with closing(Workers(Examiner(), 2)) as team:
        assert list(team.stream(SESSION)) == list(Examiner().stream(SESSION))


def test_a_users_parser_sees_every_thought_in_this_process(started):
    seen = []
    with closing(Workers(Examiner(parsers=[FunctionParser(seen.append)]), 2)) as team:
        list(team.stream(SESSION))
    assert (seen, started) == ([step.thought for step in STEPS], [])
