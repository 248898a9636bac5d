import pytest

from truepath.errors import InputError
from truepath.reading import read_rows


def table(header, *rows):
    return f"time,lon,lat,{header}\n" + "".join(
        f"2021-03-21 1{n}:00,10.5,60.25,{row}\n" for n, row in enumerate(rows)
    )


def errors(fixes):
    return fixes.iloc[:, 4:-2].astype(object).fillna("").to_numpy().tolist()


def test_classes_as_vendors_write_them(fixes_of):
    fixes = fixes_of(table("lc", "3", "2.0", "L1", "a", "-1", "-2", "-9", "Z", "G", ""))
    assert fixes["class"].fillna("").tolist() == [*"321AABZZG", ""]
    assert fixes["sensor"].fillna("").tolist() == ["argos"] * 8 + ["gps", ""]


@pytest.mark.parametrize("header", ["lc", "class", "Quality"])
def test_an_unknown_class_names_its_line_and_label(fixes_of, header):
    with pytest.raises(InputError, match=r"track.csv, line 4: 'Q' .* is not a location class"):
        fixes_of(table(header, "A", "1", "Q"))


def test_the_sensor_option_has_the_last_word(fixes_of):
    assert fixes_of(table("note", "a", "b"), sensor="GPS")["sensor"].tolist() == ["gps", "gps"]
    text = table("sensor-type,lc,hdop", "solar-geolocator,,", "gps,,2", ",B,")
    assert errors(fixes_of(text, sensor="vhf")) == [["vhf"]] * 3
    assert errors(fixes_of(table("lc,rig", "B,vhf"), sensor="rig")) == [["vhf"]]


MOVEBANK = {
    "gps": ["gps", 653, "gnss", 3090218818],
    "argos": ["argos-doppler-shift", 82798],
    "light": ["solar-geolocator", "solar-geolocator-twilight", 3886361],
    "vhf": ["radio-transmitter", 673],
    "atlas": ["atlas-geolocation", 4342918458],
    "sigfox": ["Sigfox Geolocation", 2299894820],
    "network": ["geolocation-api", 3090218812],
    "acoustic": ["acoustic-telemetry", 1239574236],
    "sighting": ["bird-ring", 397, "natural-mark", 2365682],
    "other": ["derived", "acceleration", "next-year's-invention"],
}


@pytest.mark.parametrize("sensor", MOVEBANK)
def test_movebanks_sensor_types(fixes_of, sensor):
    assert set(fixes_of(table("sensor-type", *MOVEBANK[sensor]))["sensor"]) == {sensor}


def test_an_unknown_sensor_among_known_ones_is_not_taken_for_them(fixes_of):
    fixes = fixes_of(table("Type,HDOP", "GPS,2", "Ground,", "Iridium,"))
    assert fixes["sensor"].tolist() == ["gps", "other", "other"]


def test_gps_relayed_through_argos_is_gps(fixes_of):
    assert errors(fixes_of(table("sensor-type,argos:lc", "argos-doppler-shift,G"))) == [["gps", "G"]]


def test_a_row_with_a_doppler_and_a_gps_position_gives_both(saved):
    reading = read_rows(
        saved("""
        Device ID,GPS Date of position,GPS Lon,GPS Lat,Doppler Date,Doppler Lon,Doppler Lat,Doppler Class
        7,2021-03-21 09:00,1,2,2021-03-21 10:00,3,4,B
        7,,,,2021-03-21 11:00,5,6,A
        7,2021-03-21 11:00,5,6,,,,
        7,,,,,,,
        """)
    )
    fixes = reading.fixes.assign(time=reading.fixes["time"].dt.hour)
    assert fixes[["time", "lon", "sensor", "line"]].to_numpy().tolist() == [
        [9, 1, "gps", 2],
        [10, 3, "argos", 2],
        [11, 5, "argos", 3],
        [11, 5, "gps", 4],
    ]
    assert reading.rows["line"][~reading.rows["used"]].tolist() == [5]


def test_a_fastloc_quality_is_its_satellite_count(fixes_of):
    fixes = fixes_of(table("Type,Quality", "FastGPS,4", "FastGPS,9", "Argos,3", "User,"))
    assert errors(fixes) == [["fastloc", "G", 4], ["fastloc", "G", 9], ["argos", "3", ""], ["known", "", ""]]
    assert errors(fixes_of(table("lc", "B", "9"))) == [["argos", "B", ""], ["fastloc", "G", 9]]


@pytest.mark.parametrize(
    ("header", "rows"),
    [("fix", "23"), ("quality", "12"), ("class", ["adult"]), ("type", ["flight", "other"])],
)
def test_columns_that_only_look_like_argos(fixes_of, header, rows):
    assert list(fixes_of(table(header, *rows))) == ["id", "time", "lon", "lat", "file", "line"]


def test_argos_and_gps_rows_keep_only_their_own_errors(fixes_of):
    header = "sensor-type,argos:lc,argos:semi-major,argos:semi-minor,argos:orientation,gps:hdop"
    rows = "gps,B,900,40,75,1.5", "argos-doppler-shift,B,900,0,0,300", "argos-doppler-shift,Z,,,,"
    assert errors(fixes_of(table(header, *rows))) == [
        ["gps", "G", "", "", "", 1.5],
        ["argos", "B", 900, 0, 0, ""],
        ["argos", "Z", "", "", "", ""],
    ]


def test_every_row_with_its_own_sd_and_no_column_that_no_row_informs(fixes_of):
    fixes = fixes_of(table("sd_east,sd_north,hdop,semi_major,class", "5,6,0,,", "7,8,0,,"))
    assert errors(fixes) == [[5, 6], [7, 8]]
