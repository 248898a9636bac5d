"""What a tag makes of a path: it misses most of it, and errs on the rest."""

from collections.abc import Mapping, Sequence
from typing import Literal

import numpy as np

from truepath.arrays import Floats, Integers
from truepath.errors import TrackError
from truepath.simulation.r_stream import Stream
from truepath.simulation.trajectory import Trajectory

# Times are sums of decimal steps, so one that should lie on a boundary can fall a hair short of it.
_SLACK = 1e-9


def observe(truth: Trajectory, stream: Stream, tau: float | Floats) -> Trajectory:
    """The fixes of a path, with Gaussian error.

    Args:
        truth: The path.
        stream: The random numbers, as in `simulate`.
        tau: The error's SD: one number, one for each fix, or a row of them for each axis.

    Returns:
        A `Trajectory`, whose `table()` is what `tp.fit` takes.

    Example:
        >>> tp.fit(observe(truth, rng, tau=2).table(), "ctcrw")
    """
    errors = tau * stream.standard_normal(truth.axes * len(truth.times)).reshape(truth.axes, -1)
    return Trajectory(
        truth.times, truth.points + (errors[0] + 1j * errors[1] if truth.axes == 2 else errors[0])
    )


def thin(
    track: Trajectory,
    stream: Stream,
    *,
    interval: float | None = None,
    duty_cycle: Mapping[str, float] | None = None,
    silent: Sequence[Mapping[str, float]] = (),
    share: float = 1.0,
    fixes: int | None = None,
    spacing: Literal["random", "even"] = "random",
) -> Trajectory:
    """The part of a track that a tag's schedule keeps.

    Args:
        track: A path, or fixes of one.
        stream: The random numbers, as in `simulate`.
        interval: The tag tries once in each such time.
        duty_cycle: It tries only while "awake", and not while "asleep", each a length of time.
        silent: Windows in which it never tries, each from a "first" to a "last" time.
        share: The share of its tries that succeed. Both ends always do.
        fixes: Or their number.
        spacing: How the successes are picked.

    Returns:
        A shorter `Trajectory`.

    Example:
        >>> thin(truth, rng, duty_cycle={"awake": 8, "asleep": 16}, share=0.6)
    """
    elapsed = track.times - track.times[0]
    possible = np.ones(len(elapsed), dtype=bool)
    if interval is not None:
        possible &= np.diff(np.floor(elapsed / interval + _SLACK), prepend=-1) > 0
    if duty_cycle is not None:
        period = duty_cycle["awake"] + duty_cycle["asleep"]
        possible &= (elapsed / period + _SLACK) % 1 < duty_cycle["awake"] / period
    for window in silent:
        possible &= (track.times < window["first"]) | (track.times > window["last"])
    rows = np.flatnonzero(possible)
    count = round(share * len(rows)) if fixes is None else fixes
    if count > len(rows):
        raise TrackError(
            f"{count} fixes were asked for, but the schedule has {len(rows)} times. Ask for fewer."
        )
    if count < 2:
        raise TrackError("The schedule leaves fewer than two fixes. Lengthen the track, or thin it less.")
    return track.take(_pick(rows, count, spacing, stream))


def _pick(rows: Integers, count: int, spacing: str, stream: Stream) -> Integers:
    if count == len(rows):
        return rows
    if spacing == "even":
        return rows[np.linspace(0, len(rows) - 1, count).round().astype(np.int64)]
    return np.sort(np.concatenate([rows[[0, -1]], stream.choice(rows[1:-1], count - 2, replace=False)]))
