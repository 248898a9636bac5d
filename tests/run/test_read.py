import subprocess
import sys
from dataclasses import fields

import pytest
from click.testing import CliRunner

from truepath.reading import ReadOptions
from truepath.run.cli import main


@pytest.fixture
def run(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "seal.csv").write_text("Date,X,Y\n01/02/2021 10:00,10.5,60.25\n01/02/2021 11:00,,\n")
    return lambda line: CliRunner().invoke(main, line.split(), catch_exceptions=False)


def test_it_writes_the_fixes_and_tells_what_it_understood(run, tmp_path):
    result = run("read seal.csv --lon X --lat Y --date-order dmy --out out/fixes.csv")
    assert (
        tmp_path / "out/fixes.csv"
    ).read_text() == "id,time,lon,lat\nseal,2021-02-01T10:00:00Z,10.5,60.25\n"
    for fact in (
        "Date (day first, taken as UTC)",
        "X, Y",
        "1 of 2 rows",
        "1 (seal)",
        "2021-02-01 10:00",
        "no position: 1",
    ):
        assert fact in result.output


def test_its_output_needs_no_options(run):
    run("read seal.csv --x X --y Y --date-order dmy --out fixes.csv")
    assert "x, y (on a plane)" in run("read fixes.csv").output


@pytest.mark.parametrize(
    ("line", "message"),
    [
        ("read seal.csv", "--date-order dmy"),
        ("read absent.csv", "no file or folder absent.csv"),
        ("read seal.csv --time-zone Mars", "not a time zone"),
        ("read seal.csv --crs 4326 --date-order dmy --out seal.csv", "would be lost"),
        ("read seal.csv --crs 4326 --date-order dmy --out seal.csv/fixes.csv", "seal.csv"),
    ],
)
def test_a_fault_is_one_message_and_status_2(run, tmp_path, line, message):
    result = run(line)
    assert result.exit_code == 2
    assert result.stderr.startswith("Error: ")
    assert message in result.stderr
    assert (tmp_path / "seal.csv").read_text().startswith("Date")


def test_every_reading_option_is_offered(run):
    assert {field.name for field in fields(ReadOptions)} <= {
        option.name for option in main.commands["read"].params
    }
    assert run("--version").output.startswith("truepath, version")


def test_help_imports_nothing_heavy():
    code = "import sys, truepath.run.cli; sys.exit(bool({'numpy', 'pandas', 'pyarrow'} & set(sys.modules)))"
    assert subprocess.run([sys.executable, "-c", code], check=False).returncode == 0
