"""`truepath read`: tag exports in, one tidy table of fixes out."""

from pathlib import Path
from typing import Any

import click

from truepath.errors import InputError
from truepath.run.cli.options import ReadingCommand, reading_options


@click.command(cls=ReadingCommand)
@click.argument("files", metavar="FILE...", nargs=-1, required=True, type=click.Path(path_type=Path))
@click.option(
    "--out",
    metavar="FIXES.csv",
    type=click.Path(dir_okay=False, path_type=Path),
    help="Where to write the usable fixes. Without it, only the account is printed.",
)
@reading_options
def read(files: tuple[Path, ...], out: Path | None, reading_options: dict[str, Any]) -> None:
    """Read tag exports, and say what was understood.

    Each FILE is a CSV, Excel, Parquet or GPX file, or a zip or folder of them.
    """
    from truepath.outputs.formats import write_csv
    from truepath.reading import read_rows

    reading = read_rows(list(files), **reading_options)
    click.echo(reading.account())
    fixes = reading.usable_fixes()
    if out is None:
        return
    if out.exists() and any(out.samefile(path) for path in reading.files):
        raise InputError(f"{out} is one of the files read, and would be lost. Give --out another name.")
    # With x and y, the file and line stay: they tell a later reading that the units were already settled.
    write_csv(fixes if "x" in fixes else fixes.drop(columns=["file", "line"]), out)
    click.echo(f"Wrote {out}")
