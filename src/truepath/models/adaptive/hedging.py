"""Allowances for what the model leaves out. Each was set by comparing predictions with GPS.

The model moves at random, so it takes a return to the same spot as proof of rest. Real animals come home.
Where fixes are poor or few, a whole trip can hide among them. So a share of the posterior goes to
*restless* histories, in which the animal is never slower than its average, and on Argos tracks the
activity is allowed to change faster than the fixes alone would suggest.
"""

import numpy as np

from truepath.arrays import Floats
from truepath.models.adaptive.histories import Effort, Given, History, continue_chain
from truepath.models.adaptive.model import AdaptiveModel
from truepath.models.adaptive.parameters import Column
from truepath.tracks.measurements import nearest

_FASTER_SWITCHING = 4.0
_RESTLESS_CHAINS, _RESTLESS_EFFORT = 4, Effort(burn_in=3, kept=1, spacing=1)
# The slowest restless level is that nearest to the root-mean-square step, up to this multiple of the mean.
_RESTLESS_STEP = 2.0
# Argos fixes with a class alone hide some trips from the estimate of that average too.
_HIDDEN_PACE = 1.2
# The restless share grows from the least to the most as the fixes leave more steps unaccounted for.
_LEAST_SHARE, _MOST_SHARE, _HALF_BLIND = 0.03, 0.38, 2.5
# Metres of Argos error that last for days, and so do not average out.
_LASTING_ERROR = 200.0
_MOST_DOUBLING_BACK = 0.8
# The share of an interval, on either side of a fix, over which that allowance fades.
_SETTING_OUT = 0.05


def quickened(model: AdaptiveModel, values: Floats) -> Floats:
    values = values.copy()
    values[..., Column.SWITCHING] += np.log(_FASTER_SWITCHING) * model.errors.argos_share
    return values


def restless_histories(model: AdaptiveModel, lasts: list[History], rng: np.random.Generator) -> list[History]:
    """Go on from the last histories of a few chains, with the slow levels forbidden."""
    found, lasts = [], lasts[:_RESTLESS_CHAINS]
    values = np.array([history.values for history in lasts])
    for history, law, sizes in zip(
        lasts, model.laws(values, exact=True), model.ladder(values).step, strict=True
    ):
        taken = sizes[history.levels]
        pace = min(_RESTLESS_STEP * taken.mean(), np.sqrt((taken**2).mean()))
        pace *= _HIDDEN_PACE**model.errors.class_share
        floor = np.abs(np.log(sizes / pace)).argmin()
        allowed = sizes >= sizes[floor]
        switches = law.switches * allowed
        law = law._replace(switches=switches / switches.sum(axis=2, keepdims=True), share=law.share * allowed)
        levels = np.where(allowed[history.levels], history.levels, floor).astype(np.int8)
        found += continue_chain(model, law, history._replace(levels=levels), _RESTLESS_EFFORT, rng)
    return found


def doubling_back(model: AdaptiveModel, history: History) -> float:
    """How far each step of the path undoes the last, from 0 to 1. Long steps count most."""
    x, y = Given(model, model.errors.stated.time).smooth([history])[:, 0, :2].T
    steps = np.diff(x + 1j * y)
    turns = steps[1:] * steps[:-1].conj()
    return float(np.clip(-turns.real.sum() / (np.abs(turns).sum() + 1e-300), 0, _MOST_DOUBLING_BACK))


def widen_between_fixes(model: AdaptiveModel, doubling: float, time: Floats, mixtures: Floats) -> None:
    """An animal that doubles back from fix to fix is held near its home, and roams unseen between them.

    Were its fixes unrelated, the variance halfway between two would be three times the model's. Over a longer
    silence the model's own variance catches up.
    """
    times = model.errors.stated.time
    away = np.abs(times[nearest(times, time)] - time) / model.interval
    excess = np.maximum(1 / (np.maximum(model.silence(time), 1) * (1 - doubling)) - 1, 0)
    mixtures[..., 2:] *= (1 + excess * np.minimum(away / _SETTING_OUT, 1))[:, None, None]


def hedge(model: AdaptiveModel, restless: list[History], mixtures: Floats) -> Floats:
    """Widen smoothed histories in place, the restless ones being the last, and give their weights."""
    own = mixtures.shape[1] - len(restless)
    step = model.ladder(restless[0].values).step[restless[0].levels].min()
    blind = (mixtures[:, own:, 2] + mixtures[:, own:, 4]).mean(axis=1) / (2 * step**2)
    share = _LEAST_SHARE + (_MOST_SHARE - _LEAST_SHARE) * blind / (blind + _HALF_BLIND)
    mixtures[..., 2::2] += _LASTING_ERROR**2 * model.errors.argos_share
    counts = [own, len(restless)]
    return np.repeat(np.column_stack([1 - share, share]) / counts, counts, axis=1)
