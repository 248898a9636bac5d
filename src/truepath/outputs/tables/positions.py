"""Positions with their uncertainty, and posterior paths."""

import numpy as np

from truepath.arrays import Columns, Floats, Points
from truepath.inference.fits.base import TrackFit
from truepath.tracks import Track
from truepath.tracks.clock import Stamps
from truepath.tracks.measurements import nearest


def position_columns(fit: TrackFit, stamps: Stamps) -> Columns:
    track = fit.track
    time = track.clock.elapsed(stamps)
    located = fit.locate(time)
    east, north, turn = track.frame.from_plane(time, located.position)
    size, stretch = _on_ground(located.covariance, turn)
    reach, skew = _on_ground(located.region, turn)
    is_round = np.abs(skew) <= 1e-9 * reach
    orientation = np.where(is_round, 0.0, 90 - np.degrees(np.angle(skew)) / 2) % 180
    planar = track.axes == 2
    return {
        "time": stamps,
        **dict(zip(track.frame.names, (east, north), strict=False)),
        "sd_east": _root(size + stretch.real),
        "sd_north": _root(size - stretch.real) * planar,
        "major_95": _root(reach + np.abs(skew)),
        "minor_95": _root(reach - np.abs(skew)) * planar,
        "orientation": orientation if planar else np.full(len(time), 90.0),
        "hours_to_fix": time_to_fix(track, time),
        "segment": track.segments.number(time),
        "extrapolated": (time < track.time[0]) | (time > track.time[-1]),
    }


def draw_columns(fit: TrackFit, stamps: Stamps, count: int, rng: np.random.Generator) -> Columns:
    track = fit.track
    time = track.clock.elapsed(stamps)
    east, north, _ = track.frame.from_plane(time, fit.draw(time, count, rng))
    return {
        "draw": np.repeat(np.arange(1, count + 1), len(time)),
        "segment": np.tile(track.segments.number(time), count),
        "time": np.tile(stamps, count),
        **dict(zip(track.frame.names, (east.ravel(), north.ravel()), strict=False)),
    }


def time_to_fix(track: Track, time: Floats) -> Floats:
    return np.asarray(np.abs(track.time[nearest(track.time, time)] - time))


def _on_ground(covariance: Floats, turn: Points) -> tuple[Floats, Points]:
    """The mean of the eigenvalues, and half their difference at twice the major axis's angle from east."""
    xx, xy, yy = covariance
    return (xx + yy) / 2, ((xx - yy) / 2 + 1j * xy) / turn**2


def _root(variance: Floats) -> Floats:
    return np.sqrt(np.maximum(variance, 0.0))
