"""The tutorials' figures. Each takes the cached tables that it needs, by name."""

import math
from collections.abc import Callable, Mapping
from typing import Literal

import numpy as np
import pandas as pd
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from scipy.ndimage import gaussian_filter

from truepath.analysis.geometry import step_lengths, turning_angles
from truepath.arrays import Floats
from truepath.errors import InputError
from truepath.outputs.figures import colours
from truepath.outputs.figures.style import (
    BAND,
    BASELINE,
    ESTIMATE,
    FIXES,
    FIXES_LINE,
    TRUTH,
    house_style,
    legend_below,
)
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


SYMBOLS = {"beta": "β", "gamma": "γ", "sigma": "Movement noise σ", "tau": "Location error τ"}
BINS = 200
MOST_DOTS = 4000


@house_style
def metrics(truth: pd.DataFrame, fixes: pd.DataFrame, smoothed: pd.DataFrame) -> Figure:
    """Densities of step length and turning angle, for the fixes, the truth and the smoothed path."""
    left, right = Figure(figsize=(8, 3.8)).subplots(1, 2)
    paths = [Trajectory.from_table(table).points for table in (fixes, truth, smoothed)]
    longest = 1.05 * max(step_lengths(path).max() for path in paths)
    roles = {"Fixes": FIXES_LINE, "True path": TRUTH, "Smoothed path": ESTIMATE}
    for path, (label, role) in zip(paths, roles.items(), strict=True):
        left.plot(*_density(step_lengths(path), 0, longest, "reflect"), label=label, **role)
        right.plot(*_density(np.degrees(turning_angles(path)), -180, 180, "wrap"), **role)
    left.set(title="Step lengths", xlabel="Step length", ylabel="Density", xlim=(0, longest), ylim=0)
    right.set(title="Turning angles", xlabel="Turning angle (degrees)", xlim=(-180, 180), ylim=0)
    right.set_xticks(range(-180, 181, 90))
    return legend_below(left)


@house_style
def profile(
    true_values: Mapping[str, float], profile: pd.DataFrame, thinned_profile: pd.DataFrame | None = None
) -> Figure:
    """The profile log-likelihood of all the fixes and of the thinned ones, with the cut-off and the truth."""
    axes = Figure().subplots()
    parameter = profile["parameter"].iloc[0]
    curves = [("All fixes", profile, "o", ESTIMATE)]
    if thinned_profile is not None:
        paler = ESTIMATE | {"color": colours.SAGE, "linestyle": "dashdot"}
        curves.append(("Thinned fixes", thinned_profile, "s", paler))
    for label, table, marker, role in curves:
        below_best = table["log_likelihood"] - table["log_likelihood"].max()
        axes.plot(table["value"], below_best, label=label, marker=marker, markersize=4, **role)
    drop = (profile["log_likelihood"] - profile["cut_off"]).max()
    axes.axhline(-drop, label=f"Cut-off, {drop:g} below the best", **BASELINE)
    if parameter in true_values:
        axes.axvline(true_values[parameter], label="True value", **TRUTH)
    axes.set(title="Profile likelihood", xlabel=SYMBOLS.get(parameter, parameter), ylim=(-5 * drop, drop / 4))
    axes.set_ylabel("Log-likelihood, less its greatest value")
    return legend_below(axes)


@house_style
def joint(true_values: Mapping[str, float], chain: pd.DataFrame) -> Figure:
    """Posterior draws of σ and τ, the smallest regions that hold 50, 80 and 95% of them, and the truth."""
    axes = Figure(figsize=(6, 5)).subplots()
    dots = chain.iloc[:: max(len(chain) // MOST_DOTS, 1)]
    axes.plot(
        dots["sigma"], dots["tau"], ".", color=colours.SAGE, markersize=3, mew=0, label="Posterior draws"
    )
    counts, *edges = np.histogram2d(chain["sigma"], chain["tau"], BINS)
    widths = [
        chain[name].std() / np.diff(edge)[0] for name, edge in zip(("sigma", "tau"), edges, strict=True)
    ]
    density = gaussian_filter(counts, np.multiply(widths, len(chain) ** (-1 / 6)), mode="constant").T
    falling = np.sort(density, axis=None)[::-1]
    held = falling.cumsum() / falling.sum()
    levels = {falling[held.searchsorted(share)]: f"{share:.0%}" for share in (0.95, 0.8, 0.5)}
    contours = axes.contour(*map(_centres, edges), density, list(levels), colors=colours.FOREST, zorder=3)
    truth, spread = [true_values["sigma"], true_values["tau"]], chain[["sigma", "tau"]].std().to_numpy()
    # Each label goes where its contour is farthest from the truth, whose marker would hide it.
    outlines = (path.vertices for path in contours.get_paths())
    places = [
        each[np.hypot(*(np.subtract(each, truth) / spread).T).argmax()] for each in map(np.asarray, outlines)
    ]
    for label in axes.clabel(contours, fmt=levels, fontsize=8.5, manual=places):
        label.set_rotation(0)
        label.set_bbox({"facecolor": colours.PAPER, "linewidth": 0, "pad": 1})
    axes.plot([], [], label="Highest-density regions", **ESTIMATE)
    axes.plot(
        true_values["sigma"], true_values["tau"], "X", color=colours.INK, ms=9, zorder=5, label="True values"
    )
    title = f"The joint posterior: correlation {chain['sigma'].corr(chain['tau']):.2f}".replace(" -", " −")
    axes.set(title=title, xlabel=SYMBOLS["sigma"], ylabel=SYMBOLS["tau"])
    return legend_below(axes)


def _density(
    values: Floats, low: float, high: float, ends: Literal["reflect", "wrap"]
) -> tuple[Floats, Floats]:
    """A kernel density with Silverman's bandwidth, which loses no mass past zero or round the circle."""
    heights, edges = np.histogram(values, BINS, (low, high), density=True)
    bandwidth = 0.9 * np.nanstd(values) * len(values) ** -0.2
    return _centres(edges), gaussian_filter(heights, bandwidth * BINS / (high - low), mode=ends)


def _centres(edges: Floats) -> Floats:
    return (edges[:-1] + edges[1:]) / 2


FIGURES: dict[str, Callable[..., Figure]] = {
    "track": track,
    "metrics": metrics,
    "gap": gap,
    "profile": profile,
    "path": path,
    "joint": joint,
}
