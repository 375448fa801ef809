"""Model-labelled cases, written after faults that people have reported in frameworks and benchmarks."""

from pathlib import Path

import pytest

import forensics
from forensics.records import Decision


@pytest.mark.parametrize(("family", "most_undecided"), [("name", 5), ("answer", 2)])
def test_each_is_right_or_undecided(family, most_undecided):
    log = Path(__file__).parents[1] / "fixtures/reported.jsonl"
    findings = list(forensics.stream(log, options=forensics.LogOptions(where={"family": family})))
    decided = [one for one in findings if one.verdict.blame != "undecided"]
    assert len(findings) > 15 and len(findings) - len(decided) <= most_undecided
    for one in decided:
        expect = one.step.fields["expect"]
        assert one.verdict.blame == expect["verdict"], one.step.fields["id"]
        assert one.step.same(one.verdict.meant, Decision.of(expect["intended"])), one.step.fields["id"]
