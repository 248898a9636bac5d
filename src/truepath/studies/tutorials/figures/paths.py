"""The tutorials' figures of paths: on a map, and one coordinate against time."""

import math

import pandas as pd
from matplotlib.axes import Axes
from matplotlib.figure import Figure

from truepath.errors import InputError
from truepath.outputs.figures.style import BAND, BASELINE, ESTIMATE, FIXES, TRUTH, house_style, legend_below
from truepath.quantiles import Z_95
from truepath.simulation import Trajectory


@house_style
def track(truth: pd.DataFrame, fixes: pd.DataFrame, smoothed: pd.DataFrame, **window: float) -> Figure:
    """Truth, fixes and the smoothed path on equal axes."""
    truth, fixes, smoothed = (_within(table, **window) for table in (truth, fixes, smoothed))
    width, height = (max(fixes[axis].max() - fixes[axis].min(), 1e-9) for axis in "xy")
    scale = 6 / max(width, height)
    axes = Figure(figsize=(max(1 + scale * width, 5), max(1 + scale * height, 3.5))).subplots()
    axes.plot(fixes["x"], fixes["y"], label="Fixes", **FIXES)
    axes.plot(truth["x"], truth["y"], label="True path", **TRUTH)
    axes.plot(smoothed["x"], smoothed["y"], label="Smoothed path", **ESTIMATE)
    axes.set_aspect("equal", adjustable="datalim")
    span = f"time {truth['time'].min():g} to {truth['time'].max():g}"
    return _finish(axes, f"The path recovered from noisy fixes, {span}", "Easting", "Northing")


@house_style
def gap(truth: pd.DataFrame, fixes: pd.DataFrame, smoothed: pd.DataFrame, **window: float) -> Figure:
    """Easting against time: the smoother with its band, beside straight lines between the fixes."""
    linear = Trajectory.from_table(fixes).at(truth["time"].to_numpy()).table()
    truth, fixes, smoothed, linear = (_within(table, **window) for table in (truth, fixes, smoothed, linear))
    margin = Z_95 * smoothed["sd_east"]
    band = smoothed.assign(low=smoothed["x"] - margin, high=smoothed["x"] + margin)
    axes = _against_time(truth, fixes, band, "Smoothed path")
    axes.plot(linear["time"], linear["x"], label="Linear interpolation", **BASELINE)
    return _finish(axes, "Uncertainty grows where fixes are missing", "Time", "Easting")


@house_style
def path(truth: pd.DataFrame, fixes: pd.DataFrame, posterior: pd.DataFrame, **window: float) -> Figure:
    """Position against time, with the posterior mean and band, and below it the same less the truth."""
    truth, fixes, posterior = (_within(table, **window) for table in (truth, fixes, posterior))
    above, below = Figure(figsize=(7, 5.8)).subplots(2, sharex=True, height_ratios=[3, 2])
    _against_time(truth, fixes, posterior, "Posterior mean", above)
    # On the scale of the whole path the band is thinner than a line.
    errors = [_less(table, Trajectory.from_table(truth)) for table in (truth, fixes, posterior)]
    _against_time(errors[0], errors[1], errors[2], "Posterior mean", below)
    below.set(xlabel="Time", ylabel="Position − truth")
    return _finish(above, "The posterior path", "", "Position")


def _within(table: pd.DataFrame, first: float = -math.inf, last: float = math.inf) -> pd.DataFrame:
    inside = table["time"].between(first, last)
    if not inside.any():
        raise InputError(
            f"There is nothing to plot from time {first:g} to {last:g}. Change the plot's window."
        )
    return table[inside]


def _less(table: pd.DataFrame, truth: Trajectory) -> pd.DataFrame:
    easting = truth.at(table["time"].to_numpy()).points.real
    return table.assign(**{name: table[name] - easting for name in ("x", "low", "high") if name in table})


def _against_time(
    truth: pd.DataFrame, fixes: pd.DataFrame, band: pd.DataFrame, label: str, axes: Axes | None = None
) -> Axes:
    axes = axes or Figure().subplots()
    axes.plot(fixes["time"], fixes["x"], label="Fixes", **FIXES)
    axes.plot(truth["time"], truth["x"], label="True path", **TRUTH)
    axes.plot(band["time"], band["x"], label=label, **ESTIMATE)
    axes.fill_between(band["time"], band["low"], band["high"], label="95% band", **BAND)
    axes.margins(x=0.01)
    return axes


def _finish(axes: Axes, title: str, xlabel: str, ylabel: str) -> Figure:
    axes.set(title=title, xlabel=xlabel, ylabel=ylabel)
    return legend_below(axes)
