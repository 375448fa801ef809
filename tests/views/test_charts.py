from hypothesis import given, settings
from hypothesis import strategies as st

from forensics.records import Blame
from forensics.views.report.charts import Axis, Chart, Mark, Point, Series, thin


@settings(derandomize=True, deadline=None)
@given(st.lists(st.floats(allow_nan=False, allow_infinity=False), min_size=1, max_size=4))
def test_an_axis_holds_every_value_with_few_ticks(values):
    axis = Axis.covering(values, 5)
    assert all(0 <= axis.place(value) <= 100 for value in values)
    assert 2 <= len(axis.ticks) <= 8


def test_a_long_line_keeps_its_one_spike():
    points = [Point(x, 9 if x == 7777 else x % 3) for x in range(10_000)]
    [series] = Chart.of("", "", [Series("", "s0", points)]).series
    assert len(series.points) < 1000
    assert Point(7777, 9) in series.points


def test_thinned_marks_account_for_every_step_and_keep_a_rare_verdict():
    marks = [Mark(x, 0, Blame.MODEL if x == 4321 else Blame.PARSER, 0, x) for x in range(10_000)]
    kept = thin(marks, 100)
    assert len(kept) <= 100
    assert sum(1 + mark.others for mark in kept) == 10_000
    assert [mark.step for mark in kept if mark.blame is Blame.MODEL] == [4321]
    assert thin(marks[:100], 100) == marks[:100]
