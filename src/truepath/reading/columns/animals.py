"""Which animal each row belongs to.

A column that surely names the animal outranks the tag, since tags are reused. Vaguer columns, such as
`band` or `name`, are believed only if they group the rows as every other candidate does.
"""

import re

import numpy as np

from truepath.arrays import Flags
from truepath.errors import InputError
from truepath.reading import cells
from truepath.reading.cells import Labels
from truepath.reading.columns import names
from truepath.reading.table import Table
from truepath.spreadsheets import unprotect

_FEWEST_NUMBERED_ROWS = 4


def row_animals(table: Table, timed: Flags, fallback: str) -> Labels:
    """Each row's animal, or a blank if it has none. With no ids at all, the animal is `fallback`."""
    found = id_columns(table, timed)
    if not found:
        tag = tag_in_title(table)
        table.note("animal", [], "the tag in the title" if tag else "named after the file")
        return Labels([tag or fallback], np.zeros(len(table), np.int64))
    header, *others = found
    sure = "animal" in names.roles(header)
    for other in others:
        is_tag = "tag" in names.roles(other)
        if sure and "animal" not in names.roles(other) and names.key(other) != "id":
            continue
        pairs, firsts, seconds = _groupings(found[header], found[other], timed)
        reused_tags = names.key(header) in ("id", "individualnamedeploymentid") and is_tag and pairs == firsts
        if not (pairs == firsts == seconds or reused_tags):
            raise InputError(
                f"{table.name}: columns {header!r} and {other!r} could each name the animal, but they group "
                f"the rows differently ({firsts} and {seconds} animals). "
                f'Say which, with --id "{header}" or --id "{other}".'
            )
    table.note("animal", [header])
    if any(re.fullmatch(r"\d[.,]\d+E\+\d+", value) for value in found[header].values):
        table.notes.append("a spreadsheet has rounded the ids, so tags with like numbers may have merged")
    tag_header = next((other for other in others if "tag" in names.roles(other)), None)
    if tag_header is None:
        # A sparse `name` is more likely a waypoint's.
        return found[header] if names.key(header) == "name" else _filled_down(found[header], timed)
    return _filled_from_tags(found[header], found[tag_header], timed)


def id_columns(table: Table, timed: Flags) -> dict[str, Labels]:
    """The columns that may name the animal or its tag, best first, less the empty ones and row numbers."""
    if table.options.id:
        return {header: id_labels(table, header) for header in table.candidates("id")}
    found = {}
    for header in (header for role in ("animal", "label", "tag") for header in table.recognised(role)):
        labels = id_labels(table, header)
        values = [labels.values[code] for code in np.flatnonzero(np.bincount(labels.codes[timed]))]
        if not all(map(cells.is_missing, values)) and not _names_no_animal(table, header, values, timed):
            found[header] = labels
    return found


def id_labels(table: Table, header: str) -> Labels:
    labels = cells.labels(table.columns[header])
    return labels._replace(values=_plain_ids(labels.values))


def _plain_ids(ids: list[str]) -> list[str]:
    """Ids as typed, less a spreadsheet's guard, or the .0 that programs add to a column of numbers."""
    if all(re.fullmatch(r"[0-9]+\.0", value) or cells.is_missing(value) for value in ids):
        return [value.removesuffix(".0") for value in ids]
    return unprotect(ids)


def tag_in_title(table: Table) -> str:
    """The tag that a line above the header names, as in Telonics's reports."""
    return next((row[1] for row in table.preamble if len(row) > 1 and names.key(row[0]) == "ctn"), "")


def _names_no_animal(table: Table, header: str, values: list[str], timed: Flags) -> bool:
    """Whether a vaguely named column numbers the rows, or is one of many, as are Fastloc's satellite ids."""
    key = names.key(header)
    if "label" not in names.roles(header) and key not in ("uuid", "serial", "ref", "gpsid"):
        return False
    if sum(re.fullmatch(rf"{key}\d*", names.key(other)) is not None for other in table.headers) > 3:
        return True
    one_a_row = len(values) == timed.sum() >= _FEWEST_NUMBERED_ROWS and "line" not in table.columns
    return bool(one_a_row and (key != "id" or all(value.isdigit() for value in values)))


def _groupings(first: Labels, second: Labels, timed: Flags) -> tuple[int, int, int]:
    """How many distinct pairs, first labels and second labels there are, where a row has both."""
    both = timed & ~first.each(cells.is_missing, bool) & ~second.each(cells.is_missing, bool)
    pairs = np.unique(first.codes[both].astype(np.int64) * len(second.values) + second.codes[both])
    return len(pairs), len(np.unique(pairs // len(second.values))), len(np.unique(pairs % len(second.values)))


def _filled_down(animals: Labels, timed: Flags) -> Labels:
    """In merged cells, and in tables typed by hand, each id stands only on its animal's first row."""
    blank = animals.each(lambda animal: not animal, bool)
    if 2 * (blank & timed).sum() <= timed.sum() or blank[timed.argmax()]:
        return animals
    heads = np.flatnonzero(~blank & timed)
    if len(np.unique(animals.codes[heads])) < len(heads):
        return animals
    last_head = heads[np.maximum(np.searchsorted(heads, np.arange(len(blank)), side="right") - 1, 0)]
    return animals._replace(codes=np.where(timed, animals.codes[last_head], animals.codes))


def _filled_from_tags(animals: Labels, tags: Labels, timed: Flags) -> Labels:
    """A tag that never has an animal serves as its id. One that has, elsewhere, was then off the animal."""
    nameless = animals.each(cells.is_missing, bool) & ~tags.each(cells.is_missing, bool)
    if not nameless.any():
        return animals
    deployed = np.isin(tags.codes, np.unique(tags.codes[timed & ~nameless]))
    values = [*animals.values, *tags.values, ""]
    stand_in = np.where(deployed, len(values) - 1, len(animals.values) + tags.codes)
    return Labels(values, np.where(nameless, stand_in, animals.codes))
