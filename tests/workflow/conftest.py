import subprocess
import sys

import pytest


@pytest.fixture(scope="session")
def workflow():
    """Runs `truepath workflow` in a folder, with changes to the config, and gives all that it printed."""

    def run(folder, *arguments, config=None, succeeds=True):
        command = [sys.executable, "-c", "from truepath.run.cli import main; main()", "workflow", *arguments]
        if config:
            (folder / "mine.yaml").write_text(config, encoding="utf-8")
            command += ["--configfile", "mine.yaml"]
        done = subprocess.run(command, cwd=folder, capture_output=True, encoding="utf-8", errors="replace")
        assert (done.returncode == 0) == succeeds, done.stderr
        return done.stdout + done.stderr

    return run
