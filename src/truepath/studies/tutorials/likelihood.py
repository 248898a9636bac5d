"""The stages that rest on maximum likelihood: fit, smooth and profile.

`settings` is an analysis's `fit` section, which names the model and its start.
"""

from collections.abc import Mapping
from typing import Any

import pandas as pd

from truepath.inference.state_space import Start
from truepath.run import fitting
from truepath.run.fitted import Fit
from truepath.simulation import regular_times


def fit(fixes: pd.DataFrame, settings: Mapping[str, Any]) -> pd.DataFrame:
    """A row for each parameter: its estimate and interval, and the greatest log-likelihood."""
    result = _fit(fixes, settings)
    return result.parameters.drop(columns="id").assign(log_likelihood=result.log_likelihood)


def smooth(
    fixes: pd.DataFrame,
    settings: Mapping[str, Any],
    fitted: pd.DataFrame,
    times: Mapping[str, float] | None = None,
) -> pd.DataFrame:
    """The smoothed position and its SD under the fitted values, at a range of times or else at each fix's."""
    values = dict(zip(fitted["parameter"], fitted["estimate"], strict=True))
    at = pd.DataFrame({"time": regular_times(**times)}) if times else None
    return _fit(fixes, settings, values).predict(at=at).filter(["time", "x", "y", "sd_east", "sd_north"])


def profile(
    fixes: pd.DataFrame, settings: Mapping[str, Any], parameter: str, grid: Mapping[str, float], drop: float
) -> pd.DataFrame:
    """The profile log-likelihood on a grid, and the cut-off that lies `drop` below the grid's best point."""
    table = _fit(fixes, settings).profile(parameter, regular_times(**grid))
    cut_off = table["log_likelihood"].max() - drop
    return table[["parameter", "value", "log_likelihood"]].assign(cut_off=cut_off)


def _fit(fixes: pd.DataFrame, settings: Mapping[str, Any], fixed: Mapping[str, float] | None = None) -> Fit:
    return fitting.fit(fixes, settings["model"], start=Start(**settings.get("start", {})), fixed=fixed)
