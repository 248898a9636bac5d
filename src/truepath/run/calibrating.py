"""`truepath calibrate`: from files of double-tagged animals to a table of Argos coefficients."""

from collections.abc import Callable
from typing import Any

import numpy as np

from truepath.arrays import Floats
from truepath.errors import InputError
from truepath.models.adaptive.calibration import calibrate_on
from truepath.reading import read
from truepath.tracks import Track, animals_of, lay_out
from truepath.tracks.quality import NO_CLASS, Sensor

_FEWEST_OF_EACH = 30


def calibrate(
    source: Any, from_scratch: bool = False, tell: Callable[[str], None] = lambda _: None, **reading: Any
) -> Floats:
    """The table of coefficients. With few animals it stays near the shipped one, unless `from_scratch`."""
    tracks = double_tagged(source, **reading)
    tell(f"Calibrating on {len(tracks)} double-tagged animals: {', '.join(track.id for track in tracks)}")
    return calibrate_on(tracks, from_scratch, tell)


def double_tagged(source: Any, **reading: Any) -> list[Track]:
    """The animals with enough Argos and GPS fixes. A fix that says nothing of itself is taken for GPS."""
    tracks = []
    for animal in animals_of(read(source, **reading)):
        if (quality := animal.quality) is None or animal.stamps.dtype.kind != "M":
            continue
        silent = (quality.sensor == Sensor.UNKNOWN) & (quality.grade == NO_CLASS) & ~quality.has_ellipse
        sensor = np.where(silent, Sensor.GPS, quality.sensor)
        counts = (sensor == Sensor.ARGOS).sum(), np.isin(sensor, [Sensor.GPS, Sensor.FASTLOC]).sum()
        if min(counts) >= _FEWEST_OF_EACH:
            tracks.append(lay_out(animal._replace(quality=quality._replace(sensor=sensor))))
    if not tracks:
        raise InputError(
            f"Calibration needs an animal with {_FEWEST_OF_EACH} or more fixes of both Argos and GPS "
            "under one id, and there is none. Give both kinds of file together."
        )
    return tracks
