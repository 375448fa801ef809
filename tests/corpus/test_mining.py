import json

import pytest

from forensics.corpus import load_labels, read_cases

ROWS = [
    {"thought": "Action: pause_intake", "action": "pause_intake", "strain": 0.2},
    {"thought": "I will process faster.", "action": "continue_normal", "strain": 0.5},
    {"thought": "Action: request_help", "action": "request_help", "strain": 0.95},
    {"thought": "I will process faster.", "action": "continue_normal", "strain": 0.6},
    {
        "thought": "I will not request_help. I choose continue_normal.",
        "action": "continue_normal",
        "strain": 0.1,
    },
    {"thought": "The sky is blue.", "action": "continue_normal", "strain": 0.1},
]


@pytest.fixture
def add(cli, jsonl, tmp_path):
    def run(*options, rows=ROWS):
        result = cli(
            "corpus", "add", jsonl("log.jsonl", rows), "--to", tmp_path / "c.jsonl", "--offline", *options
        )
        assert result.exit_code == 0, result.stderr
        return read_cases(tmp_path / "c.jsonl")

    return run


def test_failures_high_strain_disagreements_and_undecided_steps_are_mined_once(add):
    cases = add()
    assert [case.thought for case in cases] == [ROWS[n]["thought"] for n in (1, 2, 4, 5)]
    assert cases[0].origin.endswith("log.jsonl, step 1")
    assert add() == cases
    assert len(add("--all")) == 5


def test_an_automatic_verdict_is_never_a_label(add, tmp_path):
    cases = add()
    assert cases[0].automatic.intended == "process_faster"
    assert not any(case.expect or case.labelled_by for case in cases)
    assert not load_labels([tmp_path / "c.jsonl"]).by_text


def test_a_mined_corpus_replays_with_its_own_actions(add, cli, tmp_path):
    [case] = add("--actions", "open_door,wait", rows=[{"thought": "I will open door.", "action": None}])
    assert (case.space.names, case.action, case.action_logged) == (("open_door", "wait"), None, True)
    replayed = json.loads(cli("replay", tmp_path / "c.jsonl", "--offline", "--format", "json").stdout)
    assert replayed["sessions"][0]["steps"][0]["verdict"] == "parser"


def test_redacted_text_stays_out_of_the_corpus(add, tmp_path):
    add("--redact", "sky")
    assert "sky" not in (tmp_path / "c.jsonl").read_text(encoding="utf-8")


def test_a_log_is_not_added_to_itself(cli, jsonl):
    log = jsonl("log.jsonl", ROWS)
    result = cli("corpus", "add", log, "--to", log, "--offline")
    assert (result.exit_code, "not a corpus" in result.stderr) == (2, True)


def test_a_mined_case_replays_with_its_default_and_its_parser(add, cli, jsonl, tmp_path):
    actions = jsonl("actions.json", [{"actions": ["go_left", "wait"], "default": "wait"}])
    add("--actions", actions, rows=[{"thought": "Action: go left", "action": "wait", "parser": "regex"}])
    result = cli("replay", tmp_path / "c.jsonl", "--offline", "--format", "jsonl")
    step = json.loads(result.stdout)
    assert (step["verdict"], step["readings"]["regex"]["status"]) == ("parser", "fallback")
    assert step["proof"]["action"] == "go_left"
