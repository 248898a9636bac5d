"""A prior for each parameter of a model on one track: the user's, or one that scales with the data."""

import math
from collections.abc import Mapping
from typing import Any

from truepath.bayes.distributions import HalfCauchy, Prior, Uniform, as_prior
from truepath.errors import InputError
from truepath.inference.state_space import StateSpace
from truepath.models import Parameter

GivenPriors = Mapping[str, Prior | Mapping[str, Any]]


class Priors:
    def __init__(self, space: StateSpace, given: GivenPriors | None = None) -> None:
        self.space, given = space, given or {}
        self.laws = [
            as_prior(given[p.name]) if p.name in given else self._default(p) for p in space.parameters
        ]
        self.ranges = [self._range(*pair) for pair in zip(space.parameters, self.laws, strict=True)]

    def _default(self, parameter: Parameter) -> Prior:
        return (
            Uniform(0, 1)
            if parameter.kind == "fraction"
            else HalfCauchy(self.space.measurements.typical_step)
        )

    def _range(self, parameter: Parameter, law: Prior) -> tuple[float, float]:
        low, high = 0.0, math.inf
        if parameter.kind == "fraction":
            # Beyond ±1 the velocity has no stationary law to start from.
            low, high = (-1.0, 1.0) if self.space.start.velocity_variance is None else (-math.inf, math.inf)
        low, high = max(low, law.support[0]), min(high, law.support[1])
        if not low < high:
            raise InputError(f"The prior {law} allows no value that {parameter.name} can take.")
        return low, high
