"""A user's table of times, such as dives, and the way back to it from positions."""

from collections.abc import Sequence
from typing import Any, Self

import numpy as np
import pandas as pd

from truepath.arrays import Integers
from truepath.errors import InputError
from truepath.outputs.tables import unused_name
from truepath.reading import read_times
from truepath.tracks.clock import Clock, Stamps, stamps_of


class Asked:
    """A table with no `id` column asks for every animal at every time."""

    def __init__(self, table: pd.DataFrame) -> None:
        self.table = table
        self._stamps = stamps_of(table["time"])
        self._own = table.groupby("id", observed=True).indices if "id" in table else None

    @classmethod
    def read(cls, source: Any, fix_times: Stamps, animals: Sequence[str], **options: Any) -> Self:
        """Read the table, and refuse one that cannot be meant for these animals."""
        clock = Clock.of(fix_times)
        if isinstance(source, list | tuple | range | np.ndarray | pd.Series | pd.Index):
            source = pd.DataFrame({"time": source}).reset_index(drop=True)
        asked = cls(read_times(source, calendar=clock.calendar, **options))
        clock.elapsed(asked._stamps[:1])
        if asked._own is not None and asked._own.keys().isdisjoint(animals):
            raise InputError(
                f"No id in the table of times, such as {next(iter(asked._own))!r}, is that of an animal, "
                f"such as {animals[0]!r}. Use the same ids, or none to ask for every animal."
            )
        return asked

    def times(self, animal: str) -> Stamps:
        return self._stamps if self._own is None else self._stamps[self._rows(animal)]

    def join(self, positions: pd.DataFrame) -> pd.DataFrame:
        """The table's rows in its order, from positions at `times(animal)`, animal after animal.

        Its other columns follow ours. One whose name we use too gets `_given` after it.
        """
        positions, given = positions.reset_index(drop=True), self.table
        rows = np.concatenate([np.arange(0), *map(self._rows, positions["id"].unique())])
        if self._own is None:
            given = given.take(rows).reset_index(drop=True)
        else:
            if len(rows) < len(given):
                # So that whole numbers and flags stay so beside the blanks.
                positions = positions.astype({"segment": "Int64", "extrapolated": "boolean"})
            positions = positions.set_axis(rows).reindex(given.index)
            positions = positions.assign(id=given["id"], time=given["time"])
        for name, column in given.drop(columns=["id", "time"], errors="ignore").items():
            positions[unused_name(str(name), positions.columns)] = column
        return positions

    def unanswered(self, animals: pd.DataFrame) -> "dict[str, pd.Series[str]]":
        """The ids of the rows that get no position, by reason, given the table of animals."""
        if self._own is None:
            return {}
        ids = self.table["id"]
        reasons = {
            "no animal has this id": ~ids.isin(animals["id"]),
            "the animal was not fitted": ids.isin(animals["id"][animals["status"] != "ok"]),
        }
        return {reason: ids[rows] for reason, rows in reasons.items() if rows.any()}

    def _rows(self, animal: str) -> Integers:
        return np.arange(len(self.table)) if self._own is None else np.array(self._own.get(animal, []), int)
