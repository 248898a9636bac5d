"""What the Snakefile and its scripts need from Python, such as a checked config and each script's sources.

Snakemake reads the Snakefile again for every cluster job, so nothing that it imports loads numpy.
"""

import sys
from collections.abc import Iterator
from contextlib import contextmanager

from truepath.errors import InputError


def quote_interpreter() -> None:
    """Snakemake gives the shell Python's path unquoted, which fails in a home such as C:/Users/Jane Doe."""
    if " " not in sys.executable:
        return
    from snakemake.script import PythonScript

    run = PythonScript._execute_cmd
    PythonScript._execute_cmd = lambda script, command, **named: run(
        script, command.replace("{py_exec}", "{py_exec:q}"), **named
    )


@contextmanager
def plain_errors() -> Iterator[None]:
    """End a script with one message, and no traceback, on a fault that the user can mend."""
    try:
        yield
    except InputError as error:
        sys.exit(f"Error: {error}")
