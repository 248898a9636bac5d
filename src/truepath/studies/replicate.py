"""One seed of one cell: simulate, thin, observe, fit, smooth, and set each estimate beside its truth.

A row holds each quantity as `name`, with `name_low` and `name_high` where it has a 95% interval.
"""

import math
from collections.abc import Iterable, Mapping
from typing import Any

import numpy as np
import pandas as pd

from truepath.analysis.geometry import root_mean_square_distance
from truepath.analysis.measures import interval
from truepath.analysis.metrics import path_metrics
from truepath.analysis.ranges.home import home_ranges
from truepath.catalogue import Settings
from truepath.errors import InputError, TrackError
from truepath.inference.bayes.chains import SamplingPlan
from truepath.inference.fits.base import Located, TrackFit
from truepath.inference.fits.gaussian import MaximumFit
from truepath.inference.state_space import Start
from truepath.models import MODELS, RangeModel
from truepath.outputs.files import atomic_write
from truepath.run.jobs import method_for
from truepath.simulation import Trajectory, thin
from truepath.studies.data import generate, stream
from truepath.tracks import Track, lay_out

type Row = dict[str, Any]

METRICS = {"length": "distance", "turning": "turning_concentration"}


def replicate(settings: Mapping[str, Any], seed: int) -> Row:
    """One row of a study's replicates.csv, which depends on nothing but these arguments.

    Args:
        settings: One cell's, as in the study's cells.json.
        seed: The replicate's.

    Returns:
        Each estimate beside its truth. If the fit fails, `status` and `message` say why.

    Example:
        >>> cells = json.loads(Path("results/studies/metrics/cells.json").read_text())
        >>> replicate(next(iter(cells.values())), seed=17)
    """
    truth, animal = generate(settings, seed)
    compared = thin(truth, stream(seed, "metrics"), **settings["smooth"]) if "smooth" in settings else truth
    row: Row = {"seed": seed, "status": "ok", "message": "", "fixes": len(animal.stamps)}
    try:
        fit = _fit(lay_out(animal), seed, **settings["fit"])
        metrics = settings.get("metrics", {})
        found = _parameters(fit, settings) | _path(fit, compared, seed, metrics.get("draws", 0))
        if "home_range" in metrics:
            found |= _home_range(fit, settings["simulate"], metrics["home_range"], seed)
    except Exception as error:
        if isinstance(error, InputError) and not isinstance(error, TrackError):
            raise  # The settings are at fault, not this seed.
        return row | {"status": "failed", "message": f"{type(error).__name__}: {error}"}
    if lost := [name for name, value in found.items() if math.isnan(value)]:
        return row | {"status": "failed", "message": f"No number for {', '.join(lost)}."}
    return row | found


def batch(settings: Mapping[str, Any], seeds: Iterable[int]) -> pd.DataFrame:
    """The rows for these seeds, with the settings in the table's `attrs`."""
    rows = pd.DataFrame([replicate(settings, seed) for seed in seeds])
    rows.attrs["settings"] = dict(settings)
    return rows


def write_batch(rows: pd.DataFrame, path: str) -> None:
    with atomic_write(path) as scratch:
        rows.to_parquet(scratch)


def _fit(
    track: Track,
    seed: int,
    model: str,
    method: str = "auto",
    start: Row | None = None,
    sample: Row | None = None,
) -> TrackFit:
    belief = Start(**start) if start else None
    if method != "sample":
        return method_for(Settings(model=model, start=belief))(track)
    plan = dict(sample or {})
    sampler = {name: plan.pop(name) for name in ("method", "priors") if name in plan}
    sampling = SamplingPlan(seed=seed, **plan)
    return method_for(Settings(model=model, bayes=True, start=belief, sampling=sampling, **sampler))(track)


def _parameters(fit: TrackFit, settings: Mapping[str, Any]) -> Row:
    # A parameter has a true value only in the true model. With a mix of errors, tau is a factor on them.
    true = dict(settings["simulate"]["parameters"]) if fit.model_name == settings["simulate"]["model"] else {}
    if fit.model_name in MODELS:
        true["tau"] = settings["observe"].get("tau", 1)
    row: Row = {"boundary": float(fit.maximum.on_edge.any())} if isinstance(fit, MaximumFit) else {}
    method = settings["fit"].get("method")
    for name, estimate, low, high, *_ in fit.estimates(method if method in ("wald", "profile") else "auto"):
        row |= {name: estimate, f"{name}_low": low, f"{name}_high": high}
        if name in true:
            row[f"{name}_true"] = float(true[name])
    return row


def _path(fit: TrackFit, truth: Trajectory, seed: int, draws: int) -> Row:
    fixes, located = Trajectory(fit.track.time, fit.track.position), fit.locate(truth.times)
    row: Row = {
        "position_error": float(root_mean_square_distance(located.position, truth.points)),
        "linear_error": float(root_mean_square_distance(fixes.at(truth.times).points, truth.points)),
        "position_coverage": _share_inside(located, truth),
    }
    paths = {"true": truth.points, "fixes": fixes.points, "smoothed": located.position}
    measured = {kind: path_metrics(path) for kind, path in paths.items()}
    drawn = path_metrics(fit.draw(truth.times, draws, stream(seed, "metrics"))) if draws else None
    # A path on a line has no turning angles.
    for name, metric in list(METRICS.items())[: truth.axes]:
        row |= {f"{name}_{kind}": float(metrics[metric]) for kind, metrics in measured.items()}
        if drawn:
            names = f"{name}_draws", f"{name}_draws_low", f"{name}_draws_high"
            row |= zip(names, map(float, interval(drawn[metric])), strict=True)
    return row


def _home_range(fit: TrackFit, truth: Mapping[str, Any], level: float, seed: int) -> Row:
    if not isinstance(MODELS[truth["model"]], RangeModel) or fit.track.axes < 2:
        raise InputError("Only an animal of ou or ouf on two axes has a true home range. Simulate one.")
    (found,) = home_ranges(fit, [level], seed=seed)
    if found.source is None:
        raise TrackError(found.message)
    row = {
        name: found.columns()[name].item() for name in ("area", "area_low", "area_high", "effective_fixes")
    }
    return row | {"area_true": -2 * math.pi * truth["parameters"]["sigma"] ** 2 * math.log(1 - level)}


def _share_inside(located: Located, truth: Trajectory) -> float:
    """The share of the true positions that lie inside their 95% regions."""
    miss = truth.points - located.position
    east, north, (xx, xy, yy) = miss.real, miss.imag, located.region
    if truth.axes == 1:
        return float(np.mean(east**2 <= xx))
    return float(np.mean(yy * east**2 - 2 * xy * east * north + xx * north**2 <= xx * yy - xy**2))
