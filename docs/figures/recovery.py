"""The README's picture: `python docs/figures/recovery.py` draws it again."""

from pathlib import Path

import numpy as np
from matplotlib.figure import Figure
from matplotlib.patches import Ellipse, Patch
from pyproj import Proj

import truepath as tp
from truepath.outputs.figures.colours import GOLD, REGION
from truepath.outputs.figures.style import ESTIMATE, FIXES, TRUTH, house_style, save_figure
from truepath.simulation import example

FIRST, LAST = 0, 120  # hours since release


@house_style
def recovery():
    rng = np.random.default_rng(0)
    truth = example._swim(example._BEARINGS["seal_1"], rng)
    fixes = example.as_argos(truth, rng)
    shown = (truth.times >= FIRST) & (truth.times <= LAST)
    path = tp.fit(fixes).predict(step="10min")
    path = path[path["time"].between(*fixes["time"][shown].iloc[[0, -1]])]
    km = Proj(proj="aeqd", lon_0=example._HOME[0], lat_0=example._HOME[1], ellps="WGS84", units="km")

    figure = Figure(figsize=(9, 2.9))
    before, after = figure.subplots(1, 2, sharex=True, sharey=True)
    reported = km(fixes["lon"][shown], fixes["lat"][shown])
    before.plot(*reported, color=GOLD, linewidth=0.8)
    before.plot(*reported, **FIXES, label="Argos fixes")
    x, y = km(path["lon"], path["lat"])
    for centre, row in zip(zip(x, y, strict=True), path.itertuples(), strict=True):
        size = row.major_95 / 500, row.minor_95 / 500
        after.add_patch(Ellipse(centre, *size, angle=90 - row.orientation, color=REGION, linewidth=0))
    after.plot(x, y, **ESTIMATE, label="estimated path")
    real = truth.points[shown] / 1000
    before.plot(real.real, real.imag, **TRUTH)
    after.plot(real.real, real.imag, **TRUTH, label="true path")
    before.set(title="What the tag reported", aspect="equal", xlabel="km east", ylabel="km north")
    after.set(title="What truepath recovers", aspect="equal", xlabel="km east")
    handles = [each for axes in (before, after) for each in axes.get_legend_handles_labels()[0]]
    region = Patch(color=REGION, label="95% regions")
    figure.legend(handles=[*handles, region], loc="outside lower center", ncols=4)
    return figure


if __name__ == "__main__":
    save_figure(recovery(), Path(__file__).with_suffix(".png"))
