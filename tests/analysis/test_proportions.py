import numpy as np
import pytest

from forensics.analysis import proportions
from forensics.analysis.proportions import Rate, band_cuts, band_names, band_of, trend_test


def test_a_rate_has_wilsons_interval():
    assert Rate(0, 10).interval == pytest.approx((0, 0.2775), abs=1e-4)
    assert str(Rate.of([True, False, False, False])) == "1 of 4 (25.0%)"


def test_a_rate_of_nothing_has_no_value():
    assert Rate(0, 0).as_json() == {"hits": 0, "total": 0, "rate": None, "interval": None}


def test_a_planted_trend_is_found():
    trend = trend_test([Rate(2, 30), Rate(6, 30), Rate(14, 30)], [0.1, 0.5, 0.9])
    assert trend.found
    assert trend.interval[0] < trend.change == pytest.approx(0.4)


def test_the_trend_test_raises_false_alarms_at_about_its_stated_rate(monkeypatch):
    monkeypatch.setattr(proportions, "RESAMPLES", 199)
    counts = np.random.default_rng(0).binomial(30, 0.3, size=(300, 4))
    assert 0.01 <= np.mean([trend_test([Rate(hits, 30) for hits in row]).found for row in counts]) <= 0.08


@pytest.mark.parametrize("rates", [[], [Rate(9, 30)], [Rate(0, 30), Rate(4, 30)], [Rate(9, 30), Rate(0, 0)]])
def test_too_few_events_show_no_trend(rates):
    trend = trend_test(rates)
    assert trend.too_few
    assert not trend.found


def test_strain_has_fixed_bands_and_other_metrics_have_quartiles():
    assert band_names()[band_of(0.6)] == "0.6 to 0.8"
    assert band_cuts("strain", [0.1, 0.9]) == (0.3, 0.6, 0.8)
    assert band_cuts("energy", range(100)) == (25, 50, 75)
    assert band_names(band_cuts("energy", [7, 7, 7])) == ["all"]
