"""The mean of each group of animals, the spread between its animals, and the contrasts between groups.

Each animal's figure is its true value plus an error whose size its interval shows, and a group's true values
are normal about a mean: a random-effects meta-analysis. Values that must be positive are taken as logarithms.
Each draw from that model's posterior gives every animal a true value, so an unsure one leans on the others.
The draw's plain mean then gets Student's error, for having sampled only these animals. With exact figures the
result is therefore the ordinary mean.
"""

import zlib
from collections.abc import Iterator
from itertools import combinations
from typing import NamedTuple

import numpy as np
import pandas as pd
from scipy.special import chdtrc, chdtri

from truepath.analysis.metrics import DISPLACEMENTS, FRACTIONS
from truepath.analysis.study import Study
from truepath.analysis.windows import HOUR_OF_DAY, LIGHT
from truepath.arrays import Floats
from truepath.catalogue import WHOLE_STUDY
from truepath.errors import InputError
from truepath.limits import MAX_GROUP_AREAS, MAX_GROUPS
from truepath.quantiles import Z_95
from truepath.wording import some_of

NOT_GIVEN = "not given"

_DRAWS = 4000
# The SD between animals takes one of these values, in units of the scale of its half-Cauchy prior.
_SPREADS = np.geomspace(1e-3, 30, 80)
# No population of shares has a larger SD than when half of them are 0 and half are 1.
_WIDEST_SHARES = 0.5
_GROUP_COLUMNS = ("group", "quantity", "estimate", "low", "high")
_SPREAD_COLUMNS = ("between_sd", "between_sd_low", "between_sd_high", "animals", "unit", "resolution")
_CONTRAST_COLUMNS = [f"{name}{end}" for name in ("difference", "ratio") for end in ("", "_low", "_high")]


class Quantity(NamedTuple):
    name: str
    column: str  # in the table that it came from
    figures: pd.DataFrame  # `estimate`, `low` and `high`, by id

    @property
    def is_fraction(self) -> bool:
        return self.column in FRACTIONS or "share" in self.column

    @property
    def is_positive(self) -> bool:
        return not self.is_fraction and bool((self.figures["low"] > 0).all())

    @property
    def bounds(self) -> tuple[float, float]:
        return 0.0 if (self.figures["low"] >= 0).all() else -np.inf, 1.0 if self.is_fraction else np.inf

    @property
    def in_steps(self) -> bool:
        """Whether it depends on the resolution."""
        return self.column in ("distance", "speed", "step_mean", "step_sd", *FRACTIONS)

    def unit(self, length: str, time: str) -> str:
        name = self.column
        if name.endswith("distance") or name in (*DISPLACEMENTS, "step_mean", "step_sd"):
            return length
        if name.endswith("speed"):
            return f"{length}/{time}"
        return f"{length}^2" if name == "area" else time if "hours" in name else "1"


class Groups(NamedTuple):
    means: pd.DataFrame
    contrasts: pd.DataFrame
    members: pd.DataFrame  # each animal's `group`, `quantity`, `estimate`, `low` and `high`
    time_unit: str


def all_groups(study: Study) -> pd.DataFrame:
    return study.once(groups_of).means


def all_contrasts(study: Study) -> pd.DataFrame:
    return study.once(groups_of).contrasts


def membership(traits: pd.DataFrame, by: str | None) -> pd.Series[str]:
    """Each animal's group, from columns of traits. Letter case and outer spaces do not tell groups apart."""
    known = {str(name).strip().lower(): name for name in traits.columns}
    wanted = (by or WHOLE_STUDY).strip().lower()
    if wanted == WHOLE_STUDY and wanted not in known:
        return pd.Series(WHOLE_STUDY, traits.index)
    parts = []
    for name in [wanted] if wanted in known else map(str.strip, wanted.split(",")):
        if name not in known:
            those = f"Those that do are: {some_of(list(traits.columns), 20)}." if known else "None does."
            raise InputError(
                f"--by needs a column that has one value for each animal, and {name!r} is not one. {those} "
                "Add it to the fixes, or to a table given with --deployments."
            )
        text = traits[known[name]].map(_spelt)
        parts.append(text.groupby(text.str.lower()).transform("first"))
    groups: pd.Series[str] = pd.concat(parts, axis=1).agg(", ".join, axis=1)
    if groups.nunique() > MAX_GROUPS:
        raise InputError(
            f"--by {by} makes {groups.nunique():,} groups, and the limit is {MAX_GROUPS}. "
            "Use a column with fewer values."
        )
    return groups


