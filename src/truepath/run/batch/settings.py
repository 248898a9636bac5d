"""What a user may ask of a run. The Snakefile reads this too, so nothing here imports numpy."""

from dataclasses import dataclass
from pathlib import Path

from truepath.defaults import ADAPTIVE, DEFAULT_MODEL, LAYERS, Intervals
from truepath.errors import NO_PROFILE, STEP_AND_TIMES, InputError
from truepath.outputs.report.tiles import origin_of

EXPORTS = ("gpkg", "geojson", "parquet", "movehmm")


@dataclass(frozen=True, kw_only=True)
class Settings:
    """Each field is an option of `truepath fit`, and a key of the config's `tracks` section."""

    model: str = DEFAULT_MODEL
    bayes: bool = False
    copying: float | None = None
    calibration: str | Path | None = None
    step: str | float | None = None
    at: str | Path | None = None
    gap: str | float | None = None
    draws: int = 0
    seed: int = 0
    resolution: str | float | None = None
    window: str | float | None = None
    intervals: Intervals = "auto"
    checks: bool = False
    compare: bool = False
    export: tuple[str, ...] = ()
    blank_beyond: str | float | None = None
    report: bool = True
    tiles: str | None = None

    def __post_init__(self) -> None:
        if self.step is not None and self.at is not None:
            raise InputError(STEP_AND_TIMES)
        if self.bayes and self.intervals != "auto":
            raise InputError(f"A Bayesian fit has no {self.intervals} intervals. Ask for one or the other.")
        if self.intervals == "profile" and self.model == ADAPTIVE:
            raise InputError(NO_PROFILE)
        if unknown := [name for name in self.export if name not in EXPORTS]:
            raise InputError(f"There is no export {unknown[0]!r}. Choose from {', '.join(EXPORTS)}.")
        if "movehmm" in self.export and (self.step is None or not self.draws):
            raise InputError("The movehmm export holds draws at even steps. Add, say, --step 1h --draws 50.")
        if self.tiles is not None:
            origin_of(self.tiles)

    def files(self) -> list[str | Path]:
        """The inputs that these settings name."""
        return [name for name in (self.at, self.calibration) if name]

    def tables(self) -> list[str]:
        names = ["positions", "parameters", "animals", "fixes"]
        if self.draws:
            names.append("draws")
        if self.window is not None:
            names.append("windows")
        if self.checks:
            names += ["residuals", "checks"]
        if self.compare:
            names.append("comparison")
        return names

    def outputs(self) -> list[str]:
        """The names of the files that a run writes."""
        exported = {
            "gpkg": ["tracks.gpkg"],
            "geojson": [f"{layer}.geojson" for layer in LAYERS],
            "parquet": [f"{table}.parquet" for table in self.tables()],
            "movehmm": ["movehmm.csv"],
        }
        names = [f"{table}.csv" for table in self.tables()] + ["checks.pdf"] * self.checks
        names += ["report.html"] * self.report
        return names + [name for kind in EXPORTS if kind in self.export for name in exported[kind]]
