from pathlib import Path

from click.testing import CliRunner
from made_up import read_table

from truepath.run.cli import main


def test_the_example_fits_by_the_command_that_it_suggests(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    suggested = CliRunner().invoke(main, ["example"]).output.partition("Next: truepath ")[2]
    assert CliRunner().invoke(main, suggested).exit_code == 0
    assert read_table("out/animals.csv")["speed"].notna().sum() == 3
    assert 0.4 < (read_table("example.csv")["class"] == "B").mean() < 0.6


def test_the_example_replaces_no_file(tmp_path):
    mine = Path(tmp_path, "mine.csv")
    mine.write_text("mine")
    assert CliRunner().invoke(main, ["example", str(mine)]).exit_code == 2
    assert mine.read_text() == "mine"
