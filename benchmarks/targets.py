"""The targets for speed, each measured as a row of (job, figure, target)."""

import numpy as np

import truepath as tp
from benchmarks import peers
from benchmarks.herds import herd, herd_file
from benchmarks.meter import truepath
from truepath.models import MODELS


def against_peers():
    for job, peer, target, *calls in peers.contests(200_000):
        ours, theirs = peers.seconds(*calls, rounds=3)
        figure = f"{1e3 * ours:.1f} ms, {theirs / ours:.1f} times {peer}"
        yield f"{job}, 200,000 fixes", figure, f"{target} times"
    for name in MODELS:
        taken = peers.short_fits(name, rounds=3)
        figure = f"{np.median(taken):.1f} ms, slowest of {len(taken)} {taken.max():.0f} ms"
        yield f"`tp.fit`, `{name}`, 100 fixes", figure, "3 ms"


def default_model(tag):
    for animals, count in ((10, 100), (5, 2000), (1, 20_000)):
        fixes = herd(tag, animals, count)
        (seconds,) = peers.seconds(lambda fixes=fixes: tp.fit(fixes).predict(), rounds=2)
        job = f"`adaptive`, fit and prediction, tracks of {count:,} fixes"
        yield job, f"{1e3 * seconds / len(fixes):.3f} ms a fix", "0.1 ms"


def fit_command(tag, folder, animals, fixes, **environment):
    file = herd_file(tag, animals, fixes, folder)
    return truepath("fit", file, "--out", folder / "out", "--no-report", **environment)


def start_up(tag, folder):
    yield "`truepath --help`", str(min(truepath("--help") for _ in range(3))), "0.3 s"
    yield (
        "`truepath fit`, 1,000 fixes",
        str(min(fit_command(tag, folder, 1, 1000) for _ in range(3))),
        "2.5 s",
    )
    cold = fit_command(tag, folder, 1, 1000, NUMBA_CACHE_DIR=str(folder / "cold"))
    figure = f"{cold}, {'with' if 'Compiling' in cold.answer else 'no'} message"
    yield "the same, as the first run after install", figure, "30 s more"


def many_animals(tag, folder):
    yield "`truepath fit`, 500 animals of 2,000 fixes", str(fit_command(tag, folder, 500, 2000)), "90 s, 2 GB"


def long_track(tag, folder):
    yield "`truepath fit`, 1,000,000 fixes", str(fit_command(tag, folder, 1, 1_000_000)), "180 s, 2 GB"
    yield (
        "`truepath fit`, 100,000 fixes",
        str(fit_command(tag, folder, 1, 100_000)),
        "a twelfth of that or more",
    )


def targets(tag, folder):
    yield from against_peers()
    yield from default_model(tag)
    for commands in (start_up, many_animals, long_track):
        yield from commands(tag, folder)
