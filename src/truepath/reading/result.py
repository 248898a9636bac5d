"""What came of reading: every row's fate, the usable fixes, and a short account for the user."""

from dataclasses import dataclass, field
from functools import cached_property
from pathlib import Path

import numpy as np
import pandas as pd
import pyarrow as pa

from truepath.arrays import Floats, Integers
from truepath.errors import InputError
from truepath.reading.cells import Labels, as_given
from truepath.reading.columns.traits import ByAnimal
from truepath.reading.rows import REASONS
from truepath.wording import some_of, unused_name


@dataclass(frozen=True, eq=False)
class Reading:
    parsed: pd.DataFrame = field(repr=False)  # Each input row.
    reasons: Integers = field(repr=False)  # For each, its place in REASONS, which is 0 if it is used.
    fixes: pd.DataFrame = field(repr=False)  # The used rows by animal and time, with their index in `rows`.
    traits: ByAnimal = field(repr=False)  # The user's columns that are constant for an animal.
    files: tuple[Path, ...]  # The files on disk that gave rows or deployments.
    understood: dict[str, tuple[str, ...]] = field(repr=False)  # For each table, the columns chosen.
    passed_over: tuple[str, ...]  # Files and sheets that hold no fixes of their own.

    @cached_property
    def rows(self) -> pd.DataFrame:
        """Each input row, with `used` and, if not, the `reason`."""
        reason = Labels(list(REASONS), self.reasons).column(blank="")
        return self.parsed.assign(used=self.reasons == 0, reason=reason)

    def usable_fixes(self) -> pd.DataFrame:
        """The fixes with a plain index, or an error that says why there are none."""
        if self.fixes.empty:
            raise InputError(
                f"No row of {some_of(list(self.understood))} is a usable fix: {'; '.join(self._dropped())}."
            )
        return self.fixes.reset_index(drop=True)

    def lost_animals(self) -> dict[str, str]:
        """The animals none of whose rows can be used, with the reasons. A tag off any animal is not one."""
        if len(self.fixes) == len(self.parsed):
            return {}
        rows = self.rows.loc[~self.rows["used"], ["id", "reason"]]
        lost = ~rows["id"].isin(self.fixes["id"].unique())
        rows = rows[lost & (rows["reason"] != "outside every deployment")]
        return {
            str(name): ", ".join(why.unique()) for name, why in rows.groupby("id", observed=True)["reason"]
        }

    def traits_of(self, animals: list[str]) -> pd.DataFrame:
        """The user's own columns for these animals, by id: numbers where that loses nothing, or else text."""
        texts = {header: list(map(values.get, animals)) for header, values in self.traits.items()}
        columns = {h: as_given(pa.array(text, pa.string())).array for h, text in texts.items() if any(text)}
        columns = {unused_name(header, ["id"]): column for header, column in columns.items()}
        return pd.DataFrame(columns, index=pd.Index(animals, name="id", dtype="str"))

    def account(self) -> str:
        """The columns chosen, the zone assumed, the animals, the span, and the rows left out by reason."""
        alike: dict[tuple[str, ...], list[str]] = {}
        for name, notes in self.understood.items():
            alike.setdefault(notes, []).append(name)
        lines = []
        for notes, tables in alike.items():
            lines += [f"Read {some_of(tables)}", *(f"  {note}" for note in notes)]
        if self.passed_over:
            lines.append(f"Passed over, with no fixes of their own: {some_of(self.passed_over)}")
        ids = self.fixes["id"].array
        animals = list(ids[np.append(True, ids[1:] != ids[:-1])]) if len(ids) else []
        lines.append(f"Usable fixes: {len(self.fixes):,} of {len(self.rows):,} rows")
        if animals:
            first, last = (_moment(time) for time in (self.fixes["time"].min(), self.fixes["time"].max()))
            lines += [f"  animals: {len(animals):,} ({some_of(animals)})", f"  span: {first} to {last}"]
        if animals and "lon" in self.fixes:
            lon, lat = _busiest_place(self.fixes["lon"].to_numpy(), self.fixes["lat"].to_numpy())
            lines.append(
                f"  near: {abs(lat):.1f} {'SN'[int(lat >= 0)]}, {abs(lon):.1f} {'WE'[int(lon >= 0)]}"
            )
        if lost := sorted(set(self.rows.loc[~self.rows["used"], "id"].dropna().unique()) - set(animals)):
            lines.append(f"  no usable fix: {some_of(lost)}")
        if dropped := self._dropped():
            lines += ["Left out:", *(f"  {line}" for line in dropped)]
        return "\n".join("".join(c if c.isprintable() else repr(c)[1:-1] for c in line) for line in lines)

    def _dropped(self) -> list[str]:
        lines = []
        for reason, rows in self.rows.loc[~self.rows["used"], ["reason", "file", "line"]].groupby("reason"):
            file = f" of {rows['file'].iloc[0]}" if len(self.understood) > 1 else ""
            lines.append(f"{reason}: {len(rows):,} (first on line {rows['line'].iloc[0]}{file})")
        return lines


def _busiest_place(lon: Floats, lat: Floats) -> tuple[float, float]:
    """The median of the fixes in the square of one degree that holds most."""
    lon, lat = (axis[:: len(axis) // 50_000 + 1] for axis in (lon, lat))
    square = (np.floor(lon + 180) * 181 + np.floor(lat + 90)).astype(np.int64)
    inside = square == np.bincount(square).argmax()
    return float(np.median(lon[inside])), float(np.median(lat[inside]))


def _moment(time: pd.Timestamp | float) -> str:
    return f"{time:%Y-%m-%d %H:%M} UTC" if isinstance(time, pd.Timestamp) else f"{time:g}"
