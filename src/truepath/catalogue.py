"""What a run can be asked, and what it then writes. Each option and each output is declared here, once.

The command's options, the config's `tracks` section, the workflow's outputs and cache keys, and `Fit.table`
all follow from these two lists. `truepath --help` and the Snakefile read them, so nothing here imports numpy,
and functions are named as "module:function".
"""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, field, fields
from pathlib import Path
from typing import Any, Literal, NamedTuple, get_args

from truepath.defaults import ADAPTIVE, DEFAULT_MODEL, LAYERS, LEVELS, SURFACES, Intervals
from truepath.errors import NO_PROFILE, InputError

EXPORTS = ("gpkg", "geojson", "geotiff", "parquet", "movehmm")
WHOLE_STUDY = "all"

# The kinds of value, as JSON Schema.
FLAG = {"type": "boolean"}
TEXT = {"type": "string"}
FILE = {"type": "string", "format": "path"}
AMOUNT = {"type": ["string", "number"]}  # a duration or a length, such as 6h or 2km
COUNT = {"type": "integer", "minimum": 0}
SHARE = {"type": "number", "minimum": 0, "maximum": 1}
NAMES = {"type": ["string", "array"], "items": TEXT}

type Stage = Literal["fit", "animal", "study"]


class Option(NamedTuple):
    schema: Mapping[str, Any]
    metavar: str | None
    help: str
    stage: Stage  # the first that it bears on. When it changes, the workflow keeps the stages before.


def option(
    schema: Mapping[str, Any], metavar: str | None, help: str, default: Any = None, stage: Stage = "animal"
) -> Any:
    return field(default=default, metadata={"option": Option(schema, metavar, help, stage)})


def flag(help: str, default: bool = False, stage: Stage = "animal") -> Any:
    return option(FLAG, None, help, default, stage)


