"""The default sampler, which never holds a path: independence Metropolis–Hastings on the parameters.

There are at most four, so a proposal can be learnt that is nearly the posterior itself. No proposed
point depends on the chain, so thousands are scored in one compiled call, and most are accepted. Any
fault in the proposal costs efficiency and never correctness.
"""

import numpy as np

from truepath.arrays import Floats, Integers
from truepath.inference.bayes.posterior import Posterior
from truepath.inference.bayes.priors import Priors
from truepath.inference.bayes.proposal import Proposal
from truepath.inference.search import promising_points

_POINTS_A_ROUND, _MOST_ROUNDS = 500, 32
# Learning stops when the places where the proposal is too thin would waste this share of the draws.
_STUCK = 0.05


class MarginalSampler:
    # The chains start as draws from the posterior already.
    burn_in = 0

    def __init__(self, priors: Priors, chains: int, rng: np.random.Generator) -> None:
        self.posterior, self.rng = Posterior(priors), rng
        self.first_draws = int(np.clip(3e6 / len(priors.space.measurements), 500, 1500))
        starts = priors.surface.values(np.array(promising_points(priors.surface)))
        self.proposal = Proposal(self.posterior, self.posterior.modes(starts), _POINTS_A_ROUND)
        for _ in range(_MOST_ROUNDS):
            self.proposal.explore(rng)
            if self.proposal.refit() < _STUCK:
                break
            self.proposal.add_components()
        rows = rng.choice(len(self.proposal.points), chains, p=self.proposal.weights())
        self.points, self.heights = self.proposal.points[rows], self.proposal.heights[rows]

    def extend(self, count: int) -> dict[str, Floats]:
        mixture, kept = self.proposal.mixture, []
        for chain in range(len(self.points)):
            proposed = mixture.draw(count, self.rng)
            points = np.vstack([self.points[chain], proposed])
            heights = np.append(self.heights[chain], self.posterior(proposed))
            rows = _accept(heights - mixture.log_density(points), self.rng)
            self.points[chain], self.heights[chain] = points[rows[-1]], heights[rows[-1]]
            kept.append(self.posterior.values(points[rows]))
        return dict(zip(self.posterior.space.names, np.moveaxis(np.array(kept), 2, 0), strict=True))


def _accept(log_weights: Floats, rng: np.random.Generator) -> Integers:
    """The row that the chain holds after each proposal. It begins on row 0."""
    weights, held, rows = log_weights.tolist(), 0, []
    for row, slack in enumerate(rng.standard_exponential(len(weights) - 1).tolist(), start=1):
        if weights[row] + slack > weights[held]:
            held = row
        rows.append(held)
    return np.array(rows)
