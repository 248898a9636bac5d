"""`tp.compare`: how well each model forecasts each animal's fixes."""

from collections.abc import Sequence
from typing import Any

import pandas as pd

from truepath.api.fitting import MODEL_NAMES, fit_animal, method_for
from truepath.checks.comparison import Score, scores
from truepath.reading import as_fixes
from truepath.track import Animal, animals_of
from truepath.track.clock import Duration


def compare(source: Any, models: Sequence[str] = MODEL_NAMES, **reading: Any) -> pd.DataFrame:
    """A row for each animal and model, best first. Other keywords go to `tp.read`."""
    animals = animals_of(as_fixes(source, **reading))
    return pd.concat([comparison_table(animal, models) for animal in animals], ignore_index=True)


def comparison_table(
    animal: Animal, models: Sequence[str] = MODEL_NAMES, gap: Duration | None = None
) -> pd.DataFrame:
    """A model that does not apply to the animal has no score, and a message that says why."""
    methods = {name: method_for(name) for name in ([models] if isinstance(models, str) else models)}
    outcomes = {name: fit_animal(animal, method, gap) for name, method in methods.items()}
    fits = [each.fit for each in outcomes.values() if each.fit]
    rows = scores(fits) if fits else []
    rows += [Score(name, message=each.message) for name, each in outcomes.items() if not each.fit]
    return pd.DataFrame([(animal.id, *row) for row in rows], columns=["id", *Score._fields])
