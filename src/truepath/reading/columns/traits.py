"""The user's own columns that are constant for each animal, such as sex, site or mass."""

from collections import Counter, defaultdict
from collections.abc import Iterable
from typing import NamedTuple

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc

from truepath.arrays import Flags
from truepath.reading import cells
from truepath.reading.cells import Labels
from truepath.reading.table import Table

type ByAnimal = dict[str, dict[str, str]]  # for each column, each animal's value


class Traits(NamedTuple):
    values: dict[str, set[tuple[str, str]]]  # for each column, its pairs of animal and value
    varying: set[str]  # the columns that differ among one animal's fixes


def traits_of_fixes(table: Table, ids: Labels, usable: Flags) -> Traits:
    spare = table.unused()
    values = {
        header: pairs(table.columns[header], ids, usable) for header in spare if header in table.columns
    }
    values = {header: found for header, found in values.items() if len(found) == len(dict(found))}
    return Traits(values, set(spare) - set(values))


def pairs(column: pa.Array, ids: Labels, among: Flags, most: int = 1) -> set[tuple[str, str]]:
    """The animals with their values. Once an animal shows more than `most`, the rest may be left out."""
    if not among.any():
        return set()
    # Only the first of a run of like rows can tell anything new.
    before, after = column[:-1], column[1:]
    changes = pc.not_equal(before, after).fill_null(pc.xor(before.is_null(), after.is_null()))
    rows = np.flatnonzero(np.append(True, cells.flags(changes) | (ids.codes[1:] != ids.codes[:-1])))
    rows = rows[np.logical_or.reduceat(among, rows)]
    labels = cells.labels(column.take(rows))
    filled = ~labels.each(cells.is_missing, bool)
    codes = pd.unique((ids.codes[rows].astype(np.int64) * len(labels.values) + labels.codes)[filled])
    animals, values = np.divmod(codes[: most * len(ids.values) + 1], max(len(labels.values), 1))
    return {(ids.values[animal], labels.values[value]) for animal, value in zip(animals, values, strict=True)}


def by_animal(sources: Iterable[Traits]) -> ByAnimal:
    """Each column's value for each animal on which the sources agree."""
    found: dict[str, set[tuple[str, str]]] = defaultdict(set)
    varying = set()
    for source in sources:
        varying |= source.varying
        for header, known in source.values.items():
            found[header] |= known
    columns = {}
    for header in (header for header in found if header not in varying):
        counts = Counter(animal for animal, _ in found[header])
        if agreed := {animal: value for animal, value in found[header] if counts[animal] == 1}:
            columns[header] = agreed
    return columns
