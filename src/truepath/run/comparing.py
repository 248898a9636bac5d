"""`tp.compare`: how well each model forecasts each animal's fixes."""

from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path
from typing import Any

import pandas as pd

from truepath.analysis.comparison import Score, scores
from truepath.analysis.study import FittedAnimal
from truepath.catalogue import Settings
from truepath.defaults import ADAPTIVE
from truepath.inference.fits.base import TrackFit
from truepath.reading import Source
from truepath.run.jobs import MODEL_NAMES, fit_animal
from truepath.run.plan import Plan
from truepath.tracks import Animal


def compare(
    source: Source,
    models: Sequence[str] = MODEL_NAMES,
    *,
    copying: float | None = None,
    calibration: str | Path | None = None,
    **reading: Any,
) -> pd.DataFrame:
    """Score each model by how well it forecasts each fix from those before it.

    Args:
        source, copying, calibration, **reading: As in `tp.fit`.
        models: Their names. By default, all of them.

    Returns:
        A row for each animal and model, best first: its `score`, and its `difference` from the best.

    Example:
        >>> tp.compare("example.csv", ["adaptive", "ctcrw"])
    """
    plan = Plan.of(source, Settings(copying=copying, calibration=calibration), reading)
    names = [models] if isinstance(models, str) else models
    return pd.concat(
        [comparison_table(each, names, plan.settings) for each in plan.animals], ignore_index=True
    )


def comparison(animal: FittedAnimal) -> pd.DataFrame:
    return comparison_table(animal.fixes, MODEL_NAMES, animal.settings, animal.fit)


def comparison_table(
    animal: Animal, models: Sequence[str], settings: Settings, own: TrackFit | None = None
) -> pd.DataFrame:
    """A model that does not apply has no score, and a message that says why. `own` is not fitted again."""
    shared = Settings(gap=settings.gap, seed=settings.seed)
    adaptive = replace(shared, copying=settings.copying, calibration=settings.calibration)
    results = {
        name: fit_animal(animal, replace(adaptive if name == ADAPTIVE else shared, model=name))
        for name in models
        if own is None or name != own.model_name
    }
    fits = [fit for fit in (own, *(each.fit for each in results.values())) if fit]
    rows = scores(fits) if fits else []
    rows += [Score(name, message=each.messages[0]) for name, each in results.items() if not each.fit]
    return pd.DataFrame([(animal.id, *row) for row in rows], columns=["id", *Score._fields])
