"""`tp.fit`: from fixes to a fit of every animal."""

from collections.abc import Callable, Mapping
from functools import partial
from pathlib import Path
from typing import Any

from truepath.defaults import ADAPTIVE, DEFAULT_MODEL
from truepath.errors import InputError, TrackError
from truepath.inference.fits.adaptive import AdaptiveFit
from truepath.inference.fits.base import TrackFit
from truepath.inference.fits.gaussian import MaximumFit
from truepath.inference.state_space import Start
from truepath.kalman.compiling import explaining_delay
from truepath.models import MODELS
from truepath.reading import Herd, as_herd
from truepath.run.api.fitted import Fit
from truepath.run.api.outcome import Outcome, without_fixes
from truepath.tracks import Animal, Track, animals_of, lay_out
from truepath.tracks.clock import Duration
from truepath.tracks.sensors.argos import argos_settings

Method = Callable[[Track], TrackFit]

MODEL_NAMES = (ADAPTIVE, *MODELS)


def fit(
    source: Any,
    model: str = DEFAULT_MODEL,
    *,
    gap: Duration | None = None,
    start: Start | None = None,
    fixed: Mapping[str, float] | None = None,
    copying: float | None = None,
    calibration: str | Path | None = None,
    **reading: Any,
) -> Fit:
    """Fit each animal in a table, a file or a list of them. Other keywords go to `tp.read`.

    `gap` is the shortest silence that starts a new segment. For the Gaussian models, `fixed` holds
    parameters at given values, and `start` replaces the diffuse belief at the first fix. For `adaptive`,
    `copying` holds the share of Argos fixes that copy the one before, and `calibration` names a table from
    `truepath calibrate`.
    """
    method = method_for(model, start, fixed, copying, calibration)
    return fit_all(as_herd(source, **reading), method, gap)


def method_for(
    model: str,
    start: Start | None = None,
    fixed: Mapping[str, float] | None = None,
    copying: float | None = None,
    calibration: str | Path | None = None,
) -> Method:
    check_options(model, {"start": start, "fixed": fixed}, {"copying": copying, "calibration": calibration})
    if model == ADAPTIVE:
        return partial(AdaptiveFit, argos=argos_settings(copying, calibration))
    return partial(MaximumFit, model=MODELS[model], start=start, fixed=fixed)


def check_options(model: str, gaussian: Mapping[str, Any], adaptive: Mapping[str, Any]) -> None:
    """Refuse an unknown model, and any option that was given but belongs to the other kind of model."""
    if model not in MODEL_NAMES:
        raise InputError(f"There is no model {model!r}. Choose from {', '.join(MODEL_NAMES)}.")
    others, owners = (gaussian, ", ".join(MODELS)) if model == ADAPTIVE else (adaptive, ADAPTIVE)
    for name in (name for name, value in others.items() if value is not None):
        raise InputError(f"`{name}` does not apply to {model}. Leave it out, or choose the model: {owners}.")


def fit_all(herd: Herd, method: Method, gap: Duration | None = None) -> Fit:
    with explaining_delay():
        outcomes = [fit_animal(animal, method, gap) for animal in animals_of(herd.fixes)]
    result = Fit(herd.fixes, [*outcomes, *without_fixes(herd.lost)], gap)
    if not result.tracks:
        reasons = "; ".join(f"{each.id}: {each.message}" for each in result.outcomes[:5])
        raise InputError(f"No animal could be fitted. {reasons}")
    return result


def fit_animal(animal: Animal, method: Method, gap: Duration | None = None) -> Outcome:
    """Whatever is wrong with this animal goes into its outcome, so that it never stops the others."""
    try:
        return Outcome(animal.id, "ok", "", animal.rows, method(lay_out(animal, gap)))
    except TrackError as error:
        return Outcome(animal.id, "skipped", str(error), animal.rows)
    except (InputError, MemoryError):
        raise
    except Exception as error:
        return Outcome(animal.id, "failed", f"The fit failed: {error!r}.", animal.rows)
