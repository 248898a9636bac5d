"""The command line. Each command imports the library only when it runs, so that --help is instant."""

import functools
import io
import signal
import sys
import warnings
from collections.abc import Callable
from pathlib import Path
from typing import Any

import click
lazy from snakemake.cli import main as snakemake_main

from truepath.catalogue import OPTIONS, Option, Settings
from truepath.defaults import ADAPTIVE, EXAMPLES
from truepath.errors import InputError
from truepath.process import prepare_process
from truepath.sources import workflow_folder
lazy from truepath.models import MODELS
lazy from truepath.outputs.files import atomic_write
lazy from truepath.outputs.formats import write_csv
lazy from truepath.reading import read_rows
lazy from truepath.run import calibrating
lazy from truepath.run.jobs import count_cores, run_jobs
lazy from truepath.run.plan import Plan
lazy from truepath.run.results import Results
lazy from truepath.run.summary import account
lazy from truepath.simulation.projects import fixes_of
lazy from truepath.tracks.sensors.argos import table_text

SOME_FITTED, NONE_FITTED = 3, 4


class _Refusal(click.ClickException):
    exit_code = 2


class _Commands(click.Group):
    """Shows a fault that the user can mend as one message, with no traceback."""

    def invoke(self, ctx: click.Context) -> Any:
        # On Windows, output sent to a file has an encoding that lacks most letters.
        if isinstance(sys.stdout, io.TextIOWrapper):
            sys.stdout.reconfigure(errors="backslashreplace")
        warnings.formatwarning = lambda message, *_, **__: f"Warning: {message}\n"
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


# Keyed by the fields of ReadOptions, which cannot be imported here without importing pandas.
_READING = {
    "id": ("COLUMN", "Column that names the animal."),
    "time": ("COLUMN", "Column with the date and time, or with the time of day beside --date."),
    "date": ("COLUMN", "Column with the date, where the time of day stands apart."),
    "lon": ("COLUMN", "Column of longitude."),
    "lat": ("COLUMN", "Column of latitude."),
    "x": ("COLUMN", "Column of eastings, on a plane or in --crs."),
    "y": ("COLUMN", "Column of northings."),
    "sensor": (
        "COLUMN",
        "Column that tells the sensors apart, or the sensor of all fixes: gps, fastloc, argos, light, vhf, "
        "atlas, sigfox, acoustic, network, sighting or other.",
    ),
    "argos_class": ("COLUMN", "Column of Argos location classes."),
    "semi_major": ("COLUMN", "Column of the Argos ellipse's semi-major axis, in metres."),
    "semi_minor": ("COLUMN", "Column of its semi-minor axis."),
    "orientation": ("COLUMN", "Column of its orientation, in degrees clockwise from north."),
    "hdop": ("COLUMN", "Column of GPS dilution of precision."),
    "satellites": ("COLUMN", "Column of GPS satellite counts."),
    "accuracy": ("COLUMN", "Column of stated horizontal error, in metres."),
    "sd_east": ("COLUMN", "Column of the error's SD to the east."),
    "sd_north": ("COLUMN", "Column of the error's SD to the north."),
    "sd_unit": ("m|km|degrees", "Unit of those SDs, where their names do not show it."),
    "date_order": ("dmy|mdy|ymd", "Order of day, month and year, where the dates do not show it."),
    "time_zone": (
        "ZONE",
        "For reading only: the zone of times that state none, such as Europe/Oslo or +02:00. Windows follow "
        "--local-time.  [default: UTC]",
    ),
    "crs": ("CRS", "For reading only: the system of x and y, such as EPSG:32633. See --out-crs."),
    "deployments": ("FILE", "Table of tag, animal, start and end. Other fixes are left out."),
}


class _ReadingCommand(click.Command):
    """Its help lists the reading options apart, after its own."""

    def format_options(self, ctx: click.Context, formatter: click.HelpFormatter) -> None:
        options = [each for each in self.get_params(ctx) if isinstance(each, click.Option)]
        for title, reads in (("Options", False), ("How to read the files, if a message asks", True)):
            chosen = (option for option in options if (option.name in _READING) == reads)
            rows = [row for option in chosen if (row := option.get_help_record(ctx))]
            with formatter.section(title):
                formatter.write_dl([(flag, _with_models(text)) for flag, text in rows], col_max=24)


def reading_options(command: Callable[..., Any]) -> Callable[..., Any]:
    """Add the reading options. Those given reach the command as one dictionary, `reading_options`."""

    @functools.wraps(command)
    def gather(*arguments: Any, **named: Any) -> Any:
        given = {name: value for name in _READING if (value := named.pop(name)) is not None}
        return command(*arguments, reading_options=given, **named)

    for name, (metavar, description) in reversed(_READING.items()):
        click.option(f"--{name.replace('_', '-')}", metavar=metavar, help=description)(gather)
    return gather


def _settings_options(command: Callable[..., Any]) -> Callable[..., Any]:
    """Add an option for each of the catalogue's."""
    for name, option in reversed(OPTIONS.items()):
        flag, default = name.replace("_", "-"), getattr(Settings, name)
        declared = f"--{flag}/--no-{flag}" if default is True else f"--{flag}"
        click.option(declared, metavar=option.metavar, default=default, help=option.help, **_parsing(option))(
            command
        )
    return command


