"""`truepath calibrate`: the Argos error model, refitted to double-tagged animals."""

from pathlib import Path
from typing import Any

import click

from truepath.errors import InputError
from truepath.run.cli.options import reading_options


@click.command()
@click.argument("files", metavar="FILE...", nargs=-1, required=True, type=click.Path(path_type=Path))
@click.option(
    "--out",
    metavar="TABLE.toml",
    required=True,
    type=click.Path(dir_okay=False, path_type=Path),
    help="Where to write the coefficients.",
)
@click.option(
    "--from-scratch", is_flag=True, help="Ignore the shipped table. This needs a dozen animals or so."
)
@reading_options
def calibrate(
    files: tuple[Path, ...], out: Path, from_scratch: bool, reading_options: dict[str, Any]
) -> None:
    """Learn Argos errors from animals that also carried GPS.

    Give each animal's Argos and GPS fixes under one id, in one file or several. It takes about ten seconds
    for each animal.

    \b
    truepath calibrate argos.csv gps.csv --out my_tags.toml
    truepath fit others.csv --calibration my_tags.toml --out out
    """
    from truepath.outputs.files import atomic_write
    from truepath.run import calibrating
    from truepath.tracks.sensors.argos import table_text

    if out.suffix.lower() != ".toml":
        raise InputError(
            f"The table is written as TOML, so that it replaces no data. Name it {out.stem}.toml."
        )
    with atomic_write(out) as scratch:
        table = calibrating.calibrate(list(files), from_scratch, click.echo, **reading_options)
        scratch.write_text(table_text(table), encoding="utf-8")
    click.echo(f"Wrote {out}")
