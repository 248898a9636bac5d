"""Every question that a fit answers, put to a track of any size, timing and place."""

import warnings

import numpy as np
import pandas as pd
import shapely

import truepath as tp


def ask(name, fit, fixes, model):
    """Raise if the answer is broken. A plain message is an answer."""
    with warnings.catch_warnings(record=True) as said:
        warnings.simplefilter("error")
        warnings.simplefilter("always", UserWarning)
        try:
            table = QUESTIONS[name](fit, fixes, model)
        except tp.InputError as refusal:
            table = pd.DataFrame({"message": [str(refusal)]})
    for message in [*(each.message for each in said), *table.get("message", [])]:
        if "failed: " in str(message):
            raise RuntimeError(str(message))
    numbers = table.select_dtypes("number")
    for column, values in numbers.items():
        # A range that has not settled has no upper limit.
        if np.isinf(values).any() and column != "area_high":
            raise FloatingPointError(f"{column} is infinite")
        if (
            column.endswith("low")
            and "bearing" not in column
            and (values > numbers[f"{column[:-3]}high"]).any()
        ):
            raise ArithmeticError(f"{column} is above the high end")


def _places(fixes):
    return fixes[[name for name in ("lon", "lat", "x", "y") if name in fixes]].to_numpy()


def _box(fixes):
    """A small one beside the middle of the fixes."""
    places = np.resize(_places(fixes).T, (2, len(fixes)))
    low, high = np.quantile(places, [0.5, 0.6], axis=1)
    return shapely.box(*low, *high + 1e-6)


def _pair(fixes, model):
    """The animal, and a companion that has every second fix."""
    return tp.fit(pd.concat([fixes.assign(id="a", sex="F"), fixes[::2].assign(id="b", sex="F")]), model)


def _overlap(_, fixes, model):
    return _pair(fixes, model).home_ranges().overlap()


QUESTIONS = {
    "animals": lambda fit, *_: fit.animals,
    "states": lambda fit, *_: fit.predict(states=True, speed=True),
    "home ranges": lambda fit, *_: fit.home_ranges().table,
    "occurrence": lambda fit, *_: fit.occurrence().table,
    "trips": lambda fit, *_: pd.concat([fit.trips(), fit.count_trips()]),
    "stays": lambda fit, *_: fit.stays(),
    "areas": lambda fit, fixes, _: fit.time_in(_box(fixes)),
    "checks": lambda fit, *_: fit.table("checks"),
    "overlap": _overlap,
    "encounters": lambda _, fixes, model: _pair(fixes, model).encounters(100),
    "groups": lambda _, fixes, model: _pair(fixes, model).groups("sex"),
    "barrier": lambda _, fixes, model: tp.fit(fixes, model, avoid=_box(fixes)).predict(),
}
