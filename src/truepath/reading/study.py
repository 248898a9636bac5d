"""All the files of a study, read into one table."""

import os
from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
import pandas as pd

from truepath.errors import InputError
from truepath.reading import formats
from truepath.reading.columns import positions, sensors
from truepath.reading.columns.errors import NUMBER_COLUMNS
from truepath.reading.columns.traits import Traits, by_animal
from truepath.reading.columns.validity import HIGH_RESIDUAL
from truepath.reading.deployments import Deployment, read_deployments
from truepath.reading.duplicates import ordered_once
from truepath.reading.formats import sources
from truepath.reading.formats.frames import frame_table
from truepath.reading.options import Item, ReadOptions, Source
from truepath.reading.result import Reading
from truepath.reading.rows import REASONS, TableRows, table_rows
from truepath.reading.table import NoFixesError, Search, Table, check_rows
from truepath.reading.times import UnclearDatesError, time_headers
from truepath.wording import some_of

_MOST_LISTED = 60
_OPTIONAL = ("sensor", "class", *NUMBER_COLUMNS)
_COLUMNS = ("id", "time", "lon", "lat", "x", "y", *_OPTIONAL, "file", "line")
# The results of an earlier fit may lie in a folder, and are not fixes. These columns give them away.
_RESULTS = ({"hours_to_fix"}, {"draw"}, {"used", "reason"}, {"status", "message", "fixes"})


class _Found(NamedTuple):
    table: Table
    fallback_id: str
    origin: Path | None


def read_rows(source: Source, **options: Any) -> Reading:
    """Read as `truepath.read` does, and keep the fate of every row.

    Args:
        source: A path to a file, folder or zip, a DataFrame, or a list of them.
        **options: The reading options of docs/input.md, such as `id="ptt"`.

    Returns:
        A `Reading`. Its `rows` have `used` and `reason`, its `fixes` are the usable ones, its `traits` hold
        the user's own columns, and `account()` says what was understood.

    Example:
        >>> print(read_rows("example.csv").account())
    """
    return read_study(source, Search(ReadOptions.from_keywords(options), traits=True))


def read_study(source: Source, search: Search) -> Reading:
    settings, deployed, extra_files, listed = search.options, None, [], Traits({}, set())
    if (listing := settings.deployments) is not None:
        dating = Search(ReadOptions(date_order=settings.date_order, time_zone=settings.time_zone), True)
        deployed, listed = read_deployments(one_table(listing, dating, "the deployment table"))
        extra_files = [] if isinstance(listing, pd.DataFrame) else [Path(listing).expanduser()]
    passed_over: list[str] = []
    found, total = [], 0
    for item in _tables(source, search, passed_over):
        check_rows(total := total + len(item.table), item.table.name)
        if len(item.table):
            found += [item._replace(table=part) for part in sensors.by_sensor(item.table)]
        else:
            passed_over.append(item.table.name)
    if not found:
        raise InputError(f"{passed_over[-1]} has a header but no rows. Export it again.")

    done = _each_tables_rows(found, deployed)
    rows = _joined([(item.table.name, each.rows) for item, each in zip(found, done, strict=True)])
    reason = np.concatenate([each.reason for each in done])
    ranks = {
        name: rank for rank, name in enumerate(sorted({name for each in done for name in each.ids.values}))
    }
    animal = np.concatenate([each.ids.each(ranks.__getitem__, np.int32) for each in done])
    order = ordered_once(rows, animal, reason == 0, reason == REASONS.index(HIGH_RESIDUAL))
    reason[reason == 0] = REASONS.index("duplicate")
    reason[order] = 0
    fixes = rows if len(order) == len(rows) and (order[1:] > order[:-1]).all() else rows.take(order)
    if len(order) < len(rows):
        fixes = fixes.drop(columns=[name for name in _OPTIONAL if name in fixes and fixes[name].isna().all()])
    files = dict.fromkeys([*(item.origin for item in found if item.origin), *extra_files])
    own = by_animal([each.traits for each in done] if search.traits else [])
    understood = {item.table.name: _understood(item.table, set(own)) for item in found}
    # The deployment table has the last word on an animal.
    traits = own | {header: own.get(header, {}) | values for header, values in by_animal([listed]).items()}
    return Reading(rows, reason, fixes, traits, tuple(files), understood, tuple(passed_over))


