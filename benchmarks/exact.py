"""The adaptive model's fast method, and a default Bayesian fit, against a long run of the exact sampler.

    uv run python benchmarks/exact.py [TRACK...]

A track is a name under ../shared/tracks/benchmark. Parameters are compared on the log scale, in SDs of
the long run's posterior. Positions are compared at the times of the withheld GPS fixes, as a share of the
long run's root mean square error there.
"""

import os

os.environ.update(OMP_NUM_THREADS="1", OPENBLAS_NUM_THREADS="1")

import runpy
import time
from pathlib import Path

import click
import numpy as np
import pandas as pd
from pyproj import Geod

import truepath as tp

FOLDER = Path(__file__).resolve().parents[2] / "shared/tracks"
TRACKS = (
    "argos/harbour_seal_2016_3014",
    "classes/green_turtle_205544_classes",
    "gps/albatross_2131_2131",
    "gps/jaguar_brutus",
)


def timed(fitter, fixes, **options):
    began = time.process_time()
    return fitter(fixes, **options), time.process_time() - began


def convergence(fit):
    found = fit.diagnostics
    sizes = found[["ess_bulk", "ess_tail"]].min(axis=1)
    return {"worst R-hat": found["r_hat"].max(), "least ESS": sizes.min(), "median ESS": sizes.median()}


def parameters(fit, exact):
    """Each estimate's shift in posterior SDs, and its interval's width as a multiple of the exact one."""
    ours, theirs = (
        np.log(f.parameters.set_index("parameter")[["estimate", "low", "high"]]) for f in (fit, exact)
    )
    sd = pd.Series({name: np.log(draws).std() for name, draws in exact.chains.items()})
    shift = (ours["estimate"] - theirs["estimate"]) / sd
    return pd.DataFrame(
        {"shift": shift, "width": (ours["high"] - ours["low"]) / (theirs["high"] - theirs["low"])}
    )


def positions(ours, theirs):
    metres = Geod(ellps="WGS84").inv(ours["lon"], ours["lat"], theirs["lon"], theirs["lat"])[2]
    shift = metres / np.hypot(theirs["sd_east"], theirs["sd_north"])
    size = np.sqrt(ours["major_95"] * ours["minor_95"] / (theirs["major_95"] * theirs["minor_95"]))
    return {"median shift": shift.median(), "95% shift": shift.quantile(0.95), "region radius": size.median()}


@click.command(help=__doc__)
@click.argument("tracks", nargs=-1)
@click.option("--draws", default=3000, show_default=True, help="In each chain of the long run.")
def main(tracks, draws):
    score = runpy.run_path(str(FOLDER / "score.py"))
    for number, name in enumerate(tracks or TRACKS):
        fixes = tp.read(FOLDER / f"benchmark/{name}.fixes.csv")
        truth = score["read"](FOLDER / f"benchmark/{name}.truth.csv").sort_values("time")
        if not number:
            tp.sample(fixes[:50], draws=10, burn_in=0).predict()  # loads the compiled code
        runs = {
            "fast": timed(tp.fit, fixes),
            "default": timed(tp.sample, fixes),
            "long": timed(tp.sample, fixes, draws=draws, burn_in=draws // 10, seed=1),
        }
        placed = {run: fit.predict(at=truth[["id", "time"]]) for run, (fit, _) in runs.items()}
        rows = {
            run: {
                "seconds": seconds,
                **score["score_track"](truth, placed[run]),
                **(positions(placed[run], placed["long"]) if run != "long" else {}),
                **(convergence(fit) if run != "fast" else {}),
            }
            for run, (fit, seconds) in runs.items()
        }
        shifts = {run: parameters(runs[run][0], runs["long"][0]) for run in ("fast", "default")}
        print(f"\n{name}, {len(fixes):,} fixes")
        for table in (pd.DataFrame(rows).T, pd.concat(shifts, axis=1)):
            print(table.round(3).to_string(na_rep=""), flush=True)


if __name__ == "__main__":
    main()
