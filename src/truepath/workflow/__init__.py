"""What the Snakefile and its scripts need from Python, such as a checked config and each script's sources.

Snakemake reads the Snakefile again for every cluster job, so nothing that it imports loads pandas or numba.
"""

import os
import sys
from pathlib import Path


def name_interpreter_plainly() -> None:
    """Snakemake gives the shell Python's path unquoted, which fails in a home such as C:/Users/Jane Doe.

    So Python's folder goes first on the PATH, and its bare name stands for it.
    """
    if " " in sys.executable:
        python = Path(sys.executable)
        os.environ["PATH"] = f"{python.parent}{os.pathsep}{os.environ.get('PATH', '')}"
        sys.executable = python.name
