"""A user's table of times, such as dives, and the way back to it from positions."""

from collections.abc import Sequence

import numpy as np
import pandas as pd

from truepath.arrays import Integers
from truepath.clock import Clock, Stamps, stamps_of
from truepath.errors import InputError


class Asked:
    """A table with no `id` column asks for every animal at every time."""

    def __init__(self, table: pd.DataFrame) -> None:
        self.table = table.reset_index(drop=True)
        self._stamps = stamps_of(self.table["time"])
        self._timed = np.flatnonzero(self.table["time"].notna())
        self._own = (
            self.table.iloc[self._timed].groupby("id", observed=True).indices if "id" in table else None
        )

    def check(self, fix_times: Stamps, animals: Sequence[str]) -> None:
        """Refuse a table that cannot be meant for these animals."""
        if not len(self._timed):
            raise InputError("The table of times has no times in it.")
        Clock.of(fix_times).elapsed(self._stamps[:1])
        if self._own is not None and self._own.keys().isdisjoint(animals):
            raise InputError(
                f"No id in the table of times, such as {next(iter(self._own), '')!r}, is that of an animal, "
                f"such as {animals[0]!r}. Use the same ids, or none to ask for every animal."
            )

    def times(self, animal: str) -> Stamps:
        return self._stamps[self._rows(animal)]

    def join(self, positions: pd.DataFrame) -> pd.DataFrame:
        """The table's rows in its order, from positions at `times(animal)`, animal after animal.

        Its other columns follow ours. One whose name we use too gets `_given` after it.
        """
        positions = positions.reset_index(drop=True)
        rows = np.concatenate([self._timed[:0], *map(self._rows, positions["id"].unique())])
        if self._own is None:
            given = self.table.take(rows).reset_index(drop=True)
        else:
            given = self.table
            if len(rows) < len(given):
                # So that whole numbers and flags stay so beside the blanks.
                positions = positions.astype({"segment": "Int64", "extrapolated": "boolean"})
            positions = (
                positions.set_axis(rows).reindex(given.index).assign(id=given["id"], time=given["time"])
            )
        for name, column in given.drop(columns=["id", "time"], errors="ignore").items():
            while name in positions:
                name = f"{name}_given"
            positions[name] = column
        return positions

    def unanswered(self, animals: pd.DataFrame) -> dict[str, pd.DataFrame]:
        """The rows that get no position, by reason, given the table of animals."""
        timed = self.table["time"].notna()
        reasons = {"the time is blank": ~timed}
        if self._own is not None:
            ids, unfitted = self.table["id"], animals["id"][animals["status"] != "ok"]
            reasons["no animal has this id"] = timed & ~ids.isin(animals["id"])
            reasons["the animal was not fitted"] = timed & ids.isin(unfitted)
        return {reason: self.table[rows] for reason, rows in reasons.items() if rows.any()}

    def _rows(self, animal: str) -> Integers:
        return self._timed if self._own is None else self._timed[self._own.get(animal, [])]
