"""What a barrier does to real coastal tracks and to a fish that rounds a headland, and what it costs.

    uv run python -m benchmarks.barriers coasts BENCHMARK_FOLDER [--match NAME]
    uv run python -m benchmarks.barriers headland
    uv run python -m benchmarks.barriers sizes

Times are CPU seconds for the fit and its positions, with the shore's files already read.
"""

import runpy
import sys
import time
from pathlib import Path

import click
import numpy as np
import pandas as pd
import shapely

import truepath as tp
from benchmarks.double_tagged import pairs, score
from tests import coasts as made_up
from truepath.earth.barriers import Barrier


@click.group(help=__doc__)
def main():
    pass


def timed(fixes, **options):
    began = time.process_time()
    fit = tp.fit(fixes, **options)
    fit.predict()
    return fit, time.process_time() - began


@main.command()
@click.argument("folder", type=click.Path(exists=True, path_type=Path))
@click.option("--match", default="harbour_seal|narwhal")
def coasts(folder, match):
    sys.path.append(str(folder.resolve().parent))
    score_draws = runpy.run_path(str(folder.resolve().parent / "score_draws.py"))["score_track"]
    inland, group, rows = Barrier.of("land", tolerance=400), folder / "argos", {}
    chosen = [each for each in pairs(group) if each[0]["id"].iloc[:1].str.contains(match).all()]
    timed(chosen[0][0].iloc[:200], avoid="land")
    for fixes, truth in chosen:
        for avoid in (None, "land"):
            fit, seconds = timed(fixes, avoid=avoid)
            (own,) = fit.tracks.values()
            at_truth = own.track.clock.elapsed(truth["time"].dt.tz_localize(None).to_numpy())
            paths = own.paths(at_truth, 64, np.random.default_rng(1))
            drawn = score_draws(fixes, truth, paths.lon, paths.lat, 40.0)
            found = score(group, fit, truth)
            tables = {"positions": fit.predict(step="20min"), "draws": fit.draw(10, step="20min")}
            rows[own.track.id, avoid or "free"] = {
                **{name: found[name] for name in ("mean_error", "coverage")},
                **{name: drawn[name] for name in ("energy", "within_95", "distance_ratio")},
                **{
                    f"{name}_inland_%": 100 - 100 * inland.allows(*each[["lon", "lat"]].to_numpy().T).mean()
                    for name, each in tables.items()
                },
                "seconds": seconds,
            }
    table = pd.DataFrame(rows).T
    print(table.round(3).to_string(), table.groupby(level=1).mean().round(3).to_string(), sep="\n\n")
    ratios = (table.xs("land", level=1) / table.xs("free", level=1))[["mean_error", "energy", "seconds"]]
    print("\nWith the barrier, over without:", ratios.describe().round(3).to_string(), sep="\n")


@main.command()
@click.option("--fish", default=30)
@click.option("--model", default="adaptive")
def headland(fish, model):
    rows = []
    for seed in range(fish):
        fixes, truth = made_up.fish(seed)
        for avoid in (None, made_up.HEADLAND):
            fit = tp.fit(fixes, model, avoid=avoid)
            draws = fit.draw(20, step=0.05)[["x", "y"]].to_numpy().reshape(20, -1, 2)
            row = {"barrier": avoid is not None}
            row["crossing"] = shapely.crosses(shapely.linestrings(draws), made_up.HEADLAND).mean()
            for step in (1.0, 0.25):
                found = fit.measure(lambda paths: paths.steps.sum(axis=1), step).iloc[0]
                true = made_up.distance_round(truth, step)
                row[f"distance_ratio_{step}h"] = found["estimate"] / true
                row[f"held_{step}h"] = found["low"] <= true <= found["high"]
            rows.append(row)
    print(pd.DataFrame(rows).groupby("barrier").mean().round(3).to_string())


@main.command()
def sizes():
    fixes, _ = made_up.fish(0)
    timed(fixes, avoid=made_up.HEADLAND)
    rng = np.random.default_rng(0)
    for count in (1_000, 10_000, 100_000):
        islands = shapely.buffer(
            shapely.points(rng.uniform(-2e4, 2e4, (count, 2))), 300 / count**0.5, quad_segs=2
        )
        ragged = made_up.HEADLAND.segmentize(made_up.HEADLAND.length / (10 * count))
        ragged = shapely.transform(ragged, lambda xy: xy + 5 * np.sin(xy[:, ::-1] / 20))
        for name, shape in (
            (f"{count:,} polygons", shapely.GeometryCollection([made_up.HEADLAND, *islands])),
            (f"{10 * count:,} corners", ragged),
        ):
            print(f"{name}: {timed(fixes, avoid=shape)[1]:.2f} s")
    ocean = tp.read(made_up.on_earth(made_up.wanderer(2000), -130, -40))
    timed(ocean, avoid="land")
    free, barred = (min(timed(ocean, avoid=avoid)[1] for _ in range(5)) for avoid in (None, "land"))
    print(f"Far from land: {barred / free:.2f} times the free fit")


if __name__ == "__main__":
    main()
