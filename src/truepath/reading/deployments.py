"""Deployments: which animal wore which tag, and when. Tags also report from the lab and the boat."""

import itertools
import re
from dataclasses import replace
from typing import NamedTuple

import numpy as np
import pyarrow as pa

from truepath.arrays import Flags
from truepath.errors import InputError
from truepath.reading import cells
from truepath.reading.cells import Labels
from truepath.reading.columns import animals, names, traits
from truepath.reading.columns.traits import Traits
from truepath.reading.table import Table
from truepath.reading.times import column_parts, zones
from truepath.reading.times.dates import Instants

_EARLIEST, _LATEST = np.datetime64("0001-01-01", "us"), np.datetime64("9999-01-01", "us")
_DAY, _TICK = np.timedelta64(1, "D"), np.timedelta64(1, "us")


class Deployment(NamedTuple):
    tag: str
    start: np.datetime64
    end: np.datetime64  # The last instant on the animal.
    animal: str
    row: int
    whole_day: bool  # The end was a bare date, which includes that day.


def read_deployments(table: Table) -> tuple[list[Deployment], Traits]:
    """The deployments, and what the table's other columns say of each animal."""
    tag = table.column("tag")
    animal = table.column("animal") or table.column("label") or tag
    dated = [header for role in ("start", "end") for header in table.recognised(role)]
    # With no dates, a tag was on its animal throughout. But a date under an unknown name must not be lost.
    undated = tag not in (None, animal) and ("dates" in table.facts or not any(map(_is_dated, table.headers)))
    if animal is None or not (dated or undated):
        raise InputError(f"{table.name} needs the columns tag, animal, start and end. {table.listing()}")
    tags, ids = (animals.id_labels(table, header).each(str, object) for header in (tag or animal, animal))
    (starts, ends), (_, bare_ends) = _limits(table)
    starts, ends = np.where(np.isnat(starts), _EARLIEST, starts), np.where(np.isnat(ends), _LATEST, ends)
    ends = np.where(bare_ends, ends + _DAY - _TICK, ends)
    found = sorted(
        Deployment(_tag_key(tags[row]), starts[row], ends[row], ids[row] or tags[row], row, bare_ends[row])
        for row in range(len(table))
        if not cells.is_missing(tags[row])
    )
    for deployment in found:
        if deployment.end < deployment.start:
            raise InputError(
                f"{table.where(deployment.row)}: the end is before the start. Correct the dates."
            )
    for earlier, later in itertools.pairwise(found):
        # A tag may pass to its next animal on the day, or at the instant, that it leaves the last.
        last_sure = earlier.end - (_DAY - _TICK if earlier.whole_day else np.timedelta64(0, "us"))
        if earlier.tag == later.tag and earlier.animal != later.animal and later.start < last_sure:
            raise InputError(
                f"{table.where(later.row)}: tag {tags[later.row]} goes on {later.animal} while still on "
                f"{earlier.animal}. End the earlier deployment first."
            )
    worn = np.array([not cells.is_missing(tag) for tag in tags], bool)
    owners = cells.labels(pa.array(np.where(ids == "", tags, ids), pa.string()))
    others = [header for header in table.columns if header and header not in (animal, *dated)]
    values = {header: traits.pairs(table.columns[header], owners, worn, len(table)) for header in others}
    return found, Traits(values, set())


def assign(
    table: Table, deployments: list[Deployment], time: Instants, fallback: str
) -> tuple[Labels, Flags]:
    """Each row's animal, and whether the row is outside every deployment, where it keeps its tag as id."""
    if time.dtype.kind != "M":
        raise InputError(f"{table.name} has plain numbers for times, so --deployments cannot apply to it.")
    listed = {deployment.tag for deployment in deployments}
    nameless = Labels([animals.tag_in_title(table) or fallback], np.zeros(len(table), np.int64))
    choices = {**animals.id_columns(table, ~np.isnat(time)), "the file's name": nameless}
    header = max(choices, key=lambda h: choices[h].each(lambda tag: _tag_key(tag) in listed, bool).sum())
    tags = choices[header]
    table.note("animal", [header], f"the deployment of {header}")
    keys = np.array([_tag_key(tag) for tag in tags.values])
    codes = tags.codes.astype(np.int64)
    for tag, group in itertools.groupby(enumerate(deployments), key=lambda pair: pair[1].tag):
        rows = np.flatnonzero((keys == tag)[tags.codes])
        for number, deployment in group:
            worn = (time[rows] >= deployment.start) & (time[rows] <= deployment.end)
            codes[rows[worn]] = len(keys) + number
    return Labels([*tags.values, *(d.animal for d in deployments)], codes), codes < len(keys)


def _is_dated(header: str) -> bool:
    return bool(re.fullmatch("(?!.*birth).*(dat[eu]|time|fecha).*", names.key(header)))


def _tag_key(tag: str) -> str:
    """Spreadsheets drop a tag's leading zeros."""
    return tag.casefold().lstrip("0")


def _limits(table: Table) -> tuple[Instants, Flags]:
    """Starts and ends, and which are bare dates. They are read as one column, so each settles the other."""
    headers = [table.column(role) for role in ("start", "end")]
    if not any(headers):
        return np.full((2, len(table)), "NaT", "M8[us]"), np.zeros((2, len(table)), bool)
    blank = pa.nulls(len(table), pa.string())
    column = pa.concat_arrays([cells.text(table.columns[header] if header else blank) for header in headers])
    name = " or ".join(filter(None, headers))
    both = replace(table, columns={name: column}, lines=np.tile(table.lines, 2))
    parts = column_parts(both, name, expect_calendar=True, dated=True)
    instants, _, _ = zones.to_utc(both, parts, [name])
    if (unread := np.isnat(instants) & cells.filled(column)).any():
        raise InputError(
            both.fault(int(unread.argmax()), name, "is not a date. Write it like 2024-01-31 14:30.")
        )
    # A workbook holds a bare date as its midnight.
    midnight = np.isnat(parts.clock) | (parts.clock == np.timedelta64(0, "s")) & (table.line_word == "row")
    return instants.reshape(2, -1), (midnight & ~np.isnat(instants)).reshape(2, -1)
