"""The standard tables, back on the Earth and the calendar. catalogue.py says which function makes which."""

from collections.abc import Callable, Iterable, Iterator, Mapping
from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from truepath.analysis.barriers import barrier_notes, land_notes
from truepath.analysis.checks import check_columns, residual_columns
from truepath.analysis.measures import draw_batches
from truepath.analysis.notes import notes_on
from truepath.analysis.study import FittedAnimal, Study
from truepath.arrays import Columns, Floats, Points
from truepath.earth.maps import projected
from truepath.inference.fits.base import Estimate, Located, TrackFit
from truepath.outputs.formats import Parts
from truepath.outputs.thinning import path_times
from truepath.reading.cells import Labels
from truepath.tracks import Track
from truepath.tracks.clock import Stamps, column_of
from truepath.tracks.measurements import nearest
from truepath.tracks.selection import KEPT, REASONS
from truepath.wording import unused_name

# A long table is made and written in parts of about this many rows.
PART_ROWS = 500_000

_REASONS = (*REASONS, "the animal was not fitted")

type Locate = Callable[[Floats], Located]


def assemble(parts: Iterable[tuple[str, Mapping[str, NDArray[Any]]]]) -> pd.DataFrame:
    """One table from each animal's id and columns."""
    ids, tables = zip(*parts, strict=True)
    if len({tuple(table) for table in tables}) > 1:
        return pd.concat([assemble([part]) for part in zip(ids, tables, strict=True)], ignore_index=True)
    sizes = [len(next(iter(table.values()))) for table in tables]
    joined = {name: column_of(np.concatenate([table[name] for table in tables])) for name in tables[0]}
    owner = Labels(list(ids), np.repeat(np.arange(len(ids)), sizes)).column(blank="")
    return pd.DataFrame({"id": owner, **joined}, copy=False)


def locator(animal: FittedAnimal) -> Locate:
    """Where every table is made, one pass serves them all."""
    if animal.every_table and not animal.located:
        track = animal.track
        stamps = [animal.times] if len(animal.times) <= PART_ROWS else []
        stamps += [track.clock.stamps(path_times(track)[0])] if animal.settings.report else []
        time = np.unique(np.concatenate([track.time, *map(track.clock.elapsed, stamps)]))
        animal.located = time, animal.fit.locate(time)
    return animal.locate


def position_columns(
    fit: TrackFit, stamps: Stamps, crs: str | None = None, locate: Locate | None = None
) -> Columns:
    track = fit.track
    time = track.clock.elapsed(stamps)
    located = (locate or fit.locate)(time)
    east, north, turn = track.frame.from_plane(time, located.position)
    size, stretch = _on_ground(located.covariance, turn)
    reach, skew = _on_ground(located.region, turn)
    is_round = np.abs(skew) <= 1e-9 * reach
    orientation = np.where(is_round, 0.0, 90 - np.degrees(np.angle(skew)) / 2) % 180
    planar = track.axes == 2
    return {
        "time": stamps,
        **dict(zip(track.frame.names, (east, north), strict=False)),
        **projected(crs, {"lon": east, "lat": north}),
        "sd_east": _root(size + stretch.real),
        "sd_north": _root(size - stretch.real) * planar,
        "major_95": _root(reach + np.abs(skew)),
        "minor_95": _root(reach - np.abs(skew)) * planar,
        "orientation": orientation if planar else np.full(len(time), 90.0),
        "hours_to_fix": time_to_fix(track, time),
        "segment": track.segments.number(time),
        "extrapolated": (time < track.time[0]) | (time > track.time[-1]),
    }


def positions(animal: FittedAnimal) -> Iterator[Columns]:
    track, stamps = animal.track, animal.times
    # Each part costs a pass over the whole track, so none is shorter than the track.
    size = max(PART_ROWS, len(track.time))
    for first in range(0, max(len(stamps), 1), size):
        part = position_columns(
            animal.fit, stamps[first : first + size], animal.settings.out_crs, locator(animal)
        )
        if not all(np.isfinite(part[name]).all() for name in (*track.frame.names, "major_95")):
            raise FloatingPointError("a position is not finite")
        yield part


def all_positions(study: Study) -> Iterable[pd.DataFrame]:
    parts = study.stacked("positions")
    return [study.asked.join(pd.concat(parts))] if study.asked else parts


def speed_and_persistence(animal: FittedAnimal) -> Columns:
    resolution = np.full(len(animal.times), animal.scales.resolution)
    return animal.movement.along.at(animal.track, animal.times) | {"resolution": resolution}


def behaviour(animal: FittedAnimal) -> Columns:
    return animal.movement.behaviour.at(animal.track, animal.times)


def draws(animal: FittedAnimal) -> Iterator[Columns]:
    """In long form, in parts that hold whole paths."""
    stamps, settings, done = animal.times, animal.settings, 0
    time = animal.track.clock.elapsed(stamps)
    for paths in draw_batches(animal.fit, time, settings.draws, settings.seed, PART_ROWS):
        places = {name: values.ravel() for name, values in paths.coordinates.items()}
        yield {
            "draw": np.repeat(done + 1 + np.arange(len(paths)), len(time)),
            "segment": np.tile(paths.segment, len(paths)),
            "time": np.tile(stamps, len(paths)),
            **places,
            **projected(settings.out_crs, places),
            "hours_to_fix": np.tile(time_to_fix(animal.track, time), len(paths)),
        }
        done += len(paths)


