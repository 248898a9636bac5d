"""Any fit, given that the animal stays out of a barrier. inference/barriers/ holds the method."""

from collections.abc import Callable, Iterator
from typing import Any

import numpy as np

from truepath.arrays import Flags, Floats, Integers, Points
from truepath.defaults import Intervals
from truepath.earth.barriers import Barrier
from truepath.earth.walls import are_clear, nearest_edges
from truepath.inference.barriers.course import Ground
from truepath.inference.barriers.ensemble import Ensemble
from truepath.inference.barriers.filling import add_detail, nearest_clear_path, ways_round
from truepath.inference.barriers.splicing import Draws
from truepath.inference.fits.base import Estimate, Located, TrackFit
from truepath.inference.state_space import Forecasts
from truepath.tracks import Track
from truepath.tracks.paths import Paths
from truepath.tracks.selection import FEWEST_TIMES

# A run of up to this many fixes beyond the barrier is taken for error, and a longer one for the truth.
_MOST_STRAYS = 2
# With more than this share of its fixes in the barrier, or of its steps across it, the animal ignores it.
_IGNORED = 0.25
_FEWEST_TO_PAIR, _ALIKE = 8, 2.0
_WEISZFELD_STEPS, _SMOOTH = 4, 0.5
_WAIT = 0.35  # of a step
# As in the default model, the best point has the least expected distance to this power.
_LOSS_POWER = 0.5


def fit_with_barrier(method: Callable[[Track], TrackFit], track: Track, barrier: Barrier) -> TrackFit:
    """Stray fixes beyond the barrier are left out, and the rest are fitted again."""
    for refits_left in (2, 1, 0):
        fit = method(track)
        if not (ground := Ground.about(fit, barrier)):
            fit.barrier = barrier
            return fit
        if ground.inside.mean() > _IGNORED and ground.inside.sum() > _MOST_STRAYS:
            return UnbarredFit(fit, f"{ground.inside.mean():.0%} of its fixes lie plainly beyond it", barrier)
        strays = _short_runs(ground.inside)
        if not (refits_left and _can_spare(strays)):
            barred = BarredFit(fit, ground, barrier)
            impassable = barred.ensemble.impassable
            if impassable.mean() > _IGNORED and impassable.sum() > 2 * _MOST_STRAYS:
                return UnbarredFit(fit, f"{impassable.mean():.0%} of its steps have no way round it", barrier)
            # Fixes that are cut off by one such step, and return by the next.
            strays = _short_runs(np.append(0, impassable.cumsum()) % 2 == 1)
            if not (refits_left and _can_spare(strays)):
                break
        track = track.without(np.isin(track.time, ground.time[strays]))
    return barred


def _short_runs(flags: Flags) -> Flags:
    run = np.diff(flags, prepend=False).cumsum()
    return np.asarray(flags & (np.bincount(run)[run] <= _MOST_STRAYS))


def _can_spare(strays: Flags) -> bool:
    return bool(strays.any() and np.count_nonzero(~strays) >= FEWEST_TIMES)


class _Wrapped(TrackFit):
    """The parameters, the likelihood and the checks are those of the free fit."""

    def __init__(self, free: TrackFit) -> None:
        self.free, self.track, self.model_name = free, free.track, free.model_name

    def __getattr__(self, name: str) -> Any:
        """Such as `log_likelihood`, and a Bayesian fit's `chains`."""
        if name == "free" or name.startswith("_"):
            raise AttributeError(name)
        return getattr(self.free, name)

    @property
    def free_parameters(self) -> int:
        return self.free.free_parameters

    def estimates(self, intervals: Intervals = "auto") -> list[Estimate]:
        return self.free.estimates(intervals)

    def draw(self, time: Floats, count: int, rng: np.random.Generator) -> Points:
        return self.paths(time, count, rng).points

    def forecasts(self) -> Forecasts:
        return self.free.forecasts()

    def replicates(self, rng: np.random.Generator) -> Iterator[Points]:
        return self.free.replicates(rng)

    def weights(self) -> Floats:
        return self.free.weights()

    def leaps(self) -> list[float]:
        return self.free.leaps()

    def profile(self, name: str, grid: Floats | None) -> tuple[Floats, Floats, float, float]:
        return self.free.profile(name, grid)


class UnbarredFit(_Wrapped):
    """That of an animal which plainly ignores the barrier."""

    def __init__(self, free: TrackFit, evidence: str, barrier: Barrier) -> None:
        super().__init__(free)
        self._note = (
            f"The barrier was not applied, since {evidence}. It bars {barrier.name}. The fit follows the "
            "fixes. Check that the barrier suits this animal, and that any polygons have the right CRS."
        )

    def locate(self, time: Floats) -> Located:
        return self.free.locate(time)

    def paths(self, time: Floats, count: int, rng: np.random.Generator) -> Paths:
        return self.free.paths(time, count, rng)

    def notes(self) -> list[str]:
        return [*self.free.notes(), self._note]


