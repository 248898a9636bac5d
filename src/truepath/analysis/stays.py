"""Stays: stopovers, dens, nests and haul-outs.

In a stay the animal keeps within a `radius` of the stay's own centre for at `least` some time. Brief absences
do not end it. Stays whose centres lie within that radius of one another are visits to one site.
"""

import numpy as np
import pandas as pd

from truepath.analysis.fine_draws import FineDraws
from truepath.analysis.geometry import stride
from truepath.analysis.homes import usual_radius
from truepath.analysis.resolution import round_duration
from truepath.analysis.spells import Agreed, Spells
from truepath.analysis.study import FittedAnimal
from truepath.arrays import Columns, Flags, Floats, Integers
from truepath.earth.space import apart, coordinates_of
from truepath.kalman.compiling import compiled, inlined
from truepath.tracks.lengths import length_of

# By default a stay lasts this many usual intervals, or as long as it takes to travel this many radii.
_INTERVALS, _RADII = 3, 10
# But it need not last more than this share of the track.
_OF_TRACK = 0.1
# An absence is brief if it is under this share of the least stay, and shorter than the stay so far.
_BRIEF = 0.25


def stays(animal: FittedAnimal) -> Columns:
    return animal.once(_stays)


def _stays(animal: FittedAnimal) -> Columns:
    drawn, track, given = animal.fine_draws, animal.track, animal.settings
    grid, radius = drawn.grid, given.stay_radius or given.radius
    radius = usual_radius(drawn) if radius is None else length_of(radius)
    least = _usual_least(drawn, radius) if given.least is None else track.clock.span(given.least)
    parts, centres = [], []
    for batch in drawn:
        rows, places = _find(batch.places, grid.time, grid.counted, drawn.hours, radius, least)
        parts.append(Spells(*rows.T).after(batch.first))
        centres.append(places)
    spells = Spells.joined(parts)
    agreed, (arrived, left) = Agreed(spells), spells.seen(grid)
    centre = np.column_stack([agreed.median(axis) for axis in np.concatenate(centres).T])
    timing = agreed.timing(spells.times(grid, drawn.generator()), track.clock, ("arrival", "departure"))
    site = _sites(centre, timing["hours"], radius)
    order, visit = np.argsort(site, kind="stable"), np.empty_like(site)
    visit[order] = np.arange(len(site)) - np.searchsorted(site[order], site[order]) + 1
    return {
        "stay": np.arange(1, len(agreed) + 1),
        **dict(zip(track.frame.names, coordinates_of(track.frame.names, centre), strict=False)),
        **timing,
        "arrival_seen": agreed.median(arrived) > 0.5,
        "departure_seen": agreed.median(left) > 0.5,
        "site": site,
        "visit": visit,
        "visits": np.bincount(site)[site],
        "chance": agreed.chance,
        "radius": np.full(len(site), radius),
        "least": np.full(len(site), least),
    }


def _usual_least(drawn: FineDraws, radius: float) -> float:
    """Much longer than the animal takes to pass through a place."""
    speed = stride(np.diff(next(iter(drawn)).travelled[:4])) / drawn.resolution
    passing = min(_RADII * radius / speed if speed else np.inf, _OF_TRACK * drawn.hours.sum())
    return round_duration(max(_INTERVALS * drawn.usual, passing), drawn.track.clock)


def _sites(centres: Floats, hours: Floats, radius: float) -> Integers:
    """The longest stay founds a site and takes those near it, and so on. Sites are numbered by first use."""
    founder = np.full(len(centres), -1)
    for stay in np.argsort(-hours, kind="stable"):
        if founder[stay] < 0:
            founder[(founder < 0) & (apart(centres, centres[stay]) <= radius)] = stay
    return np.asarray(pd.factorize(founder)[0] + 1)


@compiled
def _find(
    places: Floats, time: Floats, counted: Flags, hours: Floats, radius: float, least: float
) -> tuple[Integers, Floats]:
    """Each stay's draw, first point and last point, and its centre."""
    most = len(places) * min(int((time[-1] - time[0]) / least) + 1, len(time))
    rows, centres, count = np.empty((most, 3), np.int64), np.empty((most + 1, 3)), 0
    for d in range(len(places)):
        path, seed, free = places[d], 0, 0
        while seed < len(time):
            centre = centres[count]
            first, last = seed, _grow(path, time, counted, hours, seed, radius, _BRIEF * least, centre)
            # The centre has moved since the seed, which may now lie on the way in, or well inside.
            while first < last and not _within(path[first], centre, radius):
                first += 1
            if time[last] - time[first] >= least / 2:
                while first > free and counted[first - 1] and _within(path[first - 1], centre, radius):
                    first -= 1
            seed = last + 1
            if time[last] - time[first] >= least * (1 - 1e-9):
                free = seed
                rows[count, 0], rows[count, 1], rows[count, 2] = d, first, last
                count += 1
    return rows[:count].copy(), centres[:count].copy()


@inlined
def _grow(
    path: Floats,
    time: Floats,
    counted: Flags,
    hours: Floats,
    seed: int,
    radius: float,
    brief: float,
    centre: Floats,
) -> int:
    """The last point that keeps near the running mean from the seed on. That mean is left in `centre`."""
    last, weight = seed, hours[seed] + 1e-300
    for axis in range(3):
        centre[axis] = path[seed, axis]
    for i in range(seed + 1, len(time)):
        if not counted[i - 1] or time[i - 1] - time[last] > min(brief, time[last] - time[seed]):
            break
        if _within(path[i], centre, radius):
            last, weight = i, weight + hours[i]
            for axis in range(3):
                centre[axis] += (path[i, axis] - centre[axis]) * hours[i] / weight
    return last


@inlined
def _within(place: Floats, centre: Floats, radius: float) -> bool:
    x, y, z = place[0] - centre[0], place[1] - centre[1], place[2] - centre[2]
    return bool(x * x + y * y + z * z <= radius * radius)
