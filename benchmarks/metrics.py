"""How right the metrics are: on the crw design, on animals that switch behaviour, and against GPS.

python benchmarks/metrics.py [crw] [switching] [argos] [cost] [--model NAME] [--figures FOLDER]
"""

import argparse
import time
from pathlib import Path

import numpy as np
import pandas as pd
from pyproj import Geod
from scipy.stats import mannwhitneyu

import truepath as tp
from truepath.analysis import geometry
from truepath.analysis.measures import interval
from truepath.defaults import DEFAULT_MODEL
from truepath.outputs.figures.style import save_figure
from truepath.simulation import observe, simulate

ARGOS = Path(__file__).resolve().parents[2] / "shared" / "tracks" / "benchmark" / "argos"
WGS84 = Geod(ellps="WGS84")

# Mean hourly step in metres, and the von Mises concentration of turns. Search is as fast as travel, so that
# only persistence can tell them apart.
STATES = {"rest": (1.0, 0.0), "search": (1000.0, 0.3), "travel": (1000.0, 8.0)}
MEAN_STAY = 30


def crw(seeds=500, draws=None):
    """Bias and coverage on the crw tutorial's design."""
    measures = {"distance": geometry.path_length, "turning_concentration": geometry.turning_concentration}
    rows = []
    for seed in range(seeds):
        rng = np.random.default_rng(seed)
        truth = simulate("crw", {"gamma": 0.7, "sigma": 4}, np.arange(400.0), rng)
        fit = tp.fit(observe(truth, rng, 6.0).table(), "crw")
        found, smoothed = fit.metrics(draws=draws, seed=seed).iloc[0], fit.predict()
        for name, measure in measures.items():
            true = float(measure(truth.points))
            rows.append(
                {
                    "metric": name,
                    "raw_bias": found[f"{name}_raw"] / true - 1,
                    "smoothed_bias": float(measure((smoothed.x + 1j * smoothed.y).to_numpy())) / true - 1,
                    "draws_bias": found[name] / true - 1,
                    "coverage": found[f"{name}_low"] <= true <= found[f"{name}_high"],
                }
            )
    return pd.DataFrame(rows).groupby("metric").mean()


def switching_animal(seed, error, hours=1000):
    """Hourly fixes of a hidden Markov walk, which is none of our models, with its states and true speeds."""
    rng = np.random.default_rng(seed)
    changes = (rng.random(hours) < 1 / MEAN_STAY) * rng.integers(1, 3, hours)
    state = changes.cumsum() % 3
    length, concentration = np.array(list(STATES.values()))[state].T
    steps = rng.gamma(4, length / 4) * np.exp(1j * rng.vonmises(0, concentration).cumsum())
    fixes = steps.cumsum() + error * (rng.normal(size=hours) + 1j * rng.normal(size=hours))
    return pd.DataFrame(
        {
            "id": f"Switching animal {seed}",
            "time": pd.date_range("2024-05-01", periods=hours, freq="h", tz="UTC"),
            "lon": fixes.real / 111_319.5,
            "lat": fixes.imag / 110_574.3,
            "sd_east": error,
            "sd_north": error,
            "state": np.array(list(STATES))[state],
            "true_speed": (np.abs(steps) + np.abs(np.append(steps[1:], steps[-1]))) / 2,
        }
    )


def switching(model=DEFAULT_MODEL, seeds=20, errors=(20.0, 200.0, 500.0)):
    """The chance that speed ranks a moving hour above a resting one, and persistence travel above search."""
    rows = []
    for error in errors:
        for seed in range(seeds):
            animal = switching_animal(seed, error)
            found = tp.fit(animal.drop(columns=["state", "true_speed"]), model).predict(speed=True)
            rest, search, travel = (animal["state"] == name for name in STATES)
            called = np.select([found.speed < 500, found.persistence < 0.6], ["rest", "search"], "travel")
            rows.append(
                {
                    "error": error,
                    "moving_over_rest": _ranks_above(found.speed[~rest], found.speed[rest]),
                    "travel_over_search": _ranks_above(found.persistence[travel], found.persistence[search]),
                    "travel_over_rest": _ranks_above(found.persistence[travel], found.persistence[rest]),
                    "states_right": np.mean(called == animal["state"]),
                    "moving_speed_coverage": animal.true_speed.between(found.speed_low, found.speed_high)[
                        ~rest
                    ].mean(),
                }
            )
    return pd.DataFrame(rows).groupby("error").mean()


