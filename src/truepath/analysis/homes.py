"""Where an animal or a colony has its home, and how large a place is unless the user says."""

import math
import re
from collections.abc import Sequence
from typing import Any

import numpy as np

from truepath.analysis.fine_draws import FineDraws
from truepath.arrays import Floats, Integers
from truepath.earth.space import apart, coordinates_of, in_space
from truepath.errors import InputError
from truepath.kalman.compiling import compiled
from truepath.tracks import Animal
from truepath.tracks.clock import Clock, Duration
from truepath.tracks.gaps import Segments
from truepath.tracks.paths import Grid

COLONY = "colony"

# A place's radius is at least these multiples of the doubt about the position, and of the track's extent.
_OF_DOUBT, _OF_EXTENT = 3.0, 0.02
# What lies within this share of the animal's farthest travels may be its home.
_INNER = 0.15
# A region with this share of the best one's use may hold the home.
_NEARLY = 0.75
# A return ends an absence of this many points, so that a flicker at the edge is none.
_ABSENCE = 3
_CANDIDATES, _SAMPLED = 200, 2000


def home_of(given: Any, animals: Sequence[Animal], gap: Duration | None) -> tuple[float, ...]:
    """Coordinates like the fixes', from a pair of numbers, the same as text, or the word `COLONY`."""
    names = list(animals[0].coordinates)
    if str(given).strip().lower() == COLONY:
        return tuple(map(float, coordinates_of(names, _colony(animals, gap))))[: len(names)]
    try:
        home = tuple(map(float, _split(given) if isinstance(given, str) else np.ravel(given)))
    except TypeError, ValueError:
        home = ()
    if len(home) != len(names) or not np.isfinite(home).all():
        raise InputError(
            f"{given!r} is not a home. Give {','.join(names).upper()} as numbers, or the word {COLONY}."
        )
    if "lon" in names:
        _check_degrees(home, animals)
    return home


def _split(text: str) -> list[str]:
    """With a semicolon or a space between the numbers, a comma within one is a decimal comma."""
    text = text.replace("−", "-").strip(" ()[]")
    parts = re.split(r"\s*;\s*|,?\s+", text)
    return [part.replace(",", ".") for part in parts] if len(parts) > 1 else text.split(",")


