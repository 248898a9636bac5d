"""Rest, search and travel: a hidden Markov model of the steps and turns of each drawn path.

A state has a share of still steps, a gamma law for the other steps and a von Mises law of turns, all fitted
to the animal by expectation maximisation (EM). Bounds on those laws give a state one meaning in every animal:
rest goes nowhere, travel keeps its heading, and search moves without keeping one. A state that explains
nothing is dropped. Averaging over the draws carries the doubt about the path into the chances.
"""

import math
from typing import NamedTuple, Self

import numpy as np
from numpy.typing import NDArray

from truepath.analysis.geometry import position_doubt, stride
from truepath.analysis.metrics import polar
from truepath.arrays import Columns, Flags, Floats, Integers, Points
from truepath.kalman.compiling import compiled, inlined
from truepath.kalman.markov import Codes, decode, expected_counts
from truepath.kalman.matrices import dot
from truepath.tracks import Track
from truepath.tracks.clock import Stamps
from truepath.tracks.measurements import nearest, spread_stretches
from truepath.tracks.paths import Grid, Paths

STATES = "rest", "search", "travel"
CHANCES = [f"p_{state}" for state in STATES]
SHARES = [f"share_{state}" for state in STATES]

# The mean cosine of turns is at most the first in search, and at least the second in travel.
_SEARCH_TURNS, _TRAVEL_TURNS = 0.4, 0.6
# A step is *still* if it is under this many metres, where it lasts well over this many hours.
_SHIFT, _SHIFT_TIME = 30.0, 0.1
# Or if it is under this share of a usual step on the move.
_OF_STRIDE = 1 / 40
# Or if the doubt about the position hides it. That has no sharp limit, so the draws take these multiples of
# the doubt in turn. With a larger one, single steps of twice the error would all be read as rest.
_OF_DOUBT = 1.1, 1.3, 1.1
# But doubt hides only a short way. A step is not still if the path drifts on both sides of it, each over this
# many steps, by this many times the limit. A step of over this many limits cuts a side short.
_DRIFT_STEPS, _DRIFT, _SLOW = 12, 1.2, 2.5
# The share of still steps is at least the first at rest, and at most the second on the move.
_STILL_AT_REST, _STILL_ON_MOVE = 0.5, 0.15
# Where the doubt outweighs the other limits, a step is joined for each such multiple, up to so many.
_BLURRED, _MOST_JOINED = 1.5, 3
# A state is a spell, and not one odd step: it lasts into the next step with at least this chance.
_LEAST_STAY = 0.7
# The log-likelihood that a state must add to a path, for each log of its steps: BIC, for four parameters.
_EVIDENCE = 2.0
_LEARNING_STEPS, _ITERATIONS, _TOLERANCE = 6000, 30, 2e-4

# Steps are binned, so that densities are looked up. The first bin is for still steps, of up to one unit.
_BINS_AN_OCTAVE, _OCTAVES, _TURN_BINS = 3, 10, 16
_LENGTHS = 2 ** ((np.arange(1 + _OCTAVES * _BINS_AN_OCTAVE) - 0.5) / _BINS_AN_OCTAVE)
# Even in the sine of half the turn, which resolves small turns. One more bin is for a step with no turn.
_TURN_EDGES = 2 * np.arcsin(np.linspace(0, 1, _TURN_BINS + 1))
_TURN_WIDTHS = np.diff(_TURN_EDGES)
_COSINES = np.diff(np.sin(_TURN_EDGES)) / _TURN_WIDTHS
_STAYS = np.eye(len(STATES))
_UNSEEN = len(_LENGTHS) * (_TURN_BINS + 1)  # the code of a step across a gap


class Behaviour(NamedTuple):
    time: Floats  # the middle of each step outside the gaps, and the ends of the segments
    chances: Floats  # `STATES` × times

    def at(self, track: Track, stamps: Stamps) -> Columns:
        """The likeliest `state` and the chance of each. They are blank in a gap and outside the track."""
        time = track.clock.elapsed(stamps)
        chances = np.array([np.interp(time, self.time, row) for row in self.chances])
        chances[:, track.segments.number(time) == 0] = np.nan
        state = np.where(np.isnan(chances[0]), "", np.array(STATES)[chances.argmax(axis=0)])
        return {"state": state, **dict(zip(CHANCES, chances, strict=True))}


