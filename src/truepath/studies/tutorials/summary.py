"""The numbers that the tutorials print, from whichever stages an analysis has run."""

from collections.abc import Iterator, Mapping

import numpy as np
import pandas as pd

from truepath.analysis.geometry import path_length, root_mean_square_distance, turning_concentration
from truepath.simulation import Trajectory

type Values = Iterator[tuple[str, float]]


def summarise(
    tables: Mapping[str, Mapping[str, pd.DataFrame]], printed: Mapping[str, Mapping[str, float]]
) -> pd.DataFrame:
    """A row for each analysis and quantity, with what the tutorial printed where it did."""
    rows = [
        (analysis, quantity, value, printed[analysis].get(quantity, np.nan))
        for analysis in tables
        for quantity, value in _values(tables[analysis])
    ]
    return pd.DataFrame(rows, columns=["analysis", "quantity", "value", "printed"])


def _values(tables: Mapping[str, pd.DataFrame]) -> Values:
    truth, fixes = Trajectory.from_table(tables["truth"]), Trajectory.from_table(tables["fixes"])
    gaps = np.diff(fixes.times)
    yield from {"fixes": len(fixes.times), "median_gap": np.median(gaps), "max_gap": gaps.max()}.items()
    yield from _shape("true", truth)
    yield from _shape("fixes", fixes)
    yield "rmse_fixes", _error(fixes, truth)
    if "fit" in tables:
        yield from zip(tables["fit"]["parameter"], tables["fit"]["estimate"], strict=True)
        yield "loglik", tables["fit"]["log_likelihood"].iloc[0]
    if "smoothed" in tables:
        yield from _reconstruction(tables["smoothed"], fixes, truth)
    if "profile" in tables:
        yield from _interval(tables["profile"])
    if "thinned" in tables:
        yield "thinned_fixes", len(tables["thinned"])
    if "thinned_profile" in tables:
        yield from _prefixed("thinned_", _interval(tables["thinned_profile"]))
    if "chain" in tables:
        prefix = "posterior_" if "fit" in tables else ""
        yield from _prefixed(prefix, _posterior(tables["chain"], tables["lengths"]))


def _shape(name: str, track: Trajectory) -> Values:
    yield f"length_{name}", float(path_length(track.points))
    if track.axes == 2:
        yield f"turning_{name}", float(turning_concentration(track.points))


def _error(estimate: Trajectory, truth: Trajectory) -> float:
    return float(root_mean_square_distance(estimate.points, truth.at(estimate.times).points))


def _reconstruction(table: pd.DataFrame, fixes: Trajectory, truth: Trajectory) -> Values:
    smoothed = Trajectory.from_table(table)
    yield from _shape("smoothed", smoothed)
    yield "rmse_smoothed", _error(smoothed, truth)
    yield "rmse_linear", _error(fixes.at(smoothed.times), truth)
    yield "sd_min", table["sd_east"].min()
    yield "sd_max", table["sd_east"].max()


def _interval(profile: pd.DataFrame) -> Values:
    parameter = profile["parameter"].iloc[0]
    inside = profile.loc[profile["log_likelihood"] >= profile["cut_off"], "value"]
    yield f"{parameter}_low", inside.min()
    yield f"{parameter}_high", inside.max()


def _posterior(chain: pd.DataFrame, lengths: pd.DataFrame) -> Values:
    for name, draws in (*chain.items(), *lengths.items()):
        labels = str(name), f"{name}_low", f"{name}_high"
        yield from zip(labels, draws.quantile([0.5, 0.025, 0.975]), strict=True)
    yield "sigma_tau_correlation", chain["sigma"].corr(chain["tau"])


def _prefixed(prefix: str, values: Values) -> Values:
    return ((prefix + name, value) for name, value in values)
