"""How often the default model's 95% intervals hold the parameters that a track was simulated with.

    uv run python -m benchmarks.intervals BENCHMARK_FOLDER

Each GPS and Argos track lends its times, its stated errors and its fitted parameters to four new animals.
"""

from dataclasses import replace
from itertools import chain, islice
from pathlib import Path

import click
import numpy as np
import pandas as pd

import truepath as tp
from benchmarks.double_tagged import pairs
from truepath.inference.fits.adaptive import AdaptiveFit


def trials(fixes, rng):
    (fit,) = tp.fit(fixes).tracks.values()
    truth = {each.parameter: each.estimate for each in fit.estimates()}
    for position in islice(fit.replicates(rng), 4):
        found = AdaptiveFit(replace(fit.track, position=position)).estimates()
        yield {each.parameter: each.low <= truth[each.parameter] <= each.high for each in found}


@click.command(help=__doc__)
@click.argument("folder", type=click.Path(exists=True, path_type=Path))
def main(folder):
    rng = np.random.default_rng(1)
    tracks = chain(pairs(folder / "gps"), pairs(folder / "argos"))
    held = pd.DataFrame([row for fixes, _ in tracks for row in trials(fixes, rng)], dtype=float)
    print(held.agg(["mean", "count"]).T.round(2).to_string())


if __name__ == "__main__":
    main()
