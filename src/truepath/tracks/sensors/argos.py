"""What Argos errors really look like, as learnt from animals that also carried GPS.

Argos runs a Kalman filter of its own, so a fix with few messages is mostly a copy of the fix before.
Along each axis of its ellipse,

    fix = position + φ · (previous fix − position) + noise.

The previous fix is known, so previous + (fix − previous) / (1 − φ) is an ordinary measurement of
the position, with noise / (1 − φ). The logit of φ and the logarithm of the noise's SD are linear in a
few terms. Tails are heavy, so each fix is one of four parts, which shift both.
"""

import tomllib
from functools import cache
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from truepath.arrays import Flags, Floats, Integers, Points
from truepath.errors import InputError
from truepath.tracks.measurements import Measurements
from truepath.tracks.quality import CLASS_B, CLASSES, NO_CLASS, Quality

PARTS = 4
FORMAT = 1
_SHARED_TERMS = ("constant", "class_a", "class_0", "class_b", "interval", "last_jump")
_PART_ROWS = ("copying_major", "copying_minor", "width", "share", "width_class_b", "share_class_b")
_TERMS = "logit copying on the major and minor axes, then log SD in km on each"
_SHIFTS = "for each of the four parts, its shifts in those, and its log share of the fixes"
SECTIONS = {
    "ellipse": (
        f"Fixes with an ellipse: {_TERMS}.",
        (*_SHARED_TERMS, "major", "minor", "last_major", "last_minor"),
    ),
    "class": (f"A class alone (major is east): {_TERMS}.", (*_SHARED_TERMS, "class_3", "class_1", "after_b")),
    "ellipse_parts": (f"Fixes with an ellipse: {_SHIFTS}.", _PART_ROWS),
    "class_parts": (f"A class alone: {_SHIFTS}.", _PART_ROWS),
}
ROWS = [(section, term) for section, (_, terms) in SECTIONS.items() for term in terms]

_MOST_COPYING = 0.999


class Uncopied(NamedTuple):
    """Each array is (fixes, parts)."""

    position: Points
    major: Floats
    minor: Floats
    share: Floats
    along: Floats  # 1 / (1 − φ) along the major axis
    across: Floats
    trust: Floats  # its precision as a share of the usual part's, at most 1


class Copies(NamedTuple):
    """What the model needs to know of each fix, and of the one before it."""

    previous: Points
    terms: Floats  # a column for each row of the first two sections
    is_b: Floats  # how surely the fix is of class B
    has_ellipse: Flags

    def take(self, rows: Integers | slice) -> Copies:
        return Copies(self.previous[rows], self.terms[rows], self.is_b[rows], self.has_ellipse[rows])


def copies_of(stated: Measurements, quality: Quality) -> Copies:
    """For successive Argos fixes."""

    def last(values: NDArray[Any]) -> NDArray[Any]:
        return np.concatenate([values[:1], values[:-1]])

    # Where a file gives no classes, a large ellipse is most likely a class B fix.
    large = np.clip(np.log(np.sqrt(stated.major * stated.minor) / 400) / np.log(5), 0, 1)
    is_b = np.where(quality.grade == NO_CLASS, large, quality.grade == CLASS_B)
    turn = stated.direction / last(stated.direction)
    last_major, last_minor = last(stated.major), last(stated.minor)
    terms = {
        "constant": np.ones(len(stated)),
        **{f"class_{label.lower()}": quality.grade == grade for grade, label in enumerate(CLASSES)},
        "class_b": is_b,
        "after_b": last(is_b),
        "interval": np.log(np.clip(stated.time - last(stated.time), 0.02, 48)),
        "last_jump": np.log(0.3 + last(np.abs(stated.position - last(stated.position))) / 1000).clip(max=3),
        "major": np.log(stated.major / 2000),
        "minor": np.log(stated.minor / 200),
        # The previous ellipse, measured along the axes of this one.
        "last_major": np.log(np.hypot(last_major * turn.real, last_minor * turn.imag) / 2000),
        "last_minor": np.log(np.hypot(last_major * turn.imag, last_minor * turn.real) / 2000),
    }
    applies: dict[str, Flags] = {"ellipse": quality.has_ellipse, "class": ~quality.has_ellipse}
    columns = [terms[term] * applies[section] for section, term in ROWS if section in applies]
    return Copies(last(stated.position), np.array(columns).T, is_b, quality.has_ellipse)


def uncopy(stated: Measurements, copies: Copies, table: Floats) -> Uncopied:
    previous, terms, is_b, has_ellipse = copies
    copy_major, copy_minor, sd_major, sd_minor = (terms @ table[: terms.shape[1]]).T[..., None]
    parts = table[terms.shape[1] :].reshape(2, len(_PART_ROWS), PARTS)[np.where(has_ellipse, 0, 1)]
    shift_major, shift_minor, width, share, width_b, share_b = parts.swapaxes(0, 1)
    widths = np.exp(width + is_b[:, None] * width_b)
    shares = np.exp(share + is_b[:, None] * share_b)
    shares /= shares.sum(axis=1, keepdims=True)
    along, across = (
        1 / (1 - _MOST_COPYING / (1 + np.exp(-logit)))
        for logit in (copy_major + shift_major, copy_minor + shift_minor)
    )
    jump = ((stated.position - previous) / stated.direction)[:, None]
    usual = np.exp((shares * np.log(widths)).sum(axis=1, keepdims=True))
    return Uncopied(
        previous[:, None] + stated.direction[:, None] * (jump.real * along + 1j * jump.imag * across),
        1e3 * np.exp(sd_major) * widths * along,
        1e3 * np.exp(sd_minor) * widths * across,
        shares,
        along,
        across,
        np.minimum(1.5 * usual / widths, 1.0) ** 2,
    )


class ArgosSettings(NamedTuple):
    table: Floats
    copying: float | None  # the share of fixes that follow the table, unless it is to be estimated


def argos_settings(copying: float | None = None, calibration: str | Path | None = None) -> ArgosSettings:
    if copying is not None and not 0 <= copying <= 1:
        raise InputError(f"copying is a share of the fixes, from 0 to 1, and {copying} is not.")
    return ArgosSettings(shipped_table() if calibration is None else read_table(calibration), copying)


@cache
def shipped_table() -> Floats:
    return read_table(Path(__file__).with_name("argos.toml"))


def read_table(path: str | Path) -> Floats:
    """The coefficients, as an array of `ROWS` by four."""
    remedy = "Give a table that `truepath calibrate` wrote."
    try:
        found = tomllib.loads(Path(path).expanduser().read_text(encoding="utf-8-sig"))
        table = np.array([found[section][term] for section, term in ROWS], dtype=float)
    except KeyError as error:
        raise InputError(f"{path} has no entry {error}. {remedy}") from None
    except (ValueError, TypeError) as error:
        raise InputError(f"{path} is not a table of Argos coefficients ({error}). {remedy}") from None
    if found.get("format") != FORMAT or table.shape != (len(ROWS), PARTS) or not (np.abs(table) < 50).all():
        raise InputError(f"{path} needs format = {FORMAT}, and four moderate numbers on each line. {remedy}")
    return table


def table_text(table: Floats) -> str:
    lines = ["# The Argos error model of truepath, written by `truepath calibrate`.", f"format = {FORMAT}"]
    rows = iter(table.round(2) + 0.0)
    for section, (meaning, terms) in SECTIONS.items():
        lines += ["", f"# {meaning}", f"[{section}]"]
        lines += [f"{term:13} = [{', '.join(f'{value:5.2f}' for value in next(rows))}]" for term in terms]
    return "\n".join([*lines, ""])
