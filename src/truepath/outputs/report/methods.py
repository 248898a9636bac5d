"""The Methods paragraphs, built from what a run did, and what each parameter means."""

from collections.abc import Iterator, Mapping, Sequence
from importlib.metadata import version
from pathlib import Path
from typing import NamedTuple

import numpy as np
import pandas as pd

from truepath.analysis.barriers import barrier_of
from truepath.catalogue import Settings
from truepath.defaults import SURFACES
from truepath.outputs.plot_data import PlotData
from truepath.outputs.report.numbers import counted, duration
from truepath.outputs.report.summary import was_fitted
from truepath.tracks.clock import Clock
from truepath.tracks.gaps import SHORTEST_GAP_HOURS, SHORTEST_GAP_INTERVALS
from truepath.tracks.selection import REASONS


class ModelWords(NamedTuple):
    movement: str  # follows "Movement was modelled as"
    errors: str = "Errors were taken to be Gaussian."
    estimation: str = (
        "Parameters were estimated by maximum likelihood with a Kalman filter (Kalman 1960), and positions "
        "and their 95% regions by Kalman smoothing, averaged over the uncertainty of the parameters."
    )


# All that Methods says of each model. A citation in these is looked up in WORKS.
MODELS = {
    "adaptive": ModelWords(
        movement="a continuous-time correlated random walk with a home, whose speed, persistence and pull "
        "homewards switch between levels of behaviour according to a hidden Markov chain, and which may stop "
        "at places used at other times",
        errors="Errors followed a heavy-tailed mixture of Gaussians with a slowly changing part, so that "
        "outliers were weighed within the model. Only detours at impossible speeds were removed beforehand.",
        estimation="Parameters were estimated at their posterior mode with an interacting multiple model "
        "filter (Blom and Bar-Shalom 1988). Histories of behaviour and error were then drawn at plausible "
        "values of the parameters by backward simulation (Lindsten et al. 2016). Positions, 95% regions and "
        "drawn paths all summarise the Kalman-smoothed paths of those histories.",
    ),
    "brownian": ModelWords("Brownian motion"),
    "crw": ModelWords("a first-difference correlated random walk (Jonsen et al. 2005)"),
    "ctcrw": ModelWords("a continuous-time correlated random walk (Johnson et al. 2008)"),
    "irw": ModelWords("an integrated random walk, in which velocity follows Brownian motion"),
    "ou": ModelWords("an Ornstein–Uhlenbeck process about an unknown centre"),
    "ouf": ModelWords(
        "an Ornstein–Uhlenbeck process with a persistent velocity (OUF), about an unknown centre"
    ),
}

MEANINGS = {
    "argos_scale": "Size of the Argos errors, where 1 is usual",
    "bout": "Usual time between changes of activity",
    "copying": "Share of Argos fixes that may repeat the one before",
    "heading_memory": "Time for which a heading is kept",
    "sigma_fast": "Size of movement: faster a tenth of the time",
    "sigma_slow": "Size of movement: slower a tenth of the time",
    "sigma_usual": "Size of movement: the median",
    "beta": "How fast velocity is forgotten",
    "gamma": "Share of a step carried into the next",
    "sigma": "Size of random changes in movement",
    "tau": "Scale of the location error",
    "tau_position": "Time taken to cross the range",
    "tau_velocity": "Time for which a velocity is kept",
}

WORKS = {
    "Blom and Bar-Shalom 1988": "Blom and Bar-Shalom (1988). The interacting multiple model algorithm for "
    "systems with Markovian switching coefficients. IEEE Transactions on Automatic Control 33: 780–783.",
    "Johnson et al. 2008": "Johnson, London, Lea and Durban (2008). Continuous-time correlated random walk "
    "model for animal telemetry data. Ecology 89: 1208–1215.",
    "Jonsen et al. 2005": "Jonsen, Mills Flemming and Myers (2005). Robust state-space modeling of animal "
    "movement data. Ecology 86: 2874–2880.",
    "Kalman 1960": "Kalman (1960). A new approach to linear filtering and prediction problems. Journal of "
    "Basic Engineering 82: 35–45.",
    "Lindsten et al. 2016": "Lindsten, Bunch, Särkkä, Schön and Godsill (2016). Rao-Blackwellized particle "
    "smoothers for conditionally linear Gaussian models. IEEE Journal of Selected Topics in Signal "
    "Processing 10: 353–365.",
    "Noonan et al. 2019": "Noonan, Fleming, Akre and others (2019). Scale-insensitive estimation of speed "
    "and distance traveled from animal tracking data. Movement Ecology 7: 35.",
    "Vincent et al. 2002": "Vincent, McConnell, Ridoux and Fedak (2002). Assessment of Argos location "
    "accuracy from satellite tags deployed on captive gray seals. Marine Mammal Science 18: 156–166.",
    "Wessel and Smith 1996": "Wessel and Smith (1996). A global, self-consistent, hierarchical, "
    "high-resolution shoreline database. Journal of Geophysical Research 101: 8741–8743.",
    "Wensveen et al. 2015": "Wensveen, Thomas and Miller (2015). A path reconstruction method integrating "
    "dead-reckoning and position fixes applied to humpback whales. Movement Ecology 3: 31.",
}

