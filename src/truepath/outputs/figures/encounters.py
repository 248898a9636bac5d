"""The pairs that spent most time together: when their bouts were, and their share of the time."""

import numpy as np
from matplotlib.dates import AutoDateLocator, ConciseDateFormatter, date2num
from matplotlib.figure import Figure

from truepath.analysis.encounters import Encounters
from truepath.arrays import Floats
from truepath.outputs.figures.colours import FOREST, GRID
from truepath.outputs.figures.fonts import name_rows
from truepath.outputs.figures.picture import Picture
from truepath.outputs.figures.style import house_style

MOST_PAIRS = 25


@house_style
def encounters(found: Encounters) -> Figure:
    pairs = found.closest(MOST_PAIRS)
    figure = Picture(figsize=(7, 1.5 + 0.26 * max(len(pairs), 2)))
    title = f"Time within {found.within}"
    if pairs.empty:
        figure.suptitle(f"{title}: no two animals came so near", y=0.6)
        return figure
    met = int((found.pairs["share"] > 0).sum())
    figure.suptitle(
        title + f": the first {len(pairs)} of {met:,} pairs" * (met > len(pairs)), x=0.01, ha="left"
    )
    when, shares = figure.subplots(1, 2, sharey=True, width_ratios=(3, 1.3))
    bouts = found.bouts.groupby(["id", "other"]).indices
    start, end = (found.bouts[name] for name in ("start", "end"))
    number = date2num if (calendar := found.tracked[pairs["id"].iloc[0]].dtype.kind == "M") else np.asarray
    for row, pair in enumerate(zip(pairs["id"], pairs["other"], strict=True)):
        both = _overlaps(*(number(found.tracked[name]) for name in pair))
        when.broken_barh(both, (row - 0.3, 0.6), color=GRID, lw=0, label="Both tracked" * (row == 0))
        own = bouts.get(pair, [])
        first, last = number(start.iloc[own]), number(end.iloc[own])
        spells = list(zip(first, last - first, strict=True))
        when.broken_barh(spells, (row - 0.3, 0.6), color=FOREST, lw=0.05, label="Together" * (row == 0))
    if calendar:
        ticks = AutoDateLocator(minticks=3, maxticks=7)  # type: ignore[no-untyped-call]
        when.xaxis.set_major_locator(ticks)
        when.xaxis.set_major_formatter(ConciseDateFormatter(ticks))  # type: ignore[no-untyped-call]
    rows = np.arange(len(pairs))
    when.set(xlabel="Date (UTC)" if calendar else "Time", ylim=(len(pairs) - 0.4, -0.6))
    name_rows(when, [f"{one[:20]} and {other[:20]}" for one, other in pairs[["id", "other"]].to_numpy()])
    when.grid(visible=False, axis="y")
    shares.hlines(rows, pairs["share_low"], pairs["share_high"], color=FOREST, lw=1.7, label="95% interval")
    shares.plot(pairs["share"], rows, "o", color=FOREST, ms=4, clip_on=False)
    shares.set(xlabel="Share of the time", xlim=(0, min(1.1 * pairs["share_high"].max(), 1.0)))
    shares.xaxis.set_major_formatter(lambda share, _: f"{100 * share:g}%")
    shares.locator_params(axis="x", nbins=3)
    figure.legend(loc="outside lower center", ncols=3)
    return figure


def _overlaps(one: Floats, other: Floats) -> list[tuple[float, float]]:
    """The start and length of each spell that lies in a segment of both animals."""
    start, end = np.maximum.outer(one[0], other[0]), np.minimum.outer(one[1], other[1])
    return list(zip(start[end > start], (end - start)[end > start], strict=True))
