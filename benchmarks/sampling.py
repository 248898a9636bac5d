"""Effective draws a second on the Bayesian tutorial's data, and how the cost grows with the fixes.

OMP_NUM_THREADS=1 python benchmarks/sampling.py [tutorial] [scaling] [real]
"""

import sys
import time
from pathlib import Path

import numpy as np
import pandas as pd

import truepath as tp
from truepath.simulation import RStream, observe, simulate

TRACKS = Path(__file__).resolve().parents[2] / "shared" / "tracks" / "benchmark"
VAGUE = tp.InverseGamma(0.001, 0.001)
PRIORS = {
    "tutorial's": {
        "priors": {"gamma": tp.Normal(0, 10), "sigma": VAGUE, "tau": VAGUE},
        "start": tp.Start(100, 100),
    },
    "default": {},
}
TARGETS = {"marginal": 25_000, "gibbs": 5_000}


def timed(fixes, model, **settings):
    """The whole call, diagnostics included, in CPU seconds."""
    began = time.process_time()
    fit = tp.sample(fixes, model, **settings)
    seconds, found = time.process_time() - began, fit.diagnostics
    return {
        "seconds": seconds,
        "draws": found.draws[0],
        "effective": found[["ess_bulk", "ess_tail"]].min(axis=None),
        "r_hat": found.r_hat.max(),
    }


def tutorial(seeds=15):
    """The median over seeds, for the worst parameter, in the worse of its bulk and its tails."""
    stream = RStream(6142)
    truth = simulate("crw", {"gamma": 0.7, "sigma": 4}, np.arange(1.0, 201), stream, axes=1)
    fixes, rows = observe(truth, stream, 6.0).table(), []
    for method, target in TARGETS.items():
        timed(fixes, "crw", method=method)
        for name, settings in PRIORS.items():
            runs = pd.DataFrame(timed(fixes, "crw", method=method, seed=s, **settings) for s in range(seeds))
            runs["a_second"] = runs.effective / runs.seconds
            rows.append({"method": method, "priors": name, **runs.median(), "target": target})
    return pd.DataFrame(rows)


def scaling(sizes=(1000, 10_000, 100_000, 1_000_000)):
    """ctcrw on unevenly spaced fixes, where every interval needs its own step."""
    rng, rows = np.random.default_rng(0), []
    for size in (sizes[0], *sizes):
        truth = simulate("ctcrw", {"beta": 0.3, "sigma": 2}, rng.exponential(size=size).cumsum(), rng)
        rows.append({"fixes": size, **timed(observe(truth, rng, 1.0).table(), "ctcrw")})
    return pd.DataFrame(rows[1:])


def real():
    """ctcrw on every benchmark track, many of which have a plateau or a ridge."""
    tracks = [tp.read(path) for path in sorted(TRACKS.glob("*/*.fixes.csv"))]
    timed(tracks[0], "ctcrw")
    return pd.DataFrame(timed(fixes, "ctcrw") for fixes in tracks).agg(["count", "min", "median", "max"])


if __name__ == "__main__":
    for part in (tutorial, scaling, real):
        if part.__name__ in sys.argv or len(sys.argv) == 1:
            print(part.__doc__, part().round(3).to_string(), sep="\n", end="\n\n")
