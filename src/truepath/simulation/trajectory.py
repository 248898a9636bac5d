"""A true path, or fixes of one, as two arrays."""

from typing import NamedTuple, Self

import numpy as np
import pandas as pd

from truepath.arrays import Flags, Floats, Integers, Polylines


class Trajectory(NamedTuple):
    """Rising times, and a point for each: x + iy in the plane, or real on a line."""

    times: Floats
    points: Polylines

    @classmethod
    def from_table(cls, table: pd.DataFrame) -> Self:
        x = table["x"].to_numpy(float)
        return cls(table["time"].to_numpy(float), x + 1j * table["y"].to_numpy(float) if "y" in table else x)

    def table(self) -> pd.DataFrame:
        """The columns time, x and, in the plane, y: what `truepath.fit` takes."""
        return pd.DataFrame({"time": self.times, **self.coordinates()})

    def coordinates(self) -> dict[str, Floats]:
        return dict(zip("xy"[: self.axes], (self.points.real, self.points.imag), strict=False))

    @property
    def axes(self) -> int:
        return 2 if np.iscomplexobj(self.points) else 1

    def take(self, rows: Integers | Flags | slice) -> Trajectory:
        return Trajectory(self.times[rows], self.points[rows])

    def at(self, times: Floats) -> Trajectory:
        """The track at other times, by linear interpolation."""
        return Trajectory(times, np.asarray(np.interp(times, self.times, self.points)))
