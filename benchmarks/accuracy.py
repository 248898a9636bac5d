"""How close the default model comes to GPS, and how often its regions cover, beside the R packages.

    uv run python -m benchmarks.accuracy BENCHMARK_FOLDER [--left-out] [--figure PNG]

Each loss is a ratio to the strongest peer's, by the benchmark's own score.py, and draws are judged by its
score_draws.py. With --left-out, each Argos track is also fitted with coefficients calibrated from scratch on
the other species alone.
"""

import tempfile
import time
from pathlib import Path

import click
import numpy as np
import pandas as pd
from matplotlib.figure import Figure

import truepath as tp
from benchmarks.double_tagged import pairs, score, score_draws, scorer
from truepath.models.adaptive.calibration import calibrate_on
from truepath.outputs.figures import style
from truepath.run.calibrating import double_tagged
from truepath.tracks.sensors.argos import table_text

GROUPS = ("argos", "classes", "gps")


def species(name):
    return name.split("_")[0]


def scores(group, tables=None, draws=False):
    rows = {}
    for fixes, truth in pairs(group):
        name, began = fixes["id"].iloc[0], time.process_time()
        fit = tp.fit(fixes, calibration=tables and tables[species(name)])
        rows[name] = score(group, fit, truth) | {"fixes": len(fixes), "seconds": time.process_time() - began}
        rows[name] |= score_draws(group, fit, fixes, truth) if draws else {}
    return pd.DataFrame(rows).T


def summary(group, ours, peers):
    losses = scorer(group)["LOSSES"]
    return {
        **scorer(group)["ratios"](ours, peers)[losses].max(),
        "coverage": ours["coverage"].mean(),
        "share_over_0.88": (ours["coverage"] > 0.88).mean(),
        "worst_mean_error": (ours["mean_error"] / best_peers(peers)["mean_error"]).max(),
        "ms_a_fix": 1e3 * ours["seconds"].sum() / ours["fixes"].sum(),
        **(scorer(group, "score_draws")["summary"](ours.loc[:, "energy":]) if "energy" in ours else {}),
    }


def best_peers(peers):
    """For each track, the row of the peer with the least mean error."""
    return peers[peers["converged"]].sort_values("mean_error").groupby("track").first()


def left_out_tables(group, folder):
    tracks, tables = double_tagged(sorted(group.glob("*.csv"))), {}
    for kind in sorted({species(track.id) for track in tracks}):
        table = calibrate_on([track for track in tracks if species(track.id) != kind], from_scratch=True)
        tables[kind] = folder / f"{kind}.toml"
        tables[kind].write_text(table_text(table))
    return tables


@style.house_style
def draw(found, best, path):
    ours = pd.concat(found, names=["group", "track"]).reset_index().iloc[::-1]
    theirs, rows = best.loc[ours["track"]], np.arange(len(ours))
    figure = Figure(figsize=(8.5, 8.5))
    error, coverage = figure.subplots(1, 2, sharey=True)
    mine = {"color": style.ESTIMATE["color"], "linestyle": "none", "marker": "o", "label": "truepath"}
    peer = {
        **mine,
        "color": style.BASELINE["color"],
        "marker": "x",
        "label": "the best R package on that track",
    }
    error.plot(ours["mean_error"].to_numpy() / theirs["mean_error"], rows, **mine)
    error.plot(np.ones(len(rows)), rows, **peer)
    coverage.axvline(0.95, **style.TRUTH)
    coverage.plot(theirs["coverage"], rows, **peer)
    coverage.plot(ours["coverage"], rows, **mine)
    error.set(title="Mean error, relative to the best peer's", xlim=(0.4, 1.4), ylim=(-1, len(rows)))
    error.set_yticks(
        rows, ours["group"] + ": " + ours["track"].str.removesuffix("_classes").str.replace("_", " ")
    )
    coverage.set(title="GPS positions inside the 95% region", xlim=(0.25, 1.02))
    style.save_figure(style.legend_below(error), path)


@click.command(help=__doc__)
@click.argument("folder", type=click.Path(exists=True, path_type=Path))
@click.option("--left-out", is_flag=True)
@click.option("--figure", type=click.Path(path_type=Path))
def main(folder, left_out, figure):
    peers = pd.read_csv(folder / "peers.csv")
    # Compile before anything is timed.
    tp.fit(next(pairs(folder / "classes"))[0]).predict()
    found = {(name, "shipped"): scores(folder / name, draws=True) for name in GROUPS}
    if left_out:
        with tempfile.TemporaryDirectory() as scratch:
            tables = left_out_tables(folder / "argos", Path(scratch))
            found |= {(name, "species left out"): scores(folder / name, tables, True) for name in GROUPS[:2]}
    for key, ours in found.items():
        print(*key, ours.round(2).to_string(), sep="\n", end="\n\n")
    table = pd.DataFrame({key: summary(folder / key[0], ours, peers) for key, ours in found.items()})
    print(table.round(3).to_string())
    if figure:
        draw({name: found[name, "shipped"] for name in GROUPS}, best_peers(peers), figure)


if __name__ == "__main__":
    main()
