import geopandas as gpd
import numpy as np
import pytest
import shapely

from truepath import limits
from truepath.errors import InputError
from truepath.reading.polygons import read_polygons

LAKE = shapely.box(10, 60, 10.2, 60.1).difference(shapely.box(10.05, 60.02, 10.1, 60.05))


def frame(*shapes, crs="EPSG:4326"):
    return gpd.GeoDataFrame({"name": [f"p{i}" for i in range(len(shapes))]}, geometry=list(shapes), crs=crs)


def holds(source, *places):
    return shapely.contains_xy(shapely.union_all(read_polygons(source).shapes), places).tolist()


@pytest.mark.parametrize(
    ("name", "crs"), [("a.gpkg", 32632), ("a.geojson", 4326), ("a.shp", 3035), ("a.kml", 4326), (None, 3857)]
)
def test_every_format_and_crs_gives_the_same_polygon(tmp_path, name, crs):
    source = frame(LAKE.segmentize(0.01)).to_crs(crs)
    if name:
        source.to_file(source := tmp_path / name)
    found = read_polygons(source)
    assert found.shapes[0].symmetric_difference(LAKE).area < 1e-4 * LAKE.area
    assert "p0" in found.fields.iloc[0].tolist()


def test_a_ring_that_was_left_open_is_closed(tmp_path):
    (path := tmp_path / "a.geojson").write_text(
        '{"type": "Polygon", "coordinates": [[[0,0], [2,0], [2,2], [0,2]]]}'
    )
    assert read_polygons(path).shapes[0].area == 4


def test_invalid_polygons_are_mended_and_other_features_passed_over():
    bow_tie = shapely.Polygon([(0, 0), (2, 2), (2, 0), (0, 2)])
    overlapping = shapely.MultiPolygon([shapely.box(5, 0, 7, 1), shapely.box(6, 0, 8, 1)])
    found = read_polygons(frame(None, bow_tie, shapely.Point(0, 0), shapely.Polygon(), overlapping))
    assert found.fields["name"].tolist() == ["p1", "p4"]
    assert shapely.is_valid(found.shapes).all()
    np.testing.assert_allclose(shapely.area(found.shapes), [2, 3])


@pytest.mark.parametrize(
    "source",
    [
        frame(shapely.Polygon([(179, -1), (-179, -1), (-179, 1), (179, 1)])),
        frame(shapely.box(179, -1, 181, 1)),
        frame(shapely.box(179, -1, 181, 1)).to_crs(32660),
    ],
)
def test_a_polygon_may_cross_the_antimeridian(source):
    assert holds(source, (179.5, 0), (-179.5, 0), (0, 0), (178, 0)) == [True, True, False, False]


@pytest.mark.parametrize(("crs", "side"), [(3413, 1), (3031, -1)])
def test_a_polygon_may_hold_a_pole(crs, side):
    cap = frame(shapely.Point(0, 0).buffer(5e5), crs=crs)
    assert all(holds(cap, *((lon, side * 88) for lon in (-179.9, -91, 1, 179.9))))
    assert not any(holds(cap, (1, side * 80), (1, -side * 88)))


def test_a_polygon_may_span_the_world():
    assert holds(frame(shapely.box(-180, -90, 180, -60)), (3, -70), (3, -50)) == [True, False]


@pytest.mark.parametrize(
    ("source", "message"),
    [
        (frame(), "holds no polygons"),
        (frame(shapely.LineString([(0, 0), (1, 1)])), "buffer them"),
        (frame(shapely.box(5e5, 6e6, 6e5, 7e6)), "Set its true CRS"),
        (frame(shapely.box(5e5, 6e6, 6e5, 7e6), crs=None), "are not degrees"),
        (frame(LAKE, crs=32632), "look like degrees"),
        ("missing.gpkg", "There is no file"),
        (__file__, "is not a GeoPackage"),
        (3, "not int"),
    ],
)
def test_what_cannot_be_used_is_named(source, message):
    with pytest.raises(InputError, match=message):
        read_polygons(source)


def test_too_many_corners_are_refused(monkeypatch):
    monkeypatch.setattr(limits, "MAX_CORNERS", 9)
    with pytest.raises(InputError, match="over 9 corners"):
        read_polygons(LAKE)
