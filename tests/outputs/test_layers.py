import json
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from made_up import after, gps_track, herd, read_table
from pyproj import Geod

import truepath as tp
from truepath.outputs import gis

gpd = pytest.importorskip("geopandas")
WGS84 = Geod(ellps="WGS84")
TWO_SEGMENTS = np.r_[0:24, 1000:1024]


def positions(lon, lat, major=5000.0, minor=1000.0, orientation=30.0):
    shape = {"major_95": major, "minor_95": minor, "orientation": orientation}
    return pd.DataFrame(
        {"id": "a", "time": after(range(len(lon))), "lon": lon, "lat": lat, "segment": 1, **shape}
    )


@pytest.mark.parametrize(
    ("lon", "lat"), [(10, 0), (10, 75), (179.99, 50), (-180, -50), (30, 89.995), (-100, -89.995), (0, 90)]
)
def test_an_ellipse_has_its_area_and_holds_its_centre_anywhere(lon, lat):
    layer = gis.geodataframe(positions([lon], [lat]), "ellipses")
    assert layer.is_valid.all()
    assert layer.intersects(gpd.points_from_xy([lon], [lat])[0]).all()
    # Edges are straight in longitude and latitude, as a GIS draws them.
    drawn = layer.geometry[0].segmentize(0.1)
    assert WGS84.geometry_area_perimeter(drawn)[0] == pytest.approx(
        np.pi * 5e6, rel=0.1 if abs(lat) > 89 else 0.01
    )


def test_the_major_axis_lies_along_the_orientation():
    ellipse = gis.geodataframe(positions([10], [60]), "ellipses").geometry[0]
    lon, lat, _ = WGS84.fwd([10] * 4, [60] * 4, [30, 210, 60, -30], [4900] * 4)
    assert list(gpd.points_from_xy(lon, lat).within(ellipse)) == [True, True, False, False]


def test_an_ellipse_larger_than_the_earth_is_still_a_shape():
    table = positions([10, 170, -60], [0, 45, -80], major=4e7, minor=3e7)
    layer = gis.geodataframe(table, "ellipses")
    assert layer.is_valid.all()
    assert layer.contains(gpd.GeoSeries.from_xy(table["lon"], table["lat"], crs=4326)).all()


@pytest.mark.parametrize("lon", [[179, 179.5, -179.5, 179.8], [179, 180, -179, -178], [179, -180, 179, -180]])
def test_a_line_is_cut_at_the_antimeridian(lon):
    layer = gis.geodataframe(positions(lon, [50, 50.1, 50.2, 50.3]), "lines")
    assert layer.geometry[0].length < 4
    assert WGS84.geometry_length(layer.geometry[0]) == pytest.approx(
        WGS84.line_length(lon, [50, 50.1, 50.2, 50.3]), rel=1e-3
    )


def test_movingpandas_takes_the_points_and_finds_the_same_length():
    movingpandas = pytest.importorskip("movingpandas")
    fit = tp.fit(herd("a", "b", hours=TWO_SEGMENTS))
    found = movingpandas.TrajectoryCollection(fit.to_geodataframe("1h"), "trajectory", t="time")
    lines = fit.to_geodataframe("1h", layer="lines")
    assert [trajectory.id for trajectory in found] == ["a_1", "a_2", "b_1", "b_2"]
    assert found.trajectories[0].get_start_time() == after([0])[0].tz_localize(None)
    lengths = [trajectory.get_length() for trajectory in found]
    np.testing.assert_allclose(lengths, list(map(WGS84.geometry_length, lines.geometry)), rtol=1e-6)


def test_the_files_hold_the_positions_when_written_in_parts(run_fit, monkeypatch):
    monkeypatch.setattr(gis, "_SHAPES_AT_ONCE", 40)
    run_fit(herd("007", "Åsa/2", hours=TWO_SEGMENTS), "--export", "gpkg,geojson", "--export", "parquet")
    table = read_table("out/positions.csv")
    pd.testing.assert_frame_equal(pd.read_parquet("out/positions.parquet"), table, check_dtype=False)
    for layer, count in {"points": 96, "lines": 4, "ellipses": 96}.items():
        package = gpd.read_file("out/tracks.gpkg", layer=layer)
        features = json.loads(Path(f"out/{layer}.geojson").read_bytes())["features"]
        assert len(package) == count
        assert package.crs == "EPSG:4326"
        assert [feature["properties"]["id"] for feature in features] == list(package["id"])
    points = gpd.read_file("out/tracks.gpkg", layer="points")
    assert (points.geometry.x == table["lon"]).all()
    assert (points[["id", "time"]] == table[["id", "time"]]).all(axis=None)


def test_joined_columns_keep_clear_of_the_formats_own(tmp_path):
    own = {"fid": [5, 5, 6], "Geom": "x", "geometry": "y", "LAT": 1.5}
    dives = pd.DataFrame({"id": ["a", "a", "ghost"], "time": after([3, 2, 1]), **own})
    tp.fit(gps_track()).export(tmp_path / "dives.gpkg", at=dives)
    found = gpd.read_file(tmp_path / "dives.gpkg", layer="points")
    assert found[[f"{name}_given" for name in own]].to_numpy().tolist() == [[5, "x", "y", 1.5]] * 2


def test_a_plane_goes_to_a_geopackage_but_not_to_geojson(tmp_path):
    fit = tp.fit(
        gps_track().drop(columns="sensor").eval("x = lon * 5e4\ny = lat * 1e5").drop(columns=["lon", "lat"])
    )
    fit.export(tmp_path / "plane.gpkg")
    assert gpd.read_file(tmp_path / "plane.gpkg", layer="ellipses").crs is None
    with pytest.raises(tp.InputError, match="only longitude and latitude"):
        fit.export(tmp_path / "plane.geojson")


@pytest.mark.parametrize(("name", "short"), [("all.gpkg", 12_000), ("points.geojson", 2)])
def test_a_disk_that_fills_at_the_last_moment_is_an_error_and_leaves_no_file(tmp_path, name, short):
    resource = pytest.importorskip("resource")
    fit, path = tp.fit(gps_track(hours=range(500))), tmp_path / name
    fit.export(path)
    room, usual = path.stat().st_size - short, resource.getrlimit(resource.RLIMIT_FSIZE)
    path.unlink()
    resource.setrlimit(resource.RLIMIT_FSIZE, (room, usual[1]))
    try:
        with pytest.raises(OSError, match=r"full disk|too large"):
            fit.export(path)
    finally:
        resource.setrlimit(resource.RLIMIT_FSIZE, usual)
    assert not list(tmp_path.iterdir())
