"""One animal's speed and persistence through time."""

import numpy as np
import pandas as pd
from matplotlib.dates import AutoDateLocator, ConciseDateFormatter
from matplotlib.figure import Figure

from truepath.figures.style import BAND, ESTIMATE, house_style, legend_below


@house_style
def along_track(positions: pd.DataFrame) -> Figure:
    """From one animal's rows of positions.csv, or of `fit.predict(speed=True)`. No line crosses a gap."""
    figure = Figure(figsize=(8, 4.8))
    top, bottom = figure.subplots(2, sharex=True)
    calendar = positions["time"].dtype.kind == "M"
    for order, (_, rows) in enumerate(positions.sort_values("time").groupby("segment")):
        for axes, name in ((top, "speed"), (bottom, "persistence")):
            line, band = ("Estimate", "95% interval") if order == 0 else (None, None)
            axes.plot(rows["time"], rows[name], label=line, **ESTIMATE | {"linewidth": 1.0})
            axes.fill_between(rows["time"], rows[f"{name}_low"], rows[f"{name}_high"], label=band, **BAND)
    top.set(
        title=str(positions["id"].iloc[0]), ylabel="Speed (m/h)" if "lon" in positions else "Speed", ylim=0
    )
    bottom.set(
        ylabel="Persistence", ylim=(0, 1), yticks=np.linspace(0, 1, 5), xlabel="" if calendar else "Time"
    )
    if calendar:
        bottom.xaxis.set_major_formatter(ConciseDateFormatter(AutoDateLocator()))  # type: ignore[no-untyped-call]
    return legend_below(top)
