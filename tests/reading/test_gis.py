"""Points in GIS files, as GDAL and geopandas write them."""

import shutil
import zipfile

import geopandas
import numpy as np
import pandas as pd
import pytest
import shapely

from truepath.errors import InputError
from truepath.reading import read, read_rows
from truepath.reading.formats import gis

TIMES = pd.date_range("2021-03-21 14:30Z", periods=3, freq="h")
LON, LAT = [15.0, 15.1, 15.2], [60.0, 60.1, 60.2]
POINTS = geopandas.GeoDataFrame(
    {"animal": "Åsa", "timestamp": TIMES.tz_convert("+02:00").map(pd.Timestamp.isoformat)},
    geometry=geopandas.points_from_xy(LON, LAT, crs=4326),
)
UTM = POINTS.to_crs(32633)


def assert_is_the_track(fixes, animal="Åsa"):
    assert fixes[["id", "time"]].to_numpy().tolist() == [[animal, time] for time in TIMES]
    np.testing.assert_allclose(fixes[["lon", "lat"]].T, [LON, LAT], atol=1e-7)


@pytest.mark.parametrize("name", ["a.gpkg", "a.shp", "a.geojson"])
def test_a_file_its_folder_and_a_zip_of_that(tmp_path, name):
    (folder := tmp_path / "points").mkdir()
    UTM.to_file(folder / name)
    for source in (folder / name, folder, shutil.make_archive(str(folder), "zip", folder)):
        assert_is_the_track(read(source))


@pytest.mark.parametrize("encoding", ["WKB", "geoarrow"])
def test_geoparquet_names_its_geometry_in_its_metadata(tmp_path, encoding):
    points = UTM.rename_geometry("place").assign(geometry=POINTS.geometry.translate(1, 1))
    points.to_parquet(tmp_path / "a.parquet", geometry_encoding=encoding)
    assert_is_the_track(read(tmp_path / "a.parquet"))


@pytest.mark.parametrize(
    "when", ["<TimeStamp><when>{}</when></TimeStamp>", "<TimeSpan><begin>{}</begin></TimeSpan>"]
)
def test_kml_and_kmz(saved, tmp_path, when):
    marks = [
        f"<Placemark>{when.format(time.isoformat())}<Point><coordinates>{x},{y},0</coordinates></Point></Placemark>"
        for time, x, y in zip(TIMES, LON, LAT, strict=True)
    ]
    path = "<Placemark><LineString><coordinates>1,2 3,4</coordinates></LineString></Placemark>"
    kml = (
        '<?xml version="1.0"?>\n<kml xmlns="http://www.opengis.net/kml/2.2"><Document>'
        f"<Folder><name>Fixes</name>{''.join(marks)}</Folder><Folder>{path}</Folder></Document></kml>"
    )
    with zipfile.ZipFile(tmp_path / "ada.kmz", "w") as archive:
        archive.writestr("doc.kml", kml)
    for source in (saved(kml, "ada.kml"), tmp_path / "ada.kmz"):
        assert_is_the_track(read(source), "ada")


@pytest.mark.filterwarnings("ignore:Column names longer", "ignore:Normalized/laundered")
def test_what_a_shapefile_cuts_off_is_not_passed_over(tmp_path):
    movebank = {"individual-taxon-canonical-name": "Phoca", "individual-local-identifier": list("aab")}
    POINTS.drop(columns="animal").assign(**movebank).to_file(tmp_path / "names.shp")
    with pytest.raises(InputError, match='--id "individu_1"'):
        read(tmp_path / "names.shp")
    POINTS.assign(timestamp="2021-03-21").to_file(tmp_path / "dates.shp")
    with pytest.raises(InputError, match="no time of day"):
        read(tmp_path / "dates.shp")


def test_a_map_beside_a_table_is_passed_over(saved, tmp_path):
    POINTS.to_file(tmp_path / "a.geojson")
    saved("time,lon,lat\n2021-03-21,1,2\n")
    reading = read_rows(tmp_path)
    assert (len(reading.fixes), reading.passed_over) == (1, ("a.geojson",))


def test_refusals(saved, tmp_path, monkeypatch):
    POINTS.assign(geometry=shapely.LineString([(0, 0), (1, 1)])).set_crs(4326).to_file(
        tmp_path / "lines.gpkg"
    )
    UTM.to_file(tmp_path / "lone.shp")
    (tmp_path / "lone.dbf").unlink()
    saved('{"type": "FeatureCollection", "features": [', "cut.geojson")
    causes = {
        "lines.gpkg": "holds no points",
        "lone.shp": r"needs its \.shx and \.dbf",
        "cut.geojson": "damaged",
    }
    for name, cause in causes.items():
        with pytest.raises(InputError, match=cause):
            read(tmp_path / name)
    monkeypatch.setattr(gis, "find_spec", lambda _: None)
    with pytest.raises(InputError, match="needs the geo extra"):
        read(tmp_path / "lines.gpkg")
