"""Whether the fixes can resolve speed. The rule is the same for every model.

Fixes pin the path only at their own interval. If the animal keeps its direction from one such step to the
next, its path is smooth between them, and can be measured more finely too. If it does not, it turned unseen
between fixes. Straight steps of about that interval are then still measured, though they understate the true
speed, while anything much finer would be the model's invention.
"""

import numpy as np

from truepath.analysis.metrics.resolution import spelled
from truepath.arrays import Points
from truepath.limits import MAX_METRIC_STEPS
from truepath.tracks import Track

# Without a kept direction, steps this many times finer than the fixes are not measured.
_FINER_THAN_FIXES = 3
# Nor, whatever the direction, are steps of which fewer than one in this many holds a fix.
_STEPS_A_FIX = 50
# A velocity that is forgotten five times over between fixes leaves about this much alignment.
_LEAST_ALIGNMENT = 0.1


def mostly_unseen(track: Track, resolution: float, usual: float) -> bool:
    """Whether a grid at this resolution would be nearly all guesswork. This also bounds the work."""
    steps = (track.segments.last - track.segments.first).sum() / resolution
    seen = 1 + int(np.count_nonzero(np.diff(track.time // resolution)))
    return bool(resolution < usual and steps > min(_STEPS_A_FIX * seen, max(MAX_METRIC_STEPS, 4 * seen)))


def keeps_direction(paths: Points) -> bool:
    """Whether successive steps align more than by chance. Long steps count most, so rest does not hide it."""
    steps = np.diff(paths)
    turns = steps[:, 1:] * steps[:, :-1].conj()
    sizes = np.abs(turns)
    chance = 2 * np.sqrt((sizes**2).sum(axis=1).mean() / 2)
    return bool(turns.real.sum(axis=1).mean() > max(chance, _LEAST_ALIGNMENT * sizes.sum(axis=1).mean()))


def judge(track: Track, paths: Points, resolution: float, usual: float) -> tuple[bool, str]:
    """From a few draws on the grid: whether speed is to be given, and a sentence if it needs one."""
    if resolution > 2 * usual or keeps_direction(paths[:, :: max(round(usual / resolution), 1)]):
        return True, ""
    if usual > _FINER_THAN_FIXES * resolution:
        return False, unresolved(track, resolution, usual)
    return True, (
        "True speed cannot be estimated, as the fixes are too sparse to show a direction that is kept from "
        f"one to the next: distance and speed are for straight steps of {spelled(resolution, track.clock)}."
    )


def unresolved(track: Track, resolution: float, usual: float) -> str:
    return (
        f"Speed and distance cannot be estimated: fixes about {spelled(usual, track.clock)} apart are too "
        f"sparse for a resolution of {spelled(resolution, track.clock)}. Set a coarser resolution."
    )
