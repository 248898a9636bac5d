"""The Bayesian stage: a chain of parameters, and what paths drawn along it say."""

from collections.abc import Mapping
from typing import Any, NamedTuple

import numpy as np
import pandas as pd

from truepath.analysis.geometry import path_length
from truepath.inference.state_space import Start
from truepath.run import fitting
from truepath.simulation import Trajectory


class Posterior(NamedTuple):
    chain: pd.DataFrame  # a row for each sweep kept
    lengths: pd.DataFrame  # a row for each path drawn
    path: pd.DataFrame  # the mean path, with the 95% band of its easting


def sample(
    fixes: pd.DataFrame, seed: int, paths: int, start: Mapping[str, Any] | None = None, **sampler: Any
) -> Posterior:
    fit = fitting.sample(fixes, seed=seed, start=Start(**start or {}), **sampler)
    drawn = Trajectory.from_table(fit.draw(paths, seed=seed))
    times, points = (column.reshape(paths, -1) for column in drawn)
    low, high = np.quantile(points.real, [0.025, 0.975], axis=0)
    return Posterior(
        pd.DataFrame({name: values.ravel() for name, values in fit.chains.items()}),
        pd.DataFrame({"length": path_length(points)}),
        Trajectory(times[0], points.mean(axis=0)).table().assign(low=low, high=high),
    )