def _check_degrees(home: tuple[float, ...], animals: Sequence[Animal]) -> None:
    """Maps on the web give latitude first, which would put the home where no animal goes."""
    lon, lat = home
    if abs(lon) > 360 or abs(lat) > 90:
        raise InputError(
            f"The home ({lon:.7g}, {lat:.7g}) is not a longitude and then a latitude in degrees."
        )
    every = [
        [each[:: len(each) // _SAMPLED + 1] for each in animal.coordinates.values()] for animal in animals
    ]
    places = in_space(["lon"], *np.hstack(every))
    given, swapped = (apart(places, in_space(["lon"], np.array(x), y)).min() for x, y in (home, home[::-1]))
    if abs(lon) <= 90 and given > max(100 * swapped, _extent(places)):
        raise InputError(
            f"The home ({lon:.7g}, {lat:.7g}) is {given / 1000:,.0f} km from every fix. "
            f"Longitude comes first, so you may mean {lat:.7g},{lon:.7g}."
        )


def usual_radius(drawn: FineDraws, home: Floats | None = None) -> float:
    """Wide enough that error seldom takes the animal out of a place, and small beside its travels."""
    doubt = np.median(drawn.doubt[np.searchsorted(drawn.grid.time, drawn.track.time)])
    places = drawn.few[:, _evenly(drawn.hours, _SAMPLED)].reshape(-1, 3)
    radius = max(_OF_DOUBT * doubt, _OF_EXTENT * _extent(places))
    if home is not None:
        # A tag may be silent at home, as in a burrow. The draws then rest at places scattered about it.
        away = apart(places, home)
        # By the middling draw, since a few may wander far in a silence.
        inner = _INNER * np.median(np.quantile(away.reshape(len(drawn.few), -1), 0.95, axis=1))
        if (away < inner).any():
            radius = max(radius, min(_OF_DOUBT * np.median(away[away < inner]), inner))
    return _round_length(float(radius))


def own_home(drawn: FineDraws, radius: float) -> Floats:
    rows = _evenly(drawn.hours, _SAMPLED)
    return _most_used([places[rows] for places in drawn.few], radius)


def _colony(animals: Sequence[Animal], gap: Duration | None) -> Floats:
    """From the fixes, so that it is known before any animal is fitted."""
    tracks, jitters = [], []
    for animal in animals:
        clock, places = (
            Clock.of(animal.stamps),
            in_space(list(animal.coordinates), *animal.coordinates.values()),
        )
        time = clock.elapsed(animal.stamps)
        if time[-1] > time[0]:
            segment = Segments.of(time, clock, gap).number(time)
            tracks.append(places[_evenly(Grid(time, np.diff(segment) == 0).hours, _SAMPLED)])
            jitters.append(np.quantile(apart(places[1:], places[:-1]), 0.25))
    if not tracks:
        raise InputError("No animal has fixes at two times, so there is no colony to find.")
    extent = np.median([_extent(places) for places in tracks])
    return _most_used(tracks, float(np.clip(2 * np.median(jitters), _OF_EXTENT * extent, extent / 10)))


def _most_used(tracks: Sequence[Floats], radius: float) -> Floats:
    """The place with the most time and the most returns, on tracks whose points stand for equal times.

    Each track counts by a square root, so that a place which all use beats one where a single animal sits.
    """
    every = np.concatenate(tracks)
    candidates = every[np.linspace(0, len(every) - 1, min(_CANDIDATES * len(tracks), 400)).astype(int)]
    wide = max(_INNER * _extent(every), radius)
    region, spot = (sum(_use(candidates, places, each) for places in tracks) for each in (wide, radius))
    # The region comes first, since an animal whose tag is silent at home shows no one spot there.
    home: Floats = candidates[np.argmax(spot * (region >= _NEARLY * np.max(region)))]
    for _ in range(5):  # mean shift, by medians
        if (near := apart(every, home) <= radius).any():
            home = np.median(every[near], axis=0)
    return home


def _use(candidates: Floats, places: Floats, radius: float) -> Floats:
    points, returns = counts = np.zeros((2, len(candidates)), int)
    _count_visits(candidates.T.copy(), np.ascontiguousarray(places), radius, counts)
    return np.asarray(np.sqrt(points * np.sqrt(1 + returns)))


@compiled
def _count_visits(candidates: Floats, places: Floats, radius: float, counts: Integers) -> None:
    """For each column of `candidates`: the track's points within the radius, and its returns there."""
    x, y, z, points, returns = candidates[0], candidates[1], candidates[2], counts[0], counts[1]
    absence = np.zeros(len(x), np.int64)
    for i in range(len(places)):
        a, b, c = places[i, 0], places[i, 1], places[i, 2]
        for k in range(len(x)):
            near = (x[k] - a) ** 2 + (y[k] - b) ** 2 + (z[k] - c) ** 2 <= radius * radius
            points[k] += near
            returns[k] += near & (absence[k] >= _ABSENCE)
            absence[k] = 0 if near else absence[k] + 1


def _evenly(hours: Floats, count: int) -> Integers:
    """Rows that stand for equal shares of the time."""
    total = np.cumsum(hours if hours.any() else np.ones(len(hours)))
    return np.asarray(np.searchsorted(total, (np.arange(count) + 0.5) / count * total[-1]))


def _extent(places: Floats) -> float:
    return float(np.quantile(apart(places, np.median(places, axis=0)), 0.95))


def _round_length(length: float) -> float:
    """The next of 1, 1.5, 2, 3, 5 or 10 times a power of ten."""
    power = 10.0 ** math.floor(math.log10(length or 1.0))
    return next(digit * power for digit in (1, 1.5, 2, 3, 5, 10) if digit * power >= length * (1 - 1e-9))
