"""The command line. Each command imports the library only when it runs, so that --help is instant."""

import io
import sys
from typing import Any

import click

from truepath.errors import InputError
from truepath.run.cli.calibrate import calibrate
from truepath.run.cli.example import example
from truepath.run.cli.fit import fit
from truepath.run.cli.read import read
from truepath.run.cli.workflow import workflow


class _Refusal(click.ClickException):
    exit_code = 2


class _Commands(click.Group):
    """Shows a fault that the user can mend as one message, with no traceback."""

    def invoke(self, ctx: click.Context) -> Any:
        # On Windows, output sent to a file has an encoding that lacks most letters.
        if isinstance(sys.stdout, io.TextIOWrapper):
            sys.stdout.reconfigure(errors="backslashreplace")
        try:
            return super().invoke(ctx)
        except InputError as error:
            raise _Refusal(str(error)) from error
        except MemoryError as error:
            raise _Refusal("Memory ran out. Close other programs, or split the study by animal.") from error
        except BrokenPipeError:
            raise  # click ends quietly when, say, `head` stops listening.
        except OSError as error:
            message = f"{error.filename}: {error.strerror}." if error.filename else str(error)
            raise _Refusal(message) from error


@click.group(cls=_Commands, context_settings={"help_option_names": ["-h", "--help"]})
@click.version_option(package_name="truepath", prog_name="truepath")
def main() -> None:
    """Where an animal really went, from noisy GPS and Argos fixes, and how sure we are.

    \b
    truepath example                              write example.csv
    truepath fit example.csv --step 6h --out out  get a position every 6 hours
    truepath fit --help                           see what else it can do
    """


main.add_command(calibrate)
main.add_command(example)
main.add_command(fit)
main.add_command(read)
main.add_command(workflow)
