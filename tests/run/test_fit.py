import hashlib
import json
import subprocess
import sys
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from click.testing import CliRunner
from made_up import after, gps_track, herd, read_table
from pyproj import Geod

import truepath as tp
from truepath.run.cli import main


def test_the_tables_are_those_of_the_library(run_fit):
    fixes = herd("a", "b")
    printed = run_fit(fixes, "--step", "3h", "--draws", "4", "--seed", "7")
    fit = tp.fit("in.csv", seed=7)
    for name, expected in {
        "positions": fit.predict("3h", speed=True, states=True, seed=7),
        "draws": fit.draw(4, "3h", seed=7),
        "parameters": fit.parameters,
        "animals": fit.animals.replace({"message": {"": np.nan}}),
    }.items():
        found = read_table(f"out/{name}.csv")
        pd.testing.assert_frame_equal(found, expected, check_dtype=False)
    assert "Fitted 2 of 2 animals" in printed


def test_every_row_of_input_has_its_fate(run_fit):
    seal = gps_track().drop(columns="sensor").assign(lc="2")
    seal.loc[5, "lc"], seal.loc[6, ["lon", "lat"]] = "Z", 0.0
    worse = seal.iloc[[8]].assign(lc="B", lon=10.1)
    printed = run_fit(pd.concat([seal, seal.iloc[[7]], worse, seal.iloc[:1].assign(id="b")])[::-1], status=3)
    fates = read_table("out/fixes.csv")
    assert list(fates["line"]) == list(range(2, 53))
    assert fates["reason"].value_counts().to_dict() == {
        "the animal was not fitted": 1,
        "a better Argos fix has the same time": 1,
        "duplicate": 1,
        "no position": 1,
        "Argos class Z": 1,
    }
    assert fates.loc[1, "reason"] == "a better Argos fix has the same time"
    assert (fates["used"] == fates["reason"].isna()).all()
    assert (fates["used"] == fates["weight"].notna()).all()
    assert "1 fix (Argos class Z)" in printed

    used = fates[fates["used"]].merge(read_table("out/positions.csv"), on=["id", "time"])
    metres = Geod(ellps="WGS84").inv(used["lon_x"], used["lat_x"], used["lon_y"], used["lat_y"])[2]
    assert len(used) == 46
    np.testing.assert_allclose(used["residual"], metres, rtol=1e-3, atol=1e-3)


def test_a_bad_animal_gets_a_status_and_the_others_keep_their_own_results(run_fit):
    good = herd("b", "d")
    run_fit(good)
    alone = Path("out/positions.csv").read_bytes()
    blank = gps_track("e").assign(lon=np.nan)
    printed = run_fit(pd.concat([gps_track("a", [0]), good, gps_track("c", [0, 1]), blank]), status=3)
    animals = read_table("out/animals.csv").set_index("id")
    assert animals["status"].to_dict() == {
        "a": "skipped",
        "b": "ok",
        "c": "skipped",
        "d": "ok",
        "e": "skipped",
    }
    assert "no position" in animals.loc["e", "message"]
    assert "c (skipped): A fit needs fixes at 3 or more times" in printed
    assert Path("out/positions.csv").read_bytes() == alone


def test_with_no_animal_fitted_only_the_reasons_are_written(run_fit):
    run_fit(gps_track())
    run_fit(gps_track(hours=[0, 1]), status=4)
    assert sorted(path.name for path in Path("out").iterdir()) == ["animals.csv", "fixes.csv", "run.json"]


def test_awkward_ids_are_kept_as_typed_and_reach_no_path(run_fit):
    ids = ["007", "7", "Åsa/2", "../x", "<b>", "=1+1", 'a,"b"']
    run_fit(herd(*ids), "--draws", "1")
    for table in ("positions", "animals", "fixes", "draws", "parameters"):
        assert set(read_table(f"out/{table}.csv")["id"]) == {*ids, "'=1+1"} - {"=1+1"}
    assert set(tp.read("out/fixes.csv")["id"]) == set(ids)
    assert sorted(path.name for path in Path().iterdir()) == ["in.csv", "out"]


def test_a_table_of_times_comes_back_whole_and_in_its_order(run_fit):
    ids, hours = ["b", "ghost", "a", "few", "b", "b"], [30.5, 1, 2.25, 1, -5, 30.5]
    dives = pd.DataFrame({"id": ids, "time": after(hours), "dive": list("uvwxyz"), "lon": 1})
    dives.to_csv("dives.csv", index=False)
    printed = run_fit(pd.concat([herd("a", "b"), gps_track("few", [0])]), "--at", "dives.csv", status=3)
    found = read_table("out/positions.csv")
    assert (found[["id", "time", "dive", "lon_given"]].to_numpy() == dives.to_numpy()).all()
    assert list(found["lon"].isna()) == [False, True, False, True, False, False]
    assert list(found["extrapolated"].dropna()) == [False, False, True, False]
    grid = tp.fit("in.csv").predict("15min").merge(found, on=["id", "time"])
    np.testing.assert_allclose(grid["lat_x"], grid["lat_y"], atol=1e-9)
    assert len(grid) == 3
    assert "no animal has this id (ghost)" in printed
    assert "the animal was not fitted (few)" in printed


