"""Cells as text, labels and numbers, however they were typed or stored."""

import contextlib
import re
import unicodedata
from collections.abc import Callable, Sequence
from typing import Any, NamedTuple

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc
from numpy.typing import NDArray

from truepath.arrays import Flags, Floats
from truepath.spreadsheets import unprotect

_BLANK = " \t\r\n\0\u00a0\u202f\u200b\u3000\ufeff"
_MISSING = ("", "na", "n/a", "#n/a", "<na>", "nan", "nat", "null", "none", "-", "--", ".", "?")
_NUMBER = r"^[+-]?(\d+\.?\d*|\.\d+)([eE][+-]?\d+)?$"
_SAMPLE = 1000
_TEXT = pd.api.types.pandas_dtype("str")


class Labels(NamedTuple):
    """A column as its few distinct texts, and which of them each row holds. A blank is the empty text."""

    values: list[str]
    codes: NDArray[np.integer[Any]]

    def each(self, meaning: Callable[[str], Any], dtype: Any) -> NDArray[Any]:
        """The meaning of every row, worked out once for each distinct text."""
        return np.array([meaning(value) for value in self.values], dtype).take(self.codes)

    def column(self, blank: str | None = None) -> Any:
        """A pandas array of text."""
        if len(self.values) == 1 and (only := self.values[0].encode()):
            # One animal or one file: repeating its bytes is ten times as quick as Arrow's `take`.
            size = len(self.codes)
            ends = np.arange(0, (size + 1) * len(only), len(only), dtype=np.int64)
            return pd.array(
                pa.LargeStringArray.from_buffers(size, pa.py_buffer(ends), pa.py_buffer(only * size)),
                dtype=_TEXT,
            )
        values = pa.array([value or blank for value in self.values], pa.large_string())
        return pd.array(values.take(self.codes), dtype=_TEXT)


def is_missing(value: str) -> bool:
    return value.lower() in _MISSING


def is_numeric(column: pa.Array) -> bool:
    return bool(pa.types.is_floating(column.type) or pa.types.is_integer(column.type))


def text(column: pa.Array) -> pa.Array:
    """Trimmed text, which is empty where the cell is."""
    if pa.types.is_floating(column.type):
        with contextlib.suppress(pa.ArrowInvalid):
            column = column.cast(pa.int64())  # Whole numbers, such as tags, without an exponent.
    column = column if pa.types.is_string(column.type) else column.cast(pa.string())
    return pc.utf8_trim(column.fill_null("") if column.null_count else column, _BLANK)


def labels(column: pa.Array) -> Labels:
    encoded = column.dictionary_encode(null_encoding="encode")
    merged = text(encoded.dictionary).dictionary_encode()
    values = [unicodedata.normalize("NFC", value) for value in merged.dictionary.to_pylist()]
    return Labels(values, merged.indices.to_numpy().take(encoded.indices.to_numpy()))


def as_given(column: pa.Array) -> pd.Series:
    """A user's column, as numbers if that loses nothing, such as the zeros of 007, and otherwise as text."""
    if column.type != "string":
        return pd.Series(column.to_pandas())
    found = labels(column)
    values = [value for value in found.values if value]
    plain = all(re.fullmatch(r"-?(0|[1-9][0-9]{0,14})(\.[0-9]+)?", value) for value in values)
    # Plots 1.1 and 1.10 differ, but the years 2020 and 2020.0 do not.
    if not plain or len(set(map(float, values))) < len({re.sub(r"\.0+$", "", value) for value in values}):
        return pd.Series(found._replace(values=unprotect(found.values)).column())
    whole = values == found.values and "." not in "".join(values)
    return pd.Series(numbers(column), dtype=np.int64 if whole else float)


def filled(column: pa.Array) -> Flags:
    """Which cells hold more than a blank or a word for one."""
    if is_numeric(column) or pa.types.is_temporal(column.type):
        return ~flags(column.is_null(nan_is_null=True))
    return ~flags(pc.is_in(pc.ascii_lower(text(column)), pa.array(_MISSING)))


def has_values(column: pa.Array) -> bool:
    if column.null_count == len(column) or not pa.types.is_string(column.type):
        return bool(column.null_count < len(column))
    if not is_missing((column[0].as_py() or "").strip(_BLANK)):
        return True
    return bool(filled(column[:50]).any() or filled(column).any())


def flags(column: pa.Array) -> Flags:
    column = column.fill_null(False) if column.null_count else column
    return np.asarray(column.to_numpy(zero_copy_only=False), bool)


def numbers(column: pa.Array, thousands: str = "") -> Floats:
    """Finite numbers, and NaN for the rest. A comma or point is the decimal mark unless it is `thousands`."""
    values = _plain_numbers(column) if is_numeric(column) or thousands != "." else None
    if values is None:
        encoded = text(column).dictionary_encode()
        values = _typed_numbers(encoded.dictionary, thousands).take(encoded.indices)
    result = np.require(values.to_numpy(zero_copy_only=False), np.float64, "W")
    result[np.isinf(result)] = np.nan
    return result


def thousands_mark(degrees: Sequence[pa.Array], columns: Sequence[pa.Array]) -> str:
    """The mark that is not the table's decimal mark, which settles whether 1,234 is above a thousand."""
    for group, pattern in (
        (degrees, r"\d{mark}\d"),
        (
            columns,
            r"^-?(0|\d{{4,}}){mark}\d+$|^-?[\d{other} ]+{mark}(\d\d?|\d{{4,}})$|^\d+({other}\d{{3}}){{2}}$",
        ),
    ):
        sample = [column[:_SAMPLE] for column in group if pa.types.is_string(column.type)]
        cells = text(pa.chunked_array(sample, pa.string()))
        commas, points = (
            flags(pc.match_substring_regex(cells, pattern.format(mark=mark, other=other))).sum()
            for mark, other in ((",", r"\."), (r"\.", ","))
        )
        if commas != points:
            return "." if commas > points else ","
    return ""


def _plain_numbers(column: pa.Array) -> pa.Array | None:
    try:
        return column.cast(pa.float64(), safe=False)
    except pa.ArrowInvalid, pa.ArrowNotImplementedError:
        return None


def _typed_numbers(cells: pa.Array, thousands: str) -> pa.Array:
    steps = [
        ("[−–]", "-"),
        (r"^'|\s*(m|°|deg)$", ""),
        (r"(\d)[ '’](\d{3})\b", r"\1\2"),
        (r"(\d)[ '’](\d{3})\b", r"\1\2"),  # A match takes up the digit with which the next one starts.
        (r"^\((.*)\)$", r"-\1"),
        (r"^c\(|\)$", ""),  # The halves of R's c(x, y).
        (r"^(.*\d)-$", r"-\1"),
    ]
    cells = pc.utf8_normalize(cells, "NFKC")
    for pattern, replacement in steps:
        cells = pc.replace_substring_regex(cells, pattern, replacement)
    if thousands:
        grouped = pc.match_substring_regex(
            cells, rf"^[+-]?[1-9]\d{{0,2}}([{thousands}]\d{{3}})+([^{thousands}\d]\d*)?$"
        )
        cells = pc.if_else(grouped, pc.replace_substring(cells, thousands, ""), cells)
    cells = pc.replace_substring(cells, ",", ".")
    return pc.if_else(pc.match_substring_regex(cells, _NUMBER), cells, None).cast(pa.float64())
