"""Every animal's results, gathered into the tables of a run."""

from collections.abc import Iterable, Iterator, Sequence
from functools import cached_property
from pathlib import Path

import numpy as np
import pandas as pd

from truepath.batch.job import Result
from truepath.batch.plan import Plan
from truepath.sensors.selection import REASONS
from truepath.tables import assemble
from truepath.tables.fates import fate_table
from truepath.writing.tables import write_csv, write_csv_parts


class Outputs:
    def __init__(self, plan: Plan, results: Sequence[Result]) -> None:
        self.plan, self.results = plan, results
        self.fitted = [result for result in results if result.ok]

    @cached_property
    def animals(self) -> pd.DataFrame:
        return pd.DataFrame([result.summary for result in self.results])

    def fixes(self) -> pd.DataFrame:
        return fate_table(self.plan.reading, {each.summary["id"]: each.fates for each in self.fitted})

    def left_out(self) -> dict[str, int]:
        """How many readable fixes the fits did not see, by reason."""
        codes = [result.fates["left_out"] for result in self.fitted]
        counts = sum(
            (np.bincount(each, minlength=len(REASONS)) for each in codes), np.zeros(len(REASONS), int)
        )
        return {reason: int(count) for reason, count in zip(REASONS, counts, strict=True) if reason and count}

    def positions(self) -> Iterable[pd.DataFrame]:
        parts = _Parts(self.fitted, "positions")
        return [self.plan.asked.join(pd.concat(parts))] if self.plan.asked else parts

    def draws(self) -> Iterable[pd.DataFrame]:
        return _Parts(self.fitted, "draws")

    def write(self, folder: Path) -> None:
        """With no animal fitted, there are only the two tables that say why."""
        write_csv(self.animals, folder / "animals.csv")
        write_csv(self.fixes(), folder / "fixes.csv")
        if not self.fitted:
            return
        for name in dict.fromkeys(name for result in self.fitted for name in result.tables):
            tables = [result.tables[name] for result in self.fitted if name in result.tables]
            write_csv(pd.concat(tables), folder / f"{name}.csv")
        write_csv_parts(self.positions(), folder / "positions.csv")
        if self.plan.settings.draws:
            write_csv_parts(self.draws(), folder / "draws.csv")
        if self.plan.settings.checks:
            from truepath.figures.checks import save_checks

            save_checks(pd.concat(result.tables["checks"] for result in self.fitted), folder / "checks.pdf")


class _Parts:
    """A long table that can be walked through many times, in parts that each hold one animal's rows."""

    def __init__(self, results: Sequence[Result], name: str) -> None:
        self.results, self.name = results, name

    def __iter__(self) -> Iterator[pd.DataFrame]:
        for result in self.results:
            yield from (assemble([(result.summary["id"], part)]) for part in result.spools[self.name])
