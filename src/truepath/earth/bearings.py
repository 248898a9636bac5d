"""Bearings, in degrees clockwise from north, and the plane's directions, which are complex numbers."""

import numpy as np

from truepath.arrays import Floats, Points


def heading(bearing: Floats | float) -> Points:
    return np.exp(1j * np.radians(90 - bearing))


def bearing_of(offset: Points) -> Floats:
    return 90 - np.degrees(np.angle(offset))