def _parsing(option: Option) -> dict[str, Any]:
    """click's way of saying what the option's JSON Schema says."""
    match option.schema:
        case {"enum": choices}:
            return {"type": click.Choice(choices)}
        case {"type": "boolean"}:
            return {"is_flag": True}
        case {"type": "integer" | "number" as kind}:
            within = click.IntRange if kind == "integer" else click.FloatRange
            return {"type": within(option.schema.get("minimum"), option.schema.get("maximum"))}
        case {"items": _, "default": bare}:
            return {"multiple": True, "is_flag": False, "flag_value": bare}
        case {"items": _}:
            return {"multiple": True}
    return {}


def _with_models(text: str) -> str:
    return text.replace("{models}", ", ".join([ADAPTIVE, *MODELS]))


@main.command(cls=_ReadingCommand)
@click.argument("files", metavar="FILE...", nargs=-1, required=True, type=click.Path(path_type=Path))
@click.option(
    "--out",
    metavar="DIR",
    required=True,
    type=click.Path(file_okay=False, path_type=Path),
    help="Folder for the results. They replace those of an earlier run, and nothing else.",
)
@_settings_options
@click.option(
    "--cores",
    metavar="N",
    default="all",
    show_default=True,
    type=lambda text: text if text == "all" else click.IntRange(min=1)(text),
    help="How many to use. The results do not depend on it.",
)
@reading_options
def fit(
    files: tuple[Path, ...], out: Path, cores: Any, reading_options: dict[str, Any], **settings: Any
) -> None:
    """Estimate where each animal went, and how surely.

    Each FILE is a CSV, Excel, Parquet, GPX or GIS file, or a zip or folder of them. Columns are recognised by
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
    prepare_process()
    # A run that a scheduler stops clears up as it would after Ctrl-C.
    signal.signal(signal.SIGTERM, lambda number, _: sys.exit(128 + number))

    plan = Plan.of(list(files), Settings(**settings), reading_options)
    click.echo(plan.reading.account())
    jobs = plan.jobs()
    with plan.publishing(out) as draft:
        results = Results(plan, run_jobs(jobs, cores, draft.scratch), count_cores(cores))
        results.write(draft.files)
        summary = account(results)
    click.echo(summary)
    written = (name for name in plan.settings.outputs() if (out / name).exists())
    click.echo(f"Wrote {', '.join(written)} in {out}")
    if len(results.ids) < len(results.outcomes):
        sys.exit(SOME_FITTED if results.ids else NONE_FITTED)


@main.command(cls=_ReadingCommand)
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

    Each FILE is a CSV, Excel, Parquet, GPX or GIS file, or a zip or folder of them.
    """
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


@main.command()
@click.argument("file", required=False, type=click.Path(dir_okay=False, path_type=Path))
@click.option("--kind", type=click.Choice(list(EXAMPLES)), default="example", help="Which animals.")
def example(file: Path | None, kind: str) -> None:
    """Write simulated fixes to try truepath on.

    By default they are a month of Argos fixes from each of three made-up seals. The other kinds are the
    animals of the manual's worked projects. FILE is by default named after the kind, as in example.csv.
    """
    file = file or Path(f"{kind}.csv")
    if file.is_file():
        raise InputError(f"{file} exists already. Delete it, or name another: truepath example seals.csv")

    fixes = fixes_of(kind)
    write_csv(fixes, file)
    click.echo(f"Wrote {len(fixes):,} simulated fixes of {', '.join(fixes['id'].unique())} to {file}")
    name = f'"{file}"' if " " in str(file) else file
    click.echo(f"Next: truepath fit {name} {EXAMPLES[kind]} --out out")


@main.command()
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
    if out.suffix.lower() != ".toml":
        raise InputError(
            f"The table is written as TOML, so that it replaces no data. Name it {out.stem}.toml."
        )
    with atomic_write(out) as scratch:
        table = calibrating.calibrate(list(files), from_scratch, click.echo, **reading_options)
        scratch.write_text(table_text(table), encoding="utf-8")
    click.echo(f"Wrote {out}")


@main.command(context_settings={"ignore_unknown_options": True, "allow_interspersed_args": False})
@click.argument("arguments", metavar="[SNAKEMAKE ARGUMENTS]", nargs=-1, type=click.UNPROCESSED)
@click.option("--show-config", is_flag=True, help="Print the default config, with its comments, and stop.")
def workflow(arguments: tuple[str, ...], show_config: bool) -> None:
    """Run the Snakemake pipeline, writing to results/ in this folder.

    \b
    truepath workflow --cores all                    reproduce the tutorials
    truepath workflow studies --cores all            run the simulation studies
    truepath workflow notebooks --cores all          run and render the notebooks
    truepath workflow projects --cores all           the same for the worked projects
    truepath workflow --show-config > mine.yaml      start a config of your own
    truepath workflow tracks --configfile mine.yaml  fit the files that it names
    """
    if show_config:
        config = (workflow_folder() / "config" / "config.yaml").read_text("utf-8")
        keys = "".join(f"  {name}: null # {_with_models(each.help)}\n" for name, each in OPTIONS.items())
        click.echo(config.replace("\ntracks:\n", f"\ntracks:\n{keys}").encode(), nl=False)
        return

    prepare_process()

    snakemake_main(["--snakefile", str(workflow_folder() / "Snakefile"), *arguments])
