"""Numbers as people read them: three figures, a handy unit, and the interval beside the estimate."""

import math
import re
from collections import defaultdict
from typing import NamedTuple

import pandas as pd

# The label of each metric, and the form of its unit.
_METRICS = {
    "distance": ("Distance travelled", "{length}"),
    "speed": ("Mean speed", "{length}/{time}"),
    "curved_distance": ("Distance along the curved path", "{length}"),
    "curved_speed": ("Speed along the curved path", "{length}/{time}"),
    "greatest_displacement": ("Farthest from the start", "{length}"),
    "net_displacement": ("From start to end", "{length}"),
    "step_mean": ("Mean step", "{length}"),
    "step_sd": ("SD of steps", "{length}"),
    "straightness": ("Straightness", ""),
    "turning_concentration": ("Concentration of turns", ""),
}
BLANK = "–"


class Quantity(NamedTuple):
    name: str
    value: str
    interval: str
    unit: str
    raw: str = ""

    def __str__(self) -> str:
        return BLANK if self.value == BLANK else f"{self.value} ({self.interval}) {self.unit}".strip()


def number(value: float, figures: int = 3) -> str:
    if math.isnan(value):
        return BLANK
    if math.isinf(value) or value == 0 or not 1e-4 <= abs(value) < 1e9:
        return f"{value:.{figures}g}".replace("inf", "∞")
    return f"{value:,.{max(figures - 1 - math.floor(math.log10(abs(value))), 0)}f}"


def quantity(name: str, value: float, low: float, high: float, unit: str, raw: float = math.nan) -> Quantity:
    """With as many figures as it takes to tell the ends of the interval apart, up to five."""
    figures = next((count for count in (3, 4) if number(low, count) != number(high, count)), 5)
    if not low < high:
        return Quantity(name, number(value), "fixed" if low == high else BLANK, _spelt(unit), number(raw))
    interval = f"{number(low, figures)} to {number(high, figures)}"
    return Quantity(name, number(value, figures), interval, _spelt(unit), number(raw, figures))


def metrics_of(animals: pd.DataFrame, length: str, time: str) -> list[dict[str, Quantity]]:
    """For each fitted row of the table of animals. All share one unit, so that they are easy to compare."""
    found: list[dict[str, Quantity]] = [{} for _ in range(len(animals))]
    for name, (label, unit) in _METRICS.items():
        values = animals.reindex(columns=[name + end for end in ("", "_low", "_high", "_raw")]).to_numpy(
            float
        )
        # Speed stands beside distance, so it takes the same unit of length.
        in_km = unit and _in_km(animals, "distance" if name.endswith(("speed", "distance")) else name, length)
        unit = unit.format(length="km" if in_km else length, time=time) if length != "length" else ""
        for own, (value, low, high, raw) in zip(found, values / (1000 if in_km else 1), strict=True):
            own[name] = quantity(label, value, low, high, unit, raw)
    return found


def lengths_beside(values: list[float], animals: pd.DataFrame, unit: str) -> list[str]:
    """To two figures, in the unit that `metrics_of` gives these animals' distances."""
    if _in_km(animals, "distance", unit):
        return [f"{number(value / 1000, 2)} km" for value in values]
    return [number(value, 2) + " m" * (unit == "m") for value in values]


def parameters_of(rows: pd.DataFrame) -> dict[str, list[Quantity]]:
    """By animal."""
    found = defaultdict(list)
    for name, *row in rows[["id", "parameter", "estimate", "low", "high", "unit"]].itertuples(index=False):
        found[name].append(quantity(*row))
    return found


def duration(length: float, unit: str = "h") -> str:
    if unit != "h":
        return f"{length:g} time {'unit' if length == 1 else 'units'}"
    units = (("days", 24, 48), ("h", 1, 1), ("min", 1 / 60, 1 / 60), ("s", 1 / 3600, 0))
    name, size = next((name, size) for name, size, least in units if length * (1 + 1e-9) >= least)
    return f"{float(f'{length / size:.3g}'):,g} {name}"


def counted(count: int, one: str, many: str = "") -> str:
    return f"{count:,} {one if count == 1 else many or one + 's'}"


def _in_km(animals: pd.DataFrame, metric: str, length: str) -> bool:
    return length == "m" and animals[metric].fillna(animals[f"{metric}_raw"]).max() >= 1000


def _spelt(unit: str) -> str:
    """In English "m/h" reads as miles an hour."""
    return "" if unit == "1" else re.sub(r"^m/h", "metres/h", unit).replace("h^0.5", "√h")
