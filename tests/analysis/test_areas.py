import geopandas as gpd
import numpy as np
import pandas as pd
import pytest
import shapely
from travellers import degrees, forager, gps, hours_of

import truepath as tp
from truepath.errors import InputError

WALK = forager(np.random.default_rng(0), [0, 90, 10])
NORTH = shapely.box(9.8, 41.07, 10.2, 42)


def fitted(**options):
    return tp.fit(gps(WALK, np.random.default_rng(1), **options), "ctcrw")


def frame(shapes, crs=4326, **columns):
    return gpd.GeoDataFrame(columns, geometry=shapes, crs=crs)


@pytest.fixture(scope="module")
def fit():
    return fitted()


def test_share_visits_and_first_entry_are_those_of_the_true_path_in_any_crs(fit):
    areas = frame(
        [NORTH, shapely.box(0, 0, 1, 1), shapely.box(-180, -90, 180, 90)], name=["north", "far", "all"]
    )
    north, far, everywhere = fit.time_in(areas).itertuples()
    inside = shapely.contains_xy(NORTH, *degrees(WALK.place))
    assert north.share_low < inside.mean() < north.share_high < north.share_low + 0.03
    assert north.hours == pytest.approx(inside.sum() / 60, abs=0.5)
    assert (north.visits, north.chance) == (2, 1)
    assert hours_of(north.first_entry) == pytest.approx(WALK.hours[inside.argmax()], abs=0.2)
    assert (far.share_high, far.visits, far.chance, far.first_entry) == (0, 0, 0, pd.NaT)
    assert (everywhere.share_low, everywhere.visits) == (pytest.approx(1), 1)
    assert fit.time_in(areas[:1].to_crs(32632))["share"].item() == pytest.approx(north.share, abs=0.003)


@pytest.mark.parametrize(
    ("origin", "crs"),
    [
        ((179.99, -50), "+proj=aeqd +lon_0=179.99 +lat_0=-50"),
        ((0, 89.95), "+proj=aeqd +lon_0=0 +lat_0=89.95"),
    ],
)
def test_an_area_may_cross_the_antimeridian_or_hold_a_pole(origin, crs):
    fit, areas = fitted(origin=origin), frame([shapely.Point(0, 0).buffer(12_000)], crs)
    found = fit.time_in(areas).iloc[0]
    assert found["share"] == pytest.approx(np.mean(abs(WALK.place) < 12_000), abs=0.01)
    assert found["visits"] == 4
    assert "Area: polygon 1" in [
        text.get_text() for text in fit.plot(areas=areas).subfigs[0].legends[0].texts
    ]


def test_features_are_named_joined_and_mended(fit):
    bow_tie = shapely.Polygon([(9, 40), (11, 42), (11, 40), (9, 42)])
    halves = [NORTH & shapely.box(0, 0, 10.01, 90), NORTH & shapely.box(10, 0, 20, 90)]
    areas = frame(
        [*halves, bow_tie, shapely.Polygon(), NORTH],
        code=[1, 2, 3, 4, 5],
        SITE_NAME=["x", "x", None, "y", "007"],
    )
    found = fit.time_in(areas).set_index("area")
    assert list(found.index) == ["x", "polygon 3", "007"]
    assert found["share"]["x"] == pytest.approx(found["share"]["007"], abs=0.003)
    assert list(fit.time_in(areas, "CODE")["area"]) == ["1", "2", "3", "5"]
    with pytest.raises(InputError, match="Choose from code, SITE_NAME"):
        fit.time_in(areas, "park")


def test_areas_in_the_wrong_place_are_remarked_on(fit):
    with pytest.warns(UserWarning, match="check the areas' CRS"):
        fit.time_in(frame([NORTH]).to_crs(32632).set_crs(32633, allow_override=True))


def test_names_stay_text_in_the_tables_and_the_page(run_fit, tmp_path):
    names = ["=1+1", "<script>alert(1)</script>", "$x$ {{ 1 }}"]
    frame([NORTH] * 3, name=names).to_file(tmp_path / "areas.gpkg")
    fixes = gps(WALK, np.random.default_rng(1))
    run_fit(fixes, "--areas", "areas.gpkg", "--model", "ctcrw", "--export", "parquet")
    assert list(pd.read_csv("out/areas.csv")["area"]) == ["'=1+1", *names[1:]]
    assert list(pd.read_parquet("out/areas.parquet")["area"]) == names
    page = (tmp_path / "out/report.html").read_text()
    assert "&lt;script&gt;alert(1)" in page
    assert names[1] not in page


def test_geojson_that_does_not_name_its_layer_is_read(fit, tmp_path):
    (path := tmp_path / "drawn.geojson").write_text(frame([NORTH]).to_json())
    assert fit.time_in(path)["visits"].item() == 2
