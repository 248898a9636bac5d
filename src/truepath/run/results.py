"""Every animal's result, gathered into the tables and files of a run."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from functools import cached_property
from pathlib import Path
from pkgutil import resolve_name
from typing import Any, Self

import pandas as pd

from truepath.analysis.study import FittedAnimal, Study
from truepath.catalogue import TABLES, File, Table
from truepath.errors import InputError
from truepath.outputs.formats import Parts, write_csv_parts, write_parquet
from truepath.outputs.tables import PART_ROWS, assemble
from truepath.run.jobs import Job, Result
from truepath.run.plan import Plan
from truepath.threads import in_threads, using_threads

# Animals make these side by side. Other tables share polygons or figures, which are not safe in two threads.
_MOSTLY_KERNELS = ("positions", "draws")


class Results(Study):
    """A table that the jobs did not make is made from the posteriors, when it is first read."""

    outcomes: list[Result]

    def __init__(self, plan: Plan, results: Sequence[Result], cores: int = 1) -> None:
        self.cores = cores
        self.plan, self.settings, self.asked = plan, plan.settings, plan.asked
        self.fixes, self.reading, self.scales = plan.fixes, plan.reading, plan.scales
        reasons = plan.reading.lost_animals().items()
        lost = (Result(name, "skipped", 0, [f"It has no usable fix: {why}."]) for name, why in reasons)
        self.results = {result.id: result for result in results}
        self.outcomes = [*results, *lost]
        self.whole = Result("the study", "ok", len(plan.fixes))  # for the faults that belong to no animal

    def asking(self, only: Iterable[str] | None = None, **changes: Any) -> Self:
        """The same posteriors, or `only` some animals', with other settings for the questions."""
        chosen = self.results.values() if only is None else (self.results[name] for name in only)
        fresh = [replace(each, messages=list(each.messages), tables={}, columns={}) for each in chosen]
        for each in fresh if changes.keys() & {"resolution", "window", "seed", "metric_draws"} else ():
            each.movements = dict(each.movements)  # so that the fit holds on only to its usual ones
        return type(self)(self.plan.asking(**changes), fresh, self.cores)

    @cached_property
    def _jobs(self) -> dict[str, Job]:
        return {job.animal.id: job for job in self.plan.jobs()}

    @property
    def remarks(self) -> list[str]:
        return self.whole.messages

    def remark(self, sentence: str) -> None:
        if sentence not in self.whole.messages:
            self.whole.messages.append(sentence)

    def animal(self, name: str) -> FittedAnimal:
        result = self.results.get(name)
        if not result or not (fit := result.fit):
            raise InputError(f"No fitted animal has the id {name!r}. `fit.animals` lists them.")
        return FittedAnimal(fit, *self._jobs[name], result.movements)

    def parts(self, table: str) -> Iterator[tuple[str, Any]]:
        for result in self._answered(table):
            yield from ((result.id, part) for part in result.tables[table])

    def stacked(self, table: str) -> Iterable[pd.DataFrame]:
        # An animal lacks some columns if they failed, and every part of a file needs the same ones.
        own = sorted((each.columns.get(table, []) for each in self._answered(table)), key=len, reverse=True)
        columns = list(dict.fromkeys(["id", *(name for names in own for name in names)]))
        return Parts(lambda: self._stack(table, columns))

    def table(self, name: str) -> pd.DataFrame:
        if name not in TABLES:
            raise InputError(f"There is no table {name!r}. Choose from {', '.join(TABLES)}.")
        parts = list(self._whole(TABLES[name]))
        return parts[0] if len(parts) == 1 else pd.concat(parts, ignore_index=True)

    def facts(self) -> dict[str, Any]:
        return self.plan.facts()

    def write(self, folder: Path) -> None:
        """A file that fails costs only itself. With no animal fitted, two tables say why."""
        for output in self.settings.wanted():
            if self.ids or output.name in ("animals", "fixes"):
                with self.whole.guard(f"writing {output.files(self.settings)[0]}", strict=False):
                    self._write(output, folder)

    def _write(self, output: Table | File, folder: Path) -> None:
        if isinstance(output, File):
            resolve_name(output.write)(self, folder / output.name)
            return
        parts = self._whole(output)
        for name, write in zip(output.files(self.settings), (write_csv_parts, write_parquet), strict=False):
            write(parts, folder / name)

    def _whole(self, table: Table) -> Iterable[pd.DataFrame]:
        with using_threads(self.cores):
            found = resolve_name(table.per_study)(self) if table.per_study else self.stacked(table.name)
        return [found] if isinstance(found, pd.DataFrame) else found

    def _answered(self, table: str) -> list[Result]:
        def answer(name: str) -> None:
            self.results[name].answer(TABLES[table], self.animal(name))

        waiting = [name for name in self.ids if table not in self.results[name].tables]
        with using_threads(self.cores):
            if table in _MOSTLY_KERNELS and not self.settings.has_barrier:
                in_threads(answer, waiting)
            else:
                for name in waiting:
                    answer(name)
        return [self.results[name] for name in self.ids]

    def _stack(self, table: str, columns: list[str]) -> Iterator[pd.DataFrame]:
        """Short animals are joined, since each part has a fixed cost to write."""
        waiting: list[tuple[str, Any]] = []
        rows = 0
        for name, part in self.parts(table):
            if 2 * rows >= PART_ROWS:
                yield _with_columns(assemble(waiting), columns)
                waiting, rows = [], 0
            waiting.append((name, part))
            rows += len(next(iter(part.values())))
        yield _with_columns(assemble(waiting) if waiting else pd.DataFrame(), columns)


def _with_columns(table: pd.DataFrame, columns: list[str]) -> pd.DataFrame:
    return table if list(table.columns) == columns else table.reindex(columns=columns)
