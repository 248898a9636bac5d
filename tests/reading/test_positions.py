import geopandas
import pandas as pd
import pytest

from truepath.errors import InputError
from truepath.reading import read, read_rows

# On a UTM zone's central meridian, the northing is 0.9996 of the meridian's arc: 6,654,072.82 m to 60° N.
UTM_33 = 500_000, 0.9996 * 6_654_072.82


def table(*positions, header="lon;lat"):
    return f"time;{header}\n" + "".join(f"2021-03-21 1{n}:00;{place}\n" for n, place in enumerate(positions))


@pytest.mark.parametrize(
    "place",
    [
        "-10.5;-60.25",
        "-10,5;-60,25",
        "−10.5°;−60.25°",
        "10.5 W;S60.25",
        "10°30'W;60°15′00″S",
        "-10 30.0;-60 15",
        "349.5;-60.25",
    ],
)
def test_spellings(fixes_of, place):
    assert fixes_of(table(place))[["lon", "lat"]].to_numpy().tolist() == [[-10.5, -60.25]]


def test_hemispheres_in_the_header_or_their_own_columns(fixes_of):
    for text in (
        table("10.5;60.25", header="Long (W);Lat_S"),
        table("10.5;W;60.25;S", header="lon;E/W;lat;N/S"),
    ):
        assert fixes_of(text)[["lon", "lat"]].to_numpy().tolist() == [[-10.5, -60.25]]


def test_longitudes_wrap_and_nothing_is_rounded(fixes_of):
    fixes = fixes_of(table("179;1", "181;1", "-179;90", "360;-90", "0.12345678901234568;0"))
    assert fixes["lon"].tolist() == [179, -179, -179, 0, 0.12345678901234568]


def test_failed_fixes_are_dropped_and_counted(saved):
    reading = read_rows(saved(table("1;2", "0;0", ";", "NA;2", "0;2", "1;155", "about 3;2", "3;4")))
    assert reading.rows["reason"].tolist() == [
        *("", "no position", "no position", "no position", ""),
        *("position not on Earth", "unreadable position", ""),
    ]
    assert "no position: 3 (first on line 3)" in reading.account()


def test_the_origin_is_a_place_on_a_plane_but_not_on_a_map_grid(fixes_of):
    assert len(fixes_of("time,x,y\n1,0,0\n2,3,4\n")) == 2
    assert len(fixes_of(table("0;0", "500000;6650000", "500100;6650100", header="x;y"))) == 2


def test_x_and_y_within_the_range_of_degrees(fixes_of):
    text = table("10.5;60.25", header="x;y")
    with pytest.raises(InputError, match=r"degrees or metres.*--lon x --lat y.*--x x --y y"):
        fixes_of(text)
    assert fixes_of(text, lon="x", lat="y")["lon"][0] == fixes_of(text, x="x", y="y")["x"][0] == 10.5
    assert fixes_of(table("10.5;60.25;B", header="x;y;lc"))["lon"][0] == 10.5
    assert fixes_of("time,x,y\n1,10.5,60.25\n")["x"][0] == 10.5


@pytest.mark.parametrize("header", ["x_;y_", "Easting;Northing", "lon;lat"])
def test_projected_coordinates(fixes_of, header):
    fixes = fixes_of(table("{};{}".format(*UTM_33), "0;0", header=header), crs="EPSG:32633")
    assert fixes[["lon", "lat"]].to_numpy().tolist() == [pytest.approx([15, 60], abs=1e-7)]


@pytest.mark.parametrize("through_parquet", [False, True])
def test_a_geodataframe_brings_its_crs_and_its_index(through_parquet, tmp_path):
    points = geopandas.points_from_xy(*zip(UTM_33, strict=True), crs=32633)
    source = geopandas.GeoDataFrame(geometry=points, index=pd.DatetimeIndex(["2021-03-21 14:30"], name="t"))
    if through_parquet:
        source.to_parquet(source := tmp_path / "points.parquet")
    assert read(source)[["lon", "lat"]].to_numpy().tolist() == [pytest.approx([15, 60], abs=1e-7)]


@pytest.mark.parametrize("point", ["POINT (10.5 60.25)", "c(10.5, 60.25)", "10.5|60.25"])
def test_geometry_as_text(fixes_of, point):
    assert fixes_of(table(point, header="geometry"), crs=4326)[["lon", "lat"]].to_numpy().tolist() == [
        [10.5, 60.25]
    ]


@pytest.mark.parametrize(
    ("text", "options", "message"),
    [
        (table("60;150"), {}, "line 2.*swapped"),
        (table("500000;6650000"), {}, "--crs"),
        (table("here;there"), {}, "line 2: 'here'"),
        (table("1;2", header="a;b"), {}, "--lon and --lat.*'time', 'a', 'b'"),
        (table("1;2"), {"crs": "flat"}, "not a coordinate system"),
        (table("7e5;6e6;32V", "3e5;6e6;33V", header="easting;northing;utm zone"), {}, "several UTM zones"),
        ("time,lon,lat\n2021-03-21 14:30,10,5,60,25\n", {}, "line 2 has more cells"),
    ],
)
def test_refusals(fixes_of, text, options, message):
    with pytest.raises(InputError, match=message):
        fixes_of(text, **options)


def test_the_account_says_where_most_fixes_are(saved):
    places = "179.2;-40", "179.4;-40", "0;85", "-179.9;10", "179.3;-40"
    assert "near: 40.0 S, 179.3 E" in read_rows(saved(table(*places))).account()
