"""Real exports from many vendors, against facts worked out apart from truepath."""

import shlex
from pathlib import Path

import pandas as pd
import pytest

from truepath.errors import InputError
from truepath.outputs.formats import write_csv
from truepath.reading import as_herd, read, read_rows

EXPECTED = Path(__file__).resolve().parents[3] / "shared/tracks/exports/expected.csv"
FACTS = pd.read_csv(EXPECTED).fillna({"options": ""}).to_dict("records") if EXPECTED.exists() else []


@pytest.fixture
def exports(shared):
    return shared / "tracks/exports"


@pytest.mark.parametrize("facts", FACTS, ids=lambda facts: facts["file"])
def test_export_reads_to_its_facts_and_back(facts, exports, tmp_path):
    words = shlex.split(facts["options"])
    options = {flag[2:].replace("-", "_"): value for flag, value in zip(words[::2], words[1::2], strict=True)}
    reading = read_rows(exports / facts["file"], **options)
    fixes = reading.usable_fixes()
    # The facts count every row that has a position, and so one caribou at latitude 155, which is no fix.
    off_earth = int(facts["file"] == "movebank_spoilt_timestamp.xlsx")
    assert (reading.rows["reason"] == "position not on Earth").sum() == off_earth
    assert (fixes["id"].nunique(), len(fixes) + off_earth) == (facts["animals"], facts["fixes"])
    assert f"{fixes['time'].min():%Y-%m-%dT%H:%MZ}" == facts["first"]
    assert f"{fixes['time'].max():%Y-%m-%dT%H:%MZ}" == facts["last"]
    if "lat" in fixes:
        assert fixes["lat"].median() == pytest.approx(facts["median_lat"], abs=6e-4)
        assert fixes["lon"].abs().max() <= 180
    else:
        assert pd.isna(facts["median_lat"])

    assert as_herd(fixes).fixes is fixes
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
