"""The one table of the marks by which a source disowns a fix. A new mark is a line here and in `names`."""

import re
from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from truepath.arrays import Flags
from truepath.reading import cells
from truepath.reading.columns import names
from truepath.reading.table import Table

_YES = "true|t|10?|yes|y|x|wahr|vrai|verdadero|waar|sann|ja|oui|si"
_NO = "false|f|00?|no|n|falsch|faux|falso|onwaar|usann|falsk|nein|non"
_NO_FIX = "no(gps)?fix|invalid.*|notvalid|no(tenough)?sat.*"
_FAILED = f"{_NO_FIX}|fail.*|bad|error|unresolved.*"
# The customary limit. Above it, the ranges to the satellites do not meet in one place.
_WORST_RESIDUAL = 35

HIGH_RESIDUAL = f"Fastloc residual above {_WORST_RESIDUAL}"


class Mark(NamedTuple):
    role: str  # of the columns that hold it
    labels: str  # a pattern for the key of a cell
    reason: str
    unless: tuple[str, ...] = ()  # the roles of columns that overrule it with a yes


MARKS = (
    Mark("visible", _NO, "hidden by the owner"),
    Mark("deleted", _YES, "hidden by the owner"),
    # As in move2, `visible` is Movebank's own verdict on its flags.
    Mark("movebank_outlier", _YES, "marked as an outlier", unless=("marked_valid", "visible")),
    Mark("outlier", f"{_YES}|outlier", "marked as an outlier", unless=("marked_valid",)),
    Mark("crc", f"f|false|no|{_FAILED}", "failed its checksum"),  # Lotek's E is an error that was corrected.
    Mark("eobs_status", "[bcd]", "marked as invalid"),  # Only A has a valid position.
    Mark("valid", f"{_NO}|{_FAILED}", "marked as invalid"),
    Mark("fix_status", _FAILED, "marked as invalid"),
    Mark("status", _NO_FIX, "marked as invalid"),  # Here "failed" may be said of a nest.
    Mark("predeployment", _YES, "before deployment"),
)
REASONS = (HIGH_RESIDUAL, *dict.fromkeys(mark.reason for mark in MARKS))


def marked_rows(table: Table, fastloc: Flags) -> Iterator[tuple[str, Flags]]:
    """Each reason that the table's columns give, with the rows that it applies to."""
    checked = []
    # In the fixes.csv of a fit, the residual is the distance from the path.
    if (header := table.column("residual")) and "reason" not in table.columns:
        fastloc = fastloc | names.key(header).startswith("wc") | (table.facts.get("sensor") == "fastloc")
        if fastloc.any():
            checked.append(header)
            yield HIGH_RESIDUAL, fastloc & (table.numbers(header) > _WORST_RESIDUAL)
    for mark in MARKS:
        for header in table.recognised(mark.role):
            marked = _says(table, header, mark.labels)
            overruling = [other for role in mark.unless for other in table.recognised(role)]
            for other in overruling:
                marked &= ~_says(table, other, _YES)
            # A status with no known word may hold marks that truepath cannot read, so it counts as unused.
            if mark.role not in ("status", "fix_status") or marked.any():
                checked += [header, *overruling]
            yield mark.reason, marked
    table.note("validity", checked)


def _says(table: Table, header: str, pattern: str) -> Flags:
    labels = cells.labels(table.columns[header])
    return np.asarray(labels.each(lambda label: bool(re.fullmatch(pattern, names.key(label))), bool))
