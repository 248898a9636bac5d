"""`Fit`: every animal's posterior, and the questions that a Python user puts to them."""

import warnings
from collections.abc import Sequence
from functools import cached_property
from pathlib import Path
from typing import Any, cast

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike
lazy from matplotlib.figure import Figure

from truepath.analysis.groups import groups_of
from truepath.analysis.ranges.estimate import checked_levels
from truepath.analysis.ranges.occurrence import pooled
from truepath.analysis.study import MEASURE_DRAWS, PathFunction
from truepath.catalogue import OPTIONS
from truepath.defaults import LEVELS, Intervals
from truepath.errors import NO_PROFILE, InputError
from truepath.inference.bayes.chains import Chains
from truepath.inference.fits.base import TrackFit
from truepath.inference.fits.bayesian import HasChains
from truepath.limits import MAX_DRAWS
from truepath.outputs import writers
from truepath.outputs.gis import geodataframe, write_positions
from truepath.outputs.movehmm import Layout
from truepath.outputs.plot_data import PlotData, plot_data
from truepath.outputs.ranges import ranges_of, windows_of
from truepath.outputs.tables import assemble, profile_table
from truepath.run.ranges import Ranges
from truepath.run.results import Results
from truepath.tracks.clock import Duration
from truepath.tracks.lengths import Length
lazy from truepath.analysis.encounters import encounters_of
lazy from truepath.outputs.figures.animal import one_animal
lazy from truepath.outputs.figures.answers import answered
lazy from truepath.outputs.figures.checks import checks
lazy from truepath.outputs.figures.encounters import encounters
lazy from truepath.outputs.figures.groups import groups
lazy from truepath.outputs.figures.maps import all_animals
lazy from truepath.run.summary import Summary


