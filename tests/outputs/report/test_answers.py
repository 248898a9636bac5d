"""Behaviour, trips, stays and areas, on the page and on paper."""

import io

import geopandas as gpd
import numpy as np
import pytest
import shapely
from travellers import forager, gps

import truepath as tp

pytestmark = pytest.mark.xdist_group("browser")

NAME = "<b>$x^$ bank"
AREAS = gpd.GeoDataFrame({"name": [NAME]}, geometry=[shapely.box(9.9, 41.1, 10.1, 41.4)], crs=4326)
ASKED = {"behaviour": True, "trips": True, "stays": True, "areas": AREAS}
RNG = np.random.default_rng(0)
FIXES = gps(forager(RNG, [0, 90, 225]), RNG)


def test_nothing_is_shown_unless_it_is_asked_for(write):
    plain, trips = write(FIXES).read_text(), write(FIXES, trips=True).read_text()
    titles = [f"<h3>{title}</h3>" for title in ("Trips", "Stays", "Time in areas", "Behaviour")]
    assert [title in plain for title in titles] == [False] * 4
    assert [title in trips for title in titles] == [True, False, False, False]
    assert "a trip was an absence" in trips


@pytest.mark.parametrize("engine", ["chromium"])
def test_a_trip_is_picked_out_on_the_map_and_let_go(write, open_page):
    page = open_page(write(FIXES, **ASKED), width=390)
    key = page.locator(".track .key").inner_text()
    assert all(label in key for label in ("Rest", "Travel", "Home", "Stay", f"Area: {NAME}"))
    assert page.locator(".actogram path").count() == 3
    assert page.evaluate("document.documentElement.scrollWidth") <= 390
    button, note = page.get_by_text("Trip 2", exact=True), page.locator(".track .selected")
    button.click()
    assert "Showing only 2 Mar 2024 07:" in note.inner_text()
    assert button.get_attribute("aria-pressed") == "true"
    button.click()
    assert note.is_hidden()


def test_the_figure_has_a_panel_for_each_question():
    figure = tp.fit(FIXES, "ctcrw").plot("a", **ASKED)
    figure.savefig(io.BytesIO(), format="pdf")
    _, actogram, budget, trips, stays, areas = figure.axes
    assert actogram.images[0].get_array().shape[1] == 96
    assert sum(bar.get_width() for bar in budget.patches) == pytest.approx(1)
    assert len(trips.patches) == 3
    assert stays.get_ylabel() == "Site"
    assert [label.get_text() for label in areas.get_yticklabels()] == [NAME]
