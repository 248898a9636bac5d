"""How soon `tp.sample` converges under the default model, and how close `tp.fit` comes to it.

    uv run python -m benchmarks.convergence BENCHMARK_FOLDER [--every N]

Parameters are compared on the log scale, in SDs of the chains.
"""

import time
from itertools import chain, islice
from pathlib import Path

import click
import numpy as np
import pandas as pd

import truepath as tp
from benchmarks.double_tagged import pairs


def trial(fixes):
    began = time.process_time()
    sampled = tp.sample(fixes)
    seconds, found = time.process_time() - began, sampled.diagnostics
    fast, slow = (
        np.log(fit.parameters.set_index("parameter")["estimate"]) for fit in (tp.fit(fixes), sampled)
    )
    sds = pd.Series({name: np.log(draws).std() for name, draws in sampled.chains.items()})
    return {
        "fixes": len(fixes),
        "ms_a_fix": 1e3 * seconds / len(fixes),
        "r_hat": found["r_hat"].max(),
        "effective": found[["ess_bulk", "ess_tail"]].min(axis=None),
        "largest_shift": ((fast - slow) / sds).abs().max(),
    }


@click.command(help=__doc__)
@click.argument("folder", type=click.Path(exists=True, path_type=Path))
@click.option("--every", default=1, help="Take only every Nth track.")
def main(folder, every):
    rows = {}
    for fixes, _ in islice(
        chain(*(pairs(folder / group) for group in ("argos", "classes", "gps"))), 0, None, every
    ):
        rows[name := fixes["id"].iloc[0]] = trial(fixes)
        print(name, {key: round(float(value), 3) for key, value in rows[name].items()}, flush=True)
    print(pd.DataFrame(rows).T.quantile([0.1, 0.5, 0.9]).round(3))


if __name__ == "__main__":
    main()
