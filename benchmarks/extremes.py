"""Try to break the fit on simulated tracks of extreme size, timing, error and position.

    uv run python -m benchmarks.extremes --tracks 10000 [--model NAME]

The models take turns. A track is broken if fitting it raises, warns, or gives a number that is not finite in
its parameters, positions or draws. A hang ends the run with a traceback. A Gaussian fit is also held against
a search that shares only the likelihood and its bounds with it: L-BFGS-B from many random starts.

Each track is then asked one of the questions, in turn. That may end in a message, but not in a fault, an
infinite number, or an interval that is the wrong way round.
"""

import faulthandler
import time
import warnings
from collections import Counter
from typing import NamedTuple

import click
import numpy as np
import pandas as pd
from scipy.optimize import minimize

import truepath as tp
from benchmarks.extreme_questions import QUESTIONS, ask
from benchmarks.extreme_tracks import extreme_track
from truepath.models import MODELS
from truepath.run.jobs import MODEL_NAMES

CLOSE_ENOUGH = 0.01
HANG_SECONDS = 300


class Trial(NamedTuple):
    seed: int
    model: str
    fixes: int
    verdict: str  # ok, short (of the search's likelihood), refused or broken
    detail: str = ""
    seconds: float = 0.0


def trial(seed, model=None, most_fixes=10_000, question=None):
    model = model or list(MODELS)[seed % len(MODELS)]
    fixes = extreme_track(seed, model in MODELS and MODELS[model].even_steps, most_fixes)
    began = time.process_time()
    try:
        with warnings.catch_warnings(action="error"):
            fit = tp.fit(fixes, model=model)
            at = _awkward_times(fixes["time"], np.random.default_rng(seed))
            for table in (fit.parameters, fit.predict(), fit.predict(at=at), fit.draw(2, at=at)):
                finite = np.isfinite(table.select_dtypes("number")).all()
                if not finite.all():
                    raise FloatingPointError(f"not finite: {', '.join(finite.index[~finite])}")
        if question:
            ask(question, fit, fixes, model)
    except Exception as error:
        refused = isinstance(error, tp.InputError) and "The fit failed" not in str(error)
        return Trial(
            seed, model, len(fixes), "refused" if refused else "broken", f"{question or ''} {error!r}"
        )
    seconds = time.process_time() - began
    if model in MODELS:
        (track,) = fit.tracks.values()
        surface, point = track.maximum.surface, track.maximum.optimum.point
        best, found = many_start_search(surface, seed)[0], surface(point[None])[0]
        if not best - found <= CLOSE_ENOUGH + 1e-14 * abs(best):
            return Trial(seed, model, len(fixes), "short", f"by {best - found:.3g} of {best:.3g}", seconds)
    return Trial(seed, model, len(fixes), "ok", "", seconds)


def many_start_search(surface, seed):
    """The best height and point, climbing from the best 4 of 200 random points and from 6 others."""
    size, nudge = len(surface.low), 1e-4
    offsets = nudge * np.vstack([np.zeros(size), np.eye(size), -np.eye(size)])

    def loss(point):
        heights = surface(point + offsets)
        # Far from the optimum the likelihood falls so steeply that a line search would be lost.
        heights = -np.arcsinh((np.maximum(heights, -1e300) - level) / 100) * 100
        return heights[0], (heights[1 : size + 1] - heights[size + 1 :]) / (2 * nudge)

    points = np.random.default_rng(seed).uniform(surface.low, surface.high, (200, size))
    heights = surface(points)
    level, bounds = heights.max(), list(zip(surface.low, surface.high, strict=True))
    starts = [*points[np.argsort(-heights)[:4]], *points[:6]]
    ends = np.array([minimize(loss, start, jac=True, method="L-BFGS-B", bounds=bounds).x for start in starts])
    heights = surface(ends)
    return heights.max(), ends[heights.argmax()]


def _awkward_times(times, rng):
    """Times within the first few intervals and some others, and past both ends."""
    values, span = times.array, times.iloc[-1] - times.iloc[0]
    rows = np.append(np.arange(min(len(times) - 1, 20)), rng.integers(len(times) - 1, size=20))
    between = values[rows] + (values[rows + 1] - values[rows]) * rng.random(len(rows))
    return pd.DataFrame({"time": [*between, values[0] - span / 10, values[-1] + span / 10]})


@click.command(help=__doc__)
@click.option("--tracks", default=10_000, show_default=True)
@click.option("--first-seed", default=0, show_default=True)
@click.option("--model", help="By default the models take turns.")
def main(tracks, first_seed, model):
    trials = []
    for seed in range(first_seed, first_seed + tracks):
        faulthandler.dump_traceback_later(HANG_SECONDS, exit=True)
        turn, own = divmod(seed, len(MODEL_NAMES))
        trials.append(trial(seed, model or MODEL_NAMES[own], question=list(QUESTIONS)[turn % len(QUESTIONS)]))
        if trials[-1].verdict != "ok":
            print(*trials[-1][:-1], flush=True)
    verdicts, slowest = Counter(each.verdict for each in trials), max(trials, key=lambda each: each.seconds)
    print(f"{dict(verdicts)}; slowest: seed {slowest.seed}, {slowest.fixes} fixes, {slowest.seconds:.2f} s")
    raise SystemExit(verdicts["broken"] > 0 or verdicts["short"] > 0.001 * tracks)


if __name__ == "__main__":
    main()
