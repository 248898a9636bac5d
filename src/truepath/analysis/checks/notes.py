"""Plain sentences on what needs the user's attention about one animal."""

from truepath.analysis.checks.breaks import stray_ends, sudden_moves
from truepath.analysis.checks.stillness import still_from
from truepath.inference.fits.base import TrackFit
from truepath.tracks import Track
from truepath.tracks.quality import NO_CLASS, Sensor

_FEW_FIXES = 30


def notes_on(fit: TrackFit) -> list[str]:
    """What the fixes alone show, whatever the model, and then what the fit has to say."""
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
    if _says_nothing_of_error(track):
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
