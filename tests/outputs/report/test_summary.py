import math

import pandas as pd
import pytest
from made_up import gps_track, herd

import truepath as tp
from truepath.outputs.report.numbers import duration, quantity


@pytest.mark.parametrize(
    ("values", "text"),
    [
        ((1234.5, 1100.2, 1400.9, "km"), "1,234 (1,100 to 1,401) km"),
        ((0.70712, 0.61, 0.79, "1"), "0.707 (0.610 to 0.790)"),
        ((12.341, 12.33, 12.349, "m"), "12.34 (12.33 to 12.35) m"),
        ((2.0, 0.0, math.inf, "1/h"), "2.00 (0 to ∞) 1/h"),
        ((math.nan, math.nan, math.nan, "m"), "–"),
    ],
)
def test_a_quantity_has_the_figures_that_it_needs(values, text):
    assert str(quantity("", *values)) == text


def test_durations_take_a_handy_unit():
    assert [duration(hours) for hours in (1 / 3600, 0.25, 6, 72)] == ["1 s", "15 min", "6 h", "3 days"]


def test_a_fit_prints_its_distance_its_parameters_and_its_troubles():
    fit = tp.fit(pd.concat([gps_track("<b>"), gps_track("brief", hours=[0, 1])]), model="ctcrw")
    distance = f"{fit.animals['distance'][0] / 1000:#.3g}"
    for shown in (repr(fit), fit._repr_html_()):
        assert all(part in shown for part in ("1 of 2 animals", distance, "beta", "brief (skipped): A fit"))
    assert "&lt;b&gt;" in fit._repr_html_()
    assert "<b>" not in fit._repr_html_()


def test_a_large_study_prints_briefly(run_fit):
    fixes = herd(*(f"seal {number:02}" for number in range(12)))
    for shown in (repr(tp.fit(fixes, model="irw")), run_fit(fixes, "--model", "irw", "--no-report")):
        assert sum(line.startswith("  seal") and "km" in line for line in shown.splitlines()) == 10
