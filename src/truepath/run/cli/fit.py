"""`truepath fit`: tag exports in, a folder of tables out."""

import atexit
import gc
import os
import signal
import sys
from pathlib import Path
from typing import Any, get_args

import click

from truepath.defaults import Intervals
from truepath.run.batch.settings import EXPORTS, Settings
from truepath.run.cli.options import ReadingCommand, reading_options

SOME_FITTED, NONE_FITTED = 3, 4


@click.command(cls=ReadingCommand)
@click.argument("files", metavar="FILE...", nargs=-1, required=True, type=click.Path(path_type=Path))
@click.option(
    "--out",
    metavar="DIR",
    required=True,
    type=click.Path(file_okay=False, path_type=Path),
    help="Folder for the results. They replace those of an earlier run, and nothing else.",
)
@click.option(
    "--model",
    metavar="NAME",
    default=Settings.model,
    show_default=True,
    help="How the animal moves: adaptive, ctcrw, irw, brownian, ou, ouf, or crw for evenly spaced fixes.",
)
@click.option(
    "--bayes",
    is_flag=True,
    help="Sample the posterior, so that regions and intervals allow for unsure parameters. Slower.",
)
@click.option(
    "--copying",
    metavar="SHARE",
    type=click.FloatRange(0, 1),
    help="Share of Argos fixes that copy the one before: 0 for least squares.  [default: from each track]",
)
@click.option("--calibration", metavar="TABLE.toml", help="Argos errors from `truepath calibrate`.")
@click.option(
    "--step",
    metavar="DURATION",
    help="Give positions on a regular grid, such as 30min, 6h or 1d.  [default: at each fix]",
)
@click.option(
    "--at",
    metavar="TIMES.csv",
    help="Give positions at this table's times, joined to its other columns. Its id column is optional.",
)
@click.option(
    "--gap",
    metavar="DURATION",
    help="A longer silence starts a new segment.  [default: 7 days, or 20 usual intervals if longer]",
)
@click.option(
    "--draws",
    metavar="N",
    type=click.IntRange(min=0),
    default=Settings.draws,
    help="Write N plausible paths for each animal to draws.csv.",
)
@click.option(
    "--resolution",
    metavar="DURATION",
    help="Measure distance and speed in steps of this length.  [default: the usual interval between fixes]",
)
@click.option(
    "--window", metavar="DURATION", help="Write the metrics of each such period, such as 1d, to windows.csv."
)
@click.option(
    "--intervals",
    type=click.Choice(get_args(Intervals)),
    default=Settings.intervals,
    help="Kind of interval in parameters.csv.  [default: auto, which is Wald's where they can be trusted]",
)
@click.option("--checks", is_flag=True, help="Check the model: residuals.csv, checks.csv and checks.pdf.")
@click.option("--compare", is_flag=True, help="Score every model's forecasts of the fixes in comparison.csv.")
@click.option(
    "--export",
    metavar="FORMAT",
    multiple=True,
    callback=lambda _, __, given: tuple(name.strip() for each in given for name in each.lower().split(",")),
    help=f"Also write these, with commas between: {', '.join(EXPORTS)}.",
)
@click.option(
    "--blank-beyond",
    metavar="DURATION",
    help="In the movehmm export, leave out positions further than this from a fix.  [default: two steps]",
)
@click.option("--report/--no-report", default=Settings.report, help="Write report.html.  [default: yes]")
@click.option(
    "--tiles",
    metavar="URL",
    help="Draw the report's maps on this server's tiles, which tells it where the animals are.",
)
@click.option(
    "--seed",
    metavar="N",
    type=click.IntRange(min=0),
    default=Settings.seed,
    show_default=True,
    help="Seed of the random numbers.",
)
@click.option(
    "--cores",
    metavar="N",
    default="all",
    show_default=True,
    type=lambda text: None if text == "all" else click.IntRange(min=1)(text),
    help="Animals to fit at once. The results do not depend on it.",
)
@reading_options
def fit(
    files: tuple[Path, ...], out: Path, cores: int | None, reading_options: dict[str, Any], **settings: Any
) -> None:
    """Estimate where each animal went, and how surely.

    Each FILE is a CSV, Excel, Parquet or GPX file, or a zip or folder of them. Columns are recognised by
    their names.

    \b
    truepath fit seals.csv --out out                 a position at each fix
    truepath fit tags/ --step 6h --out out           every 6 hours
    truepath fit seals.csv --at dives.csv --out out  at the time of each dive
    truepath fit seals.csv --draws 50 --out out      with 50 plausible paths
    truepath fit seals.csv --export gpkg --out out   with layers for a GIS

    The exit status is 0 if every animal was fitted, 3 if some were, 4 if none was, and 2 if the input or an
    option could not be used.
    """
    _prepare_process()

    from truepath.run.batch.account import account
    from truepath.run.batch.folder import publishing
    from truepath.run.batch.outputs import Outputs
    from truepath.run.batch.plan import Plan
    from truepath.run.batch.record import provenance
    from truepath.run.batch.running import run_jobs

    plan = Plan.of(files, Settings(**settings), reading_options)
    click.echo(plan.reading.account())
    jobs = plan.jobs()
    with publishing(out, plan.settings.outputs(), plan.inputs, provenance(plan)) as draft:
        outputs = Outputs(plan, run_jobs(jobs, draft.scratch, cores))
        outputs.write(draft.files)
    click.echo(account(outputs))
    written = (name for name in plan.settings.outputs() if (out / name).exists())
    click.echo(f"Wrote {', '.join(written)} in {out}")
    if len(outputs.fitted) < len(outputs.animals):
        sys.exit(SOME_FITTED if outputs.fitted else NONE_FITTED)


def _prepare_process() -> None:
    """Settings that the libraries read as they load, and that workers inherit."""
    # The cores go to animals. Threads within a sum would also make its last digits depend on their number.
    for library in ("OMP_NUM", "OPENBLAS_NUM", "MKL_NUM", "VECLIB_MAXIMUM"):
        os.environ.setdefault(f"{library}_THREADS", "1")
    # Arrow's own allocator would keep the memory that reading took, where the fit cannot use it.
    os.environ.setdefault("ARROW_DEFAULT_MEMORY_POOL", "system")
    # Looking for garbage as the libraries load, and again at exit, would take a quarter of a short run.
    gc.set_threshold(100_000)
    atexit.register(gc.freeze)
    # A run that a scheduler stops clears up as it would after Ctrl-C.
    signal.signal(signal.SIGTERM, lambda number, _: sys.exit(128 + number))
