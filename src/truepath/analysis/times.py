"""The times at which positions are given: the fixes' own, an even grid, or those of a user's table."""

from collections.abc import Sequence
from typing import Any, Self

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from truepath.arrays import Floats, Integers
from truepath.errors import InputError
from truepath.limits import MAX_OUTPUT_ROWS
from truepath.reading import read_times
from truepath.tracks import Track
from truepath.tracks.clock import Clock, Duration, Stamps, stamps_of
from truepath.tracks.gaps import Segments
from truepath.wording import unused_name


def times_for(track: Track, step: Duration | None) -> Stamps:
    """A grid on round clock times that skips the gaps, or with no step the times of the fixes."""
    if step is None:
        return track.stamps.compress(np.append(True, np.diff(track.time) > 0))
    spacing, firsts, counts = _grid(track.clock, track.segments, step)
    check_size(counts.sum())
    ticks: Floats = np.concatenate(
        [first + np.arange(count) for first, count in zip(firsts, counts, strict=True)]
    )
    if track.clock.calendar:
        return np.asarray(ticks * int(spacing)).view("datetime64[us]")
    return np.round(ticks * spacing, 12 - int(np.log10(spacing)))


def count_times(stamps: Stamps, step: Duration | None, gap: Duration | None) -> float:
    """How many times `times_for` would give, from the fixes' times alone, and so before any fitting."""
    if step is None:
        return len(stamps)
    clock = Clock.of(stamps)
    return float(_grid(clock, Segments.of(clock.elapsed(stamps), clock, gap), step)[2].sum())


def check_size(rows: float) -> None:
    if rows > MAX_OUTPUT_ROWS:
        raise InputError(
            f"That would make {rows:,.0f} rows, and the limit is {MAX_OUTPUT_ROWS:,}. "
            "Use a longer step, fewer draws or fewer animals at once."
        )


def _grid(clock: Clock, segments: Segments, step: Duration) -> tuple[float, NDArray[Any], NDArray[Any]]:
    """The spacing, and each segment's first tick and number of ticks."""
    spacing = clock.span(step)
    first, last = (clock.stamps(end) for end in segments)
    if clock.calendar:
        spacing = max(round(spacing * 3.6e9), 1)
        firsts, lasts = -(-first.view(np.int64) // spacing), last.view(np.int64) // spacing
    else:
        firsts, lasts = np.ceil(first / spacing - 1e-9), np.floor(last / spacing + 1e-9)
    return spacing, firsts, lasts - firsts + 1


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
        return _with_others(positions, given)

    def beside_draws(self, draws: pd.DataFrame) -> pd.DataFrame:
        """Whole paths at `times(animal)`, animal after animal, with the table's other columns."""
        sizes = draws.groupby("id", sort=False).size()
        rows = [np.resize(self._rows(str(animal)), size) for animal, size in sizes.items()]
        return _with_others(draws, self.table.take(np.concatenate([np.arange(0), *rows])))

    def unanswered(self, animals: pd.DataFrame) -> dict[str, pd.Series[str]]:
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


def _with_others(ours: pd.DataFrame, given: pd.DataFrame) -> pd.DataFrame:
    ours = ours.copy(deep=False)
    for name, column in given.drop(columns=["id", "time"], errors="ignore").items():
        ours[unused_name(str(name), ours.columns)] = column.array
    return ours
