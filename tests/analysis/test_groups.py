"""Means of groups, against the textbook where figures are exact, and against the truth where they are not."""

import warnings
from pathlib import Path

import geopandas as gpd
import numpy as np
import pandas as pd
import pytest
import shapely
from made_up import herd, read_table
from scipy import stats

import truepath as tp
from truepath.analysis.groups import Quantity, membership, posterior
from truepath.errors import InputError

SEXES = {"a": "F", "b": "f ", "c": "F", "d": "M", "e": "M", "f": None}


def fixes():
    table = herd(*SEXES)
    return table.assign(Sex=table["id"].map(SEXES), year=np.where(table["id"] < "c", 2023, 2024))


def summary(value, low, high, column="speed"):
    figures = pd.DataFrame({"estimate": value, "low": low, "high": high})
    return posterior(Quantity(column, column, figures), figures, np.random.default_rng(0))


def test_exact_figures_give_students_interval():
    values = np.array([-3.0, 1, 2, 4, 8, 9])
    found = summary(values, values, values)
    assert (found.estimate, found.between[0]) == pytest.approx((values.mean(), values.std(ddof=1)))
    expected = stats.t.interval(0.95, 5, values.mean(), stats.sem(values))
    assert np.quantile(found.mean, [0.025, 0.975]) == pytest.approx(expected, abs=0.4)


def test_an_unsure_animal_counts_for_little():
    values, factor = np.array([9.0, 10, 11, 10, 9.5, 10.5, 100]), np.array([1.02] * 6 + [50])
    assert summary(values, values / factor, values * factor).estimate == pytest.approx(10, abs=0.3)


def test_error_is_not_taken_for_spread_between_animals():
    rng = np.random.default_rng(0)
    values = np.exp(rng.normal(0, 0.2, 200) + rng.normal(0, 0.4, 200))
    _, low, high = summary(values, values / np.exp(1.96 * 0.4), values * np.exp(1.96 * 0.4)).between
    assert low < 0.2 < high < 0.8 * values.std()


def test_shares_stay_between_0_and_1():
    values = np.array([0.0, 0.9, 1.0])
    found = summary(values, values * 0.9, values, "share")
    assert (found.mean.min(), found.mean.max()) == (0, 1)
    assert summary(*np.zeros((3, 4)), "share").estimate == 0


@pytest.mark.parametrize("values", [(0.2, 0.5), (0.0, 1.0)])
def test_two_animals_give_no_spread_that_a_share_cannot_have(values):
    values = np.array(values)
    estimate, low, high = summary(values, 0.9 * values, 0.1 + 0.9 * values, "share").between
    assert 0 < low < estimate <= high < 0.5


def test_groups_and_contrasts_in_python():
    fit = tp.fit(fixes(), "ctcrw")
    speeds = fit.groups("sex").query("quantity == 'speed'").set_index("group")
    assert speeds["animals"].to_dict() == {"F": 3, "M": 2, "not given": 1}
    assert speeds["estimate"]["F"] == pytest.approx(fit.animals["speed"][:3].mean(), rel=0.02)
    assert np.isnan(speeds["low"]["not given"])
    (contrast,) = fit.contrasts("sex").query("quantity == 'speed'").to_dict("records")
    assert contrast["difference"] == pytest.approx(speeds["estimate"]["F"] - speeds["estimate"]["M"])
    assert contrast["ratio_low"] < contrast["ratio"] < contrast["ratio_high"]
    assert set(fit.groups()["group"]) == {"all"}
    with pytest.warns(UserWarning, match="one animal each.*'F, 2024'"):
        assert "F, 2023" in set(fit.groups(["Sex", "year"])["group"])
    assert len(fit.plot_groups("sex", "speed").axes) == 1


def test_the_command_covers_ranges_and_pooled_windows(run_fit):
    run_fit(fixes(), "--model", "ctcrw", "--ranges", "--window", "day-night", "--by")
    quantities = set(read_table("out/groups.csv")["quantity"])
    assert {"distance", "home_range_95", "speed by night"} <= quantities
    assert Path("out/groups.pdf").stat().st_size
    page = Path("out/report.html").read_text("utf-8")
    assert "The study as a whole" in page
    assert 'id="encounters"' not in page


def test_names_stay_as_they_were_written_and_a_group_of_one_is_explained(run_fit):
    plots = {"a": "1.1", "b": "1.1", "c": "1.10"}
    table = herd(*plots).assign(plot=lambda own: own["id"].map(plots))
    assert "no contrast: '1.10'." in run_fit(table, "--model", "ctcrw", "--by", "plot", "--no-report")
    assert set(pd.read_csv("out/groups.csv", dtype=str)["group"]) == {"1.1", "1.10"}


def test_a_group_in_any_script_is_drawn_with_no_missing_glyph(tmp_path):
    figure = tp.fit(herd("a", "b").assign(site="海 $x$"), "ctcrw").plot_groups("site")
    with warnings.catch_warnings(action="error"):
        figure.savefig(tmp_path / "groups.png")


def test_too_many_areas_for_groups_are_refused_before_fitting(run_fit, monkeypatch):
    monkeypatch.setattr("truepath.analysis.groups.MAX_GROUP_AREAS", 5)
    gpd.GeoSeries([shapely.box(0, 0, 1, 1)] * 2, crs=4326).to_file("a.geojson")
    assert "give 6 means" in run_fit(fixes(), "--by", "sex", "--areas", "a.geojson", status=2)


def test_a_wrong_column_is_refused_before_fitting(run_fit):
    assert "Those that do are: Sex, year" in run_fit(fixes(), "--by", "colony", status=2)
    with pytest.raises(InputError, match="makes 101 groups"):
        membership(pd.DataFrame({"mass": np.arange(101.0)}), "mass")
