"""Plain sentences on what needs the user's attention about one animal."""

from collections.abc import Container, Iterator

import numpy as np

from truepath.analysis.stillness import still_from
from truepath.arrays import running_median
from truepath.inference.fits.base import TrackFit
from truepath.tracks import Track
from truepath.tracks.measurements import typical
from truepath.tracks.quality import NO_CLASS, Sensor

_FEW_FIXES = 30


def notes_on(fit: TrackFit, held: Container[str] = ()) -> list[str]:
    """What the fixes alone show, whatever the model, and then what the fit has to say.

    `held` names the parameters that the user fixed.
    """
    track, notes = fit.track, []
    if (first := still_from(track)) == 0:
        notes.append("The tag never moves by more than its location error, but for any stray fixes.")
    elif first is not None:
        when = track.clock.describe(track.time[first])
        notes.append(
            f"The tag stopped moving {when} and never moved again: it may have been shed, or the animal may "
            "have died or settled in a nest or den. The figures include that time."
        )
    if leaps := fit.leaps() or sudden_moves(track):
        when = track.clock.describe(leaps[0])
        notes.append(
            f"The track leaps {when}, far faster than at any other time. Cut it if the tag was carried."
        )
    for end, count, time in stray_ends(track):
        notes.append(
            f"A long silence parts its {end} {'fix' if count == 1 else f'{count} fixes'}, "
            f"{track.clock.describe(time)}, from the rest. Is that a test of the tag, or a wrong date?"
        )
    if len(track.time) < _FEW_FIXES:
        notes.append(f"With only {len(track.time)} fixes, every estimate is rough.")
    if "tau" not in held and _says_nothing_of_error(track):
        notes.append(
            "Nothing tells the sensor or the error, so one error scale was estimated for all fixes. "
            "If they are from GPS, add --sensor gps."
        )
    return notes + fit.notes()


def _says_nothing_of_error(track: Track) -> bool:
    quality = track.quality
    return quality is None or not (
        (quality.sensor != Sensor.UNKNOWN).any()
        or (quality.grade != NO_CLASS).any()
        or (quality.has_ellipse | (quality.sd_east > 0) | (quality.sd_north > 0)).any()
    )


_FEWEST_FIXES = 30
# A journey by road may span a few fixes, so it is held against the fastest step after that many.
_STEPS_OF_A_JOURNEY, _TIMES_FASTER = 3, 20
_MOST_STRAYS, _MOST_STRAY_SHARE = 10, 0.1


def sudden_moves(track: Track) -> list[float]:
    """The end of the fastest step, if it is out of all proportion and the tag then stays there."""
    if len(track.time) < _FEWEST_FIXES:
        return []
    intervals = np.diff(track.time)
    east, north = np.diff(running_median(np.array([track.position.real, track.position.imag])))
    steps = east + 1j * north
    speeds = np.abs(steps) / np.maximum(intervals, typical(intervals))
    *journey, rival = np.argsort(-speeds)[: _STEPS_OF_A_JOURNEY + 1]
    # A running median can stand still for long, so the fixes' own steps set a floor.
    usual = typical(np.abs(np.diff(track.position))) / typical(intervals)
    sudden = speeds[journey[0]] > _TIMES_FASTER * max(speeds[rival], usual)
    one_way = 2 * abs(steps[journey].sum()) > abs(steps[journey[0]])
    return [float(track.time[journey[0] + 1])] if sudden and one_way else []


def stray_ends(track: Track) -> Iterator[tuple[str, int, float]]:
    """A first or last segment of very few fixes: which end, how many, and its time."""
    counts = np.bincount(track.segments.number(track.time))[1:]
    for name, end in (("first", 0), ("last", -1)):
        if counts[end] < min(_MOST_STRAYS, _MOST_STRAY_SHARE * len(track.time)):
            yield name, int(counts[end]), float(track.time[end])
