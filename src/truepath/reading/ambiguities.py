"""Signs that a file holds something vital where it was not looked for: a time of day, or another animal."""

import re
from typing import Any

import numpy as np
import pandas as pd
import pyarrow.compute as pc

from truepath.arrays import Flags, Floats, Integers
from truepath.errors import InputError
from truepath.reading import cells
from truepath.reading.columns import names
from truepath.reading.table import Table

_FEWEST_FIXES, _MOST_FIXES = 8, 20_000
# How many times longer the steps are for taking several animals as one. A name like an id needs less proof.
_JUMP, _JUMP_OF_AN_ID = 10, 2
_RELAYING = "message|msg|receive|transmi"  # in the name of a time that is not the fix's
_APART = "Put each in a file of its own, or all under one header with a column named id."


def check_days_suffice(table: Table, fixes: pd.DataFrame, headers: list[str]) -> None:
    """Beside bare dates, the time of day may stand in a column that was not recognised."""
    remedy = f'Name the time of day with --date "{headers[0]}" --time COLUMN'
    for header in (h for h in _unknown(table) if not re.search(_RELAYING, names.key(h))):
        if 2 * cells.flags(
            pc.match_substring_regex(cells.text(table.columns[header]), r"\d:\d\d")
        ).sum() > len(table):
            raise InputError(
                f"{table.name}: column {headers[0]!r} has no time of day, but {header!r} may hold it. "
                f'{remedy}, or use the dates alone with --time "{headers[0]}".'
            )
    distinct = fixes.drop_duplicates()
    if len(distinct) > 2 * len(distinct.drop_duplicates(["id", "time"])):
        raise InputError(
            f"{table.name}: column {headers[0]!r} has no time of day, and each day has several fixes. "
            f"{remedy}, or the animal with --id. {table.listing()}"
        )


def check_one_animal(table: Table, time: Any, axes: Floats, usable: Flags) -> None:
    """One animal's shortest steps are from one fix to the next. Several, taken as one, jump about."""
    rows = np.flatnonzero(usable)
    rows = rows[np.argsort(time[rows], kind="stable")][:_MOST_FIXES]
    if len(rows) < _FEWEST_FIXES:
        return
    for header in _unknown(table):
        column = table.columns[header].take(rows)
        codes = column.dictionary_encode(null_encoding="encode").indices.to_numpy()
        if not 2 <= codes.max() + 1 <= len(rows) / 4 or not cells.filled(column).all():
            continue
        if _tells_apart(codes, axes[:, rows], names.may_name_animals(header)):
            raise InputError(
                f"{table.name} seems to hold several animals, which column {header!r} tells apart. "
                f'Say so with --id "{header}" or, if it is one animal, add a column named id.'
            )


def check_one_table(table: Table, headers: list[str], untimed: Flags, nameless: bool) -> None:
    """Tables that were pasted together must share their columns. `headers` are those of the position."""
    if all(table.headers.count(header) > 1 for header in [*headers, *table.recognised("time")[:1]]):
        raise InputError(f"{table.name} has several tables side by side. {_APART}")
    if not untimed.any():
        return
    header = headers[0]
    labels = cells.labels(table.columns[header].filter(untimed))
    own = names.roles(header).keys()
    other = labels.each(
        lambda label: label != header and label in table.headers and own.isdisjoint(names.roles(label)), bool
    )
    if other.any():
        where = table.where(int(np.flatnonzero(untimed)[other.argmax()]))
        raise InputError(f"{where} starts another table, with its columns in another order. {_APART}")
    if nameless and header in labels.values and _has_other_titles(table, untimed):
        raise InputError(f"{table.name} has a block of rows for each animal, under a title. {_APART}")


def _has_other_titles(table: Table, untimed: Flags) -> bool:
    """Whether the title names an animal, as in `Animal: Ada`, and a later one names another."""
    later = {
        label for column in table.columns.values() for label in cells.labels(column.filter(untimed)).values
    }
    for title in (row[0] for row in table.preamble if row):
        word = re.split("[:=]", title)[0]
        if names.roles(word).keys() & {"animal", "label", "tag"}:
            return any(label.startswith(word) for label in later - {title})
    return False


def _unknown(table: Table) -> list[str]:
    return [header for header in table.unknown() if header in table.columns]


def _tells_apart(codes: Integers, axes: Floats, like_an_id: bool) -> bool:
    """For fixes in order of time, and each one's group, numbered in order of first appearance."""
    changes = np.flatnonzero(np.diff(codes))
    if len(changes) == codes.max():
        # One group follows another, as do an animal's trips, but those join up.
        long_step = float(np.quantile(_steps_within(codes, axes), 0.9))
        return like_an_id and 0 < _JUMP * long_step < float(np.median(_steps(axes)[changes]))
    mixed = slice(changes[0], changes[-1] + 2)
    if len(codes[mixed]) < max(_FEWEST_FIXES, 2 * (int(codes.max()) + 1)):
        return False
    usual_step = np.median(_steps_within(codes[mixed], axes[:, mixed]))
    return bool(
        0 < (_JUMP_OF_AN_ID if like_an_id else _JUMP) * usual_step < np.median(_steps(axes[:, mixed]))
    )


def _steps_within(codes: Integers, axes: Floats) -> Floats:
    order = np.argsort(codes, kind="stable")
    return np.asarray(_steps(axes[:, order])[np.diff(codes[order]) == 0])


def _steps(axes: Floats) -> Floats:
    return np.asarray(np.abs(np.diff(axes)).max(axis=0))
