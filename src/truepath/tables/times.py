"""The times at which positions are given."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

from truepath.arrays import Floats
from truepath.clock import Duration, Stamps
from truepath.errors import InputError
from truepath.limits import MAX_OUTPUT_ROWS
from truepath.track import Track


def times_for(track: Track, step: Duration | None) -> Stamps:
    """A grid on round clock times that skips the gaps, or with no step the times of the fixes."""
    if step is None:
        return track.stamps.compress(np.append(True, np.diff(track.time) > 0))
    spacing, firsts, counts = _grid(track, step)
    check_size(counts.sum())
    ticks: Floats = np.concatenate(
        [first + np.arange(count) for first, count in zip(firsts, counts, strict=True)]
    )
    if track.clock.calendar:
        return np.asarray(ticks * int(spacing)).view("datetime64[us]")
    return np.round(ticks * spacing, 12 - int(np.log10(spacing)))


def count_times(track: Track, step: Duration | None) -> float:
    return len(track.time) if step is None else float(_grid(track, step)[2].sum())


def check_size(rows: float) -> None:
    if rows > MAX_OUTPUT_ROWS:
        raise InputError(
            f"That would make {rows:,.0f} rows, and the limit is {MAX_OUTPUT_ROWS:,}. "
            "Use a longer step, fewer draws or fewer animals at once."
        )


def _grid(track: Track, step: Duration) -> tuple[float, NDArray[Any], NDArray[Any]]:
    """The spacing, and each segment's first tick and number of ticks."""
    spacing = track.clock.span(step)
    first, last = (track.clock.stamps(end) for end in track.segments)
    if track.clock.calendar:
        spacing = max(round(spacing * 3.6e9), 1)
        firsts, lasts = -(-first.view(np.int64) // spacing), last.view(np.int64) // spacing
    else:
        firsts, lasts = np.ceil(first / spacing - 1e-9), np.floor(last / spacing + 1e-9)
    return spacing, firsts, lasts - firsts + 1
