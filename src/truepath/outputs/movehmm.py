"""Posterior paths as moveHMM and momentuHMM want them: `ID`, `x` and `y` at even steps.

They get draws because the smoothed mean is straighter and slower than the animal, which biases the states.
Far from any fix a draw shows the movement model and not the animal, so there it is left blank.
"""

from dataclasses import dataclass
from typing import Self

import numpy as np
import pandas as pd

from truepath.analysis.resolution import spelled
from truepath.earth.maps import LON_LAT, one_map, project
from truepath.errors import InputError
from truepath.outputs.tables import trajectory_ids
from truepath.tracks.clock import Clock, Duration, stamps_of

# A turning angle takes three positions, and momentuHMM refuses a track of one.
_FEWEST_ROWS = 3
_STEPS_TO_FIX = 2


@dataclass(frozen=True)
class Layout:
    crs: str | None  # None on a plane
    blank_beyond: float  # in the unit of `hours_to_fix`
    spelled: str  # the same in words

    @classmethod
    def of(cls, fixes: pd.DataFrame, step: Duration, blank_beyond: Duration | None = None) -> Self:
        if "lon" not in fixes and "y" not in fixes:
            raise InputError("moveHMM needs two coordinates, and these fixes have only x.")
        clock = Clock.of(stamps_of(fixes["time"]))
        reach = _STEPS_TO_FIX * clock.span(step) if blank_beyond is None else clock.span(blank_beyond)
        crs = one_map(fixes["lon"].to_numpy(), fixes["lat"].to_numpy()) if "lon" in fixes else None
        return cls(crs, reach, spelled(reach, clock))

    def account(self, blank: int, rows: int) -> str:
        kind = "LL" if self.crs == LON_LAT else "UTM"
        return (
            f"The moveHMM export leaves {blank:,} of its {rows:,} rows blank, as they are over "
            f'{self.spelled} from a fix (--blank-beyond). Give prepData type = "{kind}".'
        )

    def table(self, draws: pd.DataFrame) -> pd.DataFrame:
        """From whole paths on a regular grid."""
        draws = draws[draws.groupby(["id", "draw", "segment"])["time"].transform("size") >= _FEWEST_ROWS]
        if self.crs:
            x, y = project(self.crs, draws["lon"].to_numpy(), draws["lat"].to_numpy())
        else:
            x, y = draws["x"].to_numpy(), draws["y"].to_numpy()
        near = draws["hours_to_fix"] <= self.blank_beyond * (1 + 1e-9)
        columns = {
            "draw": draws["draw"],
            "ID": trajectory_ids(draws),
            "animal": draws["id"],
            "time": draws["time"],
            "x": np.where(near, x, np.nan),
            "y": np.where(near, y, np.nan),
        }
        return pd.DataFrame(columns | ({"crs": self.crs} if self.crs else {})).reset_index(drop=True)
