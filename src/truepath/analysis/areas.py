"""Time in a user's areas: the share and the hours in each, the visits, and the first entry."""

import hashlib
import re
from dataclasses import dataclass
from typing import Self

import numpy as np
import pandas as pd
import shapely

from truepath.analysis.fine_draws import DRAWS
from truepath.analysis.measures import Interval
from truepath.analysis.spells import Spells, ranked
from truepath.analysis.study import FittedAnimal, Study
from truepath.arrays import Columns, Floats
from truepath.earth.space import coordinates_of
from truepath.errors import InputError
from truepath.reading.polygons import Polygons, PolygonSource, Shapes, merged, read_polygons
from truepath.wording import some_of

# The columns that may name an area, best first.
_NAMING = (r"name", r"area|zone|site|label|title|nom|nombre|navn", r".*name.*")


@dataclass(frozen=True, eq=False, repr=False)
class Areas:
    names: list[str]
    shapes: Shapes

    @classmethod
    def of(cls, source: PolygonSource, column: str | None, on_earth: bool) -> Self:
        """Features with one name make one area."""
        polygons = read_polygons(source, on_earth)
        rows: dict[str, list[int]] = {}
        for row, name in enumerate(_names(polygons, column)):
            rows.setdefault(name, []).append(row)
        shapes = polygons.shapes[[own[0] for own in rows.values()]]
        for number, own in enumerate(rows.values()):
            if len(own) > 1:
                shapes[number] = merged(polygons.shapes[own])
        return cls(list(rows), shapes)

    def __repr__(self) -> str:
        """It changes with any name or corner, so the workflow can tell when to measure again."""
        content = b"".join([repr(self.names).encode(), *shapely.to_wkb(self.shapes)])
        return f"Areas({hashlib.sha256(content).hexdigest()})"


def _names(polygons: Polygons, column: str | None) -> list[str]:
    """From the column, or else from one that looks like names. A feature with none takes its number."""
    fields = {str(name): values.map(_text) for name, values in polygons.fields.astype(object).items()}
    if column is not None:
        chosen = [column] if column in fields else [name for name in fields if name.lower() == column.lower()]
        if not chosen:
            known = (
                f"Choose from {some_of(list(fields), 20)}." if fields else "It has none, so leave that out."
            )
            raise InputError(f"{polygons.name} has no column {column!r} to name its areas. {known}")
    else:
        filled = [name for name, values in fields.items() if (values != "").any()]
        chosen = [name for pattern in _NAMING for name in filled if re.fullmatch(pattern, name.lower())]
        chosen += [name for name in filled if fields[name].is_unique]
        text = {str(name) for name, values in polygons.fields.items() if values.dtype.kind == "O"}
        chosen = [name for name in chosen if name in text or re.fullmatch("name|id|zone|site", name.lower())]
    given = list(fields[chosen[0]]) if chosen else [""] * len(polygons.shapes)
    return [name or f"polygon {number}" for number, name in enumerate(given, 1)]


def _text(value: object) -> str:
    if value is None or value is pd.NA or value != value:
        return ""
    return str(int(value) if isinstance(value, float) and value.is_integer() else value).strip()


def time_in_areas(animal: FittedAnimal) -> Columns:
    return animal.once(_time_in_areas)


def _time_in_areas(animal: FittedAnimal) -> Columns:
    drawn, track, areas = animal.fine_draws, animal.track, animal.settings.areas
    grid, rng, tree = drawn.grid, drawn.generator(), shapely.STRtree(areas.shapes)
    hours, visits = np.zeros((2, DRAWS, len(areas.names)))
    entry = np.full_like(hours, np.nan)
    for batch in drawn:
        east, north = coordinates_of(track.frame.names, batch.places)
        boxes = east.min(axis=0), north.min(axis=0), east.max(axis=0), north.max(axis=0)
        whole = shapely.box(boxes[0].min(), boxes[1].min(), boxes[2].max(), boxes[3].max())
        for area in np.sort(tree.query(whole)):
            shapely.prepare(shape := areas.shapes[area])
            left, bottom, right, top = shape.bounds
            near = (boxes[0] <= right) & (boxes[1] <= top) & (boxes[2] >= left) & (boxes[3] >= bottom)
            if near.any() and (hits := shapely.intersects_xy(shape, east[:, near], north[:, near])).any():
                inside = np.zeros(east.shape, bool)
                inside[:, near] = hits
                spells = Spells.where(inside, grid).after(batch.first)
                start, end = spells.times(grid, rng)
                hours[:, area] += spells.totals(end - start)
                visits[:, area] += spells.totals()
                np.fmin.at(entry[:, area], spells.draw, start)
    with np.errstate(invalid="ignore"):
        share = np.minimum(hours / drawn.hours.sum(), 1)
    return {
        "area": np.array(areas.names, object),
        **ranked(share).columns("share"),
        **ranked(hours).columns("hours"),
        **ranked(visits).columns("visits"),
        "chance": np.mean(visits > 0, axis=0),
        **Interval(*map(track.clock.stamps, _first_entry(entry))).columns("first_entry"),
        "hours_covered": np.full(len(areas.names), drawn.hours.sum()),
    }


def _first_entry(entry: Floats) -> Interval:
    """Among the draws that enter. It is their median, since a mean could fall between two approaches."""
    ordered, count = np.sort(entry, axis=0), np.count_nonzero(~np.isnan(entry), axis=0)
    return ranked(entry).about(ordered[count // 2, np.arange(len(count))])


def all_areas(study: Study) -> pd.DataFrame:
    table = pd.concat(study.stacked("areas"), ignore_index=True)
    if len(table) and not table["chance"].any():
        study.remark(
            "No animal entered any of the areas. If some should have, check the areas' CRS, and that "
            "longitude comes before latitude."
        )
    return table
