import os
from functools import partial
from pathlib import Path

import pandas as pd
from made_up import gps_track, herd


def cached_fits():
    return {(path, path.stat().st_mtime_ns) for path in Path("results/tracks/cache/fits").glob("*/*/result")}


def test_only_new_or_changed_animals_are_refitted_and_the_tables_are_the_commands(
    workflow, run_fit, tmp_path
):
    def fits_made(settings):
        before = cached_fits()
        workflow(tmp_path, "tracks", config=f"tracks: {{files: [tags], step: 2h, {settings}}}")
        return len(cached_fits() - before)

    Path("tags").mkdir()
    fixes = herd("../a", "b c")
    fixes.iloc[:-5].to_csv("tags/in.csv", index=False)
    assert fits_made("draws: 2, export: parquet") == 2
    assert fits_made("draws: 2, export: parquet") == 0

    fixes = pd.concat([fixes, gps_track("c", [0, 1])])
    fixes.to_csv("tags/in.csv", index=False)
    os.utime("tags/in.csv", (0, 0))  # as a copy that keeps its date
    assert fits_made("draws: 2") == 2
    assert len(cached_fits()) == 3
    assert not list(Path("results/tracks").glob("*.parquet"))

    run_fit(fixes, "--step", "2h", "--draws", "2", status=3)
    for name in ("positions.csv", "draws.csv", "animals.csv", "parameters.csv"):
        assert Path("results/tracks", name).read_bytes() == Path("out", name).read_bytes()


def test_a_half_made_bundle_and_a_damaged_one_are_made_again(workflow, tmp_path):
    herd("a", "b").to_csv(tmp_path / "in.csv", index=False)
    run = partial(workflow, tmp_path, "tracks", config="tracks: {files: [in.csv], report: false}")
    run()
    table = tmp_path / "results/tracks/positions.csv"
    whole, (bundle,) = table.read_bytes(), (tmp_path / "results/tracks/cache/fits").iterdir()
    for lost in (table, next(bundle.glob("*/positions"))):
        lost.unlink()
    assert "Run again" in run(succeeds=False)
    # The bundle is now as a killed run leaves it.
    run()
    assert table.read_bytes() == whole


def test_a_result_named_as_input_is_not_lost(workflow, tmp_path):
    mine = tmp_path / "results" / "tracks" / "fixes.csv"
    mine.parent.mkdir(parents=True)
    gps_track().to_csv(mine, index=False)
    before = mine.read_bytes()
    printed = workflow(tmp_path, "tracks", config=f"tracks: {{files: ['{mine}']}}", succeeds=False)
    assert "would be lost" in printed
    assert mine.read_bytes() == before


def test_encounters_and_groups_are_the_commands(workflow, run_fit, tmp_path):
    fixes = herd("a", "b", "c").assign(sex=lambda table: table["id"] == "a")
    run_fit(fixes, "--model", "ctcrw", "--encounters", "200m", "--by", "sex", "--no-report")
    keys = "files: [in.csv], model: ctcrw, encounters: 200m, by: [sex], report: false"
    workflow(tmp_path, "tracks", config=f"tracks: {{{keys}}}")
    for name in ("encounters.csv", "bouts.csv", "groups.csv", "contrasts.csv"):
        assert Path("results/tracks", name).read_bytes() == Path("out", name).read_bytes()
