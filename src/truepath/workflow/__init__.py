"""What the Snakefile and its scripts need from Python, such as a checked config and each script's sources.

Snakemake reads the Snakefile again for every cluster job, so nothing that it imports loads pandas or numba.
"""

import os
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from truepath.errors import InputError


def name_interpreter_plainly() -> None:
    """Snakemake gives the shell Python's path unquoted, which fails in a home such as C:/Users/Jane Doe.

    So Python's folder goes first on the PATH, and its bare name stands for it.
    """
    if " " in sys.executable:
        python = Path(sys.executable)
        os.environ["PATH"] = f"{python.parent}{os.pathsep}{os.environ.get('PATH', '')}"
        sys.executable = python.name


@contextmanager
def plain_errors() -> Iterator[None]:
    """End a script with one message, and no traceback, on a fault that the user can mend."""
    try:
        yield
    except InputError as error:
        sys.exit(f"Error: {error}")
