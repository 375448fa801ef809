"""`compare --by`, and what a comparison leaves out."""

import json
from dataclasses import replace
from random import Random

import pytest

from forensics.analysis.comparison import compare
from forensics.records import InputError
from tests.analysis.simulated import OTHERS, finding, replay

FAVOURITE, OTHER = OTHERS[:2]


def agents(language, *, lost=0.0, misread=0.0, leaning=0.8, count=12, seed=0):
    random = Random(f"{language} {seed}")

    def step(index):
        luck = random.random()
        blame = "harness" if luck < lost else "parser" if luck < lost + misread else "ok"
        meant = FAVOURITE if random.random() < leaning else OTHER
        return finding(index, 0.5, blame, meant, language=language, agent=index % count)

    return replay(list(map(step, range(1200))), language)


def shares(comparison):
    return {one.name: one for one in comparison.results if one.details.get("action") == FAVOURITE}


@pytest.mark.parametrize(("fault", "cause"), [("lost", "harness"), ("misread", "parser")])
def test_a_gap_that_is_an_artefact_goes_when_it_is_corrected(fault, cause):
    found = shares(compare([agents("en"), agents("ko", **{fault: 0.2})], by="language"))
    assert (found["logged_share"].answer, found["corrected_share"].answer) == ("found", "no_evidence")
    assert found["corrected_share"].details["artefact"][cause] == pytest.approx(-0.16, abs=0.03)


@pytest.mark.parametrize("count", [1, 12])
def test_a_real_gap_stays(count):
    runs = [agents("en", count=count), agents("ko", leaning=0.6, count=count)]
    result = shares(compare(runs, by="language"))["corrected_share"]
    low, high = result.effect.interval
    assert result.answer == "found" and low < -0.2 < high
    assert ("luck of a run" in result.sentence) == (count == 1)


def test_groups_that_are_alike_seldom_seem_to_differ():
    pairs = ([agents("en", seed=seed), agents("ko", seed=seed)] for seed in range(20))
    assert sum(shares(compare(pair, by="language"))["logged_share"].significant for pair in pairs) <= 3


def test_a_group_whose_replies_were_all_lost_has_no_corrected_share():
    comparison = compare([agents("en"), agents("ko", lost=1.0)], by="language")
    assert list(shares(comparison)) == ["logged_share"]
    assert json.loads(json.dumps(comparison.as_json()))["by"]["groups"][1]["corrected"][FAVOURITE] is None


def test_a_field_that_is_missing_or_has_too_many_values():
    with pytest.raises(InputError, match=r"No step has the field tongue.*language"):
        compare([agents("en")], by="tongue")
    with pytest.raises(InputError, match="has 50 values"):
        compare([agents("en", count=50)], by="agent")


def test_a_constant_metric_gets_one_line():
    comparison = compare([agents("en", lost=0.1)])
    assert "No trend or cliff was sought: strain is constant, at 0.5." in comparison.notes
    assert comparison.tests_made == 0


def conversation(thoughts, source):
    findings = (finding(index, thought=thought) for index, thought in enumerate(thoughts))
    return replay([replace(one, step=replace(one.step, space=None)) for one in findings], source)


def test_an_outage_in_a_conversation_is_no_collapse():
    outage = ["Error: 429 Too Many Requests, rate limit exceeded for this organization"] * 6
    assert compare([conversation(outage, "a")]).stretches == [[]]


def test_identical_conversations_count_once():
    thoughts = ["I wait here and watch the clock go round."] * 4
    assert len(compare([conversation(thoughts, "a"), conversation(thoughts, "b")]).runs) == 1
