"""`truepath example`: a file to try the other commands on."""

from pathlib import Path

import click

from truepath.errors import InputError


@click.command()
@click.argument("file", default="example.csv", type=click.Path(dir_okay=False, path_type=Path))
def example(file: Path) -> None:
    """Write simulated Argos fixes to try truepath on.

    FILE, by default example.csv, gets a month of fixes from each of three made-up seals.
    """
    if file.is_file():
        raise InputError(f"{file} exists already. Delete it, or name another: truepath example seals.csv")

    from truepath.outputs.formats import write_csv
    from truepath.simulation.example import example_fixes

    fixes = example_fixes()
    write_csv(fixes, file)
    click.echo(f"Wrote {len(fixes):,} simulated Argos fixes of {fixes['id'].nunique()} seals to {file}")
    name = f'"{file}"' if " " in str(file) else file
    click.echo(f"Next: truepath fit {name} --step 6h --out out")