_SAMPLED = (
    "Parameters and paths were sampled from their joint posterior by Markov chain Monte Carlo, so that "
    "positions and their 95% regions allow for the uncertainty of the parameters."
)
_ERROR_SOURCES = {
    "ellipse": "its error ellipse",
    "sd": "its stated standard deviations",
    "class": "its Argos class (Vincent et al. 2002)",
    "satellites": "its number of satellites (Wensveen et al. 2015)",
    "hdop": "its HDOP",
}


class Methods(NamedTuple):
    """What was run. Each method gives the sentences on one matter, or none where it did not arise."""

    animals: pd.DataFrame
    parameters: pd.DataFrame
    tracks: Sequence[PlotData]
    settings: Settings
    left_out: Mapping[str, int]

    def paragraphs(self) -> list[str]:
        matters = [
            [self._data()],
            [self._model(), self._errors(), self._estimation(), self._barrier()],
            [self._gaps(), self._metrics()],
            [self._behaviour(), self._places()],
            [self._ranges()],
            [self._encounters(), self._groups()],
        ]
        joined = (" ".join(sentence for matter in each for sentence in matter) for each in matters)
        return [paragraph for paragraph in joined if paragraph]

    @property
    def _fitted(self) -> pd.DataFrame:
        return self.animals[was_fitted(self.animals)]

    @property
    def _words(self) -> ModelWords:
        model = self.settings.model
        return MODELS.get(model, ModelWords(f"in truepath's {model} model"))

    def _data(self) -> Iterator[str]:
        """The counts add up to the rows and the usable fixes of the record."""
        used, animals = int(self._fitted["fixes"].sum()), len(self._fitted)
        dropped = {reason: count for reason, count in self.left_out.items() if reason in REASONS}
        unusable = sum(self.left_out.values()) - sum(dropped.values())
        parts = [f"{count:,} ({reason})" for reason, count in dropped.items()]
        if unfitted := int(self.animals["fixes"].sum()) - used:
            others = counted(int((self.animals["fixes"] > 0).sum()) - animals, "animal")
            parts.append(f"{unfitted:,} (from {others} that could not be fitted)")
        usable = used + unfitted + sum(dropped.values())
        if unusable:
            yield f"Of {usable + unusable:,} rows of data, {usable:,} held usable fixes."
        if parts:
            yield f"Of the {usable:,} usable fixes, we left out {_listed(parts, 'and')}."
        yield (
            f"We estimated the {'path' if animals == 1 else 'paths'} of {counted(animals, 'animal')} from "
            f"{used:,} fixes with truepath {version('truepath')}, fitting a state-space "
            f"model{' to each animal separately' * (animals > 1)}."
        )

    def _model(self) -> Iterator[str]:
        yield f"Movement was modelled as {self._words.movement}."

    def _errors(self) -> Iterator[str]:
        sources = {source for data in self.tracks for source in data.error_sources}
        if stated := [words for source, words in _ERROR_SOURCES.items() if source in sources]:
            otherwise = ", or else was like that of its sensor's other fixes" * ("nothing" in sources)
            yield f"The error of each fix was taken from {_listed(stated, 'or')}{otherwise}."
        else:
            yield "The fixes stated no error of their own."
        if (self._rows_of("tau")["low"] != self._rows_of("tau")["high"]).any():
            yield "A scale for the errors was estimated from the track."
        yield self._words.errors
        if (self._rows_of("copying")["estimate"] > 0).any():
            table, share = self.settings.calibration, self.settings.copying
            source = f"our own calibration ({Path(table).name})" if table else "double-tagged animals"
            held = "estimated" if share is None else f"held at {share:g}"
            yield (
                "Argos errors were corrected for their dependence on the previous fix, with coefficients "
                f"from {source}. The share of fixes with that dependence was {held}."
            )

    def _estimation(self) -> Iterator[str]:
        yield _SAMPLED if self.settings.bayes else self._words.estimation
        if held := self.settings.fixed:
            yield f"We held {_listed([f'{name} at {value:g}' for name, value in held.items()], 'and')}."

    def _barrier(self) -> Iterator[str]:
        if not (barrier := barrier_of(self.settings, self.tracks[0].axes)):
            return
        for part in barrier.parts:
            source = " (the GSHHG shoreline; Wessel and Smith 1996)" * (part.name in SURFACES)
            give = f", with a tolerance of {part.tolerance:,g} m" * bool(part.tolerance)
            yield f"Paths were conditioned on avoiding {part.name}{source}{give}."
        yield (
            "Stretches of posterior draws that met the barrier were drawn again by blocked Gibbs sampling, "
            "and distances include the way round. Parameters were estimated without the barrier."
        )
        if self._fitted["message"].str.contains("barrier was not applied|what is barred").any():
            yield "Where an animal's fixes plainly contradicted the barrier, its path followed the fixes."

    def _gaps(self) -> Iterator[str]:
        unit, given = self.tracks[0].time_unit, self.settings.gap
        if given is None and unit != "h":
            return
        limit = f"both {duration(SHORTEST_GAP_HOURS)} and {SHORTEST_GAP_INTERVALS} of the usual intervals"
        if given is not None:
            limit = duration(Clock.of(self.tracks[0].path["time"]).span(given), unit)
        yield f"A silence between fixes counted as a gap if it was longer than {limit}."
        gaps = np.concatenate([data.gaps for data in self.tracks])
        if len(gaps):
            lengths = " to ".join(dict.fromkeys(duration(end, unit) for end in (gaps.min(), gaps.max())))
            yield f"Paths were not drawn or measured across {counted(len(gaps), 'such gap')}, of {lengths}."
        else:
            yield "There were none."

    def _metrics(self) -> Iterator[str]:
        fitted = self._fitted
        blank = int(fitted["distance"].isna().sum())
        steps = duration(fitted["resolution"].dropna().iloc[0], self.tracks[0].time_unit)
        if blank == len(fitted):
            yield f"The fixes could not resolve steps of {steps}, so we give no distance or speed."
            return
        yield (
            f"Distance, speed and turning were measured in steps of {steps} on paths drawn from the "
            "posterior (as in Noonan et al. 2019), and are given as means with 95% intervals."
        )
        if fitted["curved_speed"].notna().any():
            yield (
                "Where the fixes resolved velocity, distance along the curved path was extrapolated from the "
                "distances at the interval between fixes and at twice that interval."
            )
        if blank:
            yield f"No distance is given for {counted(blank, 'animal')} whose fixes were too sparse."

    def _behaviour(self) -> Iterator[str]:
        if self.settings.behaviour:
            yield (
                "Rest, search and travel were told apart by a hidden Markov model of the steps and turns of "
                "each drawn path, with bounds that give each state the same meaning in every animal."
            )

    def _places(self) -> Iterator[str]:
        answers, unit = [data.answers for data in self.tracks], " m" * (self.tracks[0].length_unit == "m")
        if counts := [each.trip_counts for each in answers if each.trip_counts]:
            radius, reach = (_spanned([each[name][0] for each in counts]) for name in ("radius", "reach"))
            yield (
                f"On each drawn path, a trip was an absence from within {radius}{unit} of the home that "
                f"reached at least {reach}{unit} from it."
            )
        if stays := [each.stays for each in answers if each.stays and len(each.stays["stay"])]:
            radius, least = (_spanned([each[name][0] for each in stays]) for name in ("radius", "least"))
            least += " h" if self.tracks[0].time_unit == "h" else " time units"
            yield f"A stay lasted at least {least} within {radius}{unit} of its centre, bar brief absences."
        if self.settings.areas is not None:
            yield "Time in each area, and visits to it, were measured on each drawn path."

    def _ranges(self) -> Iterator[str]:
        if self.settings.ranges:
            yield (
                "Home ranges were estimated from posterior positions, as a mixture of a Gaussian and of "
                "kernels whose weights were chosen by cross-validation in blocks of time. An "
                "Ornstein–Uhlenbeck model of their autocorrelation gave the effective sample size and the "
                "intervals. Occurrence was the density of points along posterior paths."
            )
            if len(self.tracks) > 1:
                yield "Overlap was Bhattacharyya's coefficient, corrected for the noise in both estimates."

    def _encounters(self) -> Iterator[str]:
        if self.settings.encounters is not None:
            yield (
                "The time that two animals spent near each other was measured on posterior draws of their "
                "separation, modelled as switching between independent movement and Ornstein-Uhlenbeck "
                "processes about a shared path."
            )

    def _groups(self) -> Iterator[str]:
        if self.settings.by is not None:
            yield (
                "Means over animals came from a Bayesian random-effects model, which allowed for the "
                "uncertainty of each animal's estimate."
            )

    def _rows_of(self, parameter: str) -> pd.DataFrame:
        return self.parameters[self.parameters["parameter"] == parameter]


def references(paragraphs: Sequence[str]) -> list[str]:
    return sorted(work for citation, work in WORKS.items() if citation in " ".join(paragraphs))


def _spanned(values: Sequence[float]) -> str:
    """One value, or the least and greatest where the animals differ."""
    return " to ".join(dict.fromkeys(f"{value:,g}" for value in (min(values), max(values))))


def _listed(parts: Sequence[str], last: str) -> str:
    return f"{', '.join(parts[:-1])} {last} {parts[-1]}" if len(parts) > 1 else parts[0]
