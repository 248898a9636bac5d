"""How the animal moves on one level, over any interval.

    d position = speed · heading dt − pull · (position − home) dt + √diffusion dW
    d home     = follow · (position − home) dt + √wander dW′

The heading has unit variance and is forgotten at a rate. So is the slow part of the error. Speed
multiplies the heading, so an animal that stops does so at once, and carries no momentum into a gap.
"""

import numpy as np

from truepath.arrays import Floats, Integers
from truepath.kalman.compiling import compiled, inlined
from truepath.kalman.tracing import Traced, exp, traced
from truepath.models.adaptive.state import DRIFT, HEADING, HOME, LEVELS, POSITION, Step

# The columns of a table of motions.
SPEED, DIFFUSION, WANDER, FORGETTING, PULL, FOLLOW, DRIFT_RATE = range(7)
MOTION_SIZE = 7

_TAYLOR_TERMS, _SHORT = 6, 0.1


@compiled
def tabulate_steps(
    motions: Floats, spans: Floats, silent: Integers, from_home: Floats, steps: Floats
) -> None:
    """A row for each span, and one more that leads to the first knot."""
    for level in range(LEVELS):
        for row in range(len(spans)):
            step_over(motions[silent[row], level], spans[row], steps[row, level])
        _first_step(from_home, steps[-1, level])


@inlined
def step_over(motion: Floats, span: float, step: Floats) -> None:
    """By scaling and squaring. The closed form would lose its digits where rates are small or alike."""
    fastest = 0.0
    for lane in range(motion.shape[1]):
        fastest = max(fastest, motion[FORGETTING, lane], motion[PULL, lane] + motion[FOLLOW, lane])
    piece, doublings = span, 0
    while piece * fastest > _SHORT and doublings < 64:
        piece, doublings = piece / 2, doublings + 1
    _short_step(motion, piece, step)
    for _ in range(doublings):
        _double(step)
    _drift_step(motion, span, step)


@traced
def _short_step(motion: Traced, span: Traced, step: Traced) -> None:
    rates, shocks = np.zeros((2, 4, 4), object)
    rates[POSITION, POSITION:] = -motion[PULL], motion[PULL], motion[SPEED]
    rates[HOME, POSITION:HEADING] = motion[FOLLOW], -motion[FOLLOW]
    rates[HEADING, HEADING] = -motion[FORGETTING]
    np.fill_diagonal(shocks, [0.0, motion[DIFFUSION], motion[WANDER], 2 * motion[FORGETTING]])
    transition, noise = np.eye(4, dtype=object), shocks
    for order in range(_TAYLOR_TERMS, 0, -1):
        transition = np.eye(4) + rates @ transition * (span * (1 / order))
        growth = rates @ noise
        noise = shocks + (growth + growth.T) * (span * (1 / (order + 1)))
    step[:] = Step(transition, noise * span).pack()


@traced
def _double(step: Traced) -> None:
    transition, noise = Step.unpack(step)
    step[:] = Step(transition @ transition, transition @ noise @ transition.T + noise).pack()


@traced
def _drift_step(motion: Traced, span: Traced, step: Traced) -> None:
    transition, noise = Step.unpack(step)
    transition[DRIFT, DRIFT] = kept = exp(-span * motion[DRIFT_RATE])
    noise[DRIFT, DRIFT] = 1 - kept * kept
    # Moving the position and the home alike changes nothing else, so these rows sum to one.
    transition[POSITION, HOME] = 1 - transition[POSITION, POSITION]
    transition[HOME, HOME] = 1 - transition[HOME, POSITION]
    step[:] = Step(transition, noise).pack()


@traced
def _first_step(from_home: Traced, step: Traced) -> None:
    """The animal starts with its home at this variance from it. A leap says where."""
    step[:] = Step(np.zeros((4, 4)), np.diag([1.0, 0.0, from_home[0], 1.0])).pack()
