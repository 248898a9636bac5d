"""The targets for speed, each measured as a row of (job, figure, target)."""

from functools import partial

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


def commands(tag, folder):
    def fit(animals, fixes, **environment):
        file = herd_file(tag, animals, fixes, folder)
        return truepath("fit", file, "--out", folder / "out", "--no-report", **environment)

    def best(command):
        return min(command().seconds for _ in range(3))

    yield "`truepath --help`", f"{best(partial(truepath, '--help')):.2f} s", "0.3 s"
    warm = best(partial(fit, 1, 1000))
    yield "`truepath fit`, 1,000 fixes", f"{warm:.1f} s", "2.5 s"
    cold = fit(1, 1000, NUMBA_CACHE_DIR=str(folder / f"cold {tag}"))
    figure = f"{cold.seconds - warm:.0f} s more, {'with' if 'Compiling' in cold.answer else 'no'} message"
    yield "the same, as the first run after install", figure, "30 s more"
    many = fit(500, 2000)
    figure = f"{many.seconds:.0f} s, {many.gigabytes:.1f} GB"
    yield "`truepath fit`, 500 animals of 2,000 fixes", figure, "90 s, 2 GB"
    tenth, whole = fit(1, 100_000), fit(1, 1_000_000)
    figure = f"{whole.seconds:.0f} s, {whole.gigabytes:.1f} GB"
    yield "`truepath fit`, one animal of 1,000,000 fixes", figure, "180 s, 2 GB"
    yield "the same, against 100,000 fixes", f"{whole.seconds / tenth.seconds:.1f} times the time", "12 times"


def targets(tag, folder):
    yield from against_peers()
    yield from default_model(tag)
    yield from commands(tag, folder)
