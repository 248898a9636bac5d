"""Does the adaptive model cost anything where its extras are not needed?

    uv run python -m benchmarks.no_harm [TRACKS_FOLDER]

First on tracks from a plain Gaussian CTCRW, against that model at its true parameters. Then, given the folder
of double-tagged Argos tracks, against `ctcrw` on each track thinned to half, and on each with its errors
replaced by independent ones of the stated size, around a path through its GPS positions.
"""

from itertools import product
from pathlib import Path

import click
import numpy as np
import pandas as pd

import truepath as tp
from benchmarks.double_tagged import pairs, score
from truepath.earth.frames import WGS84
from truepath.simulation import observe, simulate


def gaussian_trial(beta, tau, seed, fixes=1000):
    """The ratio of mean errors, adaptive to true model, and the coverage, at the fixes and between them."""
    rng = np.random.default_rng(seed)
    times, values = rng.exponential(0.5, 2 * fixes).cumsum(), {"beta": beta, "sigma": np.sqrt(2 * beta)}
    truth = simulate("ctcrw", values, times, rng)
    seen = observe(truth.take(np.arange(0, len(times), 2)), rng, tau)
    table = pd.DataFrame({"time": seen.times, "x": seen.points.real, "y": seen.points.imag})
    ours, best = (
        fit.predict(at=pd.DataFrame({"time": times}))
        for fit in (tp.fit(table), tp.fit(table, "ctcrw", fixed={**values, "tau": tau}))
    )
    missed, least = (truth.points - (each["x"] + 1j * each["y"]).to_numpy() for each in (ours, best))
    turned = missed * np.exp(-1j * np.radians(90 - ours["orientation"].to_numpy()))
    inside = np.hypot(turned.real / ours["major_95"], turned.imag / ours["minor_95"]) <= 1
    return np.abs(missed).mean() / np.abs(least).mean(), inside.mean()


def with_independent_errors(fixes, truth, rng):
    fixes = fixes[fixes["time"].between(truth["time"].min(), truth["time"].max())].dropna(subset="semi_major")
    path = tp.fit(truth.assign(sensor="gps")).draw(1, at=pd.concat([fixes, truth])[["time"]])
    along, across = fixes[["semi_major", "semi_minor"]].to_numpy().T * rng.normal(
        0, 0.5**0.5, (2, len(fixes))
    )
    bearing = fixes["orientation"].to_numpy() + np.degrees(np.arctan2(across, along))
    start = path[: len(fixes)]
    lon, lat, _ = WGS84.fwd(
        start["lon"].to_numpy(), start["lat"].to_numpy(), bearing, np.hypot(along, across)
    )
    return fixes.assign(lon=lon, lat=lat), path[len(fixes) :]


@click.command(help=__doc__)
@click.argument("folder", required=False, type=click.Path(exists=True, path_type=Path))
def main(folder):
    rows = {
        (beta, tau): np.mean([gaussian_trial(beta, tau, seed) for seed in range(5)], axis=0)
        for beta, tau in product([0.03, 0.3, 3], [0.03, 0.3, 3])
    }
    table = pd.DataFrame(rows, index=["error_ratio", "coverage"]).T.rename_axis(["beta", "tau"])
    print(table.round(3), end="\n\n")
    rng, rows = np.random.default_rng(0), []
    for fixes, truth in pairs(folder) if folder else ():
        cases = {
            "as given": (fixes, truth),
            "thinned": (fixes[rng.random(len(fixes)) < 0.5], truth),
            "independent": with_independent_errors(fixes, truth, rng),
        }
        for case, (given, wanted) in cases.items():
            ours = tp.fit(given)
            mine, theirs = (score(folder, fit, wanted) for fit in (ours, tp.fit(given, "ctcrw")))
            ratios = {f"{loss}_ratio": mine[loss] / theirs[loss] for loss in ("mean_error", "region_score")}
            copying = ours.parameters.set_index("parameter")["estimate"]["copying"]
            rows.append({"case": case, **ratios, "coverage": mine["coverage"], "copying": copying})
    if rows:
        print(pd.DataFrame(rows).groupby("case").agg(["median", "min", "max"]).round(2).to_string())


if __name__ == "__main__":
    main()