class BarredFit(_Wrapped):
    def __init__(self, free: TrackFit, ground: Ground, barrier: Barrier) -> None:
        super().__init__(free)
        self.ground, self.barrier, self._name = ground, barrier, barrier.name
        self.ensemble, starts = Ensemble.given(free, ground)
        self._summarise(starts)

    def _summarise(self, starts: Points) -> None:
        """The free fit's position and region, changed as the barrier changed the draws.

        The free draws are a control variate: where the barrier moved none, the answer is the free one.
        """
        (time, _, held), chart, walls = self.ensemble.course, self.ground.chart, self.ground.walls
        points, free = self.ensemble.chains.points, self.free.locate(time).position
        moved, mapped = (points != starts).any(axis=0), chart.from_plane(time, free)
        target = mapped.copy()
        target[moved] += _best_point(points[:, moved], mapped[moved]) - _best_point(
            starts[:, moved], mapped[moved]
        )
        self._best = best = nearest_clear_path(walls, held, np.vstack([target, points]).T.copy())
        moved |= best != mapped
        self._shift = np.where(moved, chart.to_plane(time, best) - free, 0)
        before, after = (
            _spread(chart.to_plane(time[moved], each[:, moved]) - centre[moved])
            for each, centre in ((starts, free), (points, free + self._shift))
        )
        self._stretch = np.tile(np.eye(2), (len(time), 1, 1))
        self._stretch[moved] = after @ np.linalg.pinv(before, hermitian=True)
        # Close to the barrier, only the straight line between knots is known to be clear.
        middles = (best[1:] + best[:-1]) / 2
        self._tight = held & (np.abs(nearest_edges(walls, middles) - middles) < np.abs(np.diff(best)))
        # The path waits at a corner, so that the line through positions at a fine step cannot cut it.
        corner = np.pad(held[1:] & held[:-1] & ~are_clear(walls, middles[:-1], middles[1:]), 1)
        waits = _WAIT * np.diff(time)
        self._stay = np.column_stack(
            [time - corner * np.append(0, waits), time + corner * np.append(waits, 0)]
        )

    def locate(self, time: Floats) -> Located:
        (knots, _, held), chart, free = self.ensemble.course, self.ground.chart, self.free.locate(time)
        step, position = (
            self._steps(time).clip(0, len(held) - 1),
            free.position + np.interp(time, knots, self._shift),
        )
        line = np.interp(time, self._stay.ravel(), self._best.repeat(2))
        straight = self._tight[step] & (knots[0] <= time) & (time <= knots[-1])
        straight |= held[step] & ~are_clear(self.ground.walls, line, chart.from_plane(time, position))
        position[straight] = chart.to_plane(time[straight], line[straight])
        entries = [np.interp(time, knots, entry) for entry in self._stretch.reshape(-1, 4).T]
        return Located(position, _stretched(free.covariance, *entries), _stretched(free.region, *entries))

    def paths(self, time: Floats, count: int, rng: np.random.Generator) -> Paths:
        (knots, fixes, held), chart, walls = self.ensemble.course, self.ground.chart, self.ground.walls
        asked, rows = np.unique(time, return_inverse=True)
        drawn, steps = (
            self.ensemble.draws(self.free, self.ground, max(count, _FEWEST_TO_PAIR), rng),
            self._steps(asked),
        )
        left, pieces = steps.clip(0, len(held) - 1), np.diff(fixes)
        share = np.clip((asked - knots[left]) / (knots[left + 1] - knots[left]), 0, 1)

        def between(values: Any, lower: Integers, upper: Integers) -> Any:
            return np.ascontiguousarray(values[:, lower] * (1 - share) + values[:, upper] * share)

        # New free draws give the detail between knots: how far each strays from its own straight line.
        every, places = np.unique(np.concatenate([asked, knots[left], knots[left + 1]]), return_inverse=True)
        (own, lower, upper), free = places.reshape(3, -1), self.free.paths(every, len(drawn.points), rng)
        points = chart.from_plane(every, free.points)
        partner = np.broadcast_to(np.arange(count)[:, None], (count, len(asked)))
        if free.speed is not None:
            partner = _partners(drawn.speed[:, left + 1], free.speed[:, upper])[:count]
        detail = np.take_along_axis(points[:, own] - between(points, lower, upper), partner, axis=0).copy()
        drawn, speed = Draws(drawn.points[:count], drawn.speed[:count]), None
        if free.speed is not None:
            near = np.repeat(self.ground.near, pieces)[left] | (share % 1 == 0) & (steps == left)
            inner = np.take_along_axis(free.speed[:, own], partner, axis=0)
            speed = np.where(near, drawn.speed[:, left + (share > 0)], inner)[:, rows]
        firsts = np.searchsorted(steps, np.arange(len(knots)))
        lines, spans = between(drawn.points, left, left + 1), np.diff(knots)[left]
        paths = add_detail(walls, held, drawn.points, firsts, lines, detail)
        # A fine step is shorter than the knots' own, or than a sixth of its interval.
        spans = spans * np.maximum(np.repeat(pieces, pieces)[left] / 6, 1)
        fine = np.diff(asked) < np.minimum(spans[1:], spans[:-1])
        extra = ways_round(walls, held, drawn.points, steps, fine, lines, paths) if len(asked) else None
        detours = extra if np.array_equal(asked, time) else None
        return Paths(self.track, time, chart.to_plane(asked, paths)[:, rows], speed, detours)

    def step_lengths(self, paths: Paths, rows: Integers) -> Floats:
        course, points = self.ensemble.course, self.ground.chart.from_plane(paths.elapsed, paths.points)
        held = course.held[self._steps(paths.elapsed[:-1]).clip(0, len(course.held) - 1)]
        ends, fine = np.ascontiguousarray(points[:, rows]), np.zeros(len(rows) - 1, bool)
        extra = ways_round(self.ground.walls, held, points, rows, fine, ends, ends)
        if paths.detours is not None:
            extra += np.diff(np.pad(paths.detours.cumsum(axis=1), [(0, 0), (1, 0)])[:, rows])
        return super().step_lengths(paths, rows) + extra

    def _steps(self, time: Floats) -> Integers:
        """The step in which each time lies: −1 before the first knot, and one too many after the last."""
        knots = self.ensemble.course.time
        return np.asarray(np.searchsorted(knots, time, side="right") - 1 - (time == knots[-1]))

    def notes(self) -> list[str]:
        ground, ensemble, notes = self.ground, self.ensemble, self.free.notes()

        def first(flags: Flags) -> str:
            return self.track.clock.describe(ground.time[flags.argmax()])

        def times(flags: Flags) -> str:
            return (
                f"once, {first(flags)}"
                if flags.sum() == 1
                else f"{flags.sum():,} times, first {first(flags)}"
            )

        if ground.inside.any():
            notes.append(
                f"{ground.inside.sum():,} of its fixes lie plainly in what is barred ({self._name}), first "
                f"{first(ground.inside)}. The path follows them there. If the map is off, raise "
                "--barrier-tolerance."
            )
        if ensemble.impassable.any():
            notes.append(
                f"The path crosses what is barred ({self._name}) {times(ensemble.impassable)}, since its "
                "fixes lie on both sides and it had no way round in the time."
            )
        if ensemble.long.any():
            notes.append(
                f"The path takes a long way round the barrier {times(ensemble.long)}, which the distance "
                "counts. Check that the animal could not have gone straight."
            )
        return notes


