"""Running any sampler until its chains can be trusted.

The tests are those of Vehtari et al. 2021 (Bayesian Analysis 16: 667), as arviz-stats computes them:
the chains agree (rank-normalised split R-hat), and they are worth enough independent draws both in
the bulk of each parameter's posterior and in its tails.
"""

import math
from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from functools import cached_property
from numbers import Integral
from typing import Any, NamedTuple, Protocol

import numpy as np
lazy from arviz_base import from_dict
lazy from arviz_stats.base import array_stats

from truepath.arrays import Floats
from truepath.errors import InputError
from truepath.limits import MAX_CHAIN_DRAWS

GOOD_R_HAT = 1.01


class Sampler(Protocol):
    @property
    def first_draws(self) -> int:
        """How many draws a chain are worth making before the first look at them."""

    def extend(self, count: int) -> Mapping[str, Floats]:
        """The next `count` draws of each named quantity, as chains × count."""


@dataclass(frozen=True)
class SamplingPlan:
    """How long to sample. Counts of draws are for each chain; None leaves the choice to the sampler."""

    chains: int = 4
    draws: int | None = None  # exactly this many, good enough or not
    burn_in: int | None = None
    effective_draws: int | None = None  # over all the chains together
    max_draws: int | None = None
    seed: int = 0

    def __post_init__(self) -> None:
        least = {"chains": 1, "draws": 10, "burn_in": 0, "effective_draws": 1, "max_draws": 10, "seed": 0}
        for name, low in least.items():
            number = getattr(self, name)
            optional = number is None and getattr(SamplingPlan, name) is None
            if not optional and not (isinstance(number, Integral) and int(number) >= low):
                raise InputError(f"{name} must be a whole number of {low} or more, not {number!r}.")
        if self.chains * ((self.draws or self.max_draws or 100_000) + (self.burn_in or 0)) > MAX_CHAIN_DRAWS:
            raise InputError(f"The chains may hold {MAX_CHAIN_DRAWS:,} draws in all. Ask for fewer.")

    @property
    def enough(self) -> int:
        return self.effective_draws or 1000


class Diagnosis(NamedTuple):
    parameter: str
    r_hat: float
    ess_bulk: float
    ess_tail: float


class Chains(Mapping[str, Floats]):
    """The draws of each named quantity, as chains × draws, and whether they are good enough."""

    def __init__(self, draws: Mapping[str, Floats], plan: SamplingPlan) -> None:
        self._draws, self.plan = dict(draws), plan
        self.length = next(iter(draws.values())).shape[1]

    def __getitem__(self, name: str) -> Floats:
        return self._draws[name]

    def __iter__(self) -> Iterator[str]:
        return iter(self._draws)

    def __len__(self) -> int:
        return len(self._draws)

    @cached_property
    def diagnoses(self) -> list[Diagnosis]:
        return [_diagnose(name, draws) for name, draws in self.items()]

    @property
    def shortfall(self) -> float:
        """About how many times longer the chains must be. At 1 or less they are good enough."""
        return max(map(self._shortfall, self.diagnoses))

    def notes(self) -> list[str]:
        if self.shortfall <= 1:
            return []
        name, r_hat, *sizes = max(self.diagnoses, key=self._shortfall)
        found = f"an R-hat of {r_hat:.3f} and {min(sizes):,.0f} effective draws"
        return [
            f"Sampling stopped at {self.length:,} draws a chain, before the chains were good enough: "
            f"{name} has {found if math.isfinite(r_hat) else 'not moved'}, where R-hat should be at most "
            f"{GOOD_R_HAT} with {self.plan.enough:,} effective draws. Treat the intervals as rough, "
            f"or raise {'draws' if self.plan.draws else 'max_draws'} in tp.sample."
        ]

    def to_arviz(self) -> Any:
        """ArviZ's format: an xarray DataTree with a `posterior` group."""
        return from_dict({"posterior": self._draws})

    def _shortfall(self, diagnosis: Diagnosis) -> float:
        # R-hat's excess over 1, too, falls in proportion to the length.
        _, r_hat, *sizes = diagnosis
        ratio = np.max([(r_hat - 1) / (GOOD_R_HAT - 1), self.plan.enough / np.min(sizes)])
        return float(ratio) if np.isfinite(ratio) else math.inf


def run_until_good(sampler: Sampler, plan: SamplingPlan, cap: int) -> Chains:
    """Draw until the chains are good enough, or each holds `cap` draws and the plan names no other cap."""
    if plan.burn_in:
        sampler.extend(plan.burn_in)
    cap = plan.draws or plan.max_draws or cap
    chains = Chains(sampler.extend(plan.draws or min(sampler.first_draws, cap)), plan)
    while chains.length < cap and chains.shortfall > 1:
        wanted = math.ceil(chains.length * min(1.25 * chains.shortfall, 4.0))
        more = sampler.extend(min(wanted, cap) - chains.length)
        chains = Chains({name: np.hstack([chains[name], more[name]]) for name in chains}, plan)
    return chains


def _diagnose(name: str, draws: Floats) -> Diagnosis:
    # R-hat needs two chains, so a lone one is compared with itself.
    rivals = draws if len(draws) > 1 else draws[0, draws.size % 2 :].reshape(2, -1)
    with np.errstate(divide="ignore", invalid="ignore"):
        bulk, tail = array_stats.ess(draws), array_stats.ess(draws, method="tail", prob=(0.05, 0.95))
        return Diagnosis(name, float(array_stats.rhat(rivals)), float(bulk), float(tail))
