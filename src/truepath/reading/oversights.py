"""Signs that a column with an unknown name holds something vital: the time of day, or the animal."""

from typing import Any

import numpy as np
import pandas as pd

from truepath.arrays import Flags, Floats
from truepath.errors import InputError
from truepath.reading import cells
from truepath.reading.table import Table

_FEWEST_FIXES, _MOST_FIXES = 8, 20_000
_JUMP = 10


def check_days_suffice(table: Table, fixes: pd.DataFrame, headers: list[str]) -> None:
    """Many positions on each bare date mean that the time of day stands in a column that was not found."""
    distinct = fixes.drop_duplicates()
    if len(distinct) > 2 * len(distinct.drop_duplicates(["id", "time"])):
        raise InputError(
            f"{table.name}: column {headers[0]!r} has no time of day, and each day has several fixes. "
            f'Name the time of day with --date "{headers[0]}" --time COLUMN, or the animal with --id. '
            + table.listing()
        )


def check_one_animal(table: Table, time: Any, axes: Floats, usable: Flags) -> None:
    """One animal's shortest steps are from one fix to the next. Several, taken as one, jump to and fro."""
    rows = np.flatnonzero(usable)
    rows = rows[np.argsort(time[rows], kind="stable")][:_MOST_FIXES]
    if len(rows) < _FEWEST_FIXES:
        return
    usual_step = np.median(_steps(axes[:, rows]))
    for header in (header for header in table.unknown() if header in table.columns):
        column = table.columns[header].take(rows)
        codes = column.dictionary_encode(null_encoding="encode").indices.to_numpy()
        if not 2 <= codes.max() + 1 <= len(rows) / 4 or not cells.filled(column).all():
            continue
        order = np.argsort(codes, kind="stable")
        within = _steps(axes[:, rows[order]])[np.diff(codes[order]) == 0]
        if 0 < _JUMP * np.median(within) < usual_step:
            raise InputError(
                f"{table.name} seems to hold several animals, which column {header!r} tells apart. "
                f'Say so with --id "{header}" or, if it is one animal, add a column named id.'
            )


def _steps(axes: Floats) -> Floats:
    return np.asarray(np.abs(np.diff(axes)).max(axis=0))
