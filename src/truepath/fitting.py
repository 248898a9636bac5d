"""`tp.fit`: from fixes to a fit of every animal."""

from collections.abc import Callable, Mapping
from functools import partial
from typing import Any

import pandas as pd

from truepath.clock import Duration
from truepath.defaults import DEFAULT_MODEL
from truepath.errors import InputError, TrackError
from truepath.fitted import Fit, Outcome
from truepath.inference.state_space import Start
from truepath.models import MODELS
from truepath.reading import as_fixes
from truepath.track import Animal, Track, animals_of, lay_out
from truepath.track_fits.base import TrackFit
from truepath.track_fits.gaussian import MaximumFit

Method = Callable[[Track], TrackFit]

MODEL_NAMES = tuple(MODELS)


def fit(
    source: Any,
    model: str = DEFAULT_MODEL,
    *,
    gap: Duration | None = None,
    start: Start | None = None,
    fixed: Mapping[str, float] | None = None,
    **reading: Any,
) -> Fit:
    """Fit each animal in a table, a file or a list of them. Other keywords go to `tp.read`.

    `gap` is the shortest silence that starts a new segment. `fixed` holds parameters at given values,
    and `start` replaces the diffuse belief at the first fix.
    """
    method = method_for(model, start=start, fixed=fixed)
    return fit_all(as_fixes(source, **reading), method, gap)


def method_for(model: str, start: Start | None = None, fixed: Mapping[str, float] | None = None) -> Method:
    if model not in MODELS:
        raise InputError(f"There is no model {model!r}. Choose from {', '.join(MODEL_NAMES)}.")
    return partial(MaximumFit, model=MODELS[model], start=start, fixed=fixed)


def fit_all(fixes: pd.DataFrame, method: Method, gap: Duration | None = None) -> Fit:
    result = Fit(fixes, [fit_animal(animal, method, gap) for animal in animals_of(fixes)], gap)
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
    except InputError:
        raise
    except Exception as error:
        return Outcome(animal.id, "failed", f"The fit failed: {error!r}.", animal.rows)
