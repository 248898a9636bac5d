"""What a user may ask of a run. The Snakefile reads this too, so nothing here imports numpy."""

from dataclasses import dataclass
from pathlib import Path
from typing import Literal

from truepath.defaults import DEFAULT_MODEL
from truepath.errors import InputError


@dataclass(frozen=True, kw_only=True)
class Settings:
    """Each field is an option of `truepath fit`, and a key of the config's `tracks` section."""

    model: str = DEFAULT_MODEL
    step: str | float | None = None
    at: str | Path | None = None
    gap: str | float | None = None
    draws: int = 0
    seed: int = 0
    resolution: str | float | None = None
    window: str | float | None = None
    intervals: Literal["auto", "wald", "profile"] = "auto"
    checks: bool = False
    compare: bool = False

    def __post_init__(self) -> None:
        if self.step is not None and self.at is not None:
            raise InputError("Give either a step or a table of times, not both.")

    def outputs(self) -> list[str]:
        """The names of the files that a run writes."""
        names = ["positions.csv", "parameters.csv", "animals.csv", "fixes.csv"]
        if self.draws:
            names.append("draws.csv")
        if self.window is not None:
            names.append("windows.csv")
        if self.checks:
            names += ["residuals.csv", "checks.csv", "checks.pdf"]
        if self.compare:
            names.append("comparison.csv")
        return names
