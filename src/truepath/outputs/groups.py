"""The quantities of groups as people read them, for the figure and the report alike."""

import re
from collections.abc import Sequence

import pandas as pd

from truepath.outputs.report.numbers import duration

_MINOR = (
    r"step_|complete_trips|turning_|net_displacement|curved_distance|occurrence_|hours|visits|.* at hour "
)
_MOST_SHOWN = 16


def chief_quantities(names: Sequence[str]) -> list[str]:
    return [name for name in names if not re.match(_MINOR, name)][:_MOST_SHOWN]


def title_of(quantity: str) -> str:
    """The words after the first may be the user's, and stay as they are."""
    first, space, rest = quantity.partition(" ")
    first = re.sub(r"^share_(?!at_)", "share of time in ", first)
    return re.sub(r"_(\d[\d.]*)$", r", \1%", first).replace("_", " ").capitalize() + space + rest


def handy_unit(rows: pd.DataFrame, time_unit: str) -> tuple[float, str]:
    """For one quantity's rows of the table of groups: what to divide by, and the unit that results."""
    unit, step, most = rows["unit"].iloc[0], rows["resolution"].iloc[0], rows["estimate"].abs().max()
    size, name = 1.0, "" if unit == "1" or "length" in unit else unit
    if unit == "m^2":
        size, name = (1e6, "km²") if most >= 1e5 else (1.0, "m²")
    elif unit == "m/h" or (unit == "m" and most >= 1000):
        size, name = 1000.0, f"k{unit}"
    steps = "" if pd.isna(step) else f"in steps of {duration(step, time_unit)}"
    return size, ", ".join(filter(None, (name, steps)))
