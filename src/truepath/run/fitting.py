"""`tp.fit` and `tp.sample`: from fixes to a posterior for every animal."""

from collections.abc import Mapping
from pathlib import Path
from typing import Any

from truepath.catalogue import Settings
from truepath.defaults import DEFAULT_MODEL
from truepath.errors import InputError
from truepath.inference.bayes.chains import SamplingPlan
from truepath.inference.bayes.priors import GivenPriors
from truepath.inference.state_space import Start
from truepath.reading import Source
from truepath.reading.polygons import PolygonSource
from truepath.run.fitted import Fit, Sampled
from truepath.run.jobs import Cores, Job, count_cores, run_jobs
from truepath.run.plan import Plan
from truepath.run.results import Results
from truepath.tracks.clock import Duration
from truepath.tracks.lengths import Length


def fit(
    source: Source,
    model: str = DEFAULT_MODEL,
    *,
    gap: Duration | None = None,
    start: Start | None = None,
    fixed: Mapping[str, float] | None = None,
    copying: float | None = None,
    calibration: str | Path | None = None,
    avoid: PolygonSource = None,
    within: PolygonSource = None,
    barrier_tolerance: Length | None = None,
    seed: int = 0,
    cores: Cores = 1,
    **reading: Any,
) -> Fit:
    """Estimate where each animal went, and how surely.

    Args:
        source: A file, folder, zip or DataFrame of fixes, or a list of them.
        model: "adaptive", or a Gaussian model such as "ctcrw".
        gap: The shortest silence that starts a new segment, such as "2d". By default it is 7 days, or 20
            usual intervals if that is longer.
        start: For a Gaussian model, a `tp.Start` in place of the diffuse belief at the first fix.
        fixed: For a Gaussian model, parameters to hold, as in {"tau": 10}.
        copying: For "adaptive", the share of Argos fixes that copy the one before, if it is known.
        calibration: For "adaptive", a table of Argos errors from `truepath calibrate`.
        avoid: Where the animal cannot go: "land", "water", or polygons from a file or GeoDataFrame.
        within: Polygons that it cannot leave, such as a lake.
        barrier_tolerance: How far a path may go into either, such as "50m". By default polygons are exact,
            and the built-in shore gives way by its own error.
        seed: Each animal's random numbers come from this and its id.
        cores: How many to use, or "all", here and for the questions put to the fit. One long track uses up to
            four. The results do not depend on it. It works in a notebook, and in a script with no main guard.
        **reading: The options of `tp.read`, such as `id="ptt"` or `date_order="dmy"`.

    Returns:
        A `Fit`. An animal that could not be fitted is in no table but `Fit.animals`, which says why.

    Raises:
        InputError: If the input or an option cannot be used, or no animal could be fitted.

    Example:
        >>> fit = tp.fit("example.csv", cores="all")
        >>> positions = fit.predict(step="6h")
    """
    settings = Settings(
        model=model,
        gap=gap,
        start=start,
        fixed=fixed,
        copying=copying,
        calibration=calibration,
        avoid=avoid,
        within=within,
        barrier_tolerance=barrier_tolerance,
        seed=seed,
    )
    return Fit(_run(Plan.of(source, settings, reading), cores))


def sample(
    source: Source,
    model: str = DEFAULT_MODEL,
    *,
    method: str | None = None,
    priors: GivenPriors | None = None,
    start: Start | None = None,
    copying: float | None = None,
    calibration: str | Path | None = None,
    chains: int = SamplingPlan.chains,
    draws: int | None = None,
    burn_in: int | None = None,
    effective_draws: int | None = None,
    max_draws: int | None = None,
    seed: int = SamplingPlan.seed,
    gap: Duration | None = None,
    avoid: PolygonSource = None,
    within: PolygonSource = None,
    barrier_tolerance: Length | None = None,
    cores: Cores = 1,
    **reading: Any,
) -> Sampled:
    """Sample each animal's parameters by Markov chain Monte Carlo. The other arguments are those of `tp.fit`.

    Args:
        method: For a Gaussian model, "marginal" (the default), or "gibbs" for "crw".
        priors: For a Gaussian model, laws by parameter, as in {"tau": tp.HalfCauchy(10)}.
        chains: How many to run.
        draws: Keep exactly this many in each chain. By default, sampling goes on until the chains agree and
            every parameter has `effective_draws`, or until each chain has `max_draws`.
        burn_in: How many draws to discard from the start of each chain.

    Returns:
        A `Fit` that also has `chains`, `diagnostics` and `to_arviz()`.

    Example:
        >>> sampled = tp.sample("example.csv", "ctcrw", seed=1)
        >>> sampled.diagnostics
    """
    settings = Settings(
        model=model,
        bayes=True,
        sampling=SamplingPlan(chains, draws, burn_in, effective_draws, max_draws, seed),
        method=method,
        priors=priors,
        start=start,
        copying=copying,
        calibration=calibration,
        seed=seed,
        gap=gap,
        avoid=avoid,
        within=within,
        barrier_tolerance=barrier_tolerance,
    )
    return Sampled(_run(Plan.of(source, settings, reading), cores))


def _run(plan: Plan, cores: Cores) -> Results:
    jobs, cores = [Job(animal, plan.settings) for animal in plan.animals], count_cores(cores)
    results = Results(plan, run_jobs(jobs, cores), cores)
    if not results.ids:
        reasons = "; ".join(f"{each.id}: {each.messages[0]}" for each in results.outcomes[:5])
        raise InputError(f"No animal could be fitted. {reasons}")
    return results
