"""truepath's Gaussian core beside celerite2 and statsmodels, on one track, in turn, on one core.

    uv run python benchmarks/peers.py

Each peer does the same job in its own quickest way. celerite2's Matérn-3/2 process is the nearest
that it has to `irw`: both axes share one factorisation, its length scale is held long, and L-BFGS-B
starts from the true sigma and tau. Against `ctcrw` it also fits the length scale. statsmodels is given its
matrices ready-made and takes each axis as a model of two states. truepath's fits begin at a
DataFrame, have no starting values, and end with the table of parameters and intervals.
"""

import os

os.environ.update(OMP_NUM_THREADS="1", OPENBLAS_NUM_THREADS="1")

import pickle
import subprocess
import time
from functools import cache, partial
from pathlib import Path
from typing import Any, NamedTuple

import click
import numpy as np
import pandas as pd
from statsmodels.tsa.statespace.kalman_smoother import SMOOTHER_STATE, SMOOTHER_STATE_COV
from statsmodels.tsa.statespace.simulation_smoother import SIMULATION_STATE, SimulationSmoother

import truepath as tp
from truepath.inference.state_space import StateSpace
from truepath.models import MODELS
from truepath.simulation import observe, simulate
from truepath.tracks.measurements import Measurements

TRUTH = {"beta": 0.3, "gamma": 0.7, "sigma": 1.0, "tau": 2.0, "tau_position": 10.0, "tau_velocity": 1.0}
LONG = 300.0


def track(name, size, seed=0):
    model, rng = MODELS[name], np.random.default_rng(seed)
    times = (np.ones(size) if model.even_steps else 0.05 + rng.exponential(size=size)).cumsum()
    parameters = {each.name: TRUTH[each.name] for each in (model.sigma, *model.shape_parameters)}
    parameters["sigma"] *= 20 if "tau_position" in parameters else 1
    fixes = observe(simulate(name, parameters, times, rng), rng, TRUTH["tau"]).points
    return pd.DataFrame({"time": times, "x": fixes.real, "y": fixes.imag})


class Timed(NamedTuple):
    """From a job that ran in another process."""

    answer: Any
    seconds: float


@cache
def celerite_process():
    command = ["uv", "run", "--quiet", "--script", Path(__file__).with_name("celerite_peer.py")]
    return subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE)


def celerite(*job):
    process = celerite_process()
    pickle.dump((job[0], job[1:]), process.stdin)
    process.stdin.flush()
    return Timed(*pickle.load(process.stdout))


def statsmodels_axes(times, axes):
    steps = MODELS["irw"].steps(np.append(np.diff(times), 1.0))
    models = []
    for axis in axes:
        model = SimulationSmoother(k_endog=1, k_states=2)
        model.bind(axis[:, None].copy())
        model["design"], model["obs_cov"], model["selection"] = [[1.0, 0.0]], [[TRUTH["tau"] ** 2]], np.eye(2)
        model["transition"] = np.array([[np.ones(len(times)), steps[0]], [np.zeros(len(times)), steps[1]]])
        model["state_cov"] = TRUTH["sigma"] ** 2 * steps[[[2, 3], [3, 4]]]
        model.initialize_diffuse()
        models.append(model)
    return models


def seconds(*jobs, rounds):
    """Each job's least processor time, over rounds in which they take turns."""
    best = [np.inf] * len(jobs)
    for _ in range(rounds):
        for index, job in enumerate(jobs):
            began = time.process_time()
            found = job()
            taken = found.seconds if isinstance(found, Timed) else time.process_time() - began
            best[index] = min(best[index], taken)
    return best


def fit(fixes, name):
    return tp.fit(fixes, model=name).parameters


def short_fits(name, rounds):
    """Milliseconds for each of 20 tracks of 100 fixes."""
    jobs = [partial(fit, track(name, 100, seed), name) for seed in range(20)]
    return 1e3 * np.array(seconds(*jobs, rounds=rounds))


def contests(size):
    """The job, the peer, how many times faster we mean to be, our call and theirs."""
    fixes = track("ctcrw", size)
    times, *axes = (fixes[name].to_numpy().copy() for name in fixes)
    space = StateSpace(MODELS["irw"], Measurements.of_unknown_error(times, axes[0] + 1j * axes[1]))
    values, rng = np.array([TRUTH["sigma"], TRUTH["tau"]]), np.random.default_rng(0)
    models = statsmodels_axes(times, axes)
    samplers = [model.simulation_smoother(SIMULATION_STATE) for model in models]

    def their_smoother():
        return [model.smooth(SMOOTHER_STATE | SMOOTHER_STATE_COV) for model in models]

    theirs = their_smoother()[0].smoothed_state[0]
    np.testing.assert_allclose(space.smooth(values, times).position.real, theirs, atol=1e-3)
    ours = fit(fixes, "irw")["estimate"]
    np.testing.assert_allclose(ours, celerite("fit", times, axes, values, LONG).answer, rtol=0.05)

    likelihood, their_fit = partial(space.log_likelihood, values), partial(celerite, "fit", times, axes)
    yield (
        "irw likelihood",
        "celerite2",
        3,
        likelihood,
        partial(celerite, "likelihood", times, axes, *values, LONG),
    )
    yield "irw likelihood", "statsmodels", 50, likelihood, lambda: [model.loglike() for model in models]
    yield "irw fit", "celerite2", 8, partial(fit, fixes, "irw"), partial(their_fit, values, LONG)
    yield "smoothing", "statsmodels", 30, partial(space.smooth, values, times), their_smoother
    draw = partial(space.draw, values, times, 1, rng)
    yield "a path draw", "statsmodels", 30, draw, lambda: [sampler.simulate() for sampler in samplers]
    yield "ctcrw fit", "celerite2", 3, partial(fit, fixes, "ctcrw"), partial(their_fit, [*values, LONG])


@click.command(help=__doc__)
@click.option("--fixes", default=200_000, show_default=True)
@click.option("--rounds", default=5, show_default=True)
def main(fixes, rounds):
    print(f"| job, {fixes:,} fixes | truepath (ms) | peer | its time (ms) | times faster | target |")
    print("| --- " * 6 + "|")
    for job, peer, target, *calls in contests(fixes):
        ours, theirs = seconds(*calls, rounds=rounds)
        print(f"| {job} | {1e3 * ours:.1f} | {peer} | {1e3 * theirs:.0f} | {theirs / ours:.1f} | {target} |")
    print("\n| `tp.fit(...).parameters`, 20 tracks of 100 fixes | median (ms) | slowest (ms) | target (ms) |")
    print("| --- " * 4 + "|")
    for name in MODELS:
        taken = short_fits(name, rounds)
        print(f"| {name} | {np.median(taken):.1f} | {taken.max():.1f} | 3 |")


if __name__ == "__main__":
    main()
