"""One table's rows as fixes, each with the reason why it cannot be used, if there is one."""

from typing import Any, NamedTuple

import numpy as np
import pandas as pd

from truepath.arrays import Flags, Integers
from truepath.reading import ambiguities, cells, deployments, times
from truepath.reading.cells import Labels
from truepath.reading.columns import animals, errors, positions, sensors, traits, validity
from truepath.reading.columns.traits import Traits
from truepath.reading.table import Table

REASONS = (
    "",
    "repeated header",
    "no time",
    "unreadable time",
    "local time in a clock change",
    "no position",
    "unreadable position",
    "position not on Earth",
    *validity.REASONS,
    "no animal",
    "outside every deployment",
    "duplicate",
)


class TableRows(NamedTuple):
    rows: pd.DataFrame
    ids: Labels
    reason: Integers  # Places in REASONS.
    date_order: str
    traits: Traits


def table_rows(
    table: Table, fallback_id: str, deployed: list[deployments.Deployment] | None, usual_order: str | None
) -> TableRows:
    _, geographic = positions.position_headers(table)
    time = times.row_times(table, geographic or bool(table.crs or table.options.crs), usual_order)
    timed = ~np.isnan(time.values)
    grades = sensors.row_grades(table, timed)
    argos = bool((grades.sensor[timed] == sensors.ARGOS).any())
    place = positions.row_positions(table, timed, time.values.dtype.kind == "M", argos)
    stated, sensor = errors.error_columns(table, grades, place)
    if deployed is None:
        ids, outside = animals.row_animals(table, timed, fallback_id), None
    else:
        ids, outside = deployments.assign(table, deployed, time.values, fallback_id)

    header_again = _repeats_header(table, place.headers[0], ~timed)
    # A row gets the first of these that applies.
    faults = [
        ("repeated header", header_again),
        ("no time", table.blank(time.headers, among=~timed)),
        ("local time in a clock change", time.repeated),
        ("unreadable time", ~timed),
        ("no position", place.failed),
        ("position not on Earth", place.impossible),
        ("unreadable position", np.any([np.isnan(each) for each in place.coordinates.values()], axis=0)),
        *validity.marked_rows(table, sensor == sensors.FASTLOC),
        ("no animal", ids.each(lambda animal: not animal, bool)),
        ("outside every deployment", outside),
    ]
    reason = _earlier_reasons(table)
    for name, applies in faults:
        if applies is not None and applies.any():
            reason[applies & (reason == 0)] = REASONS.index(name)
    coordinates = place.coordinates
    for values in coordinates.values():
        values[np.isinf(values)] = np.nan
    rows = pd.DataFrame(
        {
            "id": _without_strays(ids, timed, header_again).column(),
            "time": time_column(time.values),
            **coordinates,
            **stated,
            **_provenance(table),
        },
        copy=False,
    )
    nameless = ids.values == [fallback_id] and deployed is None and not table.options.id
    ambiguities.check_one_table(table, place.headers, ~timed, nameless)
    usable = reason == 0
    # A shapefile's dates have no time of day.
    if time.dates_only and not table.options.time and (table.unknown() or table.crs):
        ambiguities.check_days_suffice(table, rows.loc[usable, ["id", "time", *coordinates]], time.headers)
    if nameless and table.unknown():
        ambiguities.check_one_animal(table, time.values, np.array(list(coordinates.values())), usable)
    return TableRows(rows, ids, reason, time.order, traits.traits_of_fixes(table, ids, usable))


def time_column(values: Any) -> Any:
    return pd.DatetimeIndex(values, tz="UTC").array if values.dtype.kind == "M" else values


def _without_strays(ids: Labels, timed: Flags, header_again: Flags) -> Labels:
    """A lone row with no time is a total or a line of units, and what stands in its id cell is no animal."""
    if timed.all():
        return ids
    real = np.bincount(ids.codes[timed], minlength=len(ids.values)) > 0
    real |= np.bincount(ids.codes[~header_again], minlength=len(ids.values)) > 1
    return ids._replace(values=[value if keep else "" for value, keep in zip(ids.values, real, strict=True)])


def _repeats_header(table: Table, header: str, among: Flags) -> Flags:
    repeats = np.zeros(len(table), bool)
    if among.any():
        repeats[among] = cells.labels(table.columns[header].filter(among)).each(header.__eq__, bool)
    return repeats


def _earlier_reasons(table: Table) -> Any:
    """In the fixes.csv of a fit, the rows that reading left out stay out. The fit judges its own afresh."""
    if not {"used", "reason"} <= set(table.columns):
        return np.zeros(len(table), np.int8)
    reasons = cells.labels(table.columns["reason"])
    return reasons.each(lambda reason: REASONS.index(reason) if reason in REASONS else 0, np.int8)


def _provenance(table: Table) -> dict[str, Any]:
    """The file and line of each row. Fixes that were read before, and are still in memory, keep theirs."""
    files, lines = table.columns.get("file"), table.columns.get("line")
    numbered = lines is not None and lines.type == "int64" and not lines.null_count
    if table.in_memory and files is not None and numbered:
        return {"file": cells.labels(files).column(blank=""), "line": table.columns["line"].to_numpy()}
    return {"file": Labels([table.name], np.zeros(len(table), np.int8)).column(), "line": table.lines}
