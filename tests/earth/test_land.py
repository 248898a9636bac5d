import numpy as np
import pytest
from matplotlib.path import Path

from truepath.earth.land import land_on
from truepath.earth.sheets import Sheet

PLACES = {
    "Paris": (2.3, 48.9, True),
    "the North Sea": (3, 56, False),
    "the Caspian": (51, 42, False),
    "Lake Victoria": (33, -1, False),
    "Chukotka, west of the antimeridian": (179, 67, True),
    "Chukotka, east of it": (-178, 67.3, True),
    "the Bering Sea": (180, 58, False),
    "the North Pole": (0, 89.9, False),
    "the South Pole": (10, -89.5, True),
    "the sea opposite Mongolia": (-78, -47, False),
    "Argentina, opposite China": (-65, -33, True),
    "Macquarie Island": (158.87, -54.6, True),
}


def winding(land, point):
    """How many times the rings go round the point, anticlockwise."""
    total = 0
    for ring in land.rings.pieces():
        if Path(np.column_stack([ring.real, ring.imag])).contains_point((point.real, point.imag)):
            total += np.sign(np.sum(ring.real * np.roll(ring.imag, -1) - ring.imag * np.roll(ring.real, -1)))
    return total


@pytest.mark.parametrize(("span", "mercator"), [(2**-6, False), (1, False), (64, False), (1, True)])
def test_known_places_are_land_or_water(span, mercator):
    for name, (lon, lat, is_land) in PLACES.items():
        if (mercator and abs(lat) > 80) or (span > 1 and "Island" in name):
            continue
        sheet = Sheet(lon, lat, span, mercator)
        place = sheet.project(np.array([lon]), np.array([lat]))
        assert winding(land_on(sheet, place), place[0]) == is_land, name


def test_a_map_of_the_world_has_land_on_both_sides_of_the_antimeridian():
    sheet = Sheet.around(np.array([100.0, 170, -150, -60, 20]), np.array([60.0, 0, 0, -60, -50]))
    assert sheet.mercator
    land = land_on(sheet, np.zeros(1, complex))
    lon, lat = np.array([[135, -100, 180, -140], [-25, 40, 30, -30]], float)
    assert [winding(land, point) for point in sheet.project(sheet.nearby(lon), lat)] == [1, 1, 0, 0]


def test_a_ragged_coast_keeps_within_its_share_of_points():
    fine, coarse = (land_on(Sheet(6, 61, 8), np.zeros(1, complex), most) for most in (60_000, 1000))
    assert len(coarse.rings.points) <= 1000 < len(fine.rings.points)
    assert coarse.tolerance > fine.tolerance


def distance_to(lines, sheet, lon, lat):
    """Metres on the sheet from a place to the nearest stroke."""
    points = lines.broken() - sheet.project(np.array([lon]), np.array([lat]))
    start, step = points[:-1], np.diff(points)
    with np.errstate(invalid="ignore"):
        along = np.clip(-(start * step.conjugate()).real / np.abs(step) ** 2, 0, 1)
    return np.nanmin(np.abs(start + along * step), initial=np.inf)


@pytest.mark.parametrize("mercator", [False, True])
def test_an_inland_map_has_its_rivers_and_borders(mercator):
    sheet = Sheet(7.5, 48, 1, mercator)
    land = land_on(sheet, sheet.project(np.array([7.5]), np.array([48.0])))
    rhine_at_strasbourg, black_forest = (7.80, 48.57), (8.3, 48.3)
    for lines in (land.rivers, land.borders):
        assert distance_to(lines, sheet, *rhine_at_strasbourg) < 4000
        assert distance_to(lines, sheet, *black_forest) > 10_000


@pytest.mark.parametrize(("lon", "lat"), [(180, 67), (180, -87), (0, -80)])
def test_no_shore_runs_where_the_data_cut_a_continent(lon, lat):
    sheet = Sheet(lon, lat, 8)
    land = land_on(sheet, np.zeros(1, complex))
    assert distance_to(land.rings, sheet, lon, lat) < 5000
    assert distance_to(land.shore, sheet, lon, lat) > 30_000


def test_a_straight_border_is_drawn():
    sheet = Sheet(25, 25, 1)
    egypt_and_libya = (25, 25)
    assert distance_to(land_on(sheet, np.zeros(1, complex)).borders, sheet, *egypt_and_libya) < 3000
