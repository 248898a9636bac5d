import numpy as np
import pandas as pd
import pytest

from truepath.errors import InputError
from truepath.outputs.formats import write_csv
from truepath.reading import read, read_rows


def table(header, *rows):
    return f"{header},time,lon,lat\n" + "".join(
        f"{row},2021-03-21 1{n}:00,10.5,60.25\n" for n, row in enumerate(rows)
    )


def ids(path, **options):
    return read_rows(path, **options).rows["id"].fillna("").tolist()


def test_ids_are_kept_as_typed_through_a_round_trip(saved, tmp_path):
    typed = ["007", "7", "Åsa/2", "../x", "<b>", "=1+1", "@a", "-5", "1e5", "NA"]
    fixes = read(saved(table("id", *typed)))
    assert fixes["id"].tolist() == sorted(typed)
    write_csv(fixes, tmp_path / "out.csv")
    assert "\n'=1+1," in (tmp_path / "out.csv").read_text(encoding="utf-8")
    assert read(tmp_path / "out.csv")["id"].tolist() == sorted(typed)


def test_files_with_no_ids_are_an_animal_each(saved):
    text = table("note", "")
    assert ids([saved(text, "ada.v2.csv"), saved(text, "bo.CSV")]) == ["ada.v2", "bo"]
    assert ids([saved(text, "ada/gps.csv"), saved(text, "bo/gps.csv")]) == ["ada/gps", "bo/gps"]


def test_the_tag_serves_where_the_id_is_missing(saved):
    assert ids(saved(table("AnimalID,CollarID", "N/A,17", "N/A,18"))) == ["17", "18"]
    assert ids(saved(table("AnimalID,CollarID", "ada,17", "N/A,18"))) == ["ada", "18"]


def test_a_tag_between_animals_has_none(saved):
    rows = read_rows(
        saved(table("individual-local-identifier,tag-local-identifier", "ada,1", ",1", "bo,1"))
    ).rows
    assert rows["reason"].tolist() == ["", "no animal", ""]


@pytest.mark.parametrize("header", ["band,tag_id", "id,ptt", "animal,individual", "animal_id,id"])
def test_id_columns_that_disagree(saved, header):
    path = saved(table(header, "a,1", "a,2", "b,2"))
    with pytest.raises(InputError, match=r"group the rows differently.*--id"):
        read(path)
    assert ids(path, id=header.split(",")[1]) == ["1", "2", "2"]


def test_row_numbers_are_not_animals(saved):
    assert ids(saved(table("id", *"1234"))) == ["track"] * 4
    assert ids(saved(table("id,ptt", "1,9", "2,9", "3,9", "4,8"))) == list("9998")


def test_numbers_as_ids():
    frame = pd.DataFrame({"tag": [300434063123456.0, 7.0], "time": [1, 2], "x": [1, 2]})
    assert ids(frame) == ["300434063123456", "7"]


def test_an_animal_with_no_usable_fix_is_still_accounted_for(saved):
    reading = read_rows(saved("id,time,lon,lat\nada,2021-03-21,1,2\nbo,2021-03-21,,\nTotal,,1,2\n"))
    assert reading.rows["id"].dropna().tolist() == ["ada", "bo"]
    assert "no usable fix: bo\n" in reading.account()


def test_animals_under_an_unknown_name_are_not_merged():
    time = np.arange(20.0)
    herd = pd.DataFrame(
        {"time": time, "x": time + 500 * (time % 2), "state": time // 5, "rein": ["a", "b"] * 10}
    )
    with pytest.raises(InputError, match=r'several animals.*--id "rein"'):
        read(herd)
    assert set(ids(herd, id="rein")) == {"a", "b"}
    assert set(ids(herd.assign(x=time))) == {"animal"}


def test_moveapps_names_a_track_by_animal_and_deployment(saved):
    assert ids(saved(table("individual_name_deployment_id,tag_id", "a.1,9", "b.2,9"))) == ["a.1", "b.2"]
    both = table("individual_name_deployment_id,individual_local_identifier", "a.1,a", "a.2,a")
    assert ids(saved(both)) == ["a", "a"]