def _partners(ours: Floats, theirs: Floats) -> Integers:
    """For each draw and time, the free draw of its own number, or if their speeds differ of its rank."""
    ranked = np.take_along_axis(theirs.argsort(axis=0), ours.argsort(axis=0).argsort(axis=0), axis=0)
    alike = (ours < _ALIKE * theirs) & (theirs < _ALIKE * ours)
    return np.where(alike, np.arange(len(ours))[:, None], ranked)


def _best_point(points: Points, centre: Points) -> Points:
    """For each column, the point with the least loss near this one, by Weiszfeld's iteration."""
    least = (_SMOOTH * np.median(np.abs(points - centre), axis=0)) ** 2 + 1e-100
    for _ in range(_WEISZFELD_STEPS):
        weights = (np.abs(points - centre) ** 2 + least) ** (_LOSS_POWER / 2 - 1)
        centre = (weights * points).sum(axis=0) / weights.sum(axis=0)
    return np.asarray(centre)


def _spread(offsets: Points) -> Floats:
    """For each column, the square root of the matrix of second moments."""
    x, y = offsets.real, offsets.imag
    xx, xy, yy = (x * x).mean(axis=0), (x * y).mean(axis=0), (y * y).mean(axis=0)
    root = np.sqrt(np.maximum(xx * yy - xy * xy, 0))
    matrices = np.array([[xx + root, xy], [xy, yy + root]]) / np.sqrt(xx + yy + 2 * root + 1e-200)
    return np.asarray(np.moveaxis(matrices, -1, 0))


def _stretched(matrix: Floats, a: Floats, b: Floats, c: Floats, d: Floats) -> Floats:
    """T M Tᵀ, where T has the rows (a, b) and (c, d), and M is given as xx, xy and yy."""
    xx, xy, yy = matrix
    return np.array(
        [
            a * a * xx + 2 * a * b * xy + b * b * yy,
            a * c * xx + (a * d + b * c) * xy + b * d * yy,
            c * c * xx + 2 * c * d * xy + d * d * yy,
        ]
    )
