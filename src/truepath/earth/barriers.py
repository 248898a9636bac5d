"""Where an animal cannot go: land, water, a user's polygons, or all that lies outside them."""

from dataclasses import dataclass
from typing import Any

import numpy as np
import shapely

from truepath.arrays import Flags, Floats
from truepath.reading.polygons import PolygonSource, read_polygons


@dataclass(frozen=True, eq=False)
class Barrier:
    avoided: Any
    within: Any

    @classmethod
    def of(cls, avoid: PolygonSource = None, within: PolygonSource = None) -> "Barrier":
        given = (each if each is None else read_polygons(each).shapes for each in (avoid, within))
        return cls(*(each if each is None else shapely.union_all(each) for each in given))

    def allows(self, lon: Floats, lat: Floats) -> Flags:
        """For arrays of any shape. The shore itself is allowed."""
        lon, allowed = (lon + 180) % 360 - 180, np.ones(np.shape(lon), bool)
        if self.avoided is not None:
            allowed &= ~shapely.contains_xy(self.avoided, lon, lat)
        if self.within is not None:
            allowed &= shapely.intersects_xy(self.within, lon, lat)
        return allowed
