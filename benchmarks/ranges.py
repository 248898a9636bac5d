"""Home ranges against ctmm's AKDE on real animals, against the truth on simulated ones, and from Argos alone.

python -m benchmarks.ranges real ../shared/ranges
python -m benchmarks.ranges simulated
python -m benchmarks.ranges overlap
python -m benchmarks.ranges argos ../shared/tracks/benchmark/argos
"""

import runpy
import time
from itertools import product
from pathlib import Path

import click
import numpy as np
import pandas as pd
from pyproj import Proj
from scipy.stats import gaussian_kde

import truepath as tp
from truepath.analysis.ranges.home import home_ranges
from truepath.simulation import simulate

LEVELS = (0.5, 0.95)
# The candidates for `kernels.NEW_SITES`. The best forecaster is chosen among those whose areas stay modest.
NEW_SITES, MODEST_AREA = (0.6, 0.75, 0.9, 1.05, 1.2, 1.35), 1.2
CENTRES_APART, STAY = 6.0, 5.0  # in SDs about a centre, and in timescales
GRID = np.add.outer(np.linspace(-12, 12, 801), np.linspace(-12j, 12j, 801))
FOLDER = click.argument("folder", type=click.Path(exists=True, file_okay=False, path_type=Path))


@click.group(help=__doc__)
def main():
    pass


@main.command()
@FOLDER
def real(folder):
    """Each second half, forecast from the first. Also with each species left out of the learning."""
    scorer, peers = runpy.run_path(str(folder / "score.py")), pd.read_csv(folder / "peers.csv")
    rows = []
    for path in sorted(folder.glob("tracks/*.fixes.csv")):
        fixes, truth = pd.read_csv(path), pd.read_csv(str(path).replace(".fixes.", ".truth."))
        began = time.process_time()
        fit = tp.fit(fixes, sensor="gps")
        shipped = fit.home_ranges(LEVELS)
        seconds, ((name, track),) = time.process_time() - began, fit.tracks.items()
        tried = {
            each: tp.Ranges([*home_ranges(track, LEVELS, new_sites=each)], ["lon", "lat"])
            for each in NEW_SITES
        }
        for setting, ranges in {"shipped": shipped, **tried}.items():
            found = ranges.at(truth)
            score = scorer["log_score"](fixes, truth, found["density"].to_numpy())
            rows.append(
                (
                    setting,
                    name,
                    score,
                    (found["level"] <= 0.95).mean(),
                    ranges.table["area"].iloc[-1],
                    seconds,
                )
            )
    table = pd.DataFrame(rows, columns=["setting", "track", "log_score", "inside_95", "area_95", "seconds"])
    by_setting = {key: own.set_index("track") for key, own in table.groupby("setting", sort=False)}
    species = by_setting["shipped"].index.str.partition("_").get_level_values(0)

    def learnt(tracks):
        scores = pd.DataFrame(
            {each: scorer["against_akde"](by_setting[each][tracks], peers) for each in NEW_SITES}
        ).T
        modest = scores[scores["area_ratio"] <= max(MODEST_AREA, scores["area_ratio"].min())]
        return modest["log_score_gain"].idxmax()

    left_out = pd.concat([by_setting[learnt(species != kind)][species == kind] for kind in species.unique()])
    results = {
        key: scorer["against_akde"](own, peers) for key, own in (by_setting | {"left out": left_out}).items()
    }
    print(pd.DataFrame(results).T.round(3).to_string(), f"\nlearnt from all: {learnt(species.notna())}")


