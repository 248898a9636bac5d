"""Lengths as users give them: text such as 2km, or a number in the track's own unit."""

import math
import re

from truepath.errors import InputError

type Length = str | float

_LENGTH = r"(\d*[.,]?\d+(?:e[-+]?\d+)?)\s*(?:(k|kilo)?(?:m|met(?:re|er)s?))?"


def length_of(given: Length) -> float:
    """In metres, where it has a unit."""
    text = str(given).strip().lower()
    # 1,500 could be either a thousand and a half or one and a half.
    found = None if re.search(r",\d{3}", text) else re.fullmatch(_LENGTH, text)
    length = float(found[1].replace(",", ".")) * (1000 if found[2] else 1) if found else math.nan
    if not 0 < length < math.inf:
        raise InputError(f"{given!r} is not a length. Give one above zero, such as 200m or 1.5km.")
    return length
