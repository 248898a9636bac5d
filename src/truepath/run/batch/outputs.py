"""Every animal's results, gathered into the files of a run."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from functools import cached_property
from pathlib import Path

import numpy as np
import pandas as pd

from truepath.defaults import LAYERS
from truepath.outputs.formats import write_csv_parts, write_parquet
from truepath.outputs.gis import write_geojson, write_geopackage
from truepath.outputs.tables import PART_ROWS, assemble, fate_table
from truepath.run.api.outcome import without_fixes
from truepath.run.batch.job import Result
from truepath.run.batch.plan import Plan
from truepath.tracks.selection import REASONS

Parts = Iterable[pd.DataFrame]


class Outputs:
    def __init__(self, plan: Plan, results: Sequence[Result]) -> None:
        self.plan, self.results = plan, results
        self.fitted = [result for result in results if result.ok]

    @cached_property
    def animals(self) -> pd.DataFrame:
        skipped = [each.summary() for each in without_fixes(self.plan.reading.lost_animals())]
        return pd.DataFrame([*(result.summary for result in self.results), *skipped])

    def left_out(self) -> dict[str, int]:
        """How many readable fixes the fits did not see, by reason."""
        codes = np.concatenate([np.arange(0), *(result.fates["left_out"] for result in self.fitted)])
        return {REASONS[code]: int(count) for code, count in enumerate(np.bincount(codes)) if code and count}

    def table(self, name: str) -> Parts:
        """One of `Settings.tables`, in parts that can be walked through many times."""
        if name == "animals":
            return [self.animals]
        if name == "fixes":
            fixes = fate_table(self.plan.reading, {each.summary["id"]: each.fates for each in self.fitted})
            return [fixes.iloc[first : first + PART_ROWS] for first in range(0, len(fixes), PART_ROWS)]
        if name == "positions" and self.plan.asked:
            return [self.plan.asked.join(pd.concat(self._spooled(name)))]
        if name in self.fitted[0].spools:
            return _Repeatable(lambda: self._spooled(name))
        return [pd.concat(result.tables[name] for result in self.fitted if name in result.tables)]

    def write(self, folder: Path) -> None:
        """With no animal fitted, there are only the two tables that say why."""
        settings = self.plan.settings
        for name in settings.tables() if self.fitted else ("animals", "fixes"):
            parts = self.table(name)
            write_csv_parts(parts, folder / f"{name}.csv")
            if "parquet" in settings.export:
                write_parquet(parts, folder / f"{name}.parquet")
        if not self.fitted:
            return
        self._export(folder)
        if settings.report:
            from truepath.run.batch.report import report_run

            report_run(self, folder / "report.html")
        if settings.checks:
            from truepath.outputs.figures.checks import save_checks

            save_checks(pd.concat(self.table("checks")), folder / "checks.pdf")

    def _export(self, folder: Path) -> None:
        exports = self.plan.settings.export
        if layout := self.plan.layout:
            steps = _Repeatable(lambda: map(layout.table, self._spooled("draws")))
            write_csv_parts(steps, folder / "movehmm.csv")
        if "gpkg" in exports:
            write_geopackage(pd.concat(self.table("positions")), folder / "tracks.gpkg")
        for layer in LAYERS if "geojson" in exports else ():
            write_geojson(pd.concat(self.table("positions")), folder / f"{layer}.geojson", layer)

    def _spooled(self, name: str) -> Iterator[pd.DataFrame]:
        """Short animals are joined, since each part has a fixed cost to write."""
        waiting, rows = [], 0
        for result in self.fitted:
            for part in result.spools[name]:
                waiting.append((result.summary["id"], part))
                rows += len(part["time"])
                if 2 * rows >= PART_ROWS:
                    yield assemble(waiting)
                    waiting, rows = [], 0
        if waiting:
            yield assemble(waiting)


class _Repeatable:
    def __init__(self, start: Callable[[], Iterator[pd.DataFrame]]) -> None:
        self.start = start

    def __iter__(self) -> Iterator[pd.DataFrame]:
        return self.start()