@main.command()
@click.option("--seeds", default=400, show_default=True)
@click.option("--model", default="adaptive", show_default=True)
def simulated(seeds, model):
    """OUF animals with 300 GPS fixes, about one centre or moving between several."""
    designs = [(1, 5), (1, 10), (1, 30), (1, 100), (2, 50), (2, 200), (3, 75), (3, 300)]
    print("| centres | timescales | bias of 50% area | bias of 95% area | its interval holds | in doubt |")
    for centres, duration in designs:
        fixes = pd.concat(
            [animal(centres, duration, seed) for seed in range(seeds if centres == 1 else seeds // 4)]
        )
        table = tp.fit(fixes, model, sensor="gps", cores=1).home_ranges(LEVELS).table
        true = np.tile(true_areas(centres), len(table) // 2)
        bias = (table["area"] / true - 1).groupby(table["level"]).mean()
        holds = ((table["area_low"] <= true) & (true <= table["area_high"]))[1::2].mean()
        doubted = np.isinf(table["area_high"]).mean()
        print(
            f"| {centres} | {duration} | {bias[0.5]:+.1%} | {bias[0.95]:+.1%}",
            f"| {holds:.1%} | {doubted:.0%} |",
            flush=True,
        )


@main.command()
@click.option("--pairs", default=100, show_default=True)
def overlap(pairs):
    """Independent pairs of OUF animals, whose centres lie some SDs apart."""
    print("| timescales | apart | level | true | mean estimate | its interval holds |")
    for duration, apart in product((10, 30), (0.75, 1.5, 3.0)):
        herds = (
            pd.concat([animal(1, duration, 2 * k), animal(1, duration, 2 * k + 1, apart)])
            for k in range(pairs)
        )
        table = pd.concat(
            tp.fit(each, "brownian", sensor="gps").home_ranges(LEVELS).overlap() for each in herds
        )
        for level, rows in table.groupby("level"):
            squares = [np.abs(GRID - centre) ** 2 for centre in (0, apart)]
            first, second = (np.exp(-each / 2) * (each < -2 * np.log(1 - level)) for each in squares)
            true = np.sqrt(first * second).sum() / first.sum()
            holds = ((rows["overlap_low"] <= true) & (true <= rows["overlap_high"])).mean()
            print(
                f"| {duration} | {apart} | {level} | {true:.2f}",
                f"| {rows['overlap'].mean():.2f} | {holds:.0%} |",
            )


def corners(centres):
    """Of a regular polygon."""
    around = np.exp(2j * np.pi * np.arange(centres) / centres)
    return CENTRES_APART * around / abs(around[0] - around[1]) if centres > 1 else np.zeros(1, complex)


def animal(centres, duration, seed, east=0.0):
    """With an SD of 1 km about each centre, and a timescale of a day."""
    rng, days = np.random.default_rng([centres, duration, seed]), np.linspace(0, duration, 300)
    path = simulate("ouf", {"sigma": 1, "tau_position": 1, "tau_velocity": 0.05}, days, rng).points
    if centres > 1:
        moves = rng.exponential(STAY, duration).cumsum()
        path += corners(centres)[
            rng.integers(1, centres, duration + 1).cumsum()[np.searchsorted(moves, days)] % centres
        ]
    path = 1000 * (path + east) + 10 * rng.standard_normal(2 * len(days)).view(complex)
    lon, lat = Proj(proj="laea", lon_0=20, lat_0=55, datum="WGS84")(path.real, path.imag, inverse=True)
    times = pd.Timestamp("2024-01-01", tz="UTC") + pd.to_timedelta(np.rint(days * 86400), "s")
    return pd.DataFrame({"id": f"a{seed}", "time": times, "lon": lon, "lat": lat})


def true_areas(centres):
    density = sum(np.exp(-(np.abs(GRID - centre) ** 2) / 2) for centre in corners(centres))
    return areas_on_grid(density, (1000 * abs(GRID[1, 0] - GRID[0, 0])) ** 2)


def areas_on_grid(density, cell):
    held = np.sort(density, axis=None)[::-1].cumsum()
    return cell * np.searchsorted(held / held[-1], LEVELS)


@main.command()
@FOLDER
def argos(folder):
    """Seals and turtles whose GPS shows a range: areas from Argos, over those from the GPS."""
    rows = {}
    for path in sorted(folder.glob("*.fixes.csv")):
        if "seal" not in path.name and "turtle" not in path.name:
            continue
        fixes, gps = tp.read(path), tp.read(str(path).replace(".fixes.", ".truth."), sensor="gps")
        # The GPS may have stopped first.
        fixes = fixes[fixes["time"].between(gps["time"].min(), gps["time"].max())]
        true = tp.fit(gps).home_ranges(LEVELS).table
        if np.isfinite(true["area_high"]).all():
            ours, plain = tp.fit(fixes).home_ranges(LEVELS).table["area"], plain_kernel(fixes)
            rows[path.name.partition(".")[0]] = [
                *(ours / true["area"]),
                *(plain / true["area"]),
                *(plain / plain_kernel(gps)),
            ]
    methods = ["truepath", "kernel, over truepath's from GPS", "kernel, over its own from GPS"]
    table = pd.DataFrame.from_dict(rows, "index", columns=pd.MultiIndex.from_product([methods, LEVELS]))
    table.loc["mean size of log ratio"] = np.log(table).abs().mean()
    print(table.round(2).to_string())


def plain_kernel(fixes):
    """Areas of a kernel estimate with the reference bandwidth, on the raw fixes."""
    project = Proj(proj="laea", lon_0=fixes["lon"].iloc[0], lat_0=fixes["lat"].median(), datum="WGS84")
    places = np.array(project(fixes["lon"], fixes["lat"]))
    kernel = gaussian_kde(places)
    margin = 3 * np.sqrt(np.diag(kernel.covariance))
    low, high = np.quantile(places, [0.002, 0.998], axis=1)
    x, y = np.linspace(low - margin, high + margin, 120).T
    return areas_on_grid(kernel(np.reshape(np.meshgrid(x, y), (2, -1))), (x[1] - x[0]) * (y[1] - y[0]))


if __name__ == "__main__":
    main()
