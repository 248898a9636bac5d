import pickle

import numpy as np
import pytest
import shapely

from truepath.earth.barriers import Barrier
from truepath.earth.routes import length, ways_round
from truepath.earth.walls import Walls, are_clear, nearest_edges
from truepath.errors import InputError

PLACES = {
    "Paris": (2.35, 48.85, False),
    "the North Sea": (3.0, 56.0, True),
    "Lake Superior": (-87.5, 47.6, True),
    "Isle Royale, in that lake": (-88.85, 48.0, False),
    "Chukotka, on the antimeridian": (180.0, 67.0, False),
    "Chukotka, past it": (180.001, 67.0, False),
    "the North Pole": (0.0, 89.999, True),
    "Antarctica, where its polygon is cut": (0.0, -80.0, False),
}


def test_land_and_water_are_where_an_atlas_has_them():
    lon, lat, wet = map(np.array, zip(*PLACES.values(), strict=True))
    assert Barrier.of("land").allows(lon, lat).tolist() == wet.tolist()
    assert Barrier.of("Water").allows(lon, lat).tolist() == (~wet).tolist()


def test_a_tolerance_wears_the_barrier_back_by_so_many_metres():
    island, lat = shapely.box(10, 60, 12, 61), np.full(3, 60.5)
    lon = 10 + np.array([-10, 450, 550]) / (111_195 * np.cos(np.radians(60.5)))
    assert Barrier.of(island).allows(lon, lat).tolist() == [True, False, False]
    assert Barrier.of(island, tolerance=500).allows(lon, lat).tolist() == [True, True, False]
    assert Barrier.of(within=island, tolerance=500).allows(20 - lon, lat).tolist() == [True, True, False]


def test_a_barrier_pickles_small_and_is_shared():
    barrier = Barrier.of("land")
    assert len(saved := pickle.dumps(barrier)) < 500
    assert pickle.loads(saved) is barrier


def test_a_misspelt_barrier_is_named():
    with pytest.raises(InputError, match=r"no file lnad\. A barrier is land, water or a file"):
        Barrier.of("lnad")


def test_walls_agree_with_shapely():
    rng = np.random.default_rng(0)
    islands = shapely.buffer(shapely.points(rng.uniform(0, 100, (60, 2))), rng.uniform(0.05, 9, 60))
    allowed = shapely.box(0, 0, 100, 70) - shapely.union_all(islands)
    starts = rng.uniform(-5, 105, (5000, 2))
    ends = starts + rng.normal(size=(5000, 2)) * 10 ** rng.uniform(-2, 1.5, (5000, 1))
    walls, clear = (
        Walls.of(allowed),
        shapely.contains(allowed, shapely.linestrings(np.stack([starts, ends], 1))),
    )
    assert 0.1 < clear.mean() < 0.9
    assert (are_clear(walls, starts @ [1, 1j], ends @ [1, 1j]) == clear).all()
    away = np.abs(nearest_edges(walls, starts @ [1, 1j]) - starts @ [1, 1j])
    np.testing.assert_allclose(away, shapely.distance(allowed.boundary, shapely.points(starts)), atol=1e-9)


def test_routes_pass_on_both_sides_of_an_island():
    allowed = shapely.box(-50, -50, 50, 50) - shapely.box(-0.1, -5, 0.1, 4)
    ways = ways_round(allowed, Walls.of(allowed), -3 + 0j, 3 + 0j, 100)
    np.testing.assert_allclose([length(way) for way in ways], 0.2 + 2 * np.hypot(2.9, [4, 5]), rtol=0.04)
    assert not ways_round(allowed, Walls.of(allowed), -3 + 0j, 3 + 0j, 9)