def check_areas(groups: int, areas: int) -> None:
    if groups * areas > MAX_GROUP_AREAS:
        raise InputError(
            f"That would give {groups * areas:,} means of a group in an area, and the limit is "
            f"{MAX_GROUP_AREAS:,}. Merge areas by giving them one name, or leave out --by."
        )


def _spelt(value: object) -> str:
    if pd.isna(value):
        return NOT_GIVEN
    return str(int(value)) if isinstance(value, float) and value.is_integer() else str(value).strip()


def groups_of(study: Study) -> Groups:
    group = membership(study.traits, study.settings.by)
    sizes = group[study.ids].value_counts().drop(NOT_GIVEN, errors="ignore")
    if alone := sorted(map(repr, sizes.index[sizes == 1])):
        study.remark(
            f"These groups have one animal each, and so no interval and no contrast: {some_of(alone)}. "
            "Use a column whose groups are larger."
        )
    means, contrasts, members = [], [], []
    for quantity in quantities(study):
        figures, drawn = quantity.figures, {}
        stated = (
            quantity.unit(*study.units),
            (study.scales.resolution if quantity.in_steps else np.nan),
        )
        members.append(figures.assign(group=group, quantity=quantity.name).reset_index())
        for name, own in figures.groupby(group):
            if np.isfinite(own["high"]).sum() < 2:
                # One animal says nothing of how others differ from it, and nor do figures with no bound.
                summary = [own["estimate"].mean(), *[np.nan] * 5]
            else:
                rng = np.random.default_rng([study.settings.seed, zlib.crc32(str(name).encode())])
                drawn[name] = posterior(quantity, own.sort_index(), rng)
                summary = [drawn[name].estimate, *_ends(drawn[name].mean), *drawn[name].between]
            means.append((name, quantity.name, *summary, len(own), *stated))
        drawn.pop(NOT_GIVEN, None)
        for (name, one), (other, two) in combinations(drawn.items(), 2):
            difference = one.estimate - two.estimate, *_ends(one.mean - two.mean)
            ratio = (one.estimate / two.estimate, *_ends(one.mean / two.mean)) if quantity.is_positive else ()
            contrasts.append((name, other, quantity.name, *difference, *(ratio or [np.nan] * 3), *stated))
    return Groups(
        pd.DataFrame(means, columns=[*_GROUP_COLUMNS, *_SPREAD_COLUMNS]),
        pd.DataFrame(
            contrasts, columns=["group", "other", "quantity", *_CONTRAST_COLUMNS, "unit", "resolution"]
        ),
        pd.concat(members or [pd.DataFrame(columns=_GROUP_COLUMNS)], ignore_index=True),
        study.units[1],
    )


def quantities(study: Study) -> Iterator[Quantity]:
    """Every figure with an interval that the run gives once for each animal."""
    yield from _estimated(pd.concat(study.stacked("animals")), "{}")
    wanted = {each.name for each in study.settings.wanted()}
    if "ranges" in wanted and study.scales.periods is None and len(ranges := study.table("ranges")):
        for (kind, level), rows in ranges.groupby(["kind", "level"]):
            yield from _estimated(rows, f"{str(kind).replace(' ', '_')}_{100 * float(str(level)):g}")
    if "areas" in wanted and len(areas := study.table("areas")):
        for area, rows in areas.groupby("area", sort=False):
            yield from _estimated(rows, f"{{}} in {area}")
    if study.scales.window and (label := study.scales.window.pooled):
        pooled = study.table("windows")
        # Totals would only show how much of each there was.
        pooled = pooled.drop(columns=pooled.filter(regex="^(distance|step_|turning)").columns)
        for name, rows in pooled.groupby(label):
            yield from _estimated(
                rows, {LIGHT: f"{{}} by {name}", HOUR_OF_DAY: f"{{}} at hour {name}"}[label]
            )


