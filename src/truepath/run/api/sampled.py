"""The result of sampling a table of animals: a `Fit`, and the chains behind it."""

from functools import cached_property
from typing import Any, cast

import pandas as pd

from truepath.errors import InputError
from truepath.inference.bayes.chains import Chains
from truepath.inference.fits.bayesian import HasChains
from truepath.run.api.fitted import Fit


class Sampled(Fit):
    is_bayesian = True

    @property
    def chains(self) -> Chains:
        """`chains[name]` is chains × draws. With several animals, use `chains_of`."""
        return self.chains_of(None)

    def chains_of(self, animal: str | None) -> Chains:
        """Animals have their own parameters and chains of their own lengths, so they share no array."""
        if animal is None and len(self.tracks) == 1:
            (animal,) = self.tracks
        if str(animal) not in self.tracks:
            ids = list(self.tracks)
            raise InputError(
                f"Name one of the {len(ids)} fitted animals, as in fit.chains_of({ids[0]!r}). "
                "fit.animals lists them."
            )
        return cast(HasChains, self.tracks[str(animal)]).chains

    @cached_property
    def diagnostics(self) -> pd.DataFrame:
        """R-hat and the effective sample sizes, for each animal and parameter."""
        every = {animal: self.chains_of(animal) for animal in self.tracks}
        return pd.DataFrame(
            {"id": animal, **diagnosis._asdict(), "draws": chains.plan.chains * chains.length}
            for animal, chains in every.items()
            for diagnosis in chains.diagnoses
        )

    def to_arviz(self, animal: str | None = None) -> Any:
        """One animal's chains in ArviZ's format."""
        return self.chains_of(animal).to_arviz()
