"""The report's sections on ranges, encounters and groups. Each is there only if the run was asked for it."""

import base64
import io
from typing import Any

import pandas as pd

from truepath.analysis.encounters import encounters_of
from truepath.analysis.groups import groups_of
from truepath.analysis.study import Study
from truepath.errors import InputError
from truepath.outputs.groups import chief_quantities, handy_unit, title_of
from truepath.outputs.report.numbers import Quantity, duration, quantity
from truepath.outputs.report.ranges import ranges
lazy from truepath.outputs.figures.encounters import MOST_PAIRS, encounters
lazy from truepath.outputs.figures.groups import groups

_MOST_CONTRASTS = 60


def comparisons(study: Study) -> dict[str, dict[str, Any]]:
    """The values of each section's template."""
    asked = {
        "ranges": (study.settings.ranges or None, ranges),
        "encounters": (study.settings.encounters, _encounters),
        "groups": (study.settings.by, _groups),
    }
    sections = {}
    for name in (name for name, (option, _) in asked.items() if option is not None):
        try:
            sections[name] = asked[name][1](study)
        except (ValueError, ArithmeticError, LookupError, MemoryError) as error:
            if isinstance(error, InputError):
                raise
            study.remark(f"The report lacks its section on {name}, which failed: {error!r}.")
    return sections


def _encounters(study: Study) -> dict[str, Any]:
    found, unit = study.once(encounters_of), study.units[1]
    rows = [
        {
            "ids": (row["id"], row["other"]),
            "share": _quantity(row, "share", 0.01, "%"),
            "hours": _quantity(row, "hours", 1, "h" * (unit == "h")),
            "bouts": Quantity(
                "", f"{row['bouts']:,.1f}", f"{row['bouts_low']:,.0f} to {row['bouts_high']:,.0f}", ""
            ),
            "tracked": duration(row["hours_tracked"], unit),
        }
        for row in found.closest(MOST_PAIRS).to_dict("records")
    ]
    counts = {"pairs": len(found.pairs), "met": int((found.pairs["share"] > 0).sum())}
    return {"within": found.within, "rows": rows, "picture": _address(encounters(found)), **counts}


def _groups(study: Study) -> dict[str, Any]:
    found, means, contrasts = study.once(groups_of), [], []
    for name in chief_quantities(list(found.means["quantity"].unique())):
        own, pairs = (table[table["quantity"] == name] for table in (found.means, found.contrasts))
        size, unit = handy_unit(own, found.time_unit)
        heading = {"title": title_of(name), "unit": unit}
        rows = [
            row | {"mean": _quantity(row, "estimate", size, ""), "sd": _quantity(row, "between_sd", size, "")}
            for row in own.rename(columns={"low": "estimate_low", "high": "estimate_high"}).to_dict("records")
        ]
        means.append(heading | {"rows": rows})
        rows = [
            row
            | {"difference": _quantity(row, "difference", size, ""), "ratio": _quantity(row, "ratio", 1, "")}
            for row in pairs.to_dict("records")
        ]
        contrasts += [heading | {"rows": rows}] if rows else []
    too_many = sum(len(each["rows"]) for each in contrasts) > _MOST_CONTRASTS
    tables = {"means": means, "contrasts": [] if too_many else contrasts, "too_many": too_many}
    return {"by": study.settings.by, "picture": _address(groups(found)), **tables}


def _quantity(row: dict[Any, Any], name: str, size: float, unit: str) -> Quantity:
    value, low, high = (row[name + end] / size for end in ("", "_low", "_high"))
    found = quantity(name, value, low, high, unit)
    return found._replace(interval="") if pd.isna(low) or low == high else found


def _address(figure: Any) -> str:
    figure.savefig(image := io.BytesIO(), format="png", dpi=170)
    return f"data:image/png;base64,{base64.b64encode(image.getvalue()).decode()}"
