import os
import subprocess
import sys
from pathlib import Path

import pytest

from truepath.sources import workflow_folder


@pytest.mark.skipif(os.name == "nt", reason="making a link needs a privilege on Windows")
def test_a_job_runs_where_the_path_of_python_has_a_space(tmp_path):
    home = tmp_path / "Jane Doe"
    home.symlink_to(sys.prefix)
    python, target = home / Path(sys.executable).relative_to(sys.prefix), "results/tutorials/simulate/crw.csv"
    command = [python, "-c", "from truepath.run.cli import main; main()", "workflow", target]
    done = subprocess.run(command, cwd=tmp_path, capture_output=True)
    assert (tmp_path / target).is_file(), done.stderr.decode(errors="replace")


@pytest.mark.parametrize(
    ("fault", "printed"), [("KeyboardInterrupt", ""), ("InputError('No file.')", "Error: No file.")]
)
def test_every_script_ends_with_no_traceback(fault, printed):
    (first,) = {path.read_text().splitlines()[0] for path in workflow_folder().glob("workflow/scripts/*.py")}
    code = f"{first}\nfrom truepath import InputError\nraise {fault}"
    done = subprocess.run([sys.executable, "-c", code], capture_output=True, text=True)
    assert (done.returncode != 0, done.stderr.strip()) == (True, printed)
