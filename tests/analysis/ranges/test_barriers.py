import geopandas as gpd
import numpy as np
import pytest
import shapely
from residents import fitted, fixes_of, gaussian_area, resident

from truepath.earth.barriers import Barrier

HOURS = 8.0 * np.arange(400)


def polygon(corners):
    """From complex metres about the animals' centre."""
    places = fixes_of(np.zeros(len(corners)), np.asarray(corners, complex))
    return gpd.GeoDataFrame(geometry=[shapely.Polygon(places[["lon", "lat"]])], crs=4326)


def with_barrier(path, **barrier):
    fit = fitted(fixes_of(HOURS, path))
    fit.tracks["a"].barrier = Barrier.of(**barrier)
    return fit


@pytest.mark.parametrize("kind", ["home_ranges", "occurrence"])
def test_fixes_along_one_shore_put_no_part_of_the_range_in_the_lake(kind):
    path = resident(HOURS)
    lake = polygon([-9000 - 9000j, 9000 - 9000j, 9000, 0, -9000])
    ranges = getattr(with_barrier(path.real + 1j * np.abs(path.imag), avoid=lake), kind)()
    for contour in ranges.to_geodataframe().geometry:
        assert contour.intersection(lake.geometry[0]).area < 1e-3 * contour.area
    wet, dry = ranges.at(fixes_of([0, 0], np.array([-15j, 15j])))["density"]
    assert (wet, dry > 0) == (0, True)
    if kind == "home_ranges":
        assert ranges.table["area"].iloc[-1] == pytest.approx(gaussian_area(0.95) / 2, rel=0.2)


def test_the_map_of_ranges_shows_the_barrier():
    path, lake = resident(HOURS), polygon([-900 - 900j, 900 - 900j, 900, -900])
    legend = (
        with_barrier(path.real + 1j * np.abs(path.imag), avoid=lake).home_ranges().plot().axes[0].get_legend()
    )
    assert "Barred" in [text.get_text() for text in legend.get_texts()]


def test_a_range_in_a_river_is_the_river():
    path = resident(HOURS)
    river = polygon(np.exp(0.5j) * np.array([-9000 - 40j, 9000 - 40j, 9000 + 40j, -9000 + 40j]))
    fit = with_barrier(np.exp(0.5j) * (path.real + 30j * np.tanh(path.imag / 1000)), within=river)
    assert fit.home_ranges(0.95).table["area"][0] == pytest.approx(80 * 2 * 1960, rel=0.25)


def test_a_barrier_that_no_fix_comes_near_changes_nothing():
    path, far = resident(HOURS), polygon(20_000 + np.array([0, 5000, 5000j]))
    barred, free = with_barrier(path, avoid=far), fitted(fixes_of(HOURS, path))
    np.testing.assert_allclose(
        barred.home_ranges().table["area"], free.home_ranges().table["area"], rtol=1e-3
    )


def test_a_range_as_wide_as_an_ocean_leaves_out_the_continents_and_reads_few_tiles():
    path = 0.008 * resident(HOURS)  # in degrees
    fit = fitted(fixes_of(HOURS, path).assign(lon=path.real - 25, lat=path.imag + 15))
    land = fit.tracks["a"].barrier = Barrier.of("land", tolerance=341.0)
    ranges = fit.home_ranges(0.95)
    assert land.tile.cache_info().misses < 100
    sahara, sea = shapely.Point(-14, 20), shapely.Point(-36, 10)
    assert ranges.to_geodataframe().geometry[0].contains([sahara, sea]).tolist() == [False, True]
