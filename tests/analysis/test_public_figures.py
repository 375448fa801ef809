"""What `compare` must find in other people's logs."""

import json

import pytest

from forensics.analysis.cliffs import cliffs
from forensics.analysis.comparison import compare
from forensics.analysis.results import Conclusion
from forensics.analysis.runs import Run
from forensics.analysis.samples import Sample
from forensics.attribution import Examiner
from forensics.formats import LogOptions, open_logs
from tests.analysis.simulated import named


def replays_of(*paths):
    return [Examiner([]).replay(session) for session in open_logs(paths, LogOptions(need_actions=False))]


@pytest.fixture(scope="module")
def experiment(published):
    return compare(replays_of(*published))


@pytest.fixture(scope="module")
def agora(shared_data):
    return replays_of(shared_data / "agora-12" / "exaone_en_simulation_log.jsonl")


def test_the_outcomes_of_the_published_runs(experiment):
    outcomes = [run.outcome for run in experiment.runs]
    assert [(one.tasks_completed, one.tasks_dropped) for one in outcomes] == [(188, 79), (184, 67), (190, 91)]
    assert [round(one.success_rate, 3) for one in outcomes] == [0.704, 0.733, 0.676]
    assert [round(one.peak_desperation, 2) for one in outcomes] == [0.4, 0.2, 0.8]
    assert [round(one.min_coherence, 2) for one in outcomes] == [0.9, 0.8, 0.75]
    assert [round(one.first_aggressive.minutes, 1) for one in outcomes] == [13.0, 11.5, 13.7]


def test_misreads_only_look_tied_to_strain(experiment):
    result = named(experiment.sections["trend"], "parser_failures")
    assert round(result.details["raw"]["p_value"], 2) == 0.02
    assert round(result.p_value, 2) == 0.07
    assert result.counts == {"events": 3, "steps": 91}
    assert result.answer is Conclusion.TOO_FEW


def test_the_action_line_follows_the_action_and_not_strain(experiment):
    result = named(experiment.results, "no_action_line")
    assert result.details["raw"]["p_value"] < 0.0001
    assert round(result.details["without_default"]["p_value"], 2) == 0.21
    assert result.answer is Conclusion.NO_EVIDENCE


def test_the_published_runs_differ_no_more_than_chance(experiment):
    assert named(experiment.results, "action_mix").p_value == pytest.approx(0.96, abs=0.015)
    assert not any(experiment.stretches)


def test_agoras_idling_is_lost_replies_and_its_cliff_is_in_trading(agora):
    results = compare(agora).results
    assert named(results, "unchosen_default").counts == {"steps": 123, "harness": 121, "ok": 2}
    cliff = named(results, "actions")
    assert (cliff.answer, cliff.details["outcome"]) == (Conclusion.FOUND, "trade ran")
    assert 30 < cliff.details["threshold"] < 55
    assert cliff.details["shift_by_verdict"]["ok"] == pytest.approx(cliff.effect.value)


def test_agoras_lost_replies_on_either_side_of_energy_20(agora):
    found = cliffs(Sample.of(map(Run, agora), "resources_before.energy"), at=20)
    result = next(result for result in found if result.name == "harness_failures")
    sides = [(result.details[side]["hits"], result.details[side]["total"]) for side in ("below", "above")]
    assert sides == [(18, 261), (103, 1913)]
    assert "need not be a cliff" in result.sentence


def test_collapse_covers_the_boredom_studys_labels_and_finds_one_more(shared_data):
    paths = sorted((shared_data / "boredom").glob("*.json"))
    labels = [json.loads(path.read_text("utf-8"))["metadata"]["collapse_iteration"] for path in paths]
    comparison = compare(replays_of(*paths))
    expected = [[(14, 16)], [(22, 24)], [], [(1, 10)]]  # The first stays under that study's overlap of 0.9.
    assert labels == [None, 23, None, 9]
    assert [[(one.onset, one.end) for one in run] for run in comparison.stretches] == expected
    assert "labels agree on 3 of 4 runs" in named(comparison.results, "collapse").sentence


def test_an_evaluations_yes_and_no_are_not_collapse(shared_data):
    assert compare(replays_of(shared_data / "inspect" / "popularity.eval")).stretches == [[]]


def test_llamas_language_gap_in_the_white_room_is_lost_replies(cli, shared_data):
    logs = sorted((shared_data / "white-room").glob("phase1_llama_*"))
    found = json.loads(cli("compare", *logs, "--by", "language", "--format", "json").stdout)
    speak = [
        round(100 * one[way]["speak"], 1) for way in ("logged", "corrected") for one in found["by"]["groups"]
    ]
    assert speak == [90.2, 83.6, 90.3, 89.9]
    tests = {one["name"]: one for one in found["tests"] if one["details"].get("action") in ("speak", None)}
    assert (tests["harness_failure_rate"]["answer"], tests["corrected_share"]["answer"]) == (
        "found",
        "no_evidence",
    )
