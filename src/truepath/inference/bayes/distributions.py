"""The laws that a prior can follow. Each is cut to the values that its parameter may take."""

import math
from abc import ABC, abstractmethod
from collections.abc import Mapping
from dataclasses import astuple, dataclass, fields
from numbers import Real
from typing import Any, ClassVar

import numpy as np

from truepath.arrays import Floats
from truepath.errors import InputError


@dataclass(frozen=True)
class Prior(ABC):
    _positive: ClassVar[tuple[str, ...]] = ()

    def __post_init__(self) -> None:
        if not all(isinstance(number, Real) and math.isfinite(number) for number in astuple(self)):
            raise InputError(f"{self} must be given finite numbers.")
        for name in self._positive:
            if getattr(self, name) <= 0:
                raise InputError(f"The {name} of {self} must be above zero.")

    @property
    def support(self) -> tuple[float, float]:
        return 0.0, math.inf

    @abstractmethod
    def log_density(self, value: Floats) -> Floats:
        """Up to a constant, and inside the support."""


@dataclass(frozen=True)
class Normal(Prior):
    mean: float
    sd: float
    _positive = ("sd",)

    @property
    def support(self) -> tuple[float, float]:
        return -math.inf, math.inf

    def log_density(self, value: Floats) -> Floats:
        return -0.5 * ((value - self.mean) / self.sd) ** 2


@dataclass(frozen=True)
class Uniform(Prior):
    low: float
    high: float

    @property
    def support(self) -> tuple[float, float]:
        return self.low, self.high

    def log_density(self, value: Floats) -> Floats:
        return np.zeros_like(value)


@dataclass(frozen=True)
class LogNormal(Prior):
    median: float
    sd_of_log: float
    _positive = ("median", "sd_of_log")

    def log_density(self, value: Floats) -> Floats:
        log = np.log(value / self.median)
        return -0.5 * (log / self.sd_of_log) ** 2 - log


@dataclass(frozen=True)
class HalfCauchy(Prior):
    """Nearly flat from zero to `scale`, with a tail heavy enough for the data to overrule it."""

    scale: float
    _positive = ("scale",)

    def log_density(self, value: Floats) -> Floats:
        return -np.log1p((value / self.scale) ** 2)


@dataclass(frozen=True)
class InverseGamma(Prior):
    """A law for the parameter's square: given for sigma, it is the prior of the variance σ²."""

    shape: float
    scale: float
    _positive = ("shape", "scale")

    def log_density(self, value: Floats) -> Floats:
        return -(2 * self.shape + 1) * np.log(value) - self.scale / value**2


DISTRIBUTIONS: dict[str, type[Prior]] = {
    "half_cauchy": HalfCauchy,
    "inverse_gamma": InverseGamma,
    "log_normal": LogNormal,
    "normal": Normal,
    "uniform": Uniform,
}


def as_prior(given: Prior | Mapping[str, Any]) -> Prior:
    """Also takes a prior as a config file spells it: {"distribution": "normal", "mean": 0, "sd": 10}."""
    if isinstance(given, Prior):
        return given
    numbers = dict(given) if isinstance(given, Mapping) else {}
    law = DISTRIBUTIONS.get(str(numbers.pop("distribution", None)))
    if law is None:
        raise InputError(
            f"{given!r} is not a prior. Give one such as tp.Normal(0, 10), "
            f"or a mapping whose 'distribution' is one of {', '.join(DISTRIBUTIONS)}."
        )
    wanted = [field.name for field in fields(law)]
    if set(numbers) != set(wanted):
        raise InputError(f"The prior {given!r} takes {' and '.join(wanted)}.")
    return law(**numbers)
