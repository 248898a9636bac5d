"""The times at which positions are given."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

from truepath.arrays import Floats
from truepath.errors import InputError
from truepath.limits import MAX_OUTPUT_ROWS
from truepath.tracks import Track
from truepath.tracks.clock import Clock, Duration, Stamps
from truepath.tracks.gaps import Segments


def times_for(track: Track, step: Duration | None) -> Stamps:
    """A grid on round clock times that skips the gaps, or with no step the times of the fixes."""
    if step is None:
        return track.stamps.compress(np.append(True, np.diff(track.time) > 0))
    spacing, firsts, counts = _grid(track.clock, track.segments, step)
    check_size(counts.sum())
    ticks: Floats = np.concatenate(
        [first + np.arange(count) for first, count in zip(firsts, counts, strict=True)]
    )
    if track.clock.calendar:
        return np.asarray(ticks * int(spacing)).view("datetime64[us]")
    return np.round(ticks * spacing, 12 - int(np.log10(spacing)))


def count_times(stamps: Stamps, step: Duration | None, gap: Duration | None) -> float:
    """How many times `times_for` would give, from the fixes' times alone, and so before any fitting."""
    clock = Clock.of(stamps)
    segments = Segments.of(clock.elapsed(stamps), clock, gap)
    return len(stamps) if step is None else count_ticks(clock, segments, step)


def count_ticks(clock: Clock, segments: Segments, step: Duration) -> float:
    return float(_grid(clock, segments, step)[2].sum())


def check_size(rows: float) -> None:
    if rows > MAX_OUTPUT_ROWS:
        raise InputError(
            f"That would make {rows:,.0f} rows, and the limit is {MAX_OUTPUT_ROWS:,}. "
            "Use a longer step, fewer draws or fewer animals at once."
        )


def _grid(clock: Clock, segments: Segments, step: Duration) -> tuple[float, NDArray[Any], NDArray[Any]]:
    """The spacing, and each segment's first tick and number of ticks."""
    spacing = clock.span(step)
    first, last = (clock.stamps(end) for end in segments)
    if clock.calendar:
        spacing = max(round(spacing * 3.6e9), 1)
        firsts, lasts = -(-first.view(np.int64) // spacing), last.view(np.int64) // spacing
    else:
        firsts, lasts = np.ceil(first / spacing - 1e-9), np.floor(last / spacing + 1e-9)
    return spacing, firsts, lasts - firsts + 1
