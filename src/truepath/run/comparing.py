"""`tp.compare`: how well each model forecasts each animal's fixes."""

from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any

import pandas as pd

from truepath.analysis.comparison import Score, scores
from truepath.defaults import ADAPTIVE
from truepath.reading import as_herd
from truepath.run.api.fitting import MODEL_NAMES, Method, fit_animal, method_for
from truepath.tracks import Animal, animals_of
from truepath.tracks.clock import Duration


def compare(
    source: Any,
    models: Sequence[str] = MODEL_NAMES,
    *,
    copying: float | None = None,
    calibration: str | Path | None = None,
    **reading: Any,
) -> pd.DataFrame:
    """A row for each animal and model, best first. The keywords are as in `tp.fit`."""
    methods = methods_for([models] if isinstance(models, str) else models, copying, calibration)
    animals = animals_of(as_herd(source, **reading).fixes)
    return pd.concat([comparison_table(animal, methods) for animal in animals], ignore_index=True)


def methods_for(
    models: Sequence[str], copying: float | None, calibration: str | Path | None
) -> dict[str, Method]:
    adaptive = method_for(ADAPTIVE, copying=copying, calibration=calibration)
    return {name: adaptive if name == ADAPTIVE else method_for(name) for name in models}


def comparison_table(
    animal: Animal, methods: Mapping[str, Method], gap: Duration | None = None
) -> pd.DataFrame:
    """A model that does not apply to the animal has no score, and a message that says why."""
    outcomes = {name: fit_animal(animal, method, gap) for name, method in methods.items()}
    fits = [each.fit for each in outcomes.values() if each.fit]
    rows = scores(fits) if fits else []
    rows += [Score(name, message=each.message) for name, each in outcomes.items() if not each.fit]
    return pd.DataFrame([(animal.id, *row) for row in rows], columns=["id", *Score._fields])
