"""What users stored with an earlier release opens whole. tests/stored has a folder for each."""

import json
import shutil
import tomllib
from pathlib import Path

import pandas as pd
import pytest
import yaml
from click.testing import CliRunner
from snakemake.utils import update_config

import truepath as tp
from truepath.run.cli import main
from truepath.sources import workflow_folder
from truepath.tracks.sensors.argos import read_table, table_text
from truepath.workflow.configuration import checked
from truepath.workflow.tracks import Tracks


@pytest.fixture(autouse=True, params=(Path(__file__).parent / "stored").iterdir(), ids=lambda path: path.name)
def release(request, tmp_path, monkeypatch):
    monkeypatch.chdir(shutil.copytree(request.param, tmp_path / "copy"))


def test_a_table_of_fixes_reads_as_its_source_does():
    stored, source = tp.read("fixes.csv"), tp.read("tags.csv")
    assert set(stored["id"]) == {"007", "=seal 1"}
    columns = list(pd.read_csv("fixes.csv").columns)
    pd.testing.assert_frame_equal(stored[columns], source[columns])


def test_an_output_folder_is_read_and_then_replaced_by_one_with_all_its_columns():
    before = {path.name: pd.read_csv(path) for path in Path("folder").glob("*.csv")}
    record = json.loads(Path("folder/run.json").read_bytes())
    for name in ("positions.csv", "fixes.csv"):
        assert len(tp.read(f"folder/{name}")) == len(before[name])

    options = "fit tags.csv --model ctcrw --step 6h --draws 1 --no-report --out folder"
    done = CliRunner().invoke(main, options.split())
    assert done.exit_code == 0, done.output
    for name, table in before.items():
        now = pd.read_csv(f"folder/{name}")
        assert (len(now), set(table) - set(now)) == (len(table), set()), name
    assert json.loads(Path("folder/run.json").read_bytes())["settings"].items() >= record["settings"].items()


def test_a_calibration_table_keeps_its_numbers_and_changes_the_fit():
    stored = tomllib.loads(Path("calibration.toml").read_text("utf-8"))
    opened = tomllib.loads(table_text(read_table("calibration.toml")))
    assert all(opened[name].items() >= rows.items() for name, rows in stored.items() if name != "format")
    own, usual = (tp.fit("tags.csv", calibration=table) for table in ("calibration.toml", None))
    assert own.log_likelihood != usual.log_likelihood


@pytest.mark.parametrize("name", ["default.yaml", "every_option.yaml"])
def test_a_config_is_valid_and_keeps_its_settings(name):
    folder, stored = workflow_folder() / "config", yaml.safe_load(Path(name).read_bytes())
    config = yaml.safe_load((folder / "config.yaml").read_bytes())
    update_config(config, stored)
    settings = vars(Tracks.of(checked(config, folder / "schema.yaml")["tracks"]).settings)
    for key, value in stored["tracks"].items():
        if key not in ("files", "read") and value is not None:
            assert settings[key] == (tuple(value) if key == "export" else value)
