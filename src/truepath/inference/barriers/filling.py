"""From draws at the knots to draws at any times, to the lengths of their ways round, and to one best path."""

import numpy as np

from truepath.arrays import Flags, Floats, Integers, Points
from truepath.earth.walls import Walls, is_clear
from truepath.kalman.compiling import compiled

# A free draw's detail is tried at these sizes in turn. Its mirror image is as likely as itself.
_SIZES = (1.0, -1.0, 0.5, -0.5, 0.25, -0.25, 0.0)


@compiled
def add_detail(
    walls: Walls, held: Flags, knots: Points, firsts: Integers, lines: Points, detail: Points
) -> Points:
    """Add to the `lines` between knots as much `detail` as leaves them clear.

    The times from `firsts[step]` up to `firsts[step + 1]` lie in each step. Before and after those, the path
    stands still whenever it would meet the barrier.
    """
    paths = lines + detail
    for draw in range(len(paths)):
        path = paths[draw]
        for step in range(len(held)):
            if held[step] and firsts[step] < firsts[step + 1]:
                for size in _SIZES:
                    clear, last = True, knots[draw, step]
                    for i in range(firsts[step], firsts[step + 1]):
                        path[i] = lines[draw, i] + size * detail[draw, i]
                        clear, last = clear and is_clear(walls, last, path[i]), path[i]
                    if clear and is_clear(walls, last, knots[draw, step + 1]):
                        break
        for end, start, stop, way in ((0, firsts[0] - 1, -1, -1), (-1, firsts[-1], len(path), 1)):
            last = knots[draw, end]
            for i in range(start, stop if held[end] else start, way):
                path[i] = last = path[i] if is_clear(walls, last, path[i]) else last
    return paths


@compiled
def ways_round(
    walls: Walls, held: Flags, knots: Points, steps: Integers, fine: Flags, lines: Points, paths: Points
) -> Floats:
    """How much longer than the straight line each step of `paths` is, for going round by the knots in it.

    `steps` gives the step of the knots in which each time lies. Where a `fine` step clips a corner, its end
    is moved back onto the clear line through the knots, so that such steps cross nothing.
    """
    extra = np.zeros((len(paths), len(steps) - 1))
    for draw in range(len(paths)):
        path, own, behind = paths[draw], knots[draw], len(held)
        for i in range(len(steps) - 1):
            first, last = min(max(steps[i] + 1, 1), behind), min(steps[i + 1], len(held) - 1)
            applies, behind = first <= last + 1, len(held)
            for step in range(first - 1, last + 1):
                applies &= held[step]
            if not applies or is_clear(walls, path[i], path[i + 1]):
                continue
            if fine[i]:
                while last > first and not is_clear(walls, path[i], own[last]):
                    last -= 1
                path[i + 1], behind = (own[last] if first <= last else lines[draw, i + 1]), last + 1
                continue
            here, total = path[i], 0.0
            while first <= last and not is_clear(walls, here, path[i + 1]):
                seen = last
                while seen > first and not is_clear(walls, here, own[seen]):
                    seen -= 1
                total, here, first = total + abs(own[seen] - here), own[seen], seen + 1
            extra[draw, i] = total + abs(path[i + 1] - here) - abs(path[i + 1] - path[i])
    return extra


@compiled
def nearest_clear_path(walls: Walls, held: Flags, choices: Points) -> Points:
    """Of the clear paths through `choices`, (knots, choices), the nearest to the first choice, by Viterbi."""
    size, count = choices.shape
    costs, before = np.abs(choices[0] - choices[0, 0]), np.zeros((size, count), np.int16)
    for knot in range(1, size):
        reached, cheapest = np.full(count, 1e300), costs.argmin()
        for choice in range(count):
            place, found = choices[knot, choice], cheapest
            if held[knot - 1] and not is_clear(walls, place, choices[knot - 1, cheapest]):
                found = -1
                for other in range(count):
                    better = found < 0 or costs[other] < costs[found]
                    if better and is_clear(walls, place, choices[knot - 1, other]):
                        found = other
            if found >= 0:
                reached[choice] = costs[found] + abs(place - choices[knot, 0])
                before[knot, choice] = found
        costs = reached
    path, choice = np.empty(size, np.complex128), costs.argmin()
    for knot in range(size - 1, -1, -1):
        path[knot], choice = choices[knot, choice], before[knot, choice]
    return path