def _estimated(table: pd.DataFrame, name: str) -> Iterator[Quantity]:
    """Each column X with X_low and X_high. Its name takes the place of {} in `name`."""
    for column in table.select_dtypes("number").columns:
        if set(three := [column, f"{column}_low", f"{column}_high"]) <= set(table.columns):
            figures = table.set_index("id")[three].set_axis(["estimate", "low", "high"], axis=1).astype(float)
            if len(figures := figures[np.isfinite(figures["estimate"]) & figures.notna().all(axis=1)]):
                yield Quantity(name.replace("{}", column, 1), column, figures)


class Posterior(NamedTuple):
    estimate: float
    mean: Floats  # draws of the mean of all such animals
    between: tuple[float, ...]  # their SD, with its interval


def posterior(quantity: Quantity, own: pd.DataFrame, rng: np.random.Generator) -> Posterior:
    """From the figures of two or more animals."""
    count, positive = len(own), quantity.is_positive
    value, low, high = np.log(own.to_numpy().T) if positive else own.to_numpy().T
    error = np.where(np.isfinite(high), (high - low) / 2, value - low) / Z_95
    if positive and quantity.column == "area":
        # A range's area is an unbiased estimate and not a posterior mean, so its logarithm is biased low.
        value = value + error**2 / 2
    scale = 1.0 if positive else float(np.hypot(quantity.figures["estimate"].std(), np.median(error)))
    true = true_values(value, error, scale, rng) if scale else np.tile(value, (_DRAWS, 1))
    true = np.exp(true) if positive else true
    mean, spread = true.mean(axis=1), true.std(axis=1, ddof=1)
    between = spread / np.sqrt(rng.chisquare(count - 1, _DRAWS) / (count - 1))
    sampling = between * rng.standard_normal(_DRAWS) / np.sqrt(count)
    drawn = mean * np.exp((sampling / mean).clip(-50, 50)) if positive else mean + sampling
    estimate = float(np.clip(np.median(mean), *quantity.bounds))
    if quantity.is_fraction:
        spread = true.clip(0, 1).std(axis=1, ddof=1)
        between = _sd_of_shares(spread, count - 1, rng)
    low, high = _ends(between)
    return Posterior(estimate, drawn.clip(*quantity.bounds), (min(float(np.median(spread)), high), low, high))


def _sd_of_shares(spread: Floats, freedom: int, rng: np.random.Generator) -> Floats:
    """From each sample's SD, a draw of the population's: a scaled inverse chi-squared, truncated."""
    squares, least = rng.chisquare(freedom, len(spread)), freedom * (spread / _WIDEST_SHARES) ** 2
    beyond = squares < least
    squares[beyond] = chdtri(freedom, chdtrc(freedom, least[beyond]) * rng.random(beyond.sum()))
    return np.asarray(spread / np.sqrt(squares / freedom))


def true_values(value: Floats, error: Floats, scale: float, rng: np.random.Generator) -> Floats:
    """(draws, animals) under the normal hierarchical model, with a flat prior on its mean."""
    between = (scale * _SPREADS[:, None]) ** 2
    weights = 1 / (between + error**2)
    total = weights.sum(axis=1)
    centre = weights @ value / total
    height = (np.log(weights) - weights * (value - centre[:, None]) ** 2).sum(axis=1) - np.log(total)
    chance = np.exp((height - height.max()) / 2) * _SPREADS / (1 + _SPREADS**2)
    row = rng.choice(len(chance), _DRAWS, p=chance / chance.sum())
    mean = (centre[row] + rng.standard_normal(_DRAWS) / np.sqrt(total[row]))[:, None]
    trust = (between * weights)[row]
    return np.asarray(
        mean + trust * (value - mean) + np.sqrt(trust) * error * rng.standard_normal(trust.shape)
    )


def _ends(draws: Floats) -> list[float]:
    return list(np.quantile(draws, [0.025, 0.975]))
