"""The tutorials' figures of estimates: the spread of steps and turns, a profile, and a joint posterior."""

from collections.abc import Mapping
from typing import Literal

import numpy as np
import pandas as pd
from matplotlib.figure import Figure
from scipy.ndimage import gaussian_filter

from truepath.analysis.metrics.geometry import step_lengths, turning_angles
from truepath.arrays import Floats
from truepath.outputs.figures import colours
from truepath.outputs.figures.style import BASELINE, ESTIMATE, FIXES_LINE, TRUTH, house_style, legend_below
from truepath.simulation import Trajectory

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
    for label in axes.clabel(contours, fmt=levels, fontsize=8.5):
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