def all_draws(study: Study) -> Iterable[pd.DataFrame]:
    parts, asked = study.stacked("draws"), study.asked
    return Parts(lambda: map(asked.beside_draws, parts)) if asked else parts


def time_to_fix(track: Track, time: Floats) -> Floats:
    return np.asarray(np.abs(track.time[nearest(track.time, time)] - time))


def _on_ground(covariance: Floats, turn: Points) -> tuple[Floats, Points]:
    """The mean of the eigenvalues, and half their difference at twice the major axis's angle from east."""
    xx, xy, yy = covariance
    return (xx + yy) / 2, ((xx - yy) / 2 + 1j * xy) / turn**2


def _root(variance: Floats) -> Floats:
    return np.sqrt(np.maximum(variance, 0.0))


def parameters(animal: FittedAnimal) -> Columns:
    rows = animal.fit.estimates(animal.settings.intervals)
    return {name: np.array([getattr(row, name) for row in rows]) for name in Estimate._fields}


def messages(animal: FittedAnimal) -> Columns:
    notes = notes_on(animal.fit, animal.settings.fixed or ())
    notes += [] if animal.settings.has_barrier else land_notes(animal.fit)
    if animal.asked is None and not len(animal.times):
        notes.insert(0, "It has no positions, as no time of the grid falls on its track. Use a shorter step.")
    return {"message": np.array([" ".join(notes)])}


def metrics(animal: FittedAnimal) -> Columns:
    return {"message": np.array([animal.movement.note]), **animal.movement.whole}


def windows(animal: FittedAnimal) -> Columns:
    return animal.movement.windows or animal.movement.whole


def residuals(animal: FittedAnimal) -> Columns:
    return residual_columns(animal.fit)


def checks(animal: FittedAnimal) -> Columns:
    return check_columns(animal.fit, animal.settings.seed)


def all_animals(study: Study) -> list[pd.DataFrame]:
    """A row for each animal, fitted or not. The user's own columns follow ours."""
    found = {
        name: {key: column.item() for key, column in part.items()} for name, part in study.parts("animals")
    }
    rows = []
    for each in study.outcomes:
        own = found.get(each.id, {})
        message = " ".join([*each.messages, own.pop("message", "")]).strip()
        rows.append({"id": each.id, "status": each.status, "message": message, "fixes": each.fixes, **own})
    for note in barrier_notes(study.barrier, study.fixes):
        study.remark(note)
    table = pd.DataFrame(rows)
    for name, column in study.traits.items():
        # A column `resolution` is the sign that an animal was measured, even where none was.
        table[unused_name(str(name), [*table.columns, "resolution"])] = column.array
    return [table]


def profile_table(fit: TrackFit, parameter: str, grid: Floats | None) -> pd.DataFrame:
    values, heights, low, high = fit.profile(parameter, grid)
    columns = {"value": values, "log_likelihood": heights, "drop": fit.log_likelihood - heights}
    return pd.DataFrame({"id": fit.track.id, "parameter": parameter, **columns, "low": low, "high": high})


def fixes(animal: FittedAnimal) -> Columns:
    """A row for each of the animal's fixes, those left out too."""
    fit, track = animal.fit, animal.track
    kept = track.left_out == KEPT
    residual, weight = np.full((2, len(kept)), np.nan)
    residual[kept] = np.abs(track.position - locator(animal)(track.time).position)
    weight[kept] = fit.weights()
    return {"left_out": track.left_out.astype(np.int8), "residual": residual, "weight": weight}


def all_fixes(study: Study) -> list[pd.DataFrame]:
    """Every row that was read, in the order of the files, with what the fits made of it."""
    reading = study.reading
    rows = reading.rows
    places = rows.index.get_indexer(reading.fixes.index)
    left_out = np.full(len(rows), KEPT)
    left_out[places[~reading.fixes["id"].isin(study.ids)]] = len(_REASONS) - 1
    residual, weight = np.full((2, len(rows)), np.nan)
    own = reading.fixes.groupby("id", observed=True).indices
    for name, part in study.parts("fixes"):
        here = places[own[name]]
        left_out[here], residual[here], weight[here] = part["left_out"], part["residual"], part["weight"]
    seen = left_out == KEPT
    ours = pd.Series(_REASONS).take(left_out).set_axis(rows.index)
    reason = rows["reason"].astype("str").where(seen, ours)
    table = rows.assign(used=rows["used"] & seen, reason=reason, residual=residual, weight=weight)
    return [table.iloc[first : first + PART_ROWS] for first in range(0, len(table), PART_ROWS)]


def left_out(study: Study) -> dict[str, int]:
    """How many readable fixes the fits did not see, by reason."""
    codes = np.concatenate([np.arange(0), *(part["left_out"] for _, part in study.parts("fixes"))])
    return {REASONS[code]: int(count) for code, count in enumerate(np.bincount(codes)) if code and count}


def trajectory_ids(table: pd.DataFrame) -> pd.Series[str]:
    """The id and the segment, as in `seal_2`. Blank for a time in a gap or outside the track."""
    segment = table["segment"].fillna(0).astype(int)
    return (table["id"] + "_" + segment.astype("str")).where(segment > 0)
