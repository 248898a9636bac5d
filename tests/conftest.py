from pathlib import Path

import pytest
from click.testing import CliRunner
from hypothesis import settings

from truepath.run.cli import main

settings.register_profile("seeded", derandomize=True, deadline=None, database=None, max_examples=50)
settings.load_profile("seeded")


@pytest.fixture(scope="session")
def shared():
    """The folder of other people's data, which sits beside the project and is never committed."""
    folder = Path(__file__).resolve().parents[2] / "shared"
    if not folder.is_dir():
        pytest.skip("the reference data folder ../shared is absent")
    return folder


@pytest.fixture
def run_fit(tmp_path, monkeypatch):
    """Runs `truepath fit` on a table, in an empty folder, from in.csv to out/. Gives all that it printed."""
    monkeypatch.chdir(tmp_path)

    def run(fixes, *options, status=0):
        fixes.to_csv("in.csv", index=False)
        done = CliRunner().invoke(main, ["fit", "in.csv", "--out", "out", *options], catch_exceptions=False)
        assert done.exit_code == status, done.output
        return done.output

    return run
