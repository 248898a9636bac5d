import os
import subprocess
import sys

KERNEL = """
from part import part
from truepath.kalman.compiling import compiled

@compiled
def kernel(x):
    return part(x)

print(kernel(1), sum(kernel.stats.cache_hits.values()))
"""
PART = """
from truepath.kalman.compiling import inlined

@inlined
def part(x):
    return x + {}
"""


def test_the_cache_is_used_until_a_called_file_changes(tmp_path):
    def run(added):
        (tmp_path / "part.py").write_text(PART.format(added))
        settings = os.environ | {"NUMBA_CACHE_DIR": str(tmp_path / "cache"), "PYTHONDONTWRITEBYTECODE": "1"}
        return subprocess.check_output(
            [sys.executable, tmp_path / "kernel.py"], env=settings, text=True
        ).split()

    (tmp_path / "kernel.py").write_text(KERNEL)
    assert [run(1), run(1), run(5)] == [["2", "0"], ["2", "1"], ["6", "0"]]
