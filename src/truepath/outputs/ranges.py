"""Ranges and their overlaps as tables."""

from collections.abc import Iterable, Iterator, Sequence
from itertools import groupby

import numpy as np
import pandas as pd

from truepath.analysis.measures import Interval
from truepath.analysis.ranges import home, occurrence
from truepath.analysis.ranges.estimate import Range
from truepath.analysis.ranges.overlap import overlaps
from truepath.analysis.study import FittedAnimal, Study
from truepath.errors import InputError
from truepath.outputs.tables import assemble
from truepath.tracks.clock import column_of
from truepath.wording import some_of


def home_ranges(animal: FittedAnimal) -> Iterator[Range]:
    return home.home_ranges(animal.fit, animal.settings.levels, animal.scales.periods, animal.settings.seed)


def occurrences(animal: FittedAnimal) -> Iterator[Range]:
    return occurrence.occurrence(
        animal.fit, animal.settings.levels, animal.scales.periods, animal.settings.seed
    )


def ranges_of(study: Study, kinds: Sequence[str] = ("home_ranges", "occurrences")) -> list[Range]:
    """Animal by animal."""
    order = {name: number for number, name in enumerate(study.ids)}
    return sorted((each for kind in kinds for _, each in study.parts(kind)), key=lambda each: order[each.id])


def all_ranges(study: Study) -> pd.DataFrame:
    ranges = ranges_of(study)
    if unsettled := list(dict.fromkeys(each.id for each in ranges if each.doubted)):
        study.remark(f"These show no one settled home range, as ranges.csv explains: {some_of(unsettled)}.")
    return range_table(ranges)


def all_overlaps(study: Study) -> pd.DataFrame:
    return study.once(_overlaps)


def _overlaps(study: Study) -> pd.DataFrame:
    """The ranges are worth having even where their pairs are too many."""
    ranges, by_window = ranges_of(study, ["home_ranges"]), study.scales.periods is not None
    try:
        return overlap_table(ranges, by_window)
    except InputError as error:
        study.remark(f"overlap.csv is empty. {error}")
        return overlap_table([], by_window)


def range_table(ranges: Sequence[Range]) -> pd.DataFrame:
    return assemble((each.id, each.columns()) for each in ranges) if ranges else pd.DataFrame(columns=["id"])


def overlap_table(ranges: Sequence[Range], by_window: bool) -> pd.DataFrame:
    """A row for each pair and level. With windows, only the ranges of one window are paired."""
    tables = [
        _pairs(group, by_window) for group in (windows_of(ranges) if by_window and ranges else [ranges])
    ]
    table = pd.concat([each for each in tables if len(each)] or tables[:1], ignore_index=True)
    return table.sort_values(["id", "other"], kind="stable", ignore_index=True)


def _pairs(group: Sequence[Range], dated: bool) -> pd.DataFrame:
    estimated = [each for each in group if each.source is not None]
    found, names = overlaps(estimated), pd.array([each.id for each in estimated], dtype="str")
    levels = np.array(group[0].levels if group else (), float)
    ones, others = (each.repeat(len(levels)) for each in np.triu_indices(len(names), 1))
    columns = {"id": names.take(ones), "other": names.take(others), "level": np.tile(levels, len(found))}
    table = pd.DataFrame(columns | Interval(*found.reshape(-1, 3).T).columns("overlap"))
    ends = zip(("start", "end"), column_of(group[0].ends), strict=True) if dated and group else ()
    return table.assign(**dict(ends))


def windows_of(ranges: Iterable[Range]) -> list[list[Range]]:
    ordered = sorted(ranges, key=lambda each: each.ends[0])
    return [list(group) for _, group in groupby(ordered, lambda each: each.ends[0])]
