"""Foragers and migrants that follow none of our models, their fixes, and the truth about them.

Times are hours and places are complex metres about an origin. The benchmarks use these too.
"""

from itertools import pairwise
from typing import NamedTuple

import numpy as np
import pandas as pd
from made_up import START, after
from pyproj import Geod
from scipy.signal import lfilter

EARTH, ORIGIN, TICK = Geod(ellps="WGS84"), (10.0, 41.0), 1 / 60
# East and north SDs in metres, and the share of the fixes.
ARGOS = {
    "3": (295, 157, 0.1),
    "2": (485, 259, 0.15),
    "1": (1021, 494, 0.2),
    "A": (1244, 762, 0.25),
    "B": (7214, 4596, 0.3),
}


class Walk(NamedTuple):
    hours: np.ndarray
    place: np.ndarray

    def at(self, hours):
        return np.interp(hours, self.hours, self.place)

    def until(self, first, last):
        own = (self.hours >= first) & (self.hours <= last)
        return Walk(self.hours[own], self.place[own])


def through(legs, rng, wobble=0.0):
    """Straight from place to place, each after so many hours. Away from the origin it meanders."""
    spans, places = np.transpose([(0, 0), *legs])
    hours = np.arange(0, spans.real.sum(), TICK)
    line = np.interp(hours, spans.real.cumsum(), places)
    meander = lfilter([1], np.poly([0.98, 0.98]), rng.normal(size=2 * len(hours)).view(complex))
    return Walk(hours, line + wobble * meander / meander.real.std() * np.minimum(abs(line) / 5000, 1))


def forager(rng, bearings, reach=25_000, speed=8000, rest=10.0, feed=6.0):
    """It rests at the origin, and makes a trip on each bearing."""
    legs = []
    for bearing in bearings:
        patch = reach * rng.uniform(0.6, 1.4) * np.exp(1j * np.radians(90 - bearing))
        way = abs(patch) / speed
        legs += [
            (rest * rng.uniform(0.5, 1.5), 0),
            (way, patch),
            (feed * rng.uniform(0.5, 1.5), patch),
            (way, 0),
        ]
    return through([*legs, (rest, 0)], rng, reach / 50)


def migrant(rng, stops=(0, 4e5j, 3e5 + 9e5j, 4e5j), days=5.0, speed=40_000):
    """Also the hours at which it leaves each stop but the last."""
    legs = [(24 * days * rng.uniform(0.7, 1.3), stops[0])]
    for before, stop in pairwise(stops):
        legs += [(abs(stop - before) / speed, stop), (24 * days * rng.uniform(0.7, 1.3), stop)]
    return through(legs, rng, 1000.0), np.cumsum([span for span, _ in legs])[:-1:2]


def degrees(place, origin=ORIGIN):
    place = np.asarray(place, complex)
    lon, lat, _ = EARTH.fwd(*np.broadcast_arrays(*origin, 90 - np.degrees(np.angle(place)), abs(place)))
    return lon, lat


def gps(walk, rng, every=0.5, name="a", origin=ORIGIN, keep=None):
    hours = np.arange(0, walk.hours[-1], every)
    hours = hours if keep is None else hours[keep(hours)]
    lon, lat = degrees(walk.at(hours) + 10 * rng.normal(size=2 * len(hours)).view(complex), origin)
    return pd.DataFrame({"id": name, "time": after(hours), "lon": lon, "lat": lat, "sensor": "gps"})


def argos(walk, rng, every=1.0, name="a"):
    """Least-squares fixes at random times."""
    hours = np.sort(rng.uniform(0, walk.hours[-1], int(walk.hours[-1] / every)))
    table = np.array(list(ARGOS.values()))
    kind = rng.choice(len(ARGOS), len(hours), p=table[:, 2])
    lon, lat = degrees(walk.at(hours) + rng.normal(0, table[kind, :2]) @ [1, 1j])
    return pd.DataFrame(
        {"id": name, "time": after(hours), "lon": lon, "lat": lat, "lc": np.array(list(ARGOS))[kind]}
    )


def hours_of(times):
    return np.asarray((times - START) / pd.Timedelta(hours=1))


def absences(away, radius, reach):
    """The first and last row of each trip, by a plain loop over the distances from home."""
    found, first = [], None
    for row, distance in enumerate([*away, 0.0]):
        if distance > radius and first is None:
            first = row
        elif distance <= radius and first is not None:
            found += [(first, row - 1)] * bool(max(away[first:row]) >= reach)
            first = None
    return found