def test_a_table_of_times_has_its_own_options_and_its_columns_reach_the_draws(run_fit):
    hours = [30.5, 2.25, 1, 30.5]
    dives = pd.DataFrame(
        {"who": list("babb"), "DS_DATE": after([0] * 4), "surfaced": after(hours), "lat": range(4)}
    )
    dives.to_csv("dives.csv", index=False)
    at = "--at", "dives.csv", "--no-report"
    assert "use --at-time" in run_fit(herd("a", "b"), *at, "--time", "surfaced", status=2)
    assert "no column 'end' for --at-time" in run_fit(herd("a", "b"), *at, "--at-time", "end", status=2)
    run_fit(herd("a", "b"), *at, "--at-time", "surfaced", "--at-id", "who", "--draws", "2")
    draws = read_table("out/draws.csv")
    assert draws["lat_given"].tolist() == [1, 1, 0, 2, 3, 0, 2, 3]
    assert (
        draws[["id", "time"]].to_numpy() == dives.loc[draws["lat_given"], ["who", "surfaced"]].to_numpy()
    ).all()


def test_the_users_own_columns_reach_the_animals(run_fit):
    fixes = pd.concat([herd("a", "b"), gps_track("few", [0])], ignore_index=True)
    own = {"sex": {"a": "f", "b": "=m", "few": "f"}, "ring": {"a": "007"}, "status": {"a": "breeder"}}
    fixes = fixes.assign(**{name: fixes["id"].map(values) for name, values in own.items()}, depth=fixes.index)
    Path("tags.csv").write_text("tag,animal,mass\na,a,61.5\nb,b,70\nfew,few,\n")
    run_fit(fixes, "--deployments", "tags.csv", status=3)
    animals = pd.read_csv("out/animals.csv", dtype=str, na_filter=False)
    assert animals[["id", "status", "sex", "ring", "status_given", "mass"]].to_numpy().tolist() == [
        ["a", "ok", "f", "007", "breeder", "61.5"],
        ["b", "ok", "'=m", "", "", "70"],
        ["few", "skipped", "f", "", "", ""],
    ]
    assert "depth" not in animals
    assert tp.fit(fixes, "brownian").traits.set_index("id")["sex"].to_dict() == own["sex"]


def test_a_table_of_times_is_read_with_the_options_of_the_fixes(run_fit):
    Path("dives.csv").write_text("beast,when\nb,01/03/2024 12:00\n")
    fixes = herd("a", "b").rename(columns={"id": "beast", "time": "when"})
    options = "--id beast --time when --date-order dmy --time-zone +02:00 --at dives.csv"
    run_fit(fixes, *options.split())
    assert read_table("out/positions.csv")[["id", "time"]].to_numpy().tolist() == [["b", after([10])[0]]]


@pytest.mark.parametrize(
    ("options", "words"),
    [
        ("--step 10us", "16,920,000,001 rows"),
        ("--step 1min --draws 100000", "282,100,000 rows"),
        ("--step 900d --draws 100001", "from 1 to 100,000"),
        ("--step 6", "with its unit"),
        ("--gap soon", "not a length of time"),
        ("--model levy", "no model 'levy'"),
        ("--step 1h --at in.csv", "not both"),
        ("--export shp", "no export 'shp'"),
        ("--export movehmm", "--draws"),
        ("--export gpkg --step 10ms", "limit for GIS exports"),
    ],
)
def test_what_cannot_be_done_is_refused_before_anything_is_written(run_fit, options, words):
    assert words in run_fit(gps_track(), *options.split(), status=2)
    assert not Path("out").exists()


def test_the_record_holds_what_repeats_the_run(run_fit):
    run_fit(gps_track(), "--step", "2h", "--time-zone", "UTC")
    record = json.loads(Path("out/run.json").read_text())
    assert record["inputs"] == {"in.csv": f"sha256:{hashlib.sha256(Path('in.csv').read_bytes()).hexdigest()}"}
    assert (record["format"], record["settings"]["step"], record["reading"]) == (
        1,
        "2h",
        {"time_zone": "UTC"},
    )
    assert record["versions"]["numpy"] == np.__version__
    assert {*record["outputs"], "run.json"} == {path.name for path in Path("out").iterdir()}


def test_help_imports_nothing_heavy():
    code = "import sys, truepath.run.cli; print({'numpy', 'pandas'} & set(sys.modules))"
    assert subprocess.check_output([sys.executable, "-c", code], text=True).strip() == "set()"


def test_an_id_that_the_terminal_cannot_spell_stops_nothing(tmp_path):
    gps_track("海豹").to_csv(tmp_path / "in.csv", index=False)
    done = CliRunner(charset="cp1252").invoke(main, ["fit", f"{tmp_path}/in.csv", "--out", f"{tmp_path}/out"])
    assert done.exit_code == 0
    assert read_table(tmp_path / "out" / "animals.csv")["id"].item() == "海豹"
