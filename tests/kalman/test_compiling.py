import os
import shutil
import subprocess
import sys

import numba

from truepath.kalman.compiling import compiled, explaining_delay
from truepath.sources import PACKAGE

KERNEL = """
from truepath.kalman.compiling import compiled
from truepath.models.part import part

@compiled
def kernel(x):
    return part(x)

print(kernel(1), sum(kernel.stats.cache_hits.values()))
"""
PART = """
from truepath.kalman.compiling import inlined
from truepath.numbers import ADDED

@inlined
def part(x):
    return x + ADDED
"""


def test_the_cache_is_used_until_a_file_changes_that_a_kernel_reaches_through_another_package(tmp_path):
    def run(added):
        (package / "numbers.py").write_text(f"ADDED = {added}")
        settings = os.environ | {"NUMBA_CACHE_DIR": str(tmp_path / "cache"), "PYTHONDONTWRITEBYTECODE": "1"}
        command = [sys.executable, "-m", "truepath.kalman.toy"]
        return subprocess.check_output(command, cwd=tmp_path, env=settings, text=True).split()

    package = shutil.copytree(PACKAGE, tmp_path / "truepath")
    (package / "kalman/toy.py").write_text(KERNEL)
    (package / "models/part.py").write_text(PART)
    assert [run(1), run(1), run(5)] == [["2", "0"], ["2", "1"], ["6", "0"]]


def test_a_kernel_runs_unsaved_where_its_folder_cannot_be_made(tmp_path, monkeypatch):
    (tmp_path / "file").touch()
    monkeypatch.setattr(numba.config, "CACHE_DIR", str(tmp_path / "file" / "cache"))
    kernel = compiled(lambda: 7)
    assert (kernel(), kernel.stats.cache_path) == (7, None)


def test_where_nothing_can_be_saved_it_says_once_what_to_do(capsys):
    with explaining_delay():
        assert numba.njit(lambda: 1)() + numba.njit(lambda: 2)() == 3
    assert capsys.readouterr().err.count("NUMBA_CACHE_DIR") == 1
