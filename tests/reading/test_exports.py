"""Real exports from many vendors, against facts worked out apart from truepath."""

import shlex
from pathlib import Path

import pandas as pd
import pytest

from truepath.errors import InputError
from truepath.outputs.formats import write_csv
from truepath.reading import read, read_rows


def expected(folder):
    path = Path(__file__).resolve().parents[3] / "shared/tracks" / folder / "expected.csv"
    if not path.exists():
        return []
    return pd.read_csv(path, dtype={"options": str}).fillna({"options": ""}).to_dict("records")


def options_of(facts):
    words = shlex.split(facts["options"])
    return {flag[2:].replace("-", "_"): value for flag, value in zip(words[::2], words[1::2], strict=True)}


@pytest.fixture
def exports(shared):
    return shared / "tracks/exports"


@pytest.mark.parametrize("facts", expected("exports"), ids=lambda facts: facts["file"])
def test_export_reads_to_its_facts_and_back(facts, exports, tmp_path):
    reading = read_rows(exports / facts["file"], **options_of(facts))
    fixes = reading.usable_fixes()
    # The facts count every row that has a position, and so one caribou at latitude 155, which is no fix.
    off_earth = int(facts["file"] == "movebank_spoilt_timestamp.xlsx")
    assert (reading.rows["reason"] == "position not on Earth").sum() == off_earth
    # They also count the 41 Fastloc fixes of one seal whose residual is above 35.
    disowned = reading.rows["reason"].str.startswith("Fastloc residual")
    assert disowned.sum() == 41 * (facts["file"] == "wc_fastgps.csv")
    counted = reading.rows[reading.rows["used"] | disowned]
    assert (fixes["id"].nunique(), len(counted) + off_earth) == (facts["animals"], facts["fixes"])
    assert f"{fixes['time'].min():%Y-%m-%dT%H:%MZ}" == facts["first"]
    assert f"{fixes['time'].max():%Y-%m-%dT%H:%MZ}" == facts["last"]
    if "lat" in fixes:
        assert counted["lat"].median() == pytest.approx(facts["median_lat"], abs=6e-4)
        assert fixes["lon"].abs().max() <= 180
    else:
        assert pd.isna(facts["median_lat"])

    pd.testing.assert_frame_equal(read(fixes), fixes, check_exact=True)
    write_csv(reading.rows, tmp_path / "fixes.csv")
    again = read(tmp_path / "fixes.csv")
    pd.testing.assert_frame_equal(again.iloc[:, :-2], fixes.iloc[:, :-2], check_exact=True)


def test_band_and_tag_disagree(exports):
    with pytest.raises(InputError, match='--id "band" or --id "tag_ID"'):
        read(exports / "circumpolar_0_360.csv")


def test_two_exports_of_one_tag_give_each_fix_once(exports):
    both = read([exports / "wc_argos.csv", exports / "cls_messages.csv"])
    alone = read(exports / "cls_messages.csv")
    assert len(both) == len(alone)
    assert both["semi_major"].notna().sum() == alone["semi_major"].notna().sum()


@pytest.mark.parametrize("facts", expected("faults"), ids=lambda facts: facts["file"])
def test_a_file_that_was_once_misread(facts, shared, monkeypatch):
    monkeypatch.chdir(shared / "tracks/faults")
    if facts["right_outcome"].startswith("Refused"):
        with pytest.raises(InputError, match=r"spreadsheet.*Export the file again"):
            read(facts["file"])
        return
    fixes = read(facts["file"], **options_of(facts))
    for name, found in (("animals", fixes["id"].nunique()), ("fixes", len(fixes))):
        assert pd.isna(facts[name]) or found == facts[name]
    assert pd.isna(facts["needs"]) or fixes.filter(facts["needs"].split("|")).notna().all().any()
