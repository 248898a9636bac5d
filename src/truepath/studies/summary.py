"""How a cell's estimates stood to the truth, with the Monte Carlo standard error of each figure.

Every statistic is the mean of something measured on each replicate, or the root of such a mean. So running
totals are enough, however many seeds there are. The standard error of a mean is SD / √n, and that of its root
is smaller by twice the root.
"""

from collections.abc import Iterable, Iterator

import numpy as np
import pandas as pd

from truepath.arrays import Floats

# Movement and error count as separated when neither's interval spans more than this factor.
SEPARATED_WITHIN = 4

_NOT_ESTIMATES = ("seed", "status", "message", "fixes", "boundary")
_NOT_ESTIMATE_ENDINGS = ("_true", "_low", "_high", "_error", "_coverage")

type Measures = Iterator[tuple[str, str, Floats]]


def summarise(batches: Iterable[pd.DataFrame]) -> pd.DataFrame:
    """A row for each quantity and statistic: its value, standard_error, and the replicates behind it."""
    totals: dict[tuple[str, str], Floats] = {}
    with np.errstate(all="ignore"):
        for batch in batches:
            for quantity, statistic, values in _measures(batch):
                known = values[~np.isnan(values)]
                more = np.array([len(known), known.sum(), (known**2).sum()])
                totals[quantity, statistic] = totals.get((quantity, statistic), 0) + more
        rows = [(*key, *_figures(key[1], *sums)) for key, sums in totals.items() if sums[0]]
    return pd.DataFrame(rows, columns=["quantity", "statistic", "value", "standard_error", "replicates"])


def _figures(statistic: str, count: float, total: float, squares: float) -> tuple[float, float, int]:
    value = total / count
    variance = squares / count - value**2
    # What is left of a constant is rounding.
    error = np.sqrt((0.0 if variance < 1e-12 * value**2 else variance) / (count - 1))
    if statistic.endswith("rmse"):
        value, error = np.sqrt(value), error / (2 * np.sqrt(value))
    # The digits beyond these would depend on the order of summing, and so on the size of the batches.
    return float(f"{value:.6g}"), float(f"{error:.3g}"), int(count)


def _measures(batch: pd.DataFrame) -> Measures:
    ok = batch["status"] == "ok"
    yield "fit", "failed", np.asarray(~ok, float)
    yield "fixes", "mean", batch["fixes"].to_numpy(float)
    if not ok.any():
        return
    columns = {
        name: batch.loc[ok, name].to_numpy(float) for name in batch.columns.drop(["status", "message"])
    }
    if "boundary" in columns:
        yield "fit", "boundary", columns["boundary"]
    if {"sigma", "tau"} <= set(columns):
        narrow = [columns[f"{name}_high"] / columns[f"{name}_low"] for name in ("sigma", "tau")]
        # A Wald interval shrinks to a point on a boundary, where it is least to be trusted.
        separated = np.all([(span > 1) & (span <= SEPARATED_WITHIN) for span in narrow], 0)
        yield "fit", "separated", np.asarray(separated, float)
    yield "position", "rmse", columns["position_error"] ** 2
    yield "position_linear", "rmse", columns["linear_error"] ** 2
    yield "position", "ratio_to_linear", columns["position_error"] / columns["linear_error"]
    yield "position", "coverage", columns["position_coverage"]
    for name in columns:
        if name not in _NOT_ESTIMATES and not name.endswith(_NOT_ESTIMATE_ENDINGS):
            yield from _against_truth(name, columns)


def _against_truth(name: str, columns: dict[str, Floats]) -> Measures:
    estimate, low, high = columns[name], columns.get(f"{name}_low"), columns.get(f"{name}_high")
    # The three ways to a length share one truth, `length_true`.
    truth = columns.get(f"{name.partition('_')[0]}_true")
    yield name, "mean", estimate
    if truth is not None:
        error = estimate - truth
        relative = np.where(truth == 0, np.nan, error / truth)
        yield name, "bias", error
        yield name, "relative_bias", relative
        yield name, "rmse", error**2
        yield name, "relative_rmse", relative**2
    if low is not None and high is not None:
        if truth is not None:
            yield name, "coverage", ((low <= truth) & (truth <= high)).astype(float)
        yield name, "width", np.where(np.isinf(high), np.nan, high - low)
