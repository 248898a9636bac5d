"""The order of fixes, and which of them repeat another. Neither depends on the order of the rows."""

import numpy as np
import pandas as pd

from truepath.arrays import Flags, Integers

# One fix in two of a portal's files: rounded to three decimals or more, and cut to the second. Fastloc's
# two files differ by the tag's clock error too, which is far less than the time between its fixes.
_SAME_PLACE_DEGREES = 6e-4
_SAME_TIME = np.timedelta64(1, "s")
_SAME_FASTLOC_TIME = np.timedelta64(30, "s")


def ordered_once(rows: pd.DataFrame, animal: Integers, usable: Flags, disowned: Flags) -> Integers:
    """The places of the usable rows by animal and time, with each fix once, as its most informative row.

    `animal` is each id's rank. The rows in `disowned` are not usable, and nor are their copies.
    """
    times = rows["time"]
    time = times.to_numpy("M8[us]" if times.dtype.kind == "M" else float)
    axes = [name for name in ("lon", "lat", "x", "y") if name in rows]
    order = _by_animal(np.flatnonzero(usable | disowned), animal)
    ticks = time.view(np.int64) if time.dtype.kind == "M" else time
    same_animal, steps = np.diff(animal[order]) == 0, np.diff(ticks[order])
    if (same_animal & (steps < 0)).any():
        order = _by_animal(order[np.argsort(ticks[order])], animal)
        steps = np.diff(ticks[order])
    tied = same_animal & (steps == 0)
    if tied.any():
        involved = np.append(tied, False) | np.append(False, tied)
        ties = rows.iloc[order[involved]]
        argos, gps = _from(rows, "argos"), _from(rows, "gps")
        ties = ties.assign(id=animal[ties.index], later=~argos[ties.index], blanks=_blanks(ties, disowned))
        leading = ["id", "time", *axes, "later", "blanks"]
        order[involved] = ties.sort_values([*leading, *ties.columns.drop(leading)]).index
        for axis in axes:
            values = rows[axis].to_numpy()[order]
            tied &= values[1:] == values[:-1]
        tied &= ~(argos[order[:-1]] & gps[order[1:]])  # Two sensors make two fixes.
        order = order[~np.append(False, tied)]
    if "lon" in rows and time.dtype.kind == "M" and (rows["file"].array != rows["file"].array[0]).any():
        order = _without_rounded_copies(rows, order, animal, _blanks(rows, disowned))
    return order[~disowned[order]]


def _from(rows: pd.DataFrame, sensor: str) -> Flags:
    return (rows["sensor"] == sensor).to_numpy() if "sensor" in rows else np.zeros(len(rows), bool)


def _blanks(rows: pd.DataFrame, disowned: Flags) -> Integers:
    """How little each row says. Class G only repeats the sensor, and a verdict against a fix says most."""
    blanks = rows.isna().sum(axis=1) + (rows["class"] == "G" if "class" in rows else 0)
    return np.where(disowned[rows.index], -1, blanks)


def _by_animal(order: Integers, animal: Integers) -> Integers:
    if not animal.any():
        return order
    # NumPy sorts small integers in linear time.
    keys = animal[order].astype(np.min_scalar_type(max(int(animal.max()), 0)))
    return order[np.argsort(keys, kind="stable")]


def _without_rounded_copies(
    rows: pd.DataFrame, order: Integers, animal: Integers, blanks: Integers
) -> Integers:
    time, file = rows["time"].to_numpy("M8[us]"), pd.factorize(rows["file"], sort=True)[0]
    lon, lat, fastloc = rows["lon"].to_numpy(), rows["lat"].to_numpy(), _from(rows, "fastloc")
    while True:
        a, b = order[:-1], order[1:]
        window = np.where(fastloc[a] & fastloc[b], _SAME_FASTLOC_TIME, _SAME_TIME)
        copy = (animal[a] == animal[b]) & (file[a] != file[b]) & (time[b] - time[a] < window)
        copy &= np.maximum(np.abs(lon[a] - lon[b]), np.abs(lat[a] - lat[b])) < _SAME_PLACE_DEGREES
        if not copy.any():
            return order
        a, b = a[copy], b[copy]
        second_is_worse = (blanks[b] > blanks[a]) | ((blanks[b] == blanks[a]) & (file[b] > file[a]))
        order = order[~np.isin(order, np.where(second_is_worse, b, a))]
