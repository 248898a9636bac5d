"""A run's barrier, and whether an animal that was given none seems to need one."""

import re
from collections.abc import Sequence

import numpy as np
import pandas as pd

from truepath.catalogue import Settings
from truepath.earth.barriers import Barrier, coarse_land
from truepath.errors import InputError
from truepath.inference.fits.base import TrackFit
from truepath.tracks.lengths import length_of

_FIXES_LOOKED_AT, _DRAWS = 300, 8
# A marine animal has at most this share of its fixes well inland, and at least this share at sea.
_MOST_INLAND, _LEAST_AT_SEA = 0.15, 0.4
_WORTH_SAYING = 0.005


def barrier_of(settings: Settings, coordinates: Sequence[str]) -> Barrier | None:
    if not settings.has_barrier:
        return None
    if "lon" not in coordinates and "y" not in coordinates:
        raise InputError("A barrier needs two coordinates, and these fixes have only x.")
    tolerance = settings.barrier_tolerance
    if tolerance is not None:
        tolerance = 0.0 if re.fullmatch(r"[0.]+\s*k?m?", str(tolerance).strip()) else length_of(tolerance)
    return Barrier.of(settings.avoid, settings.within, tolerance, "lon" in coordinates)


def land_notes(fit: TrackFit) -> list[str]:
    """A sentence if the fixes keep to the sea, and yet the paths between them go well inland."""
    track = fit.track
    if "lon" not in track.frame.names:
        return []
    rows = np.unique(np.linspace(0, len(track.time) - 2, _FIXES_LOOKED_AT).astype(int))
    lon, lat, _ = track.frame.from_plane(track.time[rows], track.position[rows])
    if coarse_land(exact=True).allows(lon, lat).mean() < _LEAST_AT_SEA:
        return []
    if coarse_land().allows(lon, lat).mean() < 1 - _MOST_INLAND:
        return []
    time = (track.time[rows] + track.time[rows + 1]) / 2
    time = time[track.segments.number(time) > 0]
    if not len(time):
        return []
    paths = fit.paths(time, _DRAWS, np.random.default_rng(0))
    if (inland := 1 - coarse_land().allows(paths.lon, paths.lat).mean()) < _WORTH_SAYING:
        return []
    return [
        f"Its fixes keep to the water, but its paths are over 1 km inland about {max(inland, 0.01):.0%} of "
        "the time. If it cannot cross land, add --avoid land."
    ]


def barrier_notes(barrier: Barrier | None, fixes: pd.DataFrame) -> list[str]:
    """A sentence if the polygons to avoid are nowhere near the study, which no one animal's fit can tell."""
    names = ["lon", "lat"] if "lon" in fixes else ["x", "y"]
    if not barrier or not barrier.is_remote(*fixes[names].to_numpy(float).T):
        return []
    return [
        "The polygons to avoid lie far from every fix, and so change nothing. Check their CRS, and that "
        "longitude comes before latitude."
    ]
