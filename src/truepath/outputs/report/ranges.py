"""The report's section on home ranges and their overlap."""

from typing import Any

import numpy as np
import pandas as pd

from truepath.analysis.ranges.estimate import Range
from truepath.analysis.study import Study
from truepath.outputs.ranges import all_overlaps, ranges_of
from truepath.outputs.report.numbers import BLANK, Quantity, number, quantity

_MOST_RANGES, _MOST_PAIRS = 1000, 30


def ranges(study: Study) -> dict[str, Any]:
    """Each home range has a row, with the occurrence of the same period beside it."""
    every, by_window = ranges_of(study), study.scales.periods is not None
    homes = [each for each in every if each.kind == "home range"]
    passed = {(each.id, each.ends[0]): each for each in every if each.kind == "occurrence"}
    shown = homes[:_MOST_RANGES]
    rows = [
        {
            "id": own.id,
            "period": _period(own.ends) if by_window else "",
            "areas": _areas(own, *unit),
            "passed": _areas(passed[key], *unit)[-1] if (key := (own.id, own.ends[0])) in passed else None,
            "effective_fixes": number(own.effective_fixes, 2),
            "message": own.message,
        }
        for own in shown
        for unit in [_unit_for(own, study.units[0])]
    ]
    return {
        "levels": [f"{100 * level:g}%" for level in study.settings.levels],
        "rows": rows,
        "count": len(homes),
        "drawn": [each for each in shown if each.contours],
        "doubted": any(each.doubted for each in shown),
        **_overlaps(all_overlaps(study)),
    }


def _unit_for(own: Range, length: str) -> tuple[float, str]:
    """The unit of a row, with its size in the track's own. Only a tiny range is not in km²."""
    if length != "m":
        return 1.0, ""
    return (1.0, "m²") if own.contours and own.contours[-1].area < 1e4 else (1e6, "km²")


def _areas(own: Range, size: float, unit: str) -> list[Quantity]:
    columns, found = own.columns(), []
    for area, low, high in zip(*(columns[f"area{end}"] / size for end in ("", "_low", "_high")), strict=True):
        if np.isfinite(high):
            found.append(quantity("area", area, low, high, unit))
        else:
            found.append(Quantity("area", number(area), f"{number(low)} or more" * own.doubted, unit))
    return found


def _overlaps(table: pd.DataFrame) -> dict[str, Any]:
    """The pairs whose widest contours overlap most, with a cell for each level."""
    keys = [name for name in ("id", "other", "start", "end") if name in table]
    widest = table[table["level"] == table["level"].max()]
    meeting = widest[widest["overlap"].round(2) > 0].sort_values("overlap", ascending=False, kind="stable")
    pairs = [
        {
            "ids": key[:2],
            "period": _period(np.array([_stamp(end) for end in key[2:]])) if key[2:] else "",
            "overlaps": [_share(row) for row in rows.sort_values("level").itertuples()],
        }
        for key, rows in meeting[keys][:_MOST_PAIRS].merge(table).groupby(keys, sort=False)
    ]
    return {"pairs": pairs, "pair_count": len(widest), "meeting": len(meeting)}


def _share(row: Any) -> Quantity:
    if np.isnan(row.overlap):
        return Quantity("overlap", BLANK, "", "")
    interval = f"{row.overlap_low:.2f} to {row.overlap_high:.2f}" * (row.overlap_low < row.overlap_high)
    return Quantity("overlap", f"{row.overlap:.2f}", interval, "")


def _stamp(time: Any) -> Any:
    return time.to_datetime64() if isinstance(time, pd.Timestamp) else time


def _period(ends: Any) -> str:
    if ends.dtype.kind != "M":
        return f"{ends[0]:g} to {ends[1]:g}"
    return " to ".join(np.datetime_as_string(ends, "auto")).replace("T", " ")
