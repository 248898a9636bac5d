"""A true model taken from the user's own pilot track."""

import logging
from collections.abc import Mapping
from typing import Any

import pandas as pd

from truepath import reading
from truepath.errors import InputError
from truepath.run import fitting


def fit_pilot(
    model: str, file: str, animal: str | None = None, read: Mapping[str, Any] | None = None
) -> pd.DataFrame:
    """The model's parameters for one animal of the file. `read` holds any options for `truepath.read`."""
    fixes = reading.read(file, **read or {})
    animals = list(fixes["id"].unique())
    wanted = animals[0] if animal is None and len(animals) == 1 else str(animal)
    if wanted not in animals:
        raise InputError(f"Set the pilot's `animal` to one of those in {file}: {', '.join(animals[:20])}.")
    fit = fitting.fit(fixes[fixes["id"] == wanted], model)
    if message := fit.animals["message"].iloc[0]:
        logging.getLogger(__name__).warning("The pilot fit of %s needs attention. %s", wanted, message)
    return fit.parameters.assign(message=message)


def with_pilot(settings: Mapping[str, Any], fitted: str | None = None) -> Mapping[str, Any]:
    """A cell's settings, with the movement parameters in the file `fitted`, if any, as the true ones."""
    if fitted is None:
        return settings
    estimates = pd.read_csv(fitted, index_col="parameter")["estimate"].drop("tau", errors="ignore")
    movement = {key: value for key, value in settings["simulate"].items() if key != "pilot"}
    return {**settings, "simulate": movement | {"parameters": estimates.to_dict()}}
