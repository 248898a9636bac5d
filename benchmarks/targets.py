"""The targets for speed, each measured as a row of (job, figure, target)."""

from functools import partial

import numpy as np

import truepath as tp
from benchmarks import peers
from benchmarks.herds import herd, herd_file
from benchmarks.meter import OURS, cost, truepath, workflow
from truepath.models import MODELS


def against_peers():
    for job, peer, target, *calls in peers.contests(200_000):
        ours, theirs = peers.seconds(*calls, rounds=3)
        figure = f"{1e3 * ours:.1f} ms, {theirs / ours:.1f} times {peer}"
        yield f"{job}, 200,000 fixes", figure, f"{target} times"
    # Its memory would count towards the commands'.
    peers.celerite_process().communicate()
    for name in MODELS:
        taken = peers.short_fits(name, rounds=3)
        figure = f"{np.median(taken):.1f} ms, slowest of {len(taken)} {taken.max():.0f} ms"
        yield f"`tp.fit`, `{name}`, 100 fixes", figure, "3 ms"


def fit_and_predict(fixes, cores=1):
    return tp.fit(fixes, cores=cores).predict()


def default_model(tag):
    short, long = herd(tag, 20, 100), herd(tag, 5, 2000)
    each = [partial(fit_and_predict, own) for _, own in short.groupby("id")]
    yield (
        "the default fit with `predict`, 100 fixes",
        f"{1e3 * np.median(peers.seconds(*each, rounds=2)):.0f} ms",
        "10 ms",
    )
    (seconds,) = peers.seconds(partial(fit_and_predict, long), rounds=2)
    yield "the same, tracks of 2,000", f"{1e3 * seconds / len(long):.3f} ms a fix", "0.06 ms"
    for animals, count in ((10, 2000), (1, 50_000)):
        one, two = (cost(partial(fit_and_predict, herd(tag, animals, count), cores)) for cores in (1, 2))
        results = "the same" if one.answer.equals(two.answer) else "other"
        figure = f"{one.seconds / two.seconds:.2f} times one core, with {results} results"
        yield f"the same on two cores, {animals} × {count:,} fixes", figure, "1.7 times"
    fixes = herd(tag, 1, 10_000)
    (seconds,) = peers.seconds(partial(peers.fit, fixes, "ctcrw"), rounds=3)
    yield "`ctcrw`, 10,000 fixes", f"{seconds:.3f} s", "0.06 s"


def commands(tag, folder, program):
    def fit(animals, fixes, *options, **environment):
        file = herd_file(tag, animals, fixes, folder)
        return truepath("fit", file, "--out", folder / "out", *options, program=program, **environment)

    def tracks():
        config = {"tracks": {"files": [str(herd_file(tag, 1, 100, folder))]}}
        return workflow(config, program)

    cold, warm = (fit(1, 100, NUMBA_CACHE_DIR=str(folder / f"cold {hash(program)}")) for _ in range(2))
    yield "compiling on the first run", f"{cold.seconds - warm.seconds:.0f} s", "20 s"
    yield "`--help`", str(min(truepath("--help", program=program) for _ in range(3))), "0.3 s"
    yield "`fit`, 100 fixes", str(min(fit(1, 100) for _ in range(3))), ""
    yield "`workflow tracks`, 100 fixes", str(min(tracks() for _ in range(3))), "4 s"
    gaussian = "--model", "irw", "--no-report"
    fit(1, 100, *gaussian)
    yield "`fit --model irw --no-report`, 1,000,000 fixes", str(fit(1, 1_000_000, *gaussian)), "8 s"
    yield "`fit`, 100,000 fixes", str(fit(1, 100_000)), "a twelfth of the next or more"
    yield "`fit`, 1,000,000 fixes", str(fit(1, 1_000_000)), "60 s, 1.5 GB"
    yield "`fit`, 500 animals of 2,000 fixes", str(fit(500, 2000)), "50 s, 1.2 GB"
    if program == OURS:
        study = "--ranges", "--trips", "--encounters", "1km", "--by", "sex"
        fit(2, 100, *study)
        yield "the same with ranges, trips, encounters and groups", str(fit(500, 2000, *study)), "100 s, 2 GB"


def targets(tag, folder, beside=None):
    yield from against_peers()
    yield from default_model(tag)
    theirs = commands(tag, folder, beside) if beside else iter(())
    for job, figure, target in commands(tag, folder, OURS):
        other = next(theirs, None)
        yield job, f"{figure}; beside it, {other[1]}" if other else figure, target
