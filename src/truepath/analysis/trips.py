"""Trips from a home. A trip leaves the `radius` about the home, and gets at least as far as the `reach`.

The two limits keep an animal that sits at the edge of its home from making a trip at every step.
"""

from typing import NamedTuple

import numpy as np

from truepath.analysis.fine_draws import Batch, FineDraws
from truepath.analysis.homes import own_home, usual_radius
from truepath.analysis.measures import Interval
from truepath.analysis.spells import Agreed, Spells, ranked
from truepath.analysis.study import FittedAnimal
from truepath.arrays import Columns, Floats, Integers
from truepath.earth.bearings import bearing_of, heading
from truepath.earth.frames import WGS84
from truepath.earth.space import apart, coordinates_of, in_space
from truepath.kalman.compiling import compiled
from truepath.tracks.lengths import length_of

REACH_IN_RADII = 2.0


class Trips(NamedTuple):
    listed: Columns  # a row for each trip that most draws make and that a fix saw
    counts: Columns  # one row, over all that each draw makes


def trips(animal: FittedAnimal) -> Columns:
    return animal.once(_trips).listed


def trip_counts(animal: FittedAnimal) -> Columns:
    return animal.once(_trips).counts


def _trips(animal: FittedAnimal) -> Trips:
    drawn, names = animal.fine_draws, animal.track.frame.names
    grid, (home, radius, reach) = drawn.grid, _rules(animal)
    parts = [_away(batch, drawn, home, radius) for batch in drawn]
    away = Spells.joined(spells for spells, _, _ in parts)
    farthest, distance = (np.concatenate([part[column] for part in parts]) for column in (1, 2))
    times = away.times(grid, drawn.generator())
    with np.errstate(invalid="ignore"):
        at_home = 1 - away.totals(times[1] - times[0]) / drawn.hours.sum()

    far = apart(farthest, home) >= reach
    made, complete = away.take(far), np.logical_and(*away.seen(grid))
    fixes = np.searchsorted(animal.track.time, grid.time[away.last], side="right")
    fixes -= np.searchsorted(animal.track.time, grid.time[away.first])
    # A trip that holds no fix counts, but nothing is known of it that would fill a row.
    seen = far & (fixes > 0)
    agreed, (bearing, range_) = Agreed(away.take(seen)), _polar(names, home, farthest[seen])
    bearings, ranges = _bearings(agreed.values(bearing)), agreed.interval(range_)
    turned_at = _reached(names, home, bearings.estimate, ranges.estimate)
    rules = _named("home", names, home) | {"radius": np.array(radius), "reach": np.array(reach)}
    listed = {
        "trip": np.arange(1, len(agreed) + 1),
        **agreed.timing(times[:, seen], animal.track.clock, ("start", "end")),
        **agreed.interval(distance[seen]).columns("distance"),
        **ranges.columns("farthest"),
        **_named("farthest", names, turned_at),
        **bearings.columns("bearing"),
        "complete": agreed.median(complete[seen]) > 0.5,
        "fixes": agreed.median(fixes[seen].astype(float)).astype(int),
        "chance": agreed.chance,
        **{name: np.full(len(agreed), value) for name, value in rules.items()},
        "resolution": np.full(len(agreed), drawn.resolution),
    }
    totals = {
        "trips": made.totals(),
        "complete_trips": made.totals(complete[far]),
        "share_at_home": at_home.clip(0, 1),
    }
    counts: Columns = {}
    for name, values in totals.items():
        counts |= ranked(values[:, None]).columns(name)
    return Trips(listed, counts | {name: np.atleast_1d(value) for name, value in rules.items()})


def _rules(animal: FittedAnimal) -> tuple[Floats, float, float]:
    """The home, radius and reach: as given, or else from the track."""
    drawn, given = animal.fine_draws, animal.settings
    radius, reach = (each if each is None else length_of(each) for each in (given.radius, given.reach))
    if given.home is None:
        home = own_home(drawn, radius or usual_radius(drawn))
    else:
        home = in_space(animal.track.frame.names, *np.array(given.home, float))
    if radius is None:
        radius = min(usual_radius(drawn, home), (reach or np.inf) / REACH_IN_RADII)
        home = own_home(drawn, radius) if given.home is None else home
    return home, radius, reach or REACH_IN_RADII * radius


def _away(batch: Batch, drawn: FineDraws, home: Floats, radius: float) -> tuple[Spells, Floats, Floats]:
    """Each absence, its farthest place, and the length of the straight steps that it touches."""
    from_home = apart(batch.places, home)
    draw, first, last = spells = Spells.where(from_home > radius, drawn.grid)
    left, back = spells.seen(drawn.grid)
    before = np.searchsorted(drawn.measured, first - left, side="right") - 1
    after = np.searchsorted(drawn.measured, last + back)
    distance = batch.travelled[draw, after] - batch.travelled[draw, before]
    return spells.after(batch.first), batch.places[draw, _peaks(from_home, draw, first, last)], distance


@compiled
def _peaks(values: Floats, draw: Integers, first: Integers, last: Integers) -> Integers:
    peaks = first.copy()
    for spell in range(len(draw)):
        for i in range(first[spell], last[spell] + 1):
            if values[draw[spell], i] > values[draw[spell], peaks[spell]]:
                peaks[spell] = i
    return peaks


def _polar(names: tuple[str, ...], home: Floats, places: Floats) -> tuple[Floats, Floats]:
    """The bearing and the distance over the ground from the home."""
    (x, y), (east, north) = (
        coordinates_of(names, np.broadcast_to(home, places.shape)),
        coordinates_of(names, places),
    )
    if "lon" not in names:
        return bearing_of(east - x + 1j * (north - y)), apart(places, home)
    bearing, _, distance = WGS84.inv(x, y, east, north)
    return bearing, distance


def _reached(names: tuple[str, ...], home: Floats, bearing: Floats, distance: Floats) -> Floats:
    x, y = coordinates_of(names, np.broadcast_to(home, (len(bearing), 3)))
    if "lon" in names:
        return in_space(names, *WGS84.fwd(x, y, bearing, distance)[:2])
    offset = distance * heading(bearing)
    return in_space(names, x + offset.real, y + offset.imag)


def _bearings(bearings: Floats) -> Interval:
    """About the circular mean. An end may pass 0 or 360, so that it stays on its own side."""
    middle = bearing_of(np.nansum(heading(bearings), axis=0)) % 360
    return ranked(middle + (bearings - middle + 180) % 360 - 180).about(middle)


def _named(prefix: str, names: tuple[str, ...], places: Floats) -> Columns:
    return {
        f"{prefix}_{name}": each for name, each in zip(names, coordinates_of(names, places), strict=False)
    }