def _each_tables_rows(found: list[_Found], deployed: list[Deployment] | None) -> list[TableRows]:
    done: dict[int, TableRows] = {}
    unclear = []
    for number, (table, fallback_id, _) in enumerate(found):
        try:
            done[number] = table_rows(table, fallback_id, deployed, None)
        except UnclearDatesError:
            unclear.append(number)
    for number in unclear:
        # A short file's dates are settled by longer files with the very same columns.
        table, fallback_id, _ = found[number]
        alike = (other for other in done if found[other].table.headers == table.headers)
        orders = {done[other].date_order for other in alike} - {""}
        done[number] = table_rows(table, fallback_id, deployed, orders.pop() if len(orders) == 1 else None)
    return [done[number] for number in range(len(found))]


def _understood(table: Table, traits: set[str]) -> tuple[str, ...]:
    """The table's notes, and what became of its other columns."""
    spare = table.unused()
    lists = {
        "of each animal": [h for h in spare if h in traits],
        "not used": [h for h in spare if h not in traits],
    }
    more = [f"{title}: {some_of(headers, _MOST_LISTED)}" for title, headers in lists.items() if headers]
    return tuple(dict.fromkeys(table.notes + more))


def one_table(item: Item, search: Search, name: str) -> Table:
    """The table in a DataFrame or a single file. Of a workbook, the sheet with the most known columns."""
    if isinstance(item, pd.DataFrame):
        return frame_table(name, item, search)
    document, *others = sources.documents([_path(item)])
    if others:
        raise InputError(f"{item} holds several files, but {name} must be one.")
    tables = formats.file_tables(document.name, document.read(), search)
    return max(tables, key=lambda table: (bool(table.recognised("start")), search.merit(table.headers)[1]))


def _path(item: object) -> Path:
    if not isinstance(item, str | os.PathLike):
        raise InputError(
            f"truepath reads a path, a DataFrame or a list of them, not a {type(item).__name__}."
        )
    return Path(item)


def _tables(source: Any, search: Search, passed_over: list[str]) -> Iterator[_Found]:
    items = list(source) if isinstance(source, list | tuple | set | Iterator) else [source]
    if not items:
        raise InputError("There is nothing to read: the list of files is empty.")
    frames = [item for item in items if isinstance(item, pd.DataFrame)]
    for number, frame in enumerate(frames, 1):
        suffix = f" {number}" if len(items) > 1 else ""
        table = replace(frame_table(f"DataFrame{suffix}", frame, search), in_memory=True)
        yield _Found(table, f"animal{suffix}", None)
    documents = sources.documents([_path(item) for item in items if not isinstance(item, pd.DataFrame)])
    companions = sources.companions(documents)
    refusals, any_found, tabular = [], bool(frames), False
    for document in sorted(documents, key=lambda document: document.is_gis and not document.named):
        # Portals put a map of the same fixes beside their tables.
        repeats = document in companions or (tabular and document.is_gis and not document.named)
        try:
            tables = [] if repeats else _tables_of_fixes(document, search, passed_over)
        except NoFixesError as refusal:
            if document.named:
                raise
            refusals.append(refusal)
            tables = []
        if not tables:
            passed_over.append(document.name)
        for table in tables:
            any_found, tabular = True, tabular or not document.is_gis
            sheet = f" {table.sheet}" if len(tables) > 1 else ""
            yield _Found(table, document.stem + sheet, document.origin)
    if not any_found:
        raise InputError(
            f"No file in {', '.join(map(str, items))} holds fixes. {refusals[0] if refusals else ''}".strip()
        )


def _tables_of_fixes(document: sources.Document, search: Search, passed_over: list[str]) -> list[Table]:
    kept, refusals = [], {}
    for table in formats.file_tables(document.name, document.read(), search):
        try:
            positions.position_headers(table)
            time_headers(table)
        except NoFixesError as refusal:
            refusals[table.name] = refusal
            continue
        if document.named or not any(columns <= set(table.headers) for columns in _RESULTS):
            kept.append(table)
    if refusals and not kept:
        raise next(iter(refusals.values()))
    passed_over += refusals
    return kept


def _joined(tables: list[tuple[str, pd.DataFrame]]) -> pd.DataFrame:
    if len(tables) == 1:
        return tables[0][1]
    kinds = {_kind(rows): name for name, rows in tables}
    if len(kinds) > 1:
        (one, first), (other, second) = list(kinds.items())[:2]
        raise InputError(
            f"{first} has {one}, but {second} has {other}. Read them apart, or give the --crs of x and y."
        )
    rows = pd.concat([rows for _, rows in tables], ignore_index=True)
    return rows[[name for name in _COLUMNS if name in rows]]


def _kind(rows: pd.DataFrame) -> str:
    axes = ", ".join(name for name in ("lon", "lat", "x", "y") if name in rows)
    return f"{axes} and {'calendar times' if rows['time'].dtype.kind == 'M' else 'plain numbers for times'}"