def argos(model=DEFAULT_MODEL, names=None, draws=50):
    """Each track's distance from one GPS time to the next, as a multiple of the distance by GPS."""
    rows = {}
    for name in names or sorted(path.name.split(".")[0] for path in ARGOS.glob("*.fixes.csv")):
        fit, truth = tp.fit(ARGOS / f"{name}.fixes.csv", model), tp.read(ARGOS / f"{name}.truth.csv")
        smoothed = fit.predict(at=truth[["time"]])
        segment = smoothed["segment"].to_numpy()
        counted = (segment[1:] == segment[:-1]) & (segment[1:] > 0)

        def distance(lon, lat, counted=counted):
            lon, lat = (np.reshape(np.asarray(axis), (-1, len(counted) + 1)) for axis in (lon, lat))
            return WGS84.inv(lon[:, :-1], lat[:, :-1], lon[:, 1:], lat[:, 1:])[2] @ counted

        paths, fixes = fit.draw(draws, at=truth[["time"]]), fit.fixes
        at, known = ((table["time"] - fixes["time"].iloc[0]).dt.total_seconds() for table in (truth, fixes))
        raw = np.interp(at, known, np.unwrap(fixes.lon, period=360)), np.interp(at, known, fixes.lat)
        found = [*distance(*raw), *distance(smoothed.lon, smoothed.lat)]
        rows[name] = np.array([*found, *interval(distance(paths.lon, paths.lat))]) / distance(
            truth.lon, truth.lat
        )
    return pd.DataFrame(rows, ["raw", "smoothed", "draws", "low", "high"]).T


def argos_errors(ratios):
    errors = ratios[["raw", "smoothed", "draws"]] - 1
    summary = {"median_error": errors.median(), "median_size": errors.abs().median()}
    return pd.DataFrame({**summary, "mean_size": errors.abs().mean()})


def cost(model=DEFAULT_MODEL):
    """Processor microseconds a fix for the default metrics, speed and persistence."""
    rows = {}
    for hours in (200, 200, 2000, 200_000):
        fit = tp.fit(switching_animal(0, 50.0, hours).iloc[:, :6], model)
        started = time.process_time()
        fit.metrics()
        rows[hours] = (time.process_time() - started) / hours * 1e6
    return pd.Series(rows, name="microseconds_a_fix").rename_axis("fixes")


def figures(model, folder):
    fit = tp.fit(switching_animal(1, 100.0, 400).iloc[:, :6], model)
    save_figure(fit.plot(next(iter(fit.tracks))), folder / "along_track.png")
    fit = tp.fit(switching_animal(1, 100.0).iloc[:, :6], "ctcrw")
    save_figure(fit.plot_checks(), folder / "checks.png")


def _ranks_above(higher, lower):
    return mannwhitneyu(higher, lower).statistic / (len(higher) * len(lower))


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("parts", nargs="*", default=["crw", "switching", "argos", "cost"])
    parser.add_argument("--model", default=DEFAULT_MODEL)
    parser.add_argument("--figures", type=Path, help="Draw the manual's figures here, and measure nothing.")
    asked = parser.parse_args()
    if asked.figures:
        figures(asked.model, asked.figures)
        return
    if "crw" in asked.parts:
        print(crw().round(4).to_string(), end="\n\n")
    if "switching" in asked.parts:
        print(switching(asked.model).round(3).to_string(), end="\n\n")
    if "argos" in asked.parts:
        ratios = argos(asked.model)
        print(ratios.round(3).to_string(), argos_errors(ratios).round(3).to_string(), sep="\n\n")
        print(f"The interval covers on {((ratios.low <= 1) & (ratios.high >= 1)).sum()} of {len(ratios)}.\n")
    if "cost" in asked.parts:
        print(cost(asked.model).round(1).to_string())


if __name__ == "__main__":
    main()