class Decoder:
    """Learns an animal's states from its first draws, and then reads them from each batch."""

    def __init__(self, first: Paths, seed: int) -> None:
        self._grid, self._turn = first.grid, 0
        still = _Stillness.of(first[:10])
        self._readings = [_Reading.of(first, limit, still.limit, joined) for limit, joined in still.readings]
        (self._rng,) = first.track.generator(seed).spawn(1)
        few, self._chains = max(_LEARNING_STEPS // len(first.elapsed), 3), []
        for turn, reading in enumerate(self._readings):
            own = first.points[(turn * few + np.arange(min(few, len(first)))) % len(first)]
            self._chains.append(_learn(reading.codes(own), reading.joined))
        self._sums = np.zeros((len(first.elapsed) - 1, len(STATES)))

    def states(self, paths: Paths) -> NDArray[np.int8]:
        """(draws, steps): a plausible sequence of states for each path."""
        states = np.empty((len(paths), len(self._sums)), np.int8)
        for turn, (reading, chain) in enumerate(zip(self._readings, self._chains, strict=True)):
            own = slice((turn - self._turn) % len(self._chains), None, len(self._chains))
            codes = reading.codes(paths.points[own])
            states[own] = decode(codes, *chain, self._rng.random(codes.shape, np.float32), self._sums)
        self._turn += len(paths)
        return states

    def behaviour(self) -> Behaviour:
        """From all the paths whose `states` were read."""
        time, counted = self._grid
        chances = np.where(counted, self._sums.T / self._sums.sum(axis=1), np.nan)
        steps = np.pad(chances, [(0, 0), (1, 1)], constant_values=np.nan)
        # The end of a segment has one step beside it. A fix that stands alone has none, and stays blank.
        ends = ~np.pad(counted[1:] & counted[:-1], 1)
        times = np.append((time[1:] + time[:-1])[counted] / 2, time[ends])
        values = np.hstack([chances[:, counted], np.fmax(steps[:, 1:], steps[:, :-1])[:, ends]])
        order = np.argsort(times, kind="stable")
        return Behaviour(times[order], values[:, order])


class _Reading(NamedTuple):
    """One way of binning steps."""

    counted: Flags
    rows: NDArray[np.int32]
    limit: float  # of a still step
    exact: float  # the same if positions were exact
    joined: int

    @classmethod
    def of(cls, paths: Paths, limit: float, exact: float, joined: int) -> Self:
        step, segment = np.arange(len(paths.elapsed) - 1, dtype=np.int32), paths.segment
        first, end = (np.searchsorted(segment, segment[:-1], side) for side in ("left", "right"))
        rows = step + np.array([-((joined - 1) // 2), joined // 2 + 1, -joined, joined], np.int32)[:, None]
        return cls(paths.grid.counted, rows.clip(first, end - 1, out=rows), limit, exact, joined)

    def codes(self, points: Points) -> Codes:
        return _binned(np.ascontiguousarray(points), self.counted, self.rows, self.limit, self.exact)


def time_in_states(states: NDArray[np.int8], grid: Grid, firsts: Integers) -> Floats:
    """(draws, `STATES`, windows), for windows that run from each of these steps to the next of them."""
    spans = np.diff(grid.time) * grid.counted
    return np.stack([np.add.reduceat((states == k) * spans, firsts, axis=1) for k in range(len(STATES))], 1)


class _Stillness(NamedTuple):
    limit: float  # of a still step, if positions were exact
    doubt: float

    @classmethod
    def of(cls, paths: Paths) -> Self:
        limit, doubt = max(_OF_STRIDE * stride(paths.steps), 1e-300), position_doubt(paths.points)
        # At the fixes, since it is their error that hides a small step. A silence hides a step of any size.
        doubt = doubt[nearest(paths.elapsed, paths.track.time)]
        if paths.track.length_unit != "m" or not paths.track.clock.calendar:
            return cls(limit, float(np.median(doubt)))
        span = float(np.median(np.diff(paths.elapsed)))
        share = span / (span + _SHIFT_TIME)
        return cls(max(limit, share * _SHIFT), share * float(np.median(doubt)))

    @property
    def readings(self) -> list[tuple[float, int]]:
        """The longest still step and the number of steps joined, for each reading of the doubt.

        Joining shows slow movement but blurs the ends of a rest, so the readings differ in that too.
        """
        if self.doubt <= self.limit:
            return [(math.hypot(self.limit, _OF_DOUBT[1] * self.doubt), 1)]
        most = math.ceil(min(self.doubt / self.limit / _BLURRED, _MOST_JOINED))
        joins = most, (most + 1) // 2, 1
        return [(math.hypot(self.limit, k * self.doubt), n) for k, n in zip(_OF_DOUBT, joins, strict=True)]


class _Chain(NamedTuple):
    emissions: Floats  # (codes, states)
    switches: Floats  # (from, to)
    shares: Floats  # of the time

    @classmethod
    def fitted(cls, counts: Floats, moves: Floats, shown: Flags, joined: int) -> Self:
        """The M step, within the bounds, from the expected counts of each code and each switch."""
        counts = counts[:_UNSEEN].T.reshape(len(STATES), len(_LENGTHS), -1) + 1e-9
        by_length = counts.sum(axis=2)
        lengths, turns = _length_laws(by_length), _turn_laws(counts.sum(axis=1)[:, :-1])
        if joined > 1:
            # Joined steps overlap, so each counts for a part.
            lengths, turns = lengths ** (1 / joined), turns ** (1 / joined)
        emissions = np.ones((_UNSEEN + 1, len(STATES)))
        emissions[:_UNSEEN] = (lengths[:, :, None] * turns[:, None]).reshape(len(STATES), -1).T
        shares = (by_length.sum(axis=1) + 0.1) * shown
        switches = (moves + 0.1) * shown * (1 - _STAYS)
        leaving = switches.sum(axis=1, keepdims=True)
        switches /= np.maximum(leaving + moves.diagonal()[:, None] + 1, leaving / (1 - _LEAST_STAY))
        switches += _STAYS * (1 - switches.sum(axis=1))
        return cls(emissions * shown, switches, shares / shares.sum())


def _length_laws(counts: Floats) -> Floats:
    """The chance of a still step, then a gamma law, by Thom's approximation to its likeliest shape."""
    still = np.clip(
        counts[:, 0] / counts.sum(axis=1), [_STILL_AT_REST, 1e-3, 1e-3], [0.999, *[_STILL_ON_MOVE] * 2]
    )
    weights, lengths = counts[:, 1:] / counts[:, 1:].sum(axis=1, keepdims=True), _LENGTHS[1:] - 1
    mean = weights @ lengths
    spread = np.maximum(np.log(mean) - weights @ np.log(lengths), 1e-3)
    shape = np.clip((1 + np.sqrt(1 + 4 * spread / 3)) / (4 * spread), 0.8, 10)[:, None]
    mean = np.clip(mean, [0, 1.5, 1.5], [1, np.inf, np.inf])[:, None]
    logs = (shape - 1) * np.log(lengths) - shape * lengths / mean + np.log(_LENGTHS[1:])
    laws = _with_strays(np.exp(logs - logs.max(axis=1, keepdims=True)), np.ones(len(lengths)), 0.01)
    return np.column_stack([still, (1 - still[:, None]) * laws])


def _turn_laws(counts: Floats) -> Floats:
    """Von Mises laws over the bins, by Banerjee's approximation to the likeliest concentration."""
    cosine = counts @ _COSINES / counts.sum(axis=1)
    cosine = np.clip(cosine, [-0.6, -0.6, _TRAVEL_TURNS], [0.6, _SEARCH_TURNS, 0.99])[:, None]
    concentration = cosine * (2 - cosine**2) / (1 - cosine**2)
    laws = _with_strays(_TURN_WIDTHS * np.exp(concentration * (_COSINES - 1)), _TURN_WIDTHS, 0.02)
    return np.column_stack([laws, np.ones(len(STATES))])


def _with_strays(laws: Floats, anywhere: Floats, share: float) -> Floats:
    """So that one odd step never forces a switch."""
    return np.asarray(
        (1 - share) * laws / laws.sum(axis=1, keepdims=True) + share * anywhere / anywhere.sum()
    )


def _learn(codes: Codes, joined: int) -> _Chain:
    draws, size = codes.shape
    if codes.size > 2 * _LEARNING_STEPS:
        codes = np.ascontiguousarray(codes[:, spread_stretches(size, 15, _LEARNING_STEPS // 30)])
    seen = np.bincount(codes.ravel(), minlength=_UNSEEN + 1).astype(float)
    length, turn = np.divmod(np.arange(_UNSEEN + 1), _TURN_BINS + 1)
    moving, straight = length > 0, turn < _TURN_BINS // 4
    guess = np.column_stack([~moving, moving * (1 - 0.8 * straight), moving * (0.1 + 0.8 * straight)])
    shown = np.ones(len(STATES), bool)
    moves = (_STAYS + 0.05) * codes.size
    height, counts, moves = _maximise(codes, guess * seen[:, None], moves, shown, joined)
    # A long track that was only sampled has that much more evidence.
    price = _EVIDENCE * math.log(size + 1) * draws * codes.shape[1] / size
    for state in np.argsort(counts.sum(axis=0))[:-1]:
        fewer = shown & (np.arange(len(STATES)) != state)
        without = _maximise(codes, counts, moves, fewer, joined, height - price)
        if without[0] > height - price:
            shown, (height, counts, moves) = fewer, without
    return _Chain.fitted(counts, moves, shown, joined)


def _maximise(
    codes: Codes, counts: Floats, moves: Floats, shown: Flags, joined: int, goal: float = -math.inf
) -> tuple[float, Floats, Floats]:
    """EM. It gives up once the log-likelihood climbs too slowly to reach the `goal`."""
    height = -math.inf
    for left in reversed(range(_ITERATIONS)):
        before, (height, counts, moves) = (
            height,
            expected_counts(codes, *_Chain.fitted(counts, moves, shown, joined)),
        )
        if height - before < max(_TOLERANCE * codes.size, (goal - height) / max(left, 1)):
            break
    return height, counts, moves


@compiled
def _binned(paths: Points, counted: Flags, rows: NDArray[np.int32], limit: float, exact: float) -> Codes:
    """`rows` gives the points between which each step is measured, and those before and after its turn."""
    codes, lengths = np.full((len(paths), len(counted)), _UNSEEN, np.int16), np.empty(len(counted))
    for d in range(len(paths)):
        path = paths[d]
        for i in range(len(counted)):
            lengths[i] = polar(path[rows[1, i]] - path[rows[0, i]])[0] / limit if counted[i] else math.inf
        for i in range(len(counted)):
            if not counted[i]:
                continue
            length, first, last, size, turn = lengths[i], rows[2, i], rows[3, i], 0, _TURN_BINS
            if length <= 1.0:
                first, last = _slow_stretch(lengths, i)
                length = min(_drift(path, first, i + 1, limit, exact), _drift(path, i, last, limit, exact))
            if length > 1.0:
                size = int(min(1 + math.log2(length) * _BINS_AN_OCTAVE, len(_LENGTHS) - 1))
                before, after = path[i] - path[first], path[last] - path[i]
                both = math.sqrt(dot(before, before) * dot(after, after))
                if 0 < both < math.inf:
                    half_sine = math.sqrt(max(0.5 - 0.5 * dot(before, after) / both, 0.0))
                    turn = min(int(half_sine * _TURN_BINS), _TURN_BINS - 1)
            codes[d, i] = size * (_TURN_BINS + 1) + turn
    return codes


@inlined
def _slow_stretch(lengths: Floats, step: int) -> tuple[int, int]:
    """The first and last points of the slow steps about this one."""
    first, last = step, step + 1
    while first > max(step - _DRIFT_STEPS, 0) and lengths[first - 1] < _SLOW:
        first -= 1
    while last < min(step + 1 + _DRIFT_STEPS, len(lengths)) and lengths[last] < _SLOW:
        last += 1
    return first, last


@inlined
def _drift(path: Points, first: int, last: int, limit: float, exact: float) -> float:
    """The way from one point to another, over the most that rest explains."""
    explained = math.sqrt(((last - first) * exact) ** 2 + (_DRIFT * limit) ** 2)
    return polar(path[last] - path[first])[0] / explained
