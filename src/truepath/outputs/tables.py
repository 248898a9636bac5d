"""One animal's fit as columns of the output tables, back on the Earth and the calendar."""

from collections.abc import Iterable, Iterator, Mapping
from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from truepath.arrays import Columns, Floats, Points
from truepath.defaults import Intervals
from truepath.errors import InputError
from truepath.inference.fits.base import Estimate, TrackFit
from truepath.limits import MAX_DRAWS
from truepath.reading import Reading
from truepath.tracks import Track
from truepath.tracks.clock import Stamps, column_of
from truepath.tracks.measurements import nearest
from truepath.tracks.selection import KEPT, REASONS

# A long table is made and written in parts of about this many rows.
PART_ROWS = 500_000


def unused_name(name: str, taken: Iterable[str]) -> str:
    """A user's column name, with `_given` after it if it is taken. Many programs ignore letter case."""
    folded = {other.lower() for other in taken}
    while name.lower() in folded:
        name = f"{name}_given"
    return name


def assemble(parts: Iterable[tuple[str, Mapping[str, NDArray[Any]]]]) -> pd.DataFrame:
    """One table from each animal's id and columns."""
    ids, tables = zip(*parts, strict=True)
    sizes = [len(next(iter(table.values()))) for table in tables]
    joined = {name: column_of(np.concatenate([table[name] for table in tables])) for name in tables[0]}
    owner = pd.array(list(ids), dtype="str").take(np.repeat(np.arange(len(ids)), sizes))
    return pd.DataFrame({"id": owner, **joined}, copy=False)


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


def check_draws(count: int) -> None:
    if not 1 <= count <= MAX_DRAWS:
        raise InputError(f"The number of draws must be from 1 to {MAX_DRAWS:,}, not {count:,}.")


def draw_parts(fit: TrackFit, stamps: Stamps, count: int, seed: int) -> Iterator[Columns]:
    """`count` paths in long form, in parts that hold whole paths."""
    rng = fit.track.generator(seed)
    # A path is drawn at the fixes too, however few times are asked for.
    size = max(PART_ROWS // (len(stamps) + len(fit.track.time)), 1)
    to_fix = time_to_fix(fit.track, fit.track.clock.elapsed(stamps))
    for done in range(0, count, size):
        paths = min(size, count - done)
        part = draw_columns(fit, stamps, paths, rng)
        yield part | {"draw": part["draw"] + done, "hours_to_fix": np.tile(to_fix, paths)}


def parameter_table(fits: Iterable[TrackFit], intervals: Intervals = "auto") -> pd.DataFrame:
    rows = [(fit.track.id, *row) for fit in fits for row in fit.estimates(intervals)]
    return pd.DataFrame(rows, columns=["id", *Estimate._fields])


def profile_table(fit: TrackFit, parameter: str, grid: Floats | None) -> pd.DataFrame:
    values, heights, low, high = fit.profile(parameter, grid)
    columns = {"value": values, "log_likelihood": heights, "drop": fit.log_likelihood - heights}
    return pd.DataFrame({"id": fit.track.id, "parameter": parameter, **columns, "low": low, "high": high})


_REASONS = (*REASONS, "the animal was not fitted")


def fate_columns(fit: TrackFit) -> Columns:
    """A row for each of the animal's fixes, those left out too."""
    track = fit.track
    kept = track.left_out == KEPT
    residual, weight = np.full((2, len(kept)), np.nan)
    residual[kept] = np.abs(track.position - fit.locate(track.time).position)
    weight[kept] = fit.weights()
    return {"left_out": track.left_out.astype(np.int8), "residual": residual, "weight": weight}


def fate_table(reading: Reading, fates: Mapping[str, Columns]) -> pd.DataFrame:
    """Every row that was read, in the order of the files, with the fates of the animals that were fitted."""
    rows = reading.rows
    places = rows.index.get_indexer(reading.fixes.index)
    left_out = np.full(len(rows), KEPT)
    left_out[places] = len(_REASONS) - 1
    residual, weight = np.full((2, len(rows)), np.nan)
    own = reading.fixes.groupby("id", observed=True).indices
    for name, fate in fates.items():
        here = places[own[name]]
        left_out[here], residual[here], weight[here] = fate["left_out"], fate["residual"], fate["weight"]
    seen = left_out == KEPT
    ours = pd.Series(_REASONS).take(left_out).set_axis(rows.index)
    reason = rows["reason"].astype("str").where(seen, ours)
    return rows.assign(used=rows["used"] & seen, reason=reason, residual=residual, weight=weight)


def trajectory_ids(table: pd.DataFrame) -> "pd.Series[str]":
    """The id and the segment, as in `seal_2`. Blank for a time in a gap or outside the track."""
    segment = table["segment"].fillna(0).astype(int)
    return (table["id"] + "_" + segment.astype("str")).where(segment > 0)
