"""From a study's settings to its cells and batches. The Snakefile calls this, so it imports no numpy.

A list of values is an axis of the design, and the cells are all the combinations. A cell is named by a digest
of its settings, so its cached batches outlive any change to the rest of the study.
"""

import hashlib
import json
import math
from collections.abc import Iterator, Mapping
from copy import deepcopy
from itertools import product
from typing import Any, NamedTuple

from truepath.errors import InputError
from truepath.limits import MAX_STUDY_BATCHES, MAX_STUDY_CELLS

type Section = Mapping[str, Any]
type Place = tuple[str, ...]

STAGES = ("simulate", "thin", "observe", "fit", "smooth", "metrics")
SEEDS_IN_A_BATCH = 500


class Cell(NamedTuple):
    labels: dict[str, Any]  # the settings that tell it from the study's other cells
    settings: dict[str, Any]

    @property
    def key(self) -> str:
        return digest(self.settings)


def digest(settings: Section) -> str:
    """A short name for these settings. The letter stops a spreadsheet from reading it as a number."""
    return "c" + hashlib.sha256(json.dumps(settings, sort_keys=True).encode()).hexdigest()[:11]


def cells(study: Section) -> list[Cell]:
    """Every combination of the study's lists, within each of its `cases`."""
    shared = {stage: study[stage] for stage in STAGES if stage in study}
    cases = {name: _merged(shared, changes) for name, changes in (study.get("cases") or {"": {}}).items()}
    crossed: list[tuple[str, dict[str, Any]]] = []
    varied: dict[Place, None] = {}
    for name, settings in cases.items():
        axes = dict(_axes(settings))
        count = math.prod(map(len, axes.values()))
        if not 0 < count <= MAX_STUDY_CELLS - len(crossed):
            raise InputError(f"its lists give {count:,} cells, and a study has from 1 to {MAX_STUDY_CELLS:,}")
        varied |= dict.fromkeys(axes)
        crossed += [
            (name, _with(settings, zip(axes, values, strict=True))) for values in product(*axes.values())
        ]
    return [
        Cell(({"case": name} if name else {}) | {".".join(at): _label(cell, at) for at in varied}, cell)
        for name, cell in crossed
    ]


def batches(study: Section) -> list[range]:
    """The seeds, cut at multiples of the batch size, so that more seeds leave full batches as they were."""
    seeds, size = study["seeds"], study.get("batch", SEEDS_IN_A_BATCH)
    first, last = (seeds["first"], seeds["last"]) if isinstance(seeds, Mapping) else (1, seeds)
    if first > last:
        raise InputError(f"its first seed, {first}, comes after its last")
    starts = range(first - (first - 1) % size, last + 1, size)
    if len(starts) * len(cells(study)) > MAX_STUDY_BATCHES:
        raise InputError(f"it would be more than {MAX_STUDY_BATCHES:,} jobs; raise `batch`")
    return [range(max(start, first), min(start + size, last + 1)) for start in starts]


def _merged(base: Section, changes: Section) -> dict[str, Any]:
    merged = dict(base)
    for key, value in changes.items():
        nested = isinstance(value, Mapping) and isinstance(base.get(key), Mapping)
        merged[key] = _merged(base[key], value) if nested else value
    return merged


def _axes(settings: Section, above: Place = ()) -> Iterator[tuple[Place, list[Any]]]:
    for key, value in settings.items():
        if isinstance(value, Mapping):
            yield from _axes(value, (*above, key))
        # One value of `silent` is itself a list, of windows.
        elif isinstance(value, list) and (key != "silent" or any(isinstance(item, list) for item in value)):
            yield (*above, key), value


def _with(settings: Section, choices: Iterator[tuple[Place, Any]]) -> dict[str, Any]:
    cell = deepcopy(dict(settings))
    for (*above, key), value in choices:
        section = cell
        for name in above:
            section = section[name]
        if value is None:
            del section[key]
        else:
            section[key] = value
    return cell


def _label(cell: Section, place: Place) -> Any:
    value: Any = cell
    for key in place:
        value = value.get(key) if isinstance(value, Mapping) else None
    return json.dumps(value).replace('"', "") if isinstance(value, Mapping | list) else value
