"""Ranges and their overlaps as tables."""

from collections.abc import Iterable, Iterator, Sequence
from itertools import groupby

import pandas as pd

from truepath.analysis.ranges import home, occurrence
from truepath.analysis.ranges.estimate import Range
from truepath.analysis.ranges.overlap import Overlap, overlaps
from truepath.analysis.study import FittedAnimal, Study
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
    return overlap_table(ranges_of(study, ["home_ranges"]), study.scales.periods is not None)


def range_table(ranges: Sequence[Range]) -> pd.DataFrame:
    return assemble((each.id, each.columns()) for each in ranges) if ranges else pd.DataFrame(columns=["id"])


def overlap_table(ranges: Sequence[Range], by_window: bool) -> pd.DataFrame:
    """A row for each pair and level. With windows, only the ranges of one window are paired."""
    tables = [
        pd.DataFrame(list(overlaps(group)), columns=Overlap._fields).assign(
            **(
                {"start": column_of(group[0].ends)[0], "end": column_of(group[0].ends)[1]}
                if by_window
                else {}
            )
        )
        for group in (windows_of(ranges) if by_window and ranges else [ranges])
    ]
    table = pd.concat([each for each in tables if len(each)] or tables[:1], ignore_index=True)
    return table.sort_values(["id", "other"], kind="stable", ignore_index=True)


def windows_of(ranges: Iterable[Range]) -> list[list[Range]]:
    ordered = sorted(ranges, key=lambda each: each.ends[0])
    return [list(group) for _, group in groupby(ordered, lambda each: each.ends[0])]