@dataclass(frozen=True, kw_only=True)
class Settings:
    model: str = option(
        TEXT, "NAME", f"How the animal moves: {{models}}.  [default: {DEFAULT_MODEL}]", DEFAULT_MODEL, "fit"
    )
    bayes: bool = flag(
        "Sample the posterior, so that regions and intervals allow for unsure parameters. Slower.",
        stage="fit",
    )
    copying: float | None = option(
        SHARE,
        "SHARE",
        "Share of Argos fixes that copy the one before: 0 for least squares.  [default: from each track]",
        stage="fit",
    )
    calibration: str | Path | None = option(
        FILE, "TABLE.toml", "Argos errors from `truepath calibrate`.", stage="fit"
    )
    avoid: Any = option(
        FILE, "land|water|FILE", "Keep paths off land, off water, or out of a file's polygons.", stage="fit"
    )
    within: Any = option(FILE, "FILE", "Keep paths inside these polygons, such as a lake.", stage="fit")
    barrier_tolerance: Any = option(
        AMOUNT,
        "LENGTH",
        "How far a path may go into a barrier.  [default: the shore's own error, and 0 for a file]",
        stage="fit",
    )
    step: Any = option(
        AMOUNT,
        "DURATION",
        "Give positions on a regular grid, such as 30min, 6h or 1d.  [default: at each fix]",
    )
    # Each job holds its animal's own times, so a change to the table redoes only the animals concerned.
    at: Any = option(
        FILE,
        "TIMES.csv",
        "Give positions at this table's times, joined to its other columns. Its id column is optional.",
        stage="study",
    )
    at_time: str | None = option(TEXT, "COLUMN", "That table's column of times.", stage="study")
    at_date: str | None = option(TEXT, "COLUMN", "Its column of dates, if they stand apart.", stage="study")
    at_id: str | None = option(TEXT, "COLUMN", "Its column that names the animal.", stage="study")
    gap: Any = option(
        AMOUNT,
        "DURATION",
        "A longer silence starts a new segment.  [default: 7 days, or 20 usual intervals if longer]",
        stage="fit",
    )
    draws: int = option(COUNT, "N", "Write N plausible paths for each animal to draws.csv.", 0)
    resolution: Any = option(
        AMOUNT,
        "DURATION",
        "Measure distance and speed in steps of this length.  [default: the usual interval between fixes]",
    )
    window: Any = option(
        AMOUNT,
        "PERIOD",
        "Give the metrics (in windows.csv) and any ranges for each period: a duration such as 1d, or week, "
        "month, year, hour-of-day or day-night.",
    )
    local_time: str | None = option(
        TEXT, "ZONE", "The windows' clock: solar, or a zone such as Africa/Nairobi or +03:00.  [default: UTC]"
    )
    out_crs: Any = option(
        AMOUNT, "CRS", "Add x and y in this projection, such as EPSG:32633, to positions.csv and draws.csv."
    )
    ranges: bool = flag("Write home ranges, and where each animal passed, to ranges.csv and overlap.csv.")
    behaviour: bool = flag("Show rest, search and travel in the report. The tables always have them.")
    trips: bool = flag("Write each trip from home to trips.csv, and their count to animals.csv.")
    home: Any = option(
        {"type": ["string", "array"]},
        "LON,LAT",
        "Where trips start, or `colony` to find one home for all.  [default: each animal's own is found]",
    )
    radius: Any = option(
        AMOUNT, "LENGTH", "How far a home or a stay extends, such as 2km.  [default: from each track]"
    )
    reach: Any = option(AMOUNT, "LENGTH", "How far from home a trip must get.  [default: twice the radius]")
    stays: bool = flag("Write stopovers, dens, nests and haul-outs to stays.csv.")
    stay_radius: Any = option(AMOUNT, "LENGTH", "How far a stay extends, if that is not --radius.")
    least: Any = option(AMOUNT, "DURATION", "The shortest stay, such as 2d.  [default: from each track]")
    areas: Any = option(FILE, "POLYGONS", "Write the time in each polygon of this GIS file to areas.csv.")
    area_name: str | None = option(
        TEXT, "COLUMN", "That file's column of names.  [default: one that looks like names]"
    )
    encounters: Any = option(
        AMOUNT,
        "LENGTH",
        "Write each pair's time within this distance, such as 200m, to encounters.csv and bouts.csv.",
        stage="study",
    )
    by: Any = option(
        NAMES | {"default": WHOLE_STUDY},
        "COLUMN",
        "Write the means of the groups in this column of yours, such as sex, to groups.csv, and their "
        "differences to contrasts.csv. With no column, or `all`, the study is one group.",
        stage="study",
    )
    intervals: Intervals = option(
        {"enum": list(get_args(Intervals))},
        None,
        "Kind of interval in parameters.csv.  [default: auto, which is Wald's where they can be trusted]",
        "auto",
    )
    checks: bool = flag("Check the model: residuals.csv, checks.csv and checks.pdf.")
    compare: bool = flag("Score every model's forecasts of the fixes in comparison.csv.")
    export: tuple[str, ...] = option(
        NAMES, "FORMAT", f"Also write these, with commas between: {', '.join(EXPORTS)}.", (), "study"
    )
    blank_beyond: Any = option(
        AMOUNT,
        "DURATION",
        "In the movehmm export, leave out positions further than this from a fix.  [default: two steps]",
        stage="study",
    )
    report: bool = flag("Write report.html.  [default: yes]", True)
    tiles: str | None = option(
        TEXT,
        "URL",
        "Draw the report's maps on this server's tiles, which tells it where the animals are.",
        stage="study",
    )
    seed: int = option(COUNT, "N", "Seed of the random numbers.  [default: 0]", 0, "fit")

    # Only Python gives these. The docstrings of `tp.fit`, `tp.sample` and `Fit` describe them.
    start: Any = None
    fixed: Mapping[str, float] | None = None
    method: str | None = None
    priors: Any = None
    sampling: Any = None
    speed: bool = True
    states: bool = True
    metric_draws: int | None = None
    levels: tuple[float, ...] = LEVELS

    def __post_init__(self) -> None:
        given = [self.export] if isinstance(self.export, str) else self.export
        exports = tuple(name.strip() for each in given for name in each.lower().split(","))
        object.__setattr__(self, "export", exports)
        if unknown := [name for name in exports if name not in EXPORTS]:
            raise InputError(f"There is no export {unknown[0]!r}. Choose from {', '.join(EXPORTS)}.")
        if "movehmm" in exports and (self.step is None or not self.draws):
            raise InputError("The movehmm export holds draws at even steps. Add, say, --step 1h --draws 50.")
        if "geotiff" in exports and not self.ranges:
            raise InputError("The geotiff export holds the densities of ranges. Add --ranges.")
        if self.barrier_tolerance is not None and not self.has_barrier:
            raise InputError("--barrier-tolerance needs a barrier. Add --avoid or --within.")
        if self.step is not None and self.at is not None:
            raise InputError("Give either a step or a table of times, not both.")
        if self.at is None and (self.at_time or self.at_date or self.at_id):
            raise InputError("--at-time, --at-date and --at-id name columns of a table. Give it with --at.")
        if self.local_time is not None and self.window is None:
            raise InputError(
                "--local-time is the clock of the windows, so add one, such as --window day. "
                "The zone in which a file's times are written is --time-zone."
            )
        if self.area_name is not None and self.areas is None:
            raise InputError("--area-name names a column of the areas' file. Give that with --areas.")
        # An option of trips or of stays asks for them. A radius alone is that of trips.
        if self.least is not None or self.stay_radius is not None:
            object.__setattr__(self, "stays", True)
        if self.home is not None or self.reach is not None or (self.radius is not None and not self.stays):
            object.__setattr__(self, "trips", True)
        if not isinstance(self.by, str | None):
            object.__setattr__(self, "by", ",".join(map(str, self.by)) or None)
        if self.intervals not in (kinds := get_args(Intervals)):
            raise InputError(f"There are no {self.intervals!r} intervals. Choose from {', '.join(kinds)}.")
        if self.bayes and self.intervals != "auto":
            raise InputError(f"A Bayesian fit has no {self.intervals} intervals. Ask for one or the other.")
        if self.intervals == "profile" and self.model == ADAPTIVE:
            raise InputError(NO_PROFILE)

    @property
    def has_barrier(self) -> bool:
        return self.avoid is not None or self.within is not None

    def recorded(self) -> dict[str, Any]:
        """Every option, and whatever else differs from its default."""
        given = {name: value for name, value in vars(self).items() if value is not getattr(Settings, name)}
        options = {name: vars(self)[name] for name in OPTIONS}
        if self.areas is not None and "areas" not in self.files():
            options["areas"] = "polygons"
        return {name: repr(value) for name, value in given.items()} | options

    def files(self) -> dict[str, Path]:
        """The inputs that these settings name, by option."""
        given = ((name, getattr(self, name)) for name, each in OPTIONS.items() if each.schema is FILE)
        named = ((name, value) for name, value in given if isinstance(value, str | Path))
        return {name: Path(value).expanduser() for name, value in named if str(value).lower() not in SURFACES}

    def wanted(self) -> list[Table | File]:
        return [each for each in OUTPUTS if not isinstance(each, ExtraColumns) and each.when(self)]

    def outputs(self) -> list[str]:
        """The names of the files that a run writes."""
        return [name for each in self.wanted() for name in each.files(self)]

    def animal_tables(self) -> list[Table]:
        """Those that are made as each animal is fitted: the ones asked for, and the ones that they need."""
        names = {name for each in self.wanted() for name in (each.name, *each.needs)}
        return [table for name, table in TABLES.items() if name in names and table.per_animal]