class Fit:
    """Every animal's posterior, from `tp.fit`. Each table is a DataFrame keyed by `id`.

    Lengths are metres, and times are in UTC. A duration is text such as "6h", or a number where the times
    are plain numbers. Wherever a `seed` is left out, it is that of the fit.

    Attributes:
        fixes: The fixes that it was given.

    Example:
        >>> fit = tp.fit("example.csv")
        >>> fit.animals[["id", "status", "distance", "message"]]
    """

    def __init__(self, results: Results) -> None:
        self._results, self.fixes = results, results.fixes
        self.tracks: dict[str, TrackFit] = {each.id: fit for each in results.outcomes if (fit := each.fit)}

    @cached_property
    def animals(self) -> pd.DataFrame:
        """A row for each animal, fitted or not: its `status`, any `message`, its metrics and its `traits`."""
        return self._results.asking().table("animals")

    @cached_property
    def traits(self) -> pd.DataFrame:
        """`id`, and your own columns that are constant for an animal, such as sex or site."""
        return self._results.traits.reset_index()

    @cached_property
    def parameters(self) -> pd.DataFrame:
        """Each parameter's `estimate`, 95% interval from `low` to `high`, `unit` and `standard_error`."""
        return self.table("parameters")

    @property
    def log_likelihood(self) -> float:
        """Summed over the animals."""
        return sum(fit.log_likelihood for fit in self.tracks.values())

    def table(self, name: str, **options: Any) -> pd.DataFrame:
        """Any table that `truepath fit` writes.

        Args:
            name: Its file's name, without ".csv".
            **options: The command's options, apart from those that bear on the fit itself.

        Returns:
            The table. An animal whose rows could not be made is left out, with a warning.

        Example:
            >>> fit.table("windows", window="1d")
        """
        return self._table(name, self._with_options(**options))

    def predict(
        self,
        step: Duration | None = None,
        at: Any = None,
        *,
        speed: bool = False,
        states: bool = False,
        resolution: Duration | None = None,
        seed: int | None = None,
        out_crs: Any = None,
    ) -> pd.DataFrame:
        """The best positions, with their 95% regions. By default they are at the times of the fixes.

        Args:
            step: Give them on a grid of round times, this far apart.
            at: Or at the times of this table, file or list. With no `id` column, it asks for every animal.
            speed: Add `speed` and `persistence`, with their intervals.
            states: Add the likeliest `state`, and its chances `p_rest`, `p_search` and `p_travel`.
            resolution: The length of the steps in which those are measured, as in `metrics`.
            seed: For the draws behind them.
            out_crs: Add `x` and `y` in this projection, such as "EPSG:32633".

        Returns:
            The columns of positions.csv. A table `at` comes back in its own order, with its other columns.

        Example:
            >>> fit.predict("6h")[["id", "time", "lon", "lat", "major_95"]]
        """
        speed = speed or resolution is not None
        results = self._asking(
            step=step, at=at, speed=speed, states=states, resolution=resolution, seed=seed, out_crs=out_crs
        )
        return self._table("positions", results, explain_speed=speed)

    def draw(
        self,
        count: int,
        step: Duration | None = None,
        at: Any = None,
        seed: int | None = None,
        *,
        out_crs: Any = None,
    ) -> pd.DataFrame:
        """Whole paths that each animal may have taken.

        Args:
            count: How many for each animal.
            step, at: The times, as in `predict`.
            seed: The same seed gives the same paths.
            out_crs: As in `predict`.

        Returns:
            The columns of draws.csv: a row for each animal, `draw` and time.

        Example:
            >>> fit.draw(20, step="6h", seed=1)
        """
        if count < 1:
            raise InputError(f"The number of draws must be from 1 to {MAX_DRAWS:,}, not {count:,}.")
        return self.table("draws", draws=count, step=step, at=at, seed=seed, out_crs=out_crs)

    def metrics(
        self,
        window: Duration | None = None,
        *,
        local_time: str | None = None,
        resolution: Duration | None = None,
        draws: int | None = None,
        seed: int | None = None,
    ) -> pd.DataFrame:
        """Distance, speed, displacement, steps and turning, measured on posterior draws.

        Args:
            window: Give a row for each period, and not one for each animal. It is a duration such as "1d", or
                "week", "month", "year", "hour-of-day" or "day-night".
            local_time: The windows' clock: "solar", or a zone such as "Africa/Nairobi". By default it is UTC.
            resolution: The length of a step. By default it is the usual interval between fixes.
            draws: How many to measure. By default from 30 to 200, and fewer on a longer track.
            seed: For the draws.

        Returns:
            For each metric X, its mean, X_low and X_high, and X_raw for straight lines from fix to fix.
            `share_rest`, `share_search` and `share_travel` are the time budget, with their intervals.

        Example:
            >>> fit.metrics("1d")[["id", "start", "distance", "distance_low", "distance_high"]]
        """
        results = self._asking(
            window=window, local_time=local_time, resolution=resolution, metric_draws=draws, seed=seed
        )
        return self._table("windows", results, explain_speed=True)

    def measure(
        self,
        function: PathFunction,
        step: Duration | None = None,
        *,
        draws: int = MEASURE_DRAWS,
        seed: int | None = None,
    ) -> pd.DataFrame:
        """Any quantity of a path, with a 95% interval. It may be signed, a count, or mostly zero.

        Args:
            function: From a `tp.Paths`, whose arrays are (draws, times), to a number for each draw. It is
                called on a few draws at a time. It gives NaN for a draw on which the quantity has no value.
            step: The time between a path's points. By default it is the resolution of `metrics`.
            draws: How many paths to measure, from 39.
            seed: For the draws.

        Returns:
            `id`, `estimate` (the mean over the draws), `low` and `high`. If the function gives a dict, there
            are columns X, X_low and X_high for each key X.

        Example:
            >>> fit.measure(lambda paths: paths.lat.min(axis=1), "1h")
        """
        return assemble((each.id, each.measure(function, step, draws)) for each in self._asking(seed=seed))

    def home_ranges(
        self,
        levels: Sequence[float] | float = LEVELS,
        window: Duration | None = None,
        seed: int | None = None,
    ) -> Ranges:
        """Where each animal will be in the long run.

        It allows for autocorrelation, uneven sampling and location error. There is no bandwidth to choose.

        Args:
            levels: The share of the animal's time within each contour.
            window: Give a range for each such period, such as "30d", and not one for the whole track.
            seed: For the draws of the true positions.

        Returns:
            A `Ranges`. Its `table` gives each `area` with a 95% interval, the `effective_fixes`, and a
            `message` for an animal that is not resident or that shifted its range.

        Example:
            >>> fit.home_ranges([0.5, 0.95]).table
        """
        return self._ranges("home_ranges", levels, window, seed)

    def occurrence(
        self,
        levels: Sequence[float] | float = LEVELS,
        window: Duration | None = None,
        seed: int | None = None,
        *,
        group: bool | Sequence[str] = False,
    ) -> Ranges:
        """Where each animal passed while it was tracked. With dense, precise fixes this is nearly a line.

        Args:
            levels, window, seed: As in `home_ranges`.
            group: True to pool all the animals, or the ids of some to pool those. Each counts alike,
                however long it was tracked. The result's `id` is "group".

        Returns:
            A `Ranges`.

        Example:
            >>> fit.occurrence(group=True).plot()
        """
        return self._ranges("occurrences", levels, window, seed, group)

    def trips(
        self, home: Any = None, radius: Length | None = None, reach: Length | None = None, **options: Any
    ) -> pd.DataFrame:
        """Each trip from home that a fix saw, and is more likely than not. `count_trips` counts them all.

        Args:
            home: (lon, lat), or "colony" to find one for all. By default each animal's own is found.
            radius: The animal is at home within this distance, such as "2km". By default, from its track.
            reach: A trip gets at least this far from home. By default it is twice the radius.
            **options: Those of `table`, such as `resolution` and `seed`.

        Returns:
            `start`, `end`, `hours`, `distance`, `farthest` and `bearing` with their intervals, the farthest
            point, whether the trip is `complete`, its `chance`, and the home, radius and reach.

        Example:
            >>> fit.trips(radius="5km")[["id", "start", "hours", "farthest", "chance"]]
        """
        return self.table("trips", trips=True, home=home, radius=radius, reach=reach, **options)

    def count_trips(
        self, home: Any = None, radius: Length | None = None, reach: Length | None = None, **options: Any
    ) -> pd.DataFrame:
        """How many trips each animal made, with those that no fix saw. The arguments are those of `trips`.

        Returns:
            `trips`, `complete_trips` and `share_at_home` with intervals, and the home, radius and reach.

        Example:
            >>> fit.count_trips(radius="5km")
        """
        return self.table("trip_counts", trips=True, home=home, radius=radius, reach=reach, **options)

    def stays(
        self, radius: Length | None = None, least: Duration | None = None, **options: Any
    ) -> pd.DataFrame:
        """Stopovers, dens, nests and haul-outs: each stay that is more likely than not.

        Args:
            radius: The animal keeps within this distance of the stay's centre. By default, from its track.
            least: And for at least this long, such as "2d". By default, from its track.
            **options: Those of `table`, such as `seed`.

        Returns:
            Its place, `arrival`, `departure` and `hours` with their intervals, its `site`, which `visit` to
            that site it was, its `chance`, and the radius and least duration.

        Example:
            >>> fit.stays("5km", "12h")[["id", "site", "arrival", "departure"]]
        """
        return self.table("stays", stays=True, radius=radius, least=least, **options)

    def time_in(self, areas: Any, name: str | None = None, **options: Any) -> pd.DataFrame:
        """The time that each animal spent in each area.

        Args:
            areas: A GeoPackage, GeoJSON, shapefile or KML file of polygons, or a GeoDataFrame, in any CRS.
            name: Its column of names. By default, one that looks like names.
            **options: Those of `table`, such as `seed`.

        Returns:
            `area`, then `share`, `hours`, `visits` and `first_entry` with their intervals, and the `chance`
            that the animal entered at all.

        Example:
            >>> import shapely
            >>> fit.time_in(shapely.box(-180, -50, 180, 90))
        """
        return self.table("areas", areas=areas, area_name=name, **options)

    def encounters(
        self, within: Length, *, resolution: Duration | None = None, seed: int | None = None
    ) -> pd.DataFrame:
        """The time that each two animals spent near each other. It allows for their travelling together.

        Args:
            within: The distance, such as "200m", or a number of metres.
            resolution: As in `metrics`. Bouts are counted in such steps, and time in thirds of them.
            seed: For the draws.

        Returns:
            A row for each pair that was tracked at the same time: `id`, `other`, and `share`, `hours` and
            `bouts` with their intervals.

        Example:
            >>> fit.encounters("5km")[["id", "other", "share", "share_low", "share_high"]]
        """
        return self.table("encounters", encounters=within, resolution=resolution, seed=seed)

    def bouts(
        self, within: Length, *, resolution: Duration | None = None, seed: int | None = None
    ) -> pd.DataFrame:
        """When and where each pair was together. The arguments are those of `encounters`.

        Returns:
            For each spell, `id`, `other`, `start`, `end`, `hours`, `chance`, `separation` and its place.

        Example:
            >>> fit.bouts("5km")
        """
        return self.table("bouts", encounters=within, resolution=resolution, seed=seed)

    def plot_encounters(self, within: Length, **options: Any) -> Figure:
        """A matplotlib figure of the pairs that met most. The arguments are those of `encounters`.

        Example:
            >>> fit.plot_encounters("5km").savefig("encounters.pdf")
        """
        return encounters(encounters_of(self._with_options(encounters=within, **options)))

    def groups(self, by: str | Sequence[str] | None = None, **options: Any) -> pd.DataFrame:
        """Each group's mean of every figure that an animal has, allowing for how unsure each animal's is.

        Args:
            by: One or more columns of `traits`, such as "sex". By default the whole study is one group.
            **options: Those of `table`, which add their own figures: `ranges=True` adds the ranges' areas.

        Returns:
            `group`, `quantity`, the mean's `estimate`, `low` and `high`, the `between_sd` of the animals with
            its interval, and the number of `animals`.

        Example:
            >>> fit.groups().query("quantity == 'speed'")
        """
        return self.table("groups", by=by, **options)

    def contrasts(self, by: str | Sequence[str], **options: Any) -> pd.DataFrame:
        """How each two groups differ. The arguments are those of `groups`.

        Returns:
            `group`, `other`, `quantity`, and the `difference` and `ratio` of their means, with intervals.

        Example:
            >>> fit.contrasts("sex")
        """
        return self.table("contrasts", by=by, **options)

    def plot_groups(
        self, by: str | Sequence[str] | None = None, quantities: Sequence[str] | None = None, **options: Any
    ) -> Figure:
        """A matplotlib figure of the `groups`, beside their animals.

        Args:
            by, **options: As in `groups`.
            quantities: Those to draw, a panel for each. By default, the chief ones.

        Example:
            >>> fit.plot_groups(quantities=["speed", "straightness"]).savefig("groups.pdf")
        """
        chosen = [quantities] if isinstance(quantities, str) else quantities
        return groups(groups_of(self._with_options(by=by, **options)), chosen)

    def intervals(self, method: Intervals = "auto") -> pd.DataFrame:
        """`parameters`, with a chosen kind of interval.

        Args:
            method: "wald", "profile" for a Gaussian model, or "auto" for Wald's where they can be trusted.

        Example:
            >>> tp.fit("example.csv", "ctcrw").intervals("profile")
        """
        if self._results.settings.bayes and method == "profile":
            raise InputError(NO_PROFILE)
        return self.table("parameters", intervals=method)

    def profile(self, parameter: str, grid: ArrayLike | None = None) -> pd.DataFrame:
        """The profile log-likelihood of a Gaussian model's parameter.

        Args:
            parameter: Its name.
            grid: The values to hold it at. By default they span its interval.

        Returns:
            Each `value`, its `log_likelihood` and `drop`, and the exact ends of the 95% interval.

        Example:
            >>> tp.fit("example.csv", "ctcrw").profile("tau")
        """
        values = None if grid is None else np.asarray(grid, float)
        parts = [profile_table(fit, parameter, values) for fit in self.tracks.values()]
        return pd.concat(parts, ignore_index=True)

    def residuals(self) -> pd.DataFrame:
        """Each fix against its forecast from those before it.

        Returns:
            `time`, `log_density`, and `east` and `north`, which are standard normal if the model is right.

        Example:
            >>> fit.residuals().groupby("id")[["east", "north"]].std()
        """
        return self.table("residuals")

    def checks(self, seed: int | None = None) -> pd.DataFrame:
        """Residuals, steps, turns and the variogram, beside what a right model would give.

        Args:
            seed: For the tracks that are simulated from the fit.

        Returns:
            `check`, `at`, `observed`, `expected`, and the 95% range from `low` to `high`.

        Example:
            >>> fit.checks().query("observed < low or observed > high")
        """
        return self.table("checks", seed=seed)

    def plot_checks(self, animal: str | None = None, seed: int | None = None) -> Figure:
        """A matplotlib figure of the `checks`.

        Args:
            animal: Its id. By default, the first animal's.
            seed: As in `checks`.

        Example:
            >>> fit.plot_checks("seal_1").savefig("checks.pdf")
        """
        name = next(iter(self.tracks)) if animal is None else self._results.animal(str(animal)).id
        track = self.tracks[name].track
        return checks(
            self._table("checks", self._asking(only=[name], seed=seed)), (track.length_unit, track.clock.unit)
        )

    def plot(self, animal: str | None = None, **options: Any) -> Figure:
        """A matplotlib figure.

        Args:
            animal: The id of one, for its map, speed and persistence. By default it is a map of them all.
            **options: Those of `table`. With `behaviour=True`, `trips=True`, `stays=True` or `areas`, the
                figure shows those, for the animal or else for the first one.

        Example:
            >>> fit.plot().savefig("map.pdf")
            >>> fit.plot("seal_1", behaviour=True).savefig("actogram.pdf")
        """
        if animal is None and not options:
            return all_animals([PlotData.of(fit) for fit in self.tracks.values()])
        name = next(iter(self.tracks)) if animal is None else str(animal)
        (data,) = plot_data(self._with_options(**options).animal(name))
        return answered(data) if any(data.answers) else one_animal(data)

    def report(self, path: str | Path, tiles: str | None = None, **options: Any) -> None:
        """Write one web page on every animal.

        Args:
            path: A name that ends in .html.
            tiles: The address of a server's map tiles. Without it, the page uses no network.
            **options: Those of `table`. Some add a section, as `ranges=True` and `by="sex"` do.

        Example:
            >>> fit.report("report.html")
        """
        if (path := Path(path)).suffix.lower() not in (".html", ".htm"):
            raise InputError(
                f"A report is a web page, so give it a name that ends in .html, not {path.name!r}."
            )
        writers.report(self._with_options(tiles=tiles, **options), path)

    def to_geodataframe(self, step: Duration | None = None, at: Any = None, layer: str = "points") -> Any:
        """`predict` as a GeoDataFrame. It needs the `geo` extra.

        Args:
            step, at: The times, as in `predict`.
            layer: "points", which movingpandas accepts, "lines", or the 95% "ellipses".

        Example:
            >>> fit.to_geodataframe("6h", layer="lines")
        """
        return geodataframe(self.predict(step, at), layer, self._results.barrier)

    def to_movehmm(
        self, count: int, step: Duration, seed: int | None = None, blank_beyond: Duration | None = None
    ) -> pd.DataFrame:
        """`draw` as moveHMM and momentuHMM want it.

        Args:
            count, step, seed: As in `draw`.
            blank_beyond: Leave positions blank further than this from a fix. By default it is two steps.

        Returns:
            `draw`, `ID`, `animal`, `time`, `x`, `y` and `crs`.

        Example:
            >>> fit.to_movehmm(20, "6h").to_csv("steps.csv")
        """
        layout = Layout.of(self.fixes, step, blank_beyond)
        table = layout.table(self.draw(count, step, seed=seed))
        if blank := int(table["x"].isna().sum()):
            warnings.warn(layout.account(blank, len(table)), stacklevel=2)
        return table

    def export(
        self, path: str | Path, step: Duration | None = None, at: Any = None, layer: str | None = None
    ) -> None:
        """Write `predict` to a file.

        Args:
            path: A name that ends in .parquet, .gpkg or .geojson.
            step, at: The times, as in `predict`.
            layer: As in `to_geodataframe`. By default a GeoPackage has all three, and GeoJSON the points.

        Example:
            >>> fit.export("tracks.gpkg", step="6h")
        """
        write_positions(self.predict(step, at), Path(path), layer, self._results.barrier)

    def __repr__(self) -> str:
        return self._summary.text()

    def _repr_html_(self) -> str:
        return self._summary.html()

    @cached_property
    def _summary(self) -> Summary:
        return Summary(self._results)

    def _ranges(
        self, kind: str, levels: Any, window: Duration | None, seed: int | None, group: Any = False
    ) -> Ranges:
        names = [group] if isinstance(group, str) else () if isinstance(group, bool) else group
        only = [self._results.animal(str(name)).id for name in names] or None
        results = self._asking(
            only=only, ranges=True, levels=checked_levels(levels), window=window, seed=seed
        )
        if window is not None and results.scales.periods is None:
            raise InputError(f"A range needs one unbroken period, such as a month, and not {window}.")
        found = ranges_of(results, [kind])
        for each in (each for each in results.outcomes if each.id in self.tracks):
            for message in each.messages:
                warnings.warn(f"{each.id}: {message}", stacklevel=3)
        if only or group is True:
            found = [pooled(part, "group") for part in (windows_of(found) if window else [found])]
        return Ranges(found, next(iter(self.tracks.values())).track.frame.names, window is not None)

    def _with_options(self, **options: Any) -> Results:
        allowed = [key for key, option in OPTIONS.items() if option.stage != "fit" or key == "seed"]
        for key in (key for key in options if key not in allowed):
            raise InputError(f"{key!r} is not an option of a table. They are: {', '.join(allowed)}.")
        return self._asking(**options)

    def _asking(self, **changes: Any) -> Results:
        return self._results.asking(**{name: value for name, value in changes.items() if value is not None})

    def _table(self, name: str, results: Results, explain_speed: bool = False) -> pd.DataFrame:
        """These tables have no column of messages, so warnings say why something is missing."""
        table = results.table(name)
        for each in (each for each in results.outcomes if each.id in self.tracks):
            movement = results.animal(each.id).movement if explain_speed and not each.messages else None
            blank = [movement.note] if movement and np.isnan(movement.whole["speed"]).any() else []
            for message in each.messages + blank:
                warnings.warn(f"{each.id}: {message}", stacklevel=3)
        for remark in results.whole.messages:
            warnings.warn(remark, stacklevel=3)
        return table


class Sampled(Fit):
    """A `Fit` from `tp.sample`, with the chains behind it."""

    @property
    def chains(self) -> Chains:
        """`chains[name]` is chains × draws. With several animals, use `chains_of`."""
        return self.chains_of(None)

    def chains_of(self, animal: str | None) -> Chains:
        """One animal's chains. Animals have chains of their own lengths, so they share no array.

        Args:
            animal: Its id.

        Returns:
            A mapping from each parameter's name to an array of chains × draws.

        Example:
            >>> sampled.chains_of("seal_1")["tau"].mean()
        """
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
        """One animal's chains in ArviZ's format.

        Args:
            animal: Its id, if there are several.

        Example:
            >>> arviz.plot_trace(sampled.to_arviz("seal_1"))
        """
        return self.chains_of(animal).to_arviz()