OPTIONS: dict[str, Option] = {
    each.name: each.metadata["option"] for each in fields(Settings) if each.metadata
}

type Condition = Callable[[Settings], object]


def always(_: Settings) -> bool:
    return True


def if_needed(_: Settings) -> bool:
    return False


class Table(NamedTuple):
    """NAME.csv. With no `per_study`, it is each animal's rows in turn, after an `id` column."""

    name: str
    when: Condition
    per_animal: str | None = None  # from a FittedAnimal to its columns, or to an iterator of parts of them
    per_study: str | None = None  # from the Study to a DataFrame, or to a list of parts of one
    needs: tuple[str, ...] = ()  # the other tables of each animal that `per_study` reads

    def files(self, settings: Settings) -> list[str]:
        return [f"{self.name}.csv", *[f"{self.name}.parquet"] * ("parquet" in settings.export)]


class ExtraColumns(NamedTuple):
    """More columns for each animal's rows of a table. A column `message` is added to the table's own."""

    table: str
    when: Condition
    per_animal: str


class File(NamedTuple):
    name: str
    when: Condition
    write: str  # a function of the Study and a path
    needs: tuple[str, ...] = ()

    def files(self, _: Settings) -> list[str]:
        return [self.name]


# fmt: off
OUTPUTS: list[Table | ExtraColumns | File] = [
    Table("positions", always, "truepath.outputs.tables:positions", "truepath.outputs.tables:all_positions"),
    ExtraColumns("positions", lambda s: s.speed, "truepath.outputs.tables:speed_and_persistence"),
    ExtraColumns("positions", lambda s: s.states, "truepath.outputs.tables:behaviour"),
    Table("parameters", always, "truepath.outputs.tables:parameters"),
    Table("animals", always, "truepath.outputs.tables:messages", "truepath.outputs.tables:all_animals"),
    ExtraColumns("animals", always, "truepath.outputs.tables:metrics"),
    ExtraColumns("animals", lambda s: s.trips, "truepath.analysis.trips:trip_counts"),
    Table("fixes", always, "truepath.outputs.tables:fixes", "truepath.outputs.tables:all_fixes"),
    Table("draws", lambda s: s.draws, "truepath.outputs.tables:draws", "truepath.outputs.tables:all_draws"),
    Table("windows", lambda s: s.window is not None, "truepath.outputs.tables:windows"),
    Table("residuals", lambda s: s.checks, "truepath.outputs.tables:residuals"),
    Table("checks", lambda s: s.checks, "truepath.outputs.tables:checks"),
    Table("comparison", lambda s: s.compare, "truepath.run.comparing:comparison"),
    Table("trips", lambda s: s.trips, "truepath.analysis.trips:trips"),
    Table("trip_counts", if_needed, "truepath.analysis.trips:trip_counts"),
    Table("stays", lambda s: s.stays, "truepath.analysis.stays:stays"),
    Table("areas", lambda s: s.areas is not None, "truepath.analysis.areas:time_in_areas",
          "truepath.analysis.areas:all_areas"),
    Table("home_ranges", if_needed, "truepath.outputs.ranges:home_ranges"),
    Table("occurrences", if_needed, "truepath.outputs.ranges:occurrences"),
    Table("ranges", lambda s: s.ranges, per_study="truepath.outputs.ranges:all_ranges",
          needs=("home_ranges", "occurrences")),
    Table("overlap", lambda s: s.ranges, per_study="truepath.outputs.ranges:all_overlaps"),
    Table("whereabouts", if_needed, "truepath.analysis.proximity:whereabouts"),
    *(Table(name, lambda s: s.encounters is not None, per_study=f"truepath.analysis.encounters:all_{name}",
            needs=("whereabouts",)) for name in ("encounters", "bouts")),
    *(Table(name, lambda s: s.by is not None, per_study=f"truepath.analysis.groups:all_{name}")
      for name in ("groups", "contrasts")),
    Table("plot_data", if_needed, "truepath.outputs.plot_data:plot_data"),
    File("checks.pdf", lambda s: s.checks, "truepath.outputs.writers:checks"),
    File("report.html", lambda s: s.report, "truepath.outputs.writers:report", needs=("plot_data", "checks")),
    File("tracks.gpkg", lambda s: "gpkg" in s.export, "truepath.outputs.writers:geopackage"),
    *(File(f"{layer}.geojson", lambda s: "geojson" in s.export, "truepath.outputs.writers:geojson")
      for layer in LAYERS),
    File("ranges.geojson", lambda s: s.ranges and "geojson" in s.export, "truepath.outputs.writers:contours"),
    File("ranges.tif", lambda s: "geotiff" in s.export, "truepath.outputs.writers:geotiff"),
    File("ranges.pdf", lambda s: s.ranges, "truepath.outputs.writers:range_map"),
    File("encounters.pdf", lambda s: s.encounters is not None, "truepath.outputs.writers:encounters"),
    File("groups.pdf", lambda s: s.by is not None, "truepath.outputs.writers:groups"),
    File("movehmm.csv", lambda s: "movehmm" in s.export, "truepath.outputs.writers:movehmm"),
]
# fmt: on

TABLES = {each.name: each for each in OUTPUTS if isinstance(each, Table)}
